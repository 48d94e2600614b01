"""The periods at which a text's columns each look like language under a key of their own."""

import math
from collections import Counter
from collections.abc import Sequence

from unriddle.lm.pack import Pack

LEAST_EVIDENCE = 3.0  # nats
FEWEST_ROWS = 8


def _pairs(symbols: Sequence[int]) -> tuple[int, int]:
    """How many pairs of the symbols are alike, and how many there are."""
    return sum(math.comb(count, 2) for count in Counter(symbols).values()), math.comb(len(symbols), 2)


def likely_periods(symbols: Sequence[int], longest: int, pack: Pack) -> list[int]:
    """The likeliest first, by how much oftener symbols are alike within a column than in the text as a whole."""
    alike, pairs = _pairs(symbols)
    overall, language = max(alike, 1) / max(pairs, 1), sum(math.exp(-2 * cost) for cost in pack.letter_costs)
    evidence = {}
    for period in range(2, min(longest, len(symbols) // FEWEST_ROWS) + 1):
        alike, pairs = map(sum, zip(*(_pairs(symbols[start::period]) for start in range(period)), strict=True))
        rate = min(max(alike / pairs, overall), max(language * 1.2, overall))
        evidence[period] = alike * math.log(rate / overall) - pairs * (rate - overall)
    return sorted(
        (period for period in evidence if evidence[period] > LEAST_EVIDENCE), key=lambda each: -evidence[each]
    )
