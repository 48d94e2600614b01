"""Character models from a text of symbol ids: automata for the scorer, dense n-gram tables for the annealer."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from unriddle.lm.tables import COST_STEP, GRID_STEP, NODE_HEADER, Automaton, node_bytes

Ids = NDArray[np.uint8]
Floats = NDArray[np.floating]
Codes = NDArray[np.int64]

BITS = 6
CHUNK = 1 << 24
NOVELTY = 3.0  # each distinct follower of a context lends this many counts to the shorter context
LENGTH_PRICE = 3.0  # a context earns its place with this many times the count of one a symbol shorter
FEWEST = 3
ADAPT_PRIOR = 30.0  # when adapting, the old model weighs as much as this many sightings of a context
ADAPT_SHARE = 0.5  # and the new text never weighs more than this


def quantised(probabilities: Floats, step: float = COST_STEP, most: int = 255) -> Ids:
    """Chances as costs in whole steps."""
    return np.clip(np.rint(-np.log(np.maximum(probabilities, 1e-30)) / step), 0, most).astype(np.uint8)


def _smoothed(counts: Floats, shorter: Floats) -> Floats:
    """Witten-Bell interpolation of each row of counts with the shorter context's probabilities."""
    lent = NOVELTY * np.maximum((counts > 0).sum(-1, keepdims=True, dtype=np.float32), 1)
    probabilities: Floats = (counts + lent * shorter) / (counts.sum(-1, keepdims=True) + lent)
    return probabilities


def _codes(text: Ids, order: int, base: int) -> Iterator[Codes]:
    """Every n-gram as a number, its oldest symbol first, a chunk at a time."""
    for start in range(0, max(len(text) - order + 1, 0), CHUNK):
        chunk = text[start : start + CHUNK + order - 1]
        codes = np.zeros(len(chunk) - order + 1, np.int64)
        for at in range(order):
            codes *= base
            codes += chunk[at : at + len(codes)]
        yield codes


def _merged(codes: Codes, counts: Codes) -> tuple[Codes, Codes]:
    """Sorted codes with the counts of equal ones added up."""
    firsts = np.flatnonzero(np.diff(codes, prepend=-1))
    return codes[firsts], np.add.reduceat(counts, firsts)


def _count(text: Ids, order: int) -> list[tuple[Codes, Codes]]:
    """The distinct n-grams and their counts, for each length from 1 to `order`."""
    codes, counts = np.zeros(0, np.int64), np.zeros(0, np.int64)
    for chunk in _codes(text, order, 1 << BITS):
        new_codes, new_counts = np.unique(chunk, return_counts=True)
        codes, counts = np.concatenate([codes, new_codes]), np.concatenate([counts, new_counts])
        ranks = np.argsort(codes, kind="stable")
        codes, counts = _merged(codes[ranks], counts[ranks])
    levels = [(codes, counts)]
    for _ in range(order - 1):
        levels.insert(0, _merged(levels[0][0] >> BITS, levels[0][1]))
    return levels


def _contexts(levels: list[tuple[Codes, Codes]], most: int, word_end: int | None) -> list[Codes]:
    """The contexts worth a node, by length. Each one's prefix and suffix are among them."""
    worth = [counts / LENGTH_PRICE**length for length, (_, counts) in enumerate(levels[:-1])]
    ranked = np.sort(np.concatenate(worth))
    least = ranked[-most] if len(ranked) > most else 0
    chosen = [np.zeros(1, np.int64)]
    for length, ((codes, counts), values) in enumerate(zip(levels, worth, strict=False)):
        kept = codes[(values > least) & (counts >= FEWEST)]
        kept = kept[np.isin(kept >> BITS, chosen[-1]) & np.isin(kept & ((1 << BITS * length) - 1), chosen[-1])]
        chosen.append(kept[kept % (1 << BITS) != word_end] if length else kept)
    return chosen


