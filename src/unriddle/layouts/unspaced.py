"""The `unspaced` layout: blanks mean nothing, and the word spaces are restored."""

import re
import string
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from unriddle.kernels.cipher import Cipher
from unriddle.kernels.transcription import transcribe
from unriddle.layouts.description import LONGEST, case_cost, gaps_cost, sequence_cost
from unriddle.layouts.layout import Layout, Unfit, Variant
from unriddle.layouts.letters import cipher_letters, ids_of, in_place, ranks_of
from unriddle.text.alphabet import APOSTROPHES, Alphabet, CharMap, capital
from unriddle.text.flags import FLAG, STAND_INS, Flags, flag_variants
from unriddle.text.orthography import no_features

CUT_COST = 1.5
GROUP, LENGTH_COST = 5, 2.0

_OPENING = "([\u201c\u00ab\u00bf\u00a1$*"
_JOINING = APOSTROPHES + "-=_/{"
_VISIBLE = string.ascii_letters + string.digits + string.punctuation


def word_starts(worded: bytes, space: int) -> list[int]:
    """The positions before which a space was restored."""
    return list(accumulate(map(len, worded.split(bytes([space]))[:-1])))


def visible_offsets(text: str) -> "array[int]":
    return transcribe(text, {char: 0 for char in set(text) if not char.isspace()})[1]


def _spaced(gap: str) -> str:
    """The characters that stand, unenciphered, between two words, with the spaces that print would give them."""
    if any(char.isdigit() for char in gap):
        closing = gap[0] in ".,;:!?"
        return f"{gap[:closing]} {gap[closing:]} "
    if len(gap) == 1 and gap in _JOINING:
        return gap
    closing_signs = gap.rstrip(_OPENING)
    return f"{closing_signs} {gap[len(closing_signs) :]}"


def _grouped(symbols: str) -> str:
    return " ".join(symbols[at : at + GROUP] for at in range(0, len(symbols), GROUP))


class Unspaced(Layout):
    """The symbols are the letters or, in the variant `visible`, all visible characters, capitals being distinct."""

    name, prior_cost = "unspaced", 2.0

    @classmethod
    def variants(cls, text: str) -> Iterator[Variant]:
        yield from (*flag_variants(text), {"visible": True})

    def read(self, homophonic: bool) -> None:
        self._cased = not self.variant.get("visible")
        flags = Flags(self.text if self._cased else "", self.variant)
        alphabet, text, self.asides, self._flags_cost = self.alphabet, flags.text or self.text, flags.asides, flags.cost
        counts = Counter(text)
        letters = cipher_letters(counts, alphabet)
        if not self._cased:
            everything = {char: char for char in counts if not char.isspace()}
            if len(everything) == len(set(letters.values())):
                raise Unfit("the text has nothing but letters")
            letters = everything
        self.names = list(dict.fromkeys(letters.values()))
        self.check_names("letters")
        numbers = ids_of(text, letters, self.names, alphabet)
        ids, self.offsets = transcribe(text, numbers)
        self._only_symbols = all(char in letters or char.isspace() for char in counts)
        shapes = {ord(char): "A" if self._cased and STAND_INS.get(char, char).isupper() else "a" for char in numbers}
        self._shape = text[:LONGEST].translate({ord("a"): "?", ord("A"): "?"} | shapes)
        homophonic = homophonic or len(self.names) > alphabet.space
        ranks = b"" if homophonic else ranks_of(self.names, alphabet)
        features = no_features(len(ids))
        self.cipher = Cipher(
            ids, features, len(self.names), alphabet.space, False, homophonic, ranks, cut_cost=CUT_COST
        )

    def print_cost(self) -> float:
        parts = re.split("([aA]+)", self._shape)
        runs, gaps = parts[1::2], [gap or " " for gap in parts[::2]]
        # Groups of one size cost little, once there are enough of them to show that they are groups.
        lengths = [len(run) for run in runs[: -1 if len(runs[-1]) <= len(runs[0]) else None]] if len(runs) > 1 else []
        lengths = [] if self.asides and " " not in self.text else lengths  # a flag has no groups
        least = LENGTH_COST * min(len(lengths), 3)
        return self._flags_cost + gaps_cost(gaps) + least + sequence_cost(lengths, [GROUP]) + case_cost(runs)

    def write(self, plain: bytes, worded: bytes) -> str:
        text, starts = in_place(self, plain, cased=self._cased), word_starts(worded, self.alphabet.space)
        if self._only_symbols:
            packed = "".join(text.split())
            return " ".join([packed[start:stop] for start, stop in pairwise([0, *starts, len(packed)])])
        flags = {at for flag in FLAG.finditer(text) for at in range(flag.start() + 1, flag.end())}
        pieces, done = [], 0
        for start in starts:
            end, following = self.offsets[start - 1] + 1, self.offsets[start]
            word, gap = "".join(text[done:end].split()), "".join(text[end:following].split())
            done = following
            pieces += [word, gap if following in flags else _spaced(gap)]
        return "".join([*pieces, *text[done:].split()])

    def alignment(self, plaintext: str) -> tuple[Sequence[int], Sequence[int]]:
        return visible_offsets(self.text), visible_offsets(plaintext)

    def names_in(self, clue: str) -> list[str]:
        return super().names_in(clue) if self._cased else list(clue)

    @classmethod
    def plain_form(cls, text: str, alphabet: Alphabet) -> str:
        return re.sub("[ .]", "", alphabet.clean(text))

    @classmethod
    def typeset(cls, enciphered: str, alphabet: Alphabet) -> str:
        return _grouped(enciphered.translate(CharMap(capital)))

    @classmethod
    def typeset_homophones(cls, numbers: Sequence[int]) -> str:
        return _grouped("".join(_VISIBLE[number] for number in numbers))
