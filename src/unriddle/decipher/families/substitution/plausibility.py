"""What counting alone says against a cipher being a substitution of prose. No key changes these counts."""

import math
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from unriddle import tuning
from unriddle.kernels.cipher import Cipher
from unriddle.kernels.transcription import decipher, symbol_counts
from unriddle.lm.pack import Pack
from unriddle.ranking.probability import probabilities
from unriddle.text.orthography import REPEATED

SHAPE = 3  # of the negative binomial distribution that word lengths roughly follow
EMPTY_WORD_COST = 8.0
USUAL_DIVERGENCE = 0.05  # nats for each thing counted, by which one text differs from the next


def surprise(counts: Sequence[int], costs: Sequence[float]) -> float:
    """The log-likelihood ratio of some counts' own shares against these (the G-test), less what prose often has."""
    total = sum(counts)
    seen = [(count, cost) for count, cost in zip(counts, costs, strict=False) if count]
    return max(
        sum(count * (cost + math.log(count / total)) for count, cost in seen)
        - len(seen) / 2
        - USUAL_DIVERGENCE * total,
        0,
    )


def _word_lengths(cipher: Cipher, key: bytes, pack: Pack) -> float:
    """The surprise of the word lengths, if the space is the symbol that this key gives it to."""
    space = bytes([pack.alphabet.space])
    lengths = Counter(map(len, decipher(cipher.ids, key).strip(space).split(space)))
    mean = max(math.exp(pack.unigram_costs[pack.alphabet.space]) - 2, 1)  # of the letters after a word's first
    go_on = mean / (mean + SHAPE)
    costs = [
        -math.log(math.comb(length + SHAPE - 2, SHAPE - 1) * (1 - go_on) ** SHAPE) - (length - 1) * math.log(go_on)
        if length
        else EMPTY_WORD_COST
        for length in lengths
    ]
    return surprise(list(lengths.values()), costs)


def implausibility(cipher: Cipher, pack: Pack) -> float:
    """Nats to add to the optimistic cost of one key, from the symbols' counts and the words' lengths."""
    fresh = [not features & REPEATED for features in cipher.features]
    if not all(fresh):
        cipher = replace(cipher, ids=array("i", compress(cipher.ids, fresh)))
    counts, space, total = symbol_counts(cipher.ids, cipher.symbols), pack.alphabet.space, 0.0
    if not cipher.homophonic:
        shares = sorted(probabilities(pack.unigram_costs[: cipher.span]), reverse=True)
        total = tuning.COUNTS_WEIGHT * surprise(sorted(counts, reverse=True), [-math.log(share) for share in shares])
    if cipher.spaced and not (cipher.homophonic and cipher.span > space):
        commonest = sorted(range(cipher.symbols), key=counts.__getitem__)[-3:] if cipher.span > space else [-1]
        keys = (bytes(space * (symbol == chosen) for symbol in range(cipher.symbols)) for chosen in commonest)
        total += tuning.LENGTHS_WEIGHT * min(_word_lengths(cipher, key, pack) for key in keys)
    return total


def random_key_cost(cipher: Cipher, length: int) -> float:
    """About what it takes to describe a key that no rule made, for this many positions."""
    if cipher.homophonic:
        return cipher.symbols * math.log(cipher.span) + length * math.log(max(cipher.symbols / cipher.span, 1))
    return math.log(math.perm(cipher.span, min(cipher.symbols, round(2 * math.sqrt(length)) + 1)))
