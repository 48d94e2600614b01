"""A Kneser-Ney word trigram model, pruned to fit a table of a given size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unriddle.lm import tables
from unriddle.train.characters import Codes, Floats, quantised

ID_BITS = 21
_ID = (1 << ID_BITS) - 1
OVERFILL = 1.3  # candidates for each slot: buckets fill unevenly, and a full one drops its least useful
ROOM = 3  # slots for each n-gram where size is no limit
LISTED_SHARE = 0.35  # of the unigram distribution that comes from a word list, if there is one


@dataclass(frozen=True)
class Trigrams:
    table: NDArray[np.uint32]
    unigrams: Floats  # by token
    backoffs: Floats


def _discounted(counts: Codes) -> Floats:
    """Counts less the three discounts of modified Kneser-Ney."""
    n = np.bincount(counts.clip(max=5), minlength=6) + 1.0
    y = n[1] / (n[1] + 2 * n[2])
    discounts = [0, *(np.clip(k - (k + 1) * y * n[k + 1] / n[k], 0.3, k - 0.05) for k in (1, 2, 3))]
    left: Floats = counts.astype(np.float32) - np.array(discounts, np.float32)[counts.clip(max=3)]
    return left


def _interpolated(counts: Codes, contexts: NDArray[np.integer], shorter: Floats) -> tuple[Floats, Floats]:
    """Each n-gram's probability, and how much it adds to what backing off would give, as a log ratio."""
    own = _discounted(counts)
    totals = np.maximum(np.bincount(contexts, counts), 1)
    spare = (1 - np.bincount(contexts, own) / totals).astype(np.float32)[contexts] * shorter
    probabilities = own / totals.astype(np.float32)[contexts] + spare
    return probabilities, np.log(probabilities / spare)


def _backoffs(contexts: NDArray[np.integer], probabilities: Floats, shorter: Floats, size: int) -> Floats:
    """The weights that make each context's probabilities add up to 1 again after pruning."""
    left, left_below = (np.maximum(1 - np.bincount(contexts, part, size), 1e-5) for part in (probabilities, shorter))
    weights: Floats = left / left_below
    return weights


def with_listed(shares: Floats, listed: Floats) -> Floats:
    """Tokens' shares, moved towards their frequencies in a word list."""
    if not listed.any():
        return shares
    scaled = np.where(listed > 0, listed / listed.sum() * shares[listed > 0].sum(), shares)
    return (1 - LISTED_SHARE) * shares + LISTED_SHARE * scaled


def _extended(prefixes: NDArray[np.uint64], items: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return np.asarray(tables.extend_all(prefixes, items), np.uint64)


def fit_trigrams(stream: NDArray[np.int32], hashes: NDArray[np.uint64], listed: Floats, most_bytes: int) -> Trigrams:
    """`stream` holds indexes into `hashes`, the tokens as the scorer knows them."""
    codes = stream[:-1].astype(np.int64) << ID_BITS | stream[1:]
    pairs, pair_counts = np.unique(codes, return_counts=True)
    triples, triple_counts = np.unique(codes[:-1] << ID_BITS | stream[2:], return_counts=True)
    del codes
    heads = np.searchsorted(pairs, triples >> ID_BITS).astype(np.int32)
    tails = np.searchsorted(pairs, triples & (1 << 2 * ID_BITS) - 1).astype(np.int32)
    del triples
    firsts, seconds = (pairs >> ID_BITS).astype(np.int32), (pairs & _ID).astype(np.int32)

    continuations = np.bincount(seconds, minlength=len(hashes)) + 0.1
    unigrams = with_listed(continuations / continuations.sum(), listed)
    below = unigrams.astype(np.float32)[seconds]
    bigrams, pair_gain = _interpolated(np.bincount(tails, minlength=len(pairs)).clip(min=1), firsts, below)
    trigrams, triple_gain = _interpolated(triple_counts, heads, bigrams[tails])

    # An n-gram's worth is what it saves on new text. A trigram is reached only through both of its bigrams.
    pair_worth, triple_worth = _discounted(pair_counts) * pair_gain, _discounted(triple_counts) * triple_gain
    slots = min(most_bytes // 4, ROOM * (len(pairs) + len(heads))) // tables.BUCKET * tables.BUCKET + tables.BUCKET
    worth = np.concatenate([pair_worth, triple_worth])
    wanted = min(int(OVERFILL * slots), len(worth))
    least = np.partition(worth, -wanted)[-wanted]
    chosen = np.flatnonzero(triple_worth >= least)
    heads, tails, trigrams, triple_worth = heads[chosen], tails[chosen], trigrams[chosen], triple_worth[chosen]
    for needed in (heads, tails):
        np.maximum.at(pair_worth, needed, triple_worth)
    pair_hashes = _extended(hashes[firsts], hashes[seconds])
    grams = np.concatenate([pair_hashes, _extended(pair_hashes[heads], hashes[seconds[tails]])])
    ranked = np.argsort(-np.concatenate([pair_worth, triple_worth]), kind="stable")[:wanted]
    table, places = np.zeros(slots, np.uint32), np.full(len(grams), -1)
    places[ranked] = tables.place_grams(grams[ranked], table)

    pair_kept = places[: len(pairs)] >= 0
    kept = (places[len(pairs) :] >= 0) & pair_kept[heads] & pair_kept[tails]
    backoffs = _backoffs(firsts[pair_kept], bigrams[pair_kept], below[pair_kept], len(hashes))
    pair_backoffs = _backoffs(heads[kept], trigrams[kept], bigrams[tails[kept]], len(pairs))
    fields = quantised(np.concatenate([bigrams, trigrams]), tables.GRAM_STEP, 127).astype(np.uint32) << 7
    fields[: len(pairs)] |= quantised(pair_backoffs, tables.GRAM_STEP, 127)
    table[places[places >= 0]] |= fields[places >= 0]
    return Trigrams(table, unigrams, backoffs)
