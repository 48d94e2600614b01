"""What the index of coincidence says: whether a text has one key, or a key of its own in each column of a period."""

import math
from array import array
from collections.abc import Sequence

from unriddle.kernels.transcription import like_pairs
from unriddle.lm.pack import Pack

LEAST_EVIDENCE = 3.0  # nats
LONG_PERIOD_COST = 1.5  # swept: times its log, as a multiple of the period may look better by chance
FEWEST_ROWS = 8
UNEVEN = 0.6  # how far from noise towards the language the index is when counts look like prose


def coincidence(symbols: Sequence[int]) -> float:
    """The chance that two of the symbols are the same."""
    alike, pairs = like_pairs(array("i", symbols), max(symbols, default=0) + 1, 1)
    return alike / max(pairs, 1)


def _of_language(pack: Pack) -> float:
    return sum(math.exp(-2 * cost) for cost in pack.letter_costs)


def is_uneven(symbols: Sequence[int], pack: Pack) -> bool:
    """Whether the symbols' counts are as uneven as those of the language's letters."""
    noise = 1 / max(len(set(symbols)), pack.alphabet.space)
    return coincidence(symbols) > noise + UNEVEN * (_of_language(pack) - noise)


def likely_periods(symbols: Sequence[int], longest: int, pack: Pack) -> list[int]:
    """The likeliest first, by how much oftener symbols are alike within a column than in the text as a whole."""
    overall, language = max(coincidence(symbols), 1e-6), _of_language(pack)
    ids, kinds, evidence = array("i", symbols), max(symbols, default=0) + 1, {}
    for period in range(2, min(longest, len(symbols) // FEWEST_ROWS) + 1):
        alike, pairs = like_pairs(ids, kinds, period)
        rate = min(max(alike / pairs, overall), max(language * 1.2, overall))
        if rate > (1 / pack.alphabet.space + language) / 2:
            evidence[period] = alike * math.log(rate / overall) - pairs * (rate - overall)
    likely = (period for period in evidence if evidence[period] > LEAST_EVIDENCE)
    return sorted(likely, key=lambda period: LONG_PERIOD_COST * math.log(period) - evidence[period])
