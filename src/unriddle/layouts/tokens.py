"""The `tokens` layout: each letter is a number, or another token, between separators."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from unriddle.caching import cached_property
from unriddle.kernels.cipher import NEVER_CUT, Cipher
from unriddle.kernels.transcription import end_words
from unriddle.layouts.description import LONGEST, gaps_cost, sequence_cost
from unriddle.layouts.layout import Layout, Unfit, Variant
from unriddle.layouts.separators import SEPARATORS, Separators
from unriddle.layouts.unspaced import CUT_COST, Unspaced, visible_offsets, word_starts
from unriddle.text.alphabet import APOSTROPHES, Alphabet
from unriddle.text.orthography import MAY_OPEN, is_stop, no_features

USUAL_GAPS = ("", " ", "\n", "\r\n", ",", *SEPARATORS, ", ", " / ")
LONGEST_WORDS = 12  # on average; if separators are rarer, they do not part words
CLEAR_WORDS_COST = 6.0
OPENING = 2000  # characters

_ALPHANUMERIC = re.compile(r"(\w+)")
_NUMBER_OR_LETTER = re.compile(r"(\d+|[^\W\d_])")
_ANYTHING = re.compile(r"([^\s,/|]+)")  # Morse-like tokens, in which hyphens are ink
_CLOSING, _BRACKETS = ".!?;:", '(){}[]"\u201c\u201d'


def _attached(text: str) -> str:
    """The marks of print that this text has only at its tokens' ends, and seldom."""
    tokens = _ANYTHING.findall(text[:OPENING])
    inner = {char for token in tokens for char in token.rstrip(_CLOSING + _BRACKETS).lstrip(_BRACKETS)}
    counts = Counter("".join(tokens))
    return "".join(char for char in _CLOSING + _BRACKETS if char not in inner and 0 < 5 * counts[char] < len(tokens))


def _token_pattern(text: str, variant: Variant) -> re.Pattern[str]:
    """What a token looks like in this text, going by its opening."""
    if variant.get("clear_words"):
        return _NUMBER_OR_LETTER
    if marks := variant.get("attached"):
        return re.compile(rf"([^\s,/|{re.escape(marks)}]+)")
    ink = re.sub(r"[\s,/|-]", "", text[:OPENING])
    return _ALPHANUMERIC if 2 * sum(map(str.isalnum, ink)) > len(ink) else _ANYTHING


def _ranks(names: Sequence[str], alphabet: Alphabet) -> bytes:
    """Each token's place in the alphabet, if the tokens number its letters from 0 or 1."""
    if not all(name.isdecimal() and len(name) < 3 for name in names):
        return b""
    numbers = [int(name) for name in names]
    ranks = [number - (min(numbers) > 0) for number in numbers]
    return bytes(ranks) if max(ranks) < alphabet.space and len(set(ranks)) == len(ranks) else b""


def _look_like_code(names: Sequence[str], count: int) -> bool:
    """The words of an ordinary cryptogram are tokens too, but they are of all lengths and seldom repeat."""
    if all(map(str.isdecimal, names)):
        return True
    lengths, ink = {*map(len, names)}, {*"".join(names)}
    wordless = not any(map(str.isalnum, ink))
    return ((len(lengths) == 1 and max(lengths) <= 3) or len(ink) <= 4 or wordless) and count >= max(
        1.5 * len(names), 8
    )


