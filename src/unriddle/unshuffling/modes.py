"""Telling from a text how it was shuffled: wholly, around fixed first or last letters, in part, or not at all."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from unriddle import tuning
from unriddle.ranking.probability import probabilities


def orders(word: str | bytes) -> float:
    """In how many ways the characters can be arranged."""
    return math.factorial(len(word)) / math.prod(map(math.factorial, map(word.count, set(word))))  # type: ignore[arg-type]


class ShuffleMode(NamedTuple):
    prior_cost: float
    head: bool = False  # whether first letters stay in place
    tail: bool = False
    kept: float = 0.0  # the share of words that are left as they are

    def fits(self, true: bytes, shown: bytes) -> bool:
        """Whether a spelling has the letters that stay in place."""
        return (not self.head or true[0] == shown[0]) and (not self.tail or true[-1] == shown[-1])

    def likelihood_ratio(self, true: bytes, shown: bytes, arrangements: float) -> float:
        """How much likelier this mode makes what is shown than a free shuffle, which has so many `arrangements`."""
        if not self.fits(true, shown):
            return 0
        ratio, rest = 1 - self.kept + self.kept * (true == shown) * arrangements, true
        if self.head:
            ratio, rest = ratio * len(rest) / rest.count(rest[0]), rest[1:]
        return ratio * len(rest) / rest.count(rest[-1]) if self.tail and rest else ratio

    def exception_cost(self, true: bytes, shown: bytes) -> float:
        """For a spelling that breaks the rule, against one that keeps it."""
        if self.fits(true, shown):
            return 0
        return math.log(self.likelihood_ratio(shown, shown, 1) / tuning.EXCEPTIONS)


FREE, NONE, SOME = ShuffleMode(0), ShuffleMode(0.5, kept=1), ShuffleMode(5, kept=0.5)
MODES = (FREE, NONE, SOME, ShuffleMode(4, head=True), ShuffleMode(4, head=True, tail=True), ShuffleMode(6, tail=True))
DECISIVE = 20.0  # nats by which a free shuffle leads when the other words need not be looked at


def likeliest_mode(words: Mapping[bytes, Sequence[tuple[bytes, float]]]) -> tuple[ShuffleMode, float]:
    """The mode and its probability, from each distinct word and its spellings' chances under a free shuffle."""
    costs = [mode.prior_cost for mode in MODES]
    for shown, spellings in words.items():
        arrangements, likely = orders(shown), [pair for pair in spellings if pair[1] > 1e-6]
        for at, mode in enumerate(MODES if arrangements > 1 else ()):
            if mode is not FREE:
                ratio = sum([mode.likelihood_ratio(true, shown, arrangements) * chance for true, chance in likely])
                costs[at] -= math.log((tuning.EXCEPTIONS + ratio) / (tuning.EXCEPTIONS + 1))
        if min(costs[1:]) > DECISIVE:
            break
    best = costs.index(min(costs))
    return MODES[best], probabilities(costs)[best]
