"""The lexicon's words as keys: the lists that searches scan, and what it costs to have chosen a word."""

import math
from array import array
from functools import lru_cache
from random import Random

from unriddle.kernels.spacing import restore_spaces
from unriddle.lm.pack import Pack
from unriddle.lm.word_list import words_by_length

COMMON = 15.5  # the cost out of context under which a word is in the first list; English has about 70,000 such
# People choose a rare word for a key far more often than they write it.
FREQUENCY_WEIGHT, CHOICE_COST = 0.5, 5.0
UNLISTED_COST = 3.0


@lru_cache(maxsize=16)
def _words_costing(pack: Pack, least: float, most: float) -> "list[tuple[bytes, array[float]]]":
    return words_by_length(pack.scorer, pack.anagrams.words, least, most)


def word_lists(pack: Pack, common: bool = True, rarest: float = math.inf) -> "list[tuple[bytes, array[float]]]":
    """For each length: the common words, or the others up to a cost, end to end; and their costs out of context."""
    return _words_costing(pack, *((0, COMMON) if common else (COMMON, rarest)))


def keyword_cost(key: bytes, pack: Pack) -> float:
    """For a key that is a word, or that is spelt like a name or a phrase."""
    phrase = restore_spaces(pack.scorer, key, True, 30) + pack.alphabet.ids(" ")
    return min(FREQUENCY_WEIGHT * pack.word_cost(key) + CHOICE_COST, pack.scorer.cost(phrase) + UNLISTED_COST)


def invented_keyword(pack: Pack, rng: Random, lengths: range) -> bytes:
    """A word for a new puzzle; random letters if the pack has none of these lengths."""
    words, costs = word_lists(pack)[length := rng.choice(lengths)]
    everyday = [at for at, cost in enumerate(costs) if cost < COMMON - 3]
    if not everyday:
        return bytes(rng.choice(range(pack.alphabet.space)) for _ in range(length))
    at = rng.choice(everyday)
    return words[at * length : (at + 1) * length]
