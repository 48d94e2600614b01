"""A few keys, and which of them each segment of a text is under."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher.families.substitution.key import plain_of
from unriddle.kernels.cipher import UNMAPPED, Cipher, Segment, Segments

INSIDE_A_WORD_COST = 6.0  # needed: for a change of key there, in a text that shows its words
CLEAR_PASSAGES_COST = 4.0  # for having any


class Patch(NamedTuple):
    start: int
    key: int  # a number in the pool


class PoolKey(NamedTuple):
    """A key that only exchanges two symbols of an earlier one, its `parent`, takes all its letters from that."""

    letters: bytes
    cost: float
    parent: int | None = None
    exchanged: tuple[int, int] = (0, 0)


def exchange(key: bytes, symbols: tuple[int, int]) -> bytes:
    swapped, (one, other) = bytearray(key), symbols
    swapped[one], swapped[other] = key[other], key[one]
    return bytes(swapped)


def joined(patches: Sequence[Patch], length: int) -> tuple[Patch, ...]:
    """Without those that are empty, and with neighbours under one key made one."""
    stops = [*(patch.start for patch in patches[1:]), length]
    kept = (patch for patch, stop in zip(patches, stops, strict=True) if patch.start < stop)
    return tuple(next(same) for _, same in groupby(kept, key=lambda patch: patch.key))


@dataclass(frozen=True)
class Patches:
    cipher: Cipher
    pool: tuple[PoolKey, ...]
    patches: tuple[Patch, ...]

    def runs(self) -> Iterator[tuple[range, int]]:
        stops = [*(patch.start for patch in self.patches[1:]), len(self.cipher)]
        return ((range(start, stop), key) for (start, key), stop in zip(self.patches, stops, strict=True))

    def root(self, key: int) -> int:
        return key if (parent := self.pool[key].parent) is None else parent

    def with_key(self, number: int, letters: bytes, cost: float) -> "Patches":
        """The keys that are tied to it change too."""
        pool = [
            each._replace(letters=exchange(letters, each.exchanged)) if each.parent == number else each
            for each in self.pool
        ]
        pool[number] = PoolKey(letters, cost)
        return replace(self, pool=tuple(pool))

    def with_patches(self, patches: Sequence[Patch]) -> "Patches":
        return replace(self, patches=joined(patches, len(self.cipher)))

    def segments(self) -> Segments:
        return tuple(Segment(start, self.pool[key].letters) for start, key in self.patches)

    def plain(self) -> bytes:
        """Where a key lacks a symbol, it has the first letter."""
        return plain_of(self.cipher, self.segments()).replace(bytes([UNMAPPED]), b"\0")

    def is_joint(self, at: int) -> bool:
        """Whether a change before this position is between two words, as far as the cipher shows words."""
        return not self.shows_words or self.cipher.ids[at - 1] < 0

    @property
    def shows_words(self) -> bool:
        return self.cipher.spaced and min(self.cipher.ids[:200]) < 0

    def key_cost(self, seen: Sequence[range]) -> float:
        """For the keys and changes within the runs that a sample shows."""
        shown = [
            (run, key)
            for run, key in self.runs()
            if any(run.start < each.stop and each.start < run.stop for each in seen)
        ]
        used, changes = {key for _, key in shown}, [run.start for run, _ in shown[1:]]
        used |= set(map(self.root, used))
        sites = max(sum(map(len, seen)) // (5 if self.shows_words else 1), 2 * len(changes))
        cost = sum(self.pool[key].cost for key in used) + math.log(math.comb(sites, len(changes)))
        cost += len(changes) * math.log(max(len(used) - 1, 1)) - math.lgamma(len(used))  # new keys come in order
        cost += INSIDE_A_WORD_COST * sum(not self.is_joint(at) for at in changes)
        enciphered = sum(self.pool[key].letters != self.cipher.ranks for key in used)
        return cost + (tuning.UNASKED_CHANGE_COST if enciphered > 1 else CLEAR_PASSAGES_COST)
