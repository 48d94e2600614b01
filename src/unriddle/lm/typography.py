"""The model of print: what a text's capitals, punctuation and digits cost, given its letters, spaces and periods.

The scorer pays for the words, and for whether a gap between two of them ends a sentence. This pays for the gap's exact
shape, and for the case of the word after it. `train/typography.py` counts the table.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from unriddle.lm.scorer import Scorer
from unriddle.text import orthography
from unriddle.text.alphabet import Alphabet
from unriddle.text.orthography import WORD, apostrophe_features, gap_features, is_stop

EDGE = "\0"  # stands for the start or the end of a gap or a number
UNSEEN_COST = 12.0
MARKS = ",'\"-?!;:()[]/%$&\u2014"  # those that a symbol or a gap may be taken for, besides the period
CLOSERS = {"(": ")", "[": "]", '"': '"', "'": "'"}
NUMBER = re.compile(r"(\d+)([^\W\d_]{2}\b)?")  # with any ending, as in 21st

PLAIN_FORMS = str.maketrans("\u201c\u201d\u201e\u2018\u2019\n\r\t\u00a0", '"""\'\'    ')
_DIGITS = re.compile(r"\d+")


class Junction(NamedTuple):
    """A gap between two words, and what bears on its shape."""

    opener: str  # the first word of the sentence, in small letters
    unclosed: str  # the last bracket or quotation mark that is still open
    before: str
    gap: str  # with each number as one 0
    after: str

    def case_contexts(self) -> tuple[str, str]:
        """What the case of the word after depends on, in full and in brief. Names come in runs, and so do capitals."""
        case = case_of(self.before)
        told = case == "capitals" or (case == "title" and self.before.lower() != self.opener and len(self.before) > 1)
        return f"{case[0] if told else '-'}{self.gap}", f"{case == 'capitals':d}{EDGE}{is_stop(self.gap):d}"

    def features(self) -> tuple[list[str], list[str]]:
        """Those that bear on any gap, and those that only tell one kind of pause from another."""
        before, after = self.before.lower(), self.after.lower()
        return (
            [f"open {self.unclosed}", f"case {case_of(self.before)}{min(len(before), 3)}"],
            [f"after {before}", f"before {after}", f"between {before} {after}", f"opener {self.opener}"],
        )


def case_of(word: str) -> str:
    if word.islower():
        return "small"
    if len(word) > 1 and word.isupper():
        return "capitals"
    return "title" if word[0].isupper() and word[1:] == word[1:].lower() else "mixed"


def unclosed_after(gap: str, unclosed: str) -> str:
    """The open marks, innermost last, once a gap has been read."""
    for at, char in enumerate(gap):
        opens = char in CLOSERS and (CLOSERS[char] != char or (" " in gap[:at] and " " not in gap[at:]))
        if opens:
            unclosed = unclosed[-2:].replace(char, "") + char
        elif unclosed and char == CLOSERS[unclosed[-1]]:
            unclosed = unclosed[:-1]
    return unclosed


def junctions(text: str, opener: str = "", unclosed: str = "") -> Iterator[Junction]:
    """The gaps between the words of a text."""
    parts = WORD.split(_DIGITS.sub("0", text.translate(PLAIN_FORMS)))
    for before, gap, after in zip(parts[1::2], parts[2::2], parts[3::2], strict=False):
        yield Junction(opener, unclosed[-1:], before, gap, after)
        if gap != " ":
            unclosed, opener = unclosed_after(gap, unclosed), after.lower() if is_stop(gap) else opener


def number_steps(digits: str, ending: str) -> Iterator[tuple[str, str]]:
    """Each digit of a number and then its end, after a context: how many digits came before, and the last two."""
    for at, symbol in enumerate([*digits, ending.lower() or EDGE]):
        yield f"{min(at, 5)}{digits[max(at - 2, 0) : at]}", symbol


class Typography:
    def __init__(self, table: Mapping[str, Any], scorer: Scorer, alphabet: Alphabet) -> None:
        self.scorer, self.alphabet = scorer, alphabet
        self.gaps: dict[str, float] = table["gaps"]
        self.gap_pairs: dict[str, float] = table["gap_pairs"]
        self.affinities: dict[str, dict[str, float]] = table["affinities"]
        self.cases: dict[str, dict[str, float]] = table["cases"]
        self.numbers: dict[str, dict[str, float]] = table["numbers"]
        self.apostrophe_cost, self.new_gap_cost = float(table["apostrophe"]), float(table["new_gap"])
        self._junction_cost = lru_cache(1 << 14)(self._uncached_cost)

    def gap_cost(self, gap: str) -> float:
        if gap in self.gaps:
            return self.gaps[gap]
        pairs = map("".join, pairwise(f"{EDGE}{gap}{EDGE}"))
        return self.new_gap_cost + sum(self.gap_pairs.get(pair, UNSEEN_COST) for pair in pairs)

    def _traits_cost(self, word: str, features: int) -> float:
        return self.scorer.traits_cost(self.alphabet.ids(self.alphabet.reduce(word)), features)

    def _uncached_cost(self, junction: Junction, cased: bool) -> float:
        _, _, before, gap, after = junction
        cost = self.gap_cost(gap)
        for features in junction.features():
            cost += sum(self.affinities[each].get(gap, 0) for each in features if each in self.affinities)
        # The lexicon knows each word's traits. A word's are paid for in two parts, and all but a constant counts once.
        ending, opening = gap_features(gap)
        apostrophe, case = apostrophe_features(after), case_of(after)
        if cased:
            full, brief = junction.case_contexts()
            costs = self.cases.get(full) or self.cases[brief]
            cost += min(costs["title"], costs["capitals"]) if len(after) == 1 and case == "title" else costs[case]
            # Where a sentence may open, a capital says nothing of the word, but a small letter still does.
            if (case == "small" or not opening & orthography.MAY_OPEN) and case_of(before) != "capitals":
                opening |= orthography.CASED | orthography.CAPITAL * after[0].isupper()
        cost += self.apostrophe_cost * after.count("'") - self._traits_cost(before, orthography.PUNCTUATED)
        cost += self._traits_cost(before, ending | orthography.PUNCTUATED)
        return cost + self._traits_cost(after, opening | apostrophe | orthography.PUNCTUATED)

    def cost(self, text: str, opener: str = "", unclosed: str = "", *, cased: bool = True) -> float:
        """For all that lies between a text's first word and the end of its last, but the values of its numbers."""
        return sum([self._junction_cost(each, cased) for each in junctions(text, opener, unclosed)])

    def numbers_cost(self, text: str) -> float:
        steps = (step for digits, ending in NUMBER.findall(text) for step in number_steps(digits, ending))
        return sum(self.numbers.get(context, {}).get(symbol, UNSEEN_COST) for context, symbol in steps)


def surroundings(text: str, at: int, reach: int = 300) -> tuple[str, str]:
    """The `opener` and the `unclosed` marks at an offset of a text."""
    parts = WORD.split(". " * (at <= reach) + text[max(at - reach, 0) : at].translate(PLAIN_FORMS))
    opener = unclosed = ""
    for gap, word in zip(parts[::2], [*parts[1::2], ""], strict=True):
        if gap != " ":
            unclosed, opener = unclosed_after(gap, unclosed), word.lower() if is_stop(gap) else opener
    return opener, unclosed
