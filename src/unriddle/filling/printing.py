"""Which characters a gap may hide, and what each would cost as print."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from string import digits

from unriddle.lm.pack import Pack
from unriddle.lm.typography import MARKS, junctions, surroundings
from unriddle.text.alphabet import capital
from unriddle.text.orthography import LETTERS, WORD

MARKS_A_CHARACTER = 0.035  # how often print has a capital or a mark; a text that goes long without one has none
MOST_BARE_COST = 9.0
REACH = 40  # characters on each side, within which the neighbouring words are looked for
ROUGH_DIGIT_COST, ROUGH_ACCENT_COST = 2.0, 3.0
UNPAIRED_COST, BRACKETS_REACH = 3.0, 300  # for a bracket that has no partner within so many characters
LOOKED_AT = 5000  # characters that show whether accents are written

_NO_BREAK = ("", "'", "\u2019")
_UNPRINTED = re.compile(r"[^\w .\r\n]|\d")
_CURLY = re.compile("[\u2019\u201c\u201d]")


class Printing:
    """The style of one text, with its gaps taken out."""

    def __init__(self, known: str, pack: Pack) -> None:
        self.pack, letters = pack, pack.alphabet.letters
        self.capitals, self.cased = known.isupper(), not (known.isupper() or known == known.lower())
        self.curly = bool(_CURLY.search(known))
        self.accents, self._accented = pack.accents, pack.accents.letters if pack.accents else ""
        self._dropped = self.accents.chance_dropped(re.findall(LETTERS, known[:LOOKED_AT])) if self.accents else 0
        self.bare = not self.cased and not _UNPRINTED.search(known) and not self.accents
        self.chars = letters + self._accented + " ." + MARKS + digits
        self._bare_cost = min(math.log1p(math.exp(min(MARKS_A_CHARACTER * len(known), 20))), MOST_BARE_COST) * self.bare
        self._surroundings = lru_cache(1)(surroundings)  # each option of a gap asks
        self.rough_cost = lru_cache(None)(self._rough_cost)

    def _rough_cost(self, left: str, char: str, right: str) -> float:
        """For a character between these runs of signs, whatever the words are."""
        edge, typography = self.pack.alphabet.letters[0], self.pack.typography
        gaps = [each.gap for each in junctions(f"{edge}{left}{char}{right}{edge}")]
        cost = sum(typography.gap_cost(gap) for gap in gaps if not (self.bare and gap in (" ", ". ")))
        cost += typography.apostrophe_cost * (char == "'" and not gaps) + (ROUGH_DIGIT_COST + 1) * char.isdigit()
        cost += ROUGH_ACCENT_COST * (char in self._accented)
        return cost + self._bare_cost * (char not in self.pack.alphabet.symbols)

    def forms(self, char: str) -> list[str]:
        return [capital(char)] if self.capitals else [*dict.fromkeys([char, capital(char)][: 1 + self.cased])]

    def guess(self, before: str, char: str, after: str) -> str:
        """A character in its likely case, going by the rest of its word."""
        word = re.split(r"[\W\d]", before[-REACH:])[-1] + re.split(r"[\W\d]", after[:REACH])[0]
        return capital(char) if self.capitals or (len(word) > 1 and word.isupper()) else char

    def costs(self, text: str, at: int, chars: Iterable[str]) -> dict[str, float]:
        """For each form of these characters, at an offset of a text whose other gaps are filled."""
        edge, typography = self.pack.alphabet.letters[0], self.pack.typography
        lead, sequel = text[max(at - REACH, 0) : at], text[at + 1 : at + 1 + REACH]
        # The window runs from the word before to the word after. An apostrophe beside the gap does not end its word.
        starts = [word.start() for word in WORD.finditer(lead) if lead[word.end() :] not in _NO_BREAK]
        stop = next((word.end() for word in WORD.finditer(sequel) if sequel[: word.start()] not in _NO_BREAK), None)
        context = self._surroundings(text, at - len(lead) + starts[-1]) if starts else ("", "")
        lead = lead[starts[-1] :] if starts else f"{edge}. {lead.lstrip()}"

        around = text[max(at - BRACKETS_REACH, 0) : at] + text[at + 1 : at + BRACKETS_REACH]
        still_open = {pair: around.count(pair[0]) - around.count(pair[1]) for pair in (("(", ")"), ("[", "]"))}

        def cost(char: str) -> float:
            window = lead + char + sequel[:stop]
            if stop is None:  # the text ends here, most likely with its sentence
                window = f"{window.rstrip()} {edge if window.rstrip()[-1].isalnum() else capital(edge)}"
            printed = typography.cost(window, *context, cased=self.cased) + typography.numbers_cost(window)
            printed += UNPAIRED_COST * sum(
                abs(count + (char == a) - (char == b)) - abs(count) for (a, b), count in still_open.items()
            )
            return printed + self._accents_cost(window)

        return {form: cost(form) for char in chars for form in self.forms(char)}

    def _accents_cost(self, text: str) -> float:
        accents = self.accents
        return sum(accents.cost_in_text(word, self._dropped) for word in re.findall(LETTERS, text)) if accents else 0

    def styled(self, char: str, before: str) -> str:
        """A character as this text would write it: it may be all in capitals, or have curly quotation marks."""
        char = capital(char) if self.capitals else char
        if not self.curly or char not in "'\"":
            return char
        opening = not before or before[-1].isspace() or before[-1] in "(["
        return {"'": "\u2019\u2018", '"': "\u201d\u201c"}[char][opening]