class Tokens(Layout):
    """Nothing parts the words, except in a variant: a `word_separator` does, or one of the tokens is a `space_token`.

    Signs between the tokens that are not separators stay in the answer, as do the marks that are `attached` to them,
    and `clear_words` among numbers, each of whose letters is a token that was not enciphered.
    """

    name, prior_cost, open_ended = "tokens", 3.0, True

    @classmethod
    def variants(cls, text: str) -> Iterator[Variant]:
        marks = _attached(text) if _token_pattern(text, {}) is _ANYTHING else ""
        numbers, words = (len(re.findall(pattern, text[:OPENING])) for pattern in (r"\b\d+\b", r"\b[^\W\d_]{2,}\b"))
        kinds: list[Variant] = [
            {},
            *[{"attached": marks}] * bool(marks),
            *[{"clear_words": True}] * (0 < 2 * words < numbers),
        ]
        for tokens in kinds:
            yield from (tokens, {"word_separator": True, **tokens}, {"space_token": True, **tokens})

    def read(self, homophonic: bool) -> None:
        alphabet, self._pattern = self.alphabet, _token_pattern(self.text, self.variant)
        separated, self._space_token = bool(self.variant.get("word_separator")), bool(self.variant.get("space_token"))
        parts = self._pattern.split(self.text)
        found, self._gaps = parts[1::2], parts[::2]
        letters = {char: alphabet.fold(char) for char in set(found) if char.isalpha() and "clear_words" in self.variant}
        clear = {char: ~alphabet.ids(folded)[0] for char, folded in letters.items() if folded}
        self.names = [name for name in dict.fromkeys(found) if name not in clear]
        self.check_names("tokens")
        self.plausible = _look_like_code(self.names, len(found))
        span = alphabet.size if self._space_token else alphabet.space
        homophonic = homophonic or len(self.names) > span
        self._clear = {at: char for at, char in enumerate(found) if char in clear} if clear else {}
        between = (
            gap for at, gap in enumerate(self._gaps[1:-1]) if at not in self._clear and at + 1 not in self._clear
        )
        self._separators = Separators(list(between) if clear else self._gaps[1:-1])
        self._usual, parting = self._separators.usual, {*filter(self._separators.parts_words, set(self._gaps[1:-1]))}
        breaks = [at for at, gap in enumerate(self._gaps[1:-1], 1) if gap in parting] if parting else []
        if clear:  # any gap beside a clear letter parts words
            beside = {at + side for at in self._clear for side in (0, 1)} - {0, len(found)}
            breaks = sorted({*breaks} - beside | {at for at in beside if self._gaps[at].strip(APOSTROPHES)})
        if self._space_token and (homophonic or breaks):
            raise Unfit("no token of the text can be the space")
        if separated and (not breaks or len(found) > LONGEST_WORDS * (len(breaks) + 1)):
            raise Unfit("no separator of the text parts words")

        numbers = clear | {name: number for number, name in enumerate(self.names)}
        ids, features = array("i", map(numbers.__getitem__, found)), no_features(len(found))
        self.offsets = self._starts = array("i", accumulate(map(len, parts)))[:-1:2]
        if separated:
            ends = [*(self._starts[at] - len(self._gaps[at]) for at in breaks), len(self.text)]
            stops = [*(is_stop(self._gaps[at]) for at in breaks), False]
            ids, self.offsets, features = end_words(
                ids, self._starts, ends, stops, [MAY_OPEN] * len(ends), alphabet.space
            )
        ranks = b"" if homophonic or self._space_token else _ranks(self.names, alphabet)
        spaced, cut_cost = separated or self._space_token, NEVER_CUT if separated else CUT_COST
        self.cipher = Cipher(ids, features, len(self.names), span, spaced, homophonic, ranks, cut_cost=cut_cost)

    def print_cost(self) -> float:
        separators, gaps = (
            self._separators,
            [gap for at, gap in enumerate(self._gaps[:LONGEST]) if gap or at not in self._clear],
        )
        if self.variant.get("word_separator"):  # the language model pays for where the words end
            gaps = list(filter(separators.parts_words, gaps))
        split = {gap: (separators.bare(gap) or self._usual, separators.signs(gap)) for gap in set(gaps)}
        bare, signs = ([split[gap][part] for gap in gaps] for part in range(2))
        cost = sequence_cost([self._usual], USUAL_GAPS) + sequence_cost(bare, (self._usual, *USUAL_GAPS))
        return cost + gaps_cost(signs) + CLEAR_WORDS_COST * bool(self._clear)

    @cached_property
    def _signs(self) -> dict[int, list[int]]:
        """The offsets of the signs that stay, under the number of the token after them."""
        inner = {gap: [at for at, char in enumerate(gap) if self._separators.is_sign(char)] for gap in set(self._gaps)}
        if not any(inner.values()):
            return {}
        starts = [*self._starts, len(self.text)]
        return {
            number: [starts[number] - len(gap) + at for at in inner[gap]]
            for number, gap in enumerate(self._gaps)
            if inner[gap]
        }

    @staticmethod
    def _sign_runs(offsets: Sequence[int]) -> list[range]:
        """The signs of a gap, in runs that touch each other."""
        signs = set(offsets)
        starts = [at for at in offsets if at - 1 not in signs]
        return list(map(range, starts, [at + 1 for at in offsets if at + 1 not in signs]))

    def write(self, plain: bytes, worded: bytes) -> str:
        if not self._signs and not self._clear:
            return self.alphabet.spell(worded)
        pieces, spaced = list[str](), set[int]()
        for symbol, char in zip(self.cipher.ids, self.alphabet.spell(plain), strict=True):
            if symbol >= 0 or ~symbol < self.alphabet.space:
                pieces.append(self._clear.get(len(pieces), char))
            else:
                spaced.add(len(pieces))
        for number in spaced if self.cipher.spaced else word_starts(worded, self.alphabet.space):
            pieces[number] = f" {pieces[number]}"
        pieces.append("")
        for number, offsets in self._signs.items():
            # Signs that lean on the next token, like an opening bracket, go after the space before it.
            leaning = self._sign_runs(offsets)[-1]
            opens = (
                number < len(self._starts)
                and leaning.stop == self._starts[number]
                and len(leaning) < len(self._gaps[number])
            )
            signs = "".join(self.text[at] for at in offsets)
            cut = len(signs) - len(leaning) * opens
            space = " " * (pieces[number].startswith(" ") and not self._space_token)
            pieces[number] = signs[:cut] + space + signs[cut:] + pieces[number].removeprefix(space)
        return "".join(pieces)

    def alignment(self, plaintext: str) -> tuple[Sequence[int], Sequence[int]]:
        sources = array("i", sorted(chain(self._starts, *self._signs.values()))) if self._signs else self._starts
        return sources, range(len(plaintext)) if self._space_token else visible_offsets(plaintext)

    def unexplained(self, plaintext: str) -> list[range]:
        """A sign that stands where a token would, like a `?` for one that could not be read, may be a letter."""
        if not self._signs:
            return []
        place = dict(zip(*self.alignment(plaintext), strict=True))
        beside = {at for start in self._starts for at in (start - 1, start + len(self.piece_at(start)))}
        runs = (run for offsets in self._signs.values() for run in self._sign_runs(offsets))
        apart = [at for run in runs if beside.isdisjoint(run) for at in run]
        inside = super().unexplained(plaintext)
        alone = {place[at] for at in apart}.difference(*inside)
        return [*inside, *(range(at, at + 1) for at in sorted(alone))]

    def piece_at(self, offset: int) -> str:
        token = self._pattern.match(self.text, offset)
        return token[0] if token else self.text[offset]

    def names_in(self, clue: str) -> list[str]:
        return [clue] if clue in self.names else re.split(r"[\s,-]+", clue.strip())

    @classmethod
    def plain_form(cls, text: str, alphabet: Alphabet) -> str:
        return Unspaced.plain_form(text, alphabet)

    @classmethod
    def typeset(cls, enciphered: str, alphabet: Alphabet) -> str:
        return cls.typeset_homophones(alphabet.ids(enciphered))

    @classmethod
    def typeset_homophones(cls, numbers: Sequence[int]) -> str:
        return " ".join(str(number + 1) for number in numbers)
