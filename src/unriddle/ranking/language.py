"""Judging, along a text, whether it is language, against the rival that knows no language."""

import math
from array import array
from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

from unriddle import tuning
from unriddle.kernels.compression import adaptive_costs, find_repeats
from unriddle.kernels.word_costs import costly_stretches, excesses, word_costs, worst_stretch
from unriddle.lm.pack import Pack
from unriddle.text.orthography import REPEATED


def shortest_repeat(length: int) -> int:
    """From what length a repeat is cheaper as a pointer into a text of this size than as language."""
    return max(round(tuning.REPEAT_FACTOR * math.log(length + 1)), 6)


def mark_repeats(ids: "array[int]", features: "array[int]", shortest: int = 0) -> list[range]:
    """Set REPEATED on the runs that have occurred before, and return them. The first few ids of each still count."""
    shortest = shortest or shortest_repeat(len(ids))
    repeats = [run[shortest // 3 :] for run in find_repeats(ids, shortest)]
    for run in repeats:
        for at in range(run.start, run.stop + (run.stop == len(ids))):
            features[at] |= REPEATED
    return repeats


def unknown_costs(ids: "array[int]", size: int, repeats: Sequence[range]) -> "array[float]":
    """What each of `size` kinds of id costs under a model that learns from the text alone; nothing in a repeat."""
    costs = adaptive_costs(ids, size, 1.0)
    for run in repeats:
        costs[run.start : run.stop] = array("f", [0]) * len(run)
    return costs


class Stretch(NamedTuple):
    run: range  # of positions
    cost: float  # under the language model


class Profile(NamedTuple):
    """What a plaintext costs word by word, as `kernels.word_costs` gives it."""

    ends: "array[int]"
    costs: "array[float]"
    features: "array[int]"

    def _stretch(self, words: range) -> Stretch:
        start = self.ends[words.start - 1] if words.start else 0
        return Stretch(
            range(start, self.ends[words[-1]] if words else start), sum(self.costs[words.start : words.stop])
        )

    def unexplained(self, pack: Pack, rival: "Profile | None" = None) -> list[Stretch]:
        """The stretches that read worse than they would with no context at all, or than a rival with the same words."""
        excess = excesses(self.ends, self.costs, self.features, pack.entropy)
        if rival:
            losses = map(sub, self.costs, rival.costs)
            excess = array("f", [max(own, loss) if loss > 0 else own for own, loss in zip(excess, losses, strict=True)])
        return [stretch for stretch in map(self._stretch, costly_stretches(excess, tuning.SWITCH_COST)) if stretch.run]

    def worst(self, rate: float) -> tuple[float, Stretch]:
        """By how much, at most, a stretch costs more than `rate` a position; and that stretch."""
        excess, words = worst_stretch(excesses(*self, rate))
        return excess, self._stretch(words)


def unexplained_words(text: bytes, features: "array[int]", pack: Pack) -> list[range]:
    """The runs of words, by their numbers, in which a text of plain ids with spaces does not read as language."""
    mark_repeats(array("i", list(text)), features)
    profile = Profile(*word_costs(pack.scorer, text, features, True, True, 0), features)
    return list(costly_stretches(excesses(*profile, pack.entropy), tuning.SWITCH_COST))


def saving(stretches: Sequence[Stretch], unknown: "array[float]") -> float:
    """What a hypothesis saves by leaving these stretches to the model that knows no language."""
    total = 0.0
    for run, cost in stretches:
        switches = (run.start > 0) + (run.stop < len(unknown))
        total += max(cost - sum(unknown[run.start : run.stop]) - tuning.SWITCH_COST * max(switches, 1), 0)
    return total
