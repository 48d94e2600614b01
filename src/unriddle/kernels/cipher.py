"""A ciphertext and its keys as the kernels see them, whatever the layout."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

UNMAPPED = 255
NEVER_CUT = 30.0  # a `cut_cost` for a text that surely ends with a whole word
MAX_HOMOPHONES = 300


class Segment(NamedTuple):
    """From position `start` until the next segment, symbol s stands for the plain id `key[s]`, or is UNMAPPED."""

    start: int
    key: bytes


Segments = tuple[Segment, ...]  # the first starts at 0, and none is empty


class Scored(NamedTuple):
    """Keys that map exactly the symbols that occur under them. They sort by cost."""

    cost: float  # of the text and the keys together, in nats
    segments: Segments
    text_cost: float


@dataclass(frozen=True)
class Cipher:
    """`ids` holds a cipher symbol's number, or `~id` for a plain symbol that was not enciphered."""

    ids: "array[int]"
    features: "array[int]"  # of `text.orthography`; one more than `ids`, as the last are the final word's
    symbols: int
    span: int  # how many plain symbols, from id 0, a cipher symbol can stand for
    spaced: bool
    homophonic: bool = False
    ranks: bytes = b""  # each symbol's place in the alphabet, if the key may be a shift or the like
    opening: bool = True  # whether it starts a sentence
    cut_cost: float = NEVER_CUT  # for ending inside a word
    pins: tuple[tuple[int, int], ...] = ()  # positions whose plain id is given
    barred: frozenset[int] = frozenset()  # plain ids that the first key gives to symbols outside the text
    banned: tuple[int, ...] = ()  # for each symbol, the set of plain ids that it is not, as bits; or none at all

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def empty_key(self) -> bytes:
        return bytes([UNMAPPED]) * self.symbols

    def runs(self, segments: Segments) -> Iterator[range]:
        """The positions of each segment."""
        starts = [segment.start for segment in segments]
        return map(range, starts, [*starts[1:], len(self)])

    def changing(self, before: bytes, at: int, after: bytes) -> Segments:
        """Two keys and the position of the change, which leaves only one if it is at either end."""
        if 0 < at < len(self):
            return Segment(0, before), Segment(at, after)
        return (Segment(0, before if at else after),)

    def excerpt(self, runs: Sequence[range]) -> "Cipher":
        """These runs of positions, joined. They are in order and do not overlap."""
        ids, features, pins = array("i"), array("H"), []
        for run in runs:
            pins += [(at - run.start + len(ids), plain) for at, plain in self.pins if at in run]
            ids += self.ids[run.start : run.stop]
            features += self.features[run.start : run.stop]
        whole_start, whole_end = runs[0].start == 0, runs[-1].stop == len(self)
        return replace(
            self,
            ids=ids,
            features=features + self.features[-1:],
            pins=tuple(pins),
            opening=self.opening and whole_start,
            cut_cost=self.cut_cost if whole_end else 0.0,
            barred=self.barred if whole_start else frozenset(),
        )
