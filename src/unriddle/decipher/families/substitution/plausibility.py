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


def _entropy(shares: Sequence[float]) -> float:
    return -sum(share * math.log(share) for share in shares)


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


def _fresh(cipher: Cipher) -> Cipher:
    if max(cipher.features) < REPEATED:  # it is the highest bit
        return cipher
    return replace(cipher, ids=array("i", compress(cipher.ids, [not each & REPEATED for each in cipher.features])))


def lengths_implausibility(cipher: Cipher, pack: Pack) -> float:
    """Nats to add to an optimistic cost for the lengths of the words, if the cipher shows any."""
    cipher, space = _fresh(cipher), pack.alphabet.space
    if not cipher.spaced or (cipher.homophonic and cipher.span > space):
        return 0.0
    counts = symbol_counts(cipher.ids, cipher.symbols)
    commonest = sorted(range(cipher.symbols), key=counts.__getitem__)[-3:] if cipher.span > space else [-1]
    keys = (bytes(space * (symbol == chosen) for symbol in range(cipher.symbols)) for chosen in commonest)
    return tuning.LENGTHS_WEIGHT * min(_word_lengths(cipher, key, pack) for key in keys)


def counts_implausibility(cipher: Cipher, pack: Pack) -> float:
    """The same for the symbols' counts. Homophones can make them more even than the letters', but never less."""
    counts = sorted(symbol_counts(_fresh(cipher).ids, cipher.symbols), reverse=True)
    shares = sorted(probabilities(pack.unigram_costs[: cipher.span]), reverse=True)
    if cipher.homophonic:
        total = sum(counts)
        lacking = total * (_entropy(shares) - _entropy([count / total for count in counts if count]))
        return tuning.COUNTS_WEIGHT * max(lacking - cipher.span - USUAL_DIVERGENCE * total, 0)
    return tuning.COUNTS_WEIGHT * surprise(counts, [-math.log(share) for share in shares])


def implausibility(cipher: Cipher, pack: Pack) -> float:
    return counts_implausibility(cipher, pack) + lengths_implausibility(cipher, pack)


def random_key_cost(cipher: Cipher, length: int) -> float:
    """About what it takes to describe a key that no rule made, for this many positions."""
    if cipher.homophonic:
        return cipher.symbols * math.log(cipher.span) + length * math.log(max(cipher.symbols / cipher.span, 1))
    return math.log(math.perm(cipher.span, min(cipher.symbols, round(2 * math.sqrt(length)) + 1)))
