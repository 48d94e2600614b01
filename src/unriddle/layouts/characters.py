"""The `characters` layout: every character is enciphered, spaces, capitals and punctuation too."""

import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from unriddle.kernels.cipher import Cipher
from unriddle.layouts.course import CUT_COST
from unriddle.layouts.description import sequence_cost
from unriddle.layouts.layout import Layout, Variant
from unriddle.text.alphabet import Alphabet
from unriddle.text.orthography import no_features

# A character takes its skin tone, and whatever a zero-width joiner ties to it.
_CHARACTER = re.compile(r"(\(cid:\d{1,5}\)|\r?\n|.(?:[\U0001f3fb-\U0001f3ff]|\u200d.)*)")
_TOKEN = re.compile(r"([^\s,]+)")
_NUMBERS = re.compile(r"[\s,]*(?:[0-9A-Fa-f]{1,5}[\s,]+){40}")


class Characters(Layout):
    """A symbol is a character, a glyph's number as in `(cid:52)` or, in the variant `tokens`, any number.

    Line ends are real. The cipher's plaintext has only letters, spaces and periods: `typesetting` finds the rest.
    """

    name, prior_cost, unasked = "characters", 6.0, False

    @classmethod
    def variants(cls, text: str) -> Iterator[Variant]:
        yield {"tokens": True} if _NUMBERS.match(text) else {}

    def read(self, homophonic: bool) -> None:
        alphabet, self._pattern = self.alphabet, _TOKEN if self.variant.get("tokens") else _CHARACTER
        parts = self._pattern.split(self.text)
        self._units, self._gaps = parts[1::2], parts[::2]
        self.names = [name for name in dict.fromkeys(self._units) if not name.endswith("\n")]
        self.check_names("symbols")
        numbers = {"\n": ~alphabet.space, "\r\n": ~alphabet.space} | {name: at for at, name in enumerate(self.names)}
        ids = array("i", map(numbers.__getitem__, self._units))
        self.offsets = array("i", accumulate(map(len, parts)))[:-1:2]
        homophonic = homophonic or len(self.names) > alphabet.size
        features = no_features(len(ids))
        self.cipher = Cipher(ids, features, len(self.names), alphabet.size, True, homophonic, cut_cost=CUT_COST)

    def print_cost(self) -> float:
        return sequence_cost(self._gaps[1:-1], ("", " ", ", "))

    def write(self, plain: bytes, worded: bytes) -> str:
        return self.alphabet.spell(plain)

    def typed(self, key: Mapping[str, str]) -> str:
        """The answer under a key that gives each symbol a character of print. A line end becomes one character."""
        return "".join(map({"\n": "\n", "\r\n": "\n", **key}.__getitem__, self._units))

    def alignment(self, plaintext: str) -> tuple[Sequence[int], Sequence[int]]:
        return self.offsets, range(len(self.offsets))

    def piece_at(self, offset: int) -> str:
        unit = self._pattern.match(self.text, offset)
        return unit[0] if unit else self.text[offset]

    def names_in(self, clue: str) -> list[str]:
        return self._pattern.findall(clue)

    @classmethod
    def plain_form(cls, text: str, alphabet: Alphabet) -> str:
        return text
