"""Telling from a text how it was shuffled: wholly, around fixed first or last letters, in part, or not at all."""

import math
from collections.abc import Iterable, Sequence

from unriddle import tuning
from unriddle.solve.spellings import Manner, orders

EXCEPTIONS = 0.01  # of words that break the rule, or that are too odd to judge


def _likelihoods(shown: bytes, true: bytes, arrangements: float) -> dict[Manner, float]:
    """How much likelier each manner makes what is shown than a free shuffle does."""
    length = len(shown)
    first = (shown[0] == true[0]) * length / true.count(true[0])
    last = (shown[-1] == true[-1]) * length / true.count(true[-1])
    ends = first * (shown[-1] == true[-1]) * (length - 1) / true[1:].count(true[-1])
    none = (shown == true) * arrangements
    return {"free": 1, "first": first, "last": last, "ends": ends, "some": (1 + none) / 2, "none": none}


def manner_of(words: Iterable[tuple[bytes, Sequence[tuple[bytes, float]]]]) -> tuple[Manner, float]:
    """The manner and its probability, from each word as shown and the chances of its spellings under a free shuffle."""
    costs = dict(tuning.MANNER_COSTS)
    for shown, spellings in words:
        if len(shown) > 1:
            arrangements = orders(shown.decode())
            rows = [(_likelihoods(shown, true, arrangements), chance) for true, chance in spellings if chance > 1e-9]
            for manner in costs:
                costs[manner] -= math.log(EXCEPTIONS + sum(row[manner] * chance for row, chance in rows))
    best = min(costs, key=costs.__getitem__)
    return best, 1 / sum(math.exp(costs[best] - cost) for cost in costs.values())
