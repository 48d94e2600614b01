"""The lexicon's words in lists that a kernel can scan, as for a keyword."""

from array import array

import cython
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import RARE, Bytes, WordP, u64

from unriddle.lm.tables import COST_STEP

LONGEST = 16  # letters


def words_by_length(scorer: Scorer, words: Bytes, least: cython.float, most: cython.float) -> list[tuple[bytes, array]]:
    """For each length: the words that cost from `least` to under `most`, end to end, and their costs.

    `words` is the table of `Anagrams`.
    """
    letters, costs = [bytearray() for _ in range(LONGEST + 1)], [array("f") for _ in range(LONGEST + 1)]
    longest: cython.int = LONGEST
    step: cython.float = COST_STEP
    hashed: u64 = 0
    length: cython.int = 0
    for at in range(words.shape[0]):
        if words[at] < scorer.space:
            hashed, length = extend(hashed, words[at]), length + 1
            continue
        record: WordP = scorer.lexicon.find(hashed) if 0 < length <= longest else cython.NULL
        if record:
            cost: cython.float = record.cost + scorer.unknown.share if record.backoff == RARE else record.share
            if least <= cost * step < most:
                letters[length] += cython.cast(cython.p_char, cython.address(words[at - length]))[:length]
                costs[length].append(cost * step)
        hashed = length = 0
    return list(zip(map(bytes, letters), costs, strict=True))