def automaton(text: Ids, size: int, order: int, most_bytes: int, word_end: int | None = None) -> Ids:
    """An `Automaton`'s table. With `word_end`, no context reaches back past that symbol."""
    levels = _count(text, order)
    contexts = _contexts(levels, most_bytes // node_bytes(size), word_end)
    starts = np.cumsum([0, *map(len, contexts)])
    table = np.zeros((starts[-1], node_bytes(size)), np.uint8)
    children, links = np.zeros(starts[-1], "<u8"), np.zeros((starts[-1], 2), "<u4")
    probabilities: Floats = np.full((1, size), 1 / size, np.float32)
    for length, (own, (codes, counts)) in enumerate(zip(contexts, levels, strict=True)):
        if not len(own):
            break
        here = slice(starts[length], starts[length + 1])
        rows = np.searchsorted(own, codes >> BITS).clip(max=len(own) - 1)
        seen = own[rows] == codes >> BITS
        followers = np.zeros((len(own), size), np.float32)
        followers[rows[seen], codes[seen] % (1 << BITS)] = counts[seen]
        if length:
            suffixes = np.searchsorted(contexts[length - 1], own & ((1 << BITS * (length - 1)) - 1))
            links[here, 1] = starts[length - 1] + suffixes
            probabilities = probabilities[suffixes]
            parents = starts[length - 1] + np.searchsorted(contexts[length - 1], own >> BITS)
            np.bitwise_or.at(children, parents, np.uint64(1) << (own % (1 << BITS)).astype(np.uint64))
        if length + 1 < len(contexts):
            links[here, 0] = starts[length + 1] + np.searchsorted(contexts[length + 1], own << BITS)
        probabilities = _smoothed(followers, probabilities)
        table[here, NODE_HEADER : NODE_HEADER + size] = quantised(probabilities)
    table[:, :8], table[:, 8:NODE_HEADER] = children[:, None].view(np.uint8), links.view(np.uint8)
    return table


def _grid_counts(text: Ids, base: int, order: int) -> Floats:
    counts = np.zeros(base**order, np.float32)
    for codes in _codes(text, order, base):
        counts += np.bincount(codes, minlength=base**order)
    return counts.reshape((base,) * order)


def conditional(text: Ids, base: int, order: int) -> list[Floats]:
    """The probability of every symbol after every context, as dense arrays for the orders from 1 up."""
    counts = _grid_counts(text, base, order)
    levels: list[Floats] = [np.full(base, 1 / base, np.float32)]
    for dropped in range(order - 1, -1, -1):
        levels.append(_smoothed(counts.sum(tuple(range(dropped))), levels[-1]))
    return levels[1:]


def _joint(text: Ids, base: int, order: int) -> Floats:
    """The probability of every n-gram, with one axis for each of its symbols."""
    return reduce(lambda joint, probabilities: joint[..., None] * probabilities, conditional(text, base, order))


def grid(text: Ids, base: int, order: int) -> Ids:
    """Each n-gram's cost for one of its symbols.

    That is a worse model than the last symbol's cost given the others, but a better guide: it rewards a key that is
    partly right, and annealing succeeds about half as often again.
    """
    return quantised(_joint(text, base, order) ** (1 / order), GRID_STEP)


def adapt_grid(old: Ids, text: Ids) -> Ids:
    """A grid moved towards a new text."""
    share = ADAPT_SHARE * len(text) / (len(text) + old.size / 10)
    mixed = (1 - share) * np.exp(old * np.float32(-GRID_STEP * old.ndim)) + share * _joint(text, len(old), old.ndim)
    return quantised(mixed ** (1 / old.ndim), GRID_STEP)


def adapt_automaton(old: Ids, text: Ids, size: int) -> Ids:
    """An automaton with the same contexts, moved towards a new text."""
    counts, walker = np.zeros(len(old) * size, np.float32), Automaton(old.reshape(-1), size)
    for start in range(0, len(text), CHUNK):
        chunk = text[start : start + CHUNK]
        counts += np.bincount(np.asarray(walker.walk(chunk), np.int64) * size + chunk, minlength=len(counts))
    table, rows = old.copy(), counts.reshape(-1, size)
    seen, costs = rows.sum(1, keepdims=True), table[:, NODE_HEADER : NODE_HEADER + size]
    share = np.minimum(seen / (seen + ADAPT_PRIOR), ADAPT_SHARE)
    costs[:] = quantised((1 - share) * np.exp(costs * np.float32(-COST_STEP)) + share * rows / np.maximum(seen, 1))
    return table
