"""A ciphertext as the search sees it, whatever its layout."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace

UNMAPPED = 255
NEVER_CUT = 30.0  # a `cut_cost` for a text that surely ends with a whole word
MAX_HOMOPHONES = 300


@dataclass(frozen=True)
class Cipher:
    """`ids` holds a cipher symbol's number, or `~id` for a plain symbol that was not enciphered.

    A key for it has two halves of `symbols` bytes each, for the text before and from a split: each symbol's
    plain id, or UNMAPPED. Without a change of key the split is the length.
    """

    ids: "array[int]"
    marks: "array[int]"  # one more than `ids`: the last is for the final word
    symbols: int
    span: int  # how many plain symbols, from id 0, a cipher symbol can stand for
    spaced: bool
    homophonic: bool = False
    ranks: bytes = b""  # each symbol's place in the alphabet, if the key may be a shift or the like
    opening: bool = True
    cut_cost: float = NEVER_CUT  # for ending inside a word
    pins: tuple[tuple[int, int], ...] = ()  # positions whose plain id is given
    barred: frozenset[int] = frozenset()  # plain ids that the first key gives to symbols outside the text

    def __len__(self) -> int:
        return len(self.ids)

    def excerpt(self, runs: Sequence[range]) -> "Cipher":
        """These runs of positions, joined. They are in order and do not overlap."""
        ids, marks, pins = array("h"), array("H"), []
        for run in runs:
            pins += [(at - run.start + len(ids), plain) for at, plain in self.pins if at in run]
            ids += self.ids[run.start : run.stop]
            marks += self.marks[run.start : run.stop]
        whole_start, whole_end = runs[0].start == 0, runs[-1].stop == len(self)
        return replace(
            self,
            ids=ids,
            marks=marks + self.marks[-1:],
            pins=tuple(pins),
            opening=self.opening and whole_start,
            cut_cost=self.cut_cost if whole_end else 0.0,
            barred=self.barred if whole_start else frozenset(),
        )
