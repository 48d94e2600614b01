"""One way of taking a user's text as a cipher, and of writing a reading back."""

import unicodedata
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress, count

from unriddle.text.alphabet import Alphabet, CharMap, capital, is_alphabetic, small
from unriddle.text.cipher import Cipher

STRAY_COST = 5.0  # nats for each visible character that a layout leaves unexplained
VISITORS = 0.2  # letters outside the alphabet that are rarer than this were not enciphered
PICTOGRAPHS = 0.2  # and pictographs that are commoner than this were

Offsets = Callable[[], Sequence[int]]  # worked out only when they are needed


@dataclass(frozen=True)
class Solution:
    """A reading of a cipher, as a layout needs it to write the plaintext."""

    plain: bytes
    worded: bytes  # the same with word spaces, restored if need be
    keys: tuple[dict[str, str], ...]  # one for each segment, from symbol names to plain symbols
    breakpoints: tuple[int, ...]  # offsets in the text

    def substituted(self, text: str, names: dict[str, str]) -> str:
        """A text in which each character that has a name is deciphered, and keeps its case."""
        edges = [0, *self.breakpoints, len(text)]
        pieces = []
        for key, start, stop in zip(self.keys, edges, edges[1:], strict=False):
            table = {ord(c): key[name] if c == name else capital(key[name]) for c, name in names.items() if name in key}
            pieces.append(text[start:stop].translate(table))
        return "".join(pieces)

    def word_starts(self, space: int) -> list[int]:
        """The positions in `plain` before which `worded` has a space that `plain` lacks."""
        return list(accumulate(map(len, self.worded.split(bytes([space]))[:-1])))


@dataclass(frozen=True)
class Puzzle:
    layout: str
    cipher: Cipher
    names: Sequence[str]  # of the cipher symbols
    sources: Offsets  # the offset in the text of each occurrence of a cipher symbol
    write: Callable[[Solution], tuple[str, Offsets]]  # the plaintext, and each occurrence's offset in it
    overhead: float  # nats for all that the cipher leaves out, so that layouts can be compared
    oddness: float = 0.0  # nats that the shape of the text is likely to cost on top
    only_if_asked: bool = False  # `auto` leaves it out

    @cached_property
    def positions(self) -> Sequence[int]:
        """Where each occurrence of a cipher symbol is in `cipher.ids`."""
        return array("i", compress(count(), map((-1).__lt__, self.cipher.ids)))


def code(number: int) -> str:
    """An id, or `~id`, as a character, so that string methods can assemble a cipher."""
    return chr(number & 0xFFFF)


def to_ids(codes: str) -> "array[int]":
    return array("h", codes.encode("utf-16")[2:])


def no_marks(length: int, last: int = 0) -> "array[int]":
    return array("H", [last]) * (length + 1)


def offsets_of(text: str, chars: Iterable[str]) -> Sequence[int]:
    """Where a text has one of these characters."""
    wanted = set(chars)
    mask = text.translate(CharMap(lambda char: chr(char in wanted))).encode("ascii")
    return array("i", compress(count(), mask))


def cipher_letters(census: Counter[str], alphabet: Alphabet) -> dict[str, str]:
    """The characters that stand for letters, in order of appearance, each with its symbol's name."""
    letters = [char for char in census if is_alphabetic(char)]
    visitors = [char for char in letters if small(char) not in alphabet.letters]
    share = sum(census[char] for char in visitors) / max(sum(census[char] for char in letters), 1)
    fits = len({*map(small, letters)}) <= alphabet.space and len(visitors) > 2
    if share < (VISITORS if fits else 0.5):
        letters = [char for char in letters if char not in visitors]
    pictographs = [char for char in census if unicodedata.category(char) in ("So", "Co") and char != "\ufffd"]
    if sum(census[char] for char in pictographs) > PICTOGRAPHS * census.total():
        letters += pictographs
    chosen = set(letters)
    return {char: small(char) for char in census if char in chosen}


def ranks_of(names: Sequence[str], alphabet: Alphabet) -> bytes:
    """Each symbol's place in the alphabet, if they are all its letters."""
    return alphabet.ids("".join(names)) if set(names) <= set(alphabet.letters) else b""


def stray_cost(census: Counter[str], explained: Iterable[str]) -> float:
    known = set(explained)
    return STRAY_COST * sum(n for char, n in census.items() if char not in known and not char.isspace())
