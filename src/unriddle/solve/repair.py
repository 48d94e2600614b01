"""The gap network's part in decoding: it proposes swaps, and scores readings where they differ."""

from collections.abc import Sequence

import numpy as np

from unriddle import tuning
from unriddle.lm.neural import Costs, gap_costs
from unriddle.search.problem import Problem
from unriddle.solve.pool import Keyed, Pool, Reading

OCCURRENCES = 6  # of a symbol that the network looks at; one with more is hardly in doubt


def _costs_at(pool: Pool, plains: Sequence[bytes], positions: Sequence[int]) -> list[Costs]:
    """`gap_costs` at positions of the cipher, which restored spaces would shift."""
    texts = [pool.problem.worded(plain) for plain in plains]
    if pool.cipher.spaced:
        return gap_costs(pool.pack, texts, [positions] * len(texts))
    letters = (np.flatnonzero(np.frombuffer(text, np.uint8) != pool.pack.alphabet.space) for text in texts)
    return gap_costs(pool.pack, texts, [own[list(positions)].tolist() for own in letters])


def proposals(pool: Pool, problem: Problem, best: Reading) -> list[Reading]:
    """The keys one swap away that the network likes best, from a symbol-by-letter matrix of gains."""
    cipher, plain = pool.cipher, pool.plain(best)
    ids = np.asarray(cipher.ids, np.int64)
    slots = np.where(ids >= 0, ids + cipher.symbols * (np.arange(len(ids)) >= best.split), 2 * cipher.symbols)
    counts = np.bincount(slots, minlength=2 * cipher.symbols + 1)
    positions = np.flatnonzero((ids >= 0) & (counts[slots] <= OCCURRENCES))
    if not len(positions):
        return []
    costs = _costs_at(pool, [plain], positions.tolist())[0][:, : cipher.span]
    gains = np.zeros((2 * cipher.symbols, cipher.span))
    np.add.at(
        gains, slots[positions], costs[np.arange(len(costs)), np.frombuffer(plain, np.uint8)[positions], None] - costs
    )
    gains[(counts[:-1] == 0) | (counts[:-1] > OCCURRENCES)] = -np.inf

    swaps = []
    for slot, letter in np.argwhere(gains > -tuning.PROPOSAL_MARGIN).tolist():
        key, first = bytearray(best.key), slot // cipher.symbols * cipher.symbols
        other = -1 if cipher.homophonic else key.find(letter, first, first + cipher.symbols)
        if other != slot and key[slot] != letter:
            gain = gains[slot, letter] + (gains[other, key[slot]] if other >= 0 else 0)
            if other >= 0:
                key[other] = key[slot]
            key[slot] = letter
            swaps.append((-gain, bytes(key)))
    keys: list[Keyed] = [(key, best.split) for loss, key in sorted(set(swaps))[: tuning.PROPOSALS] if loss < np.inf]
    return pool.scored(problem, keys)


def network_costs(pool: Pool, plains: Sequence[bytes]) -> list[float]:
    """How much more the network charges for each reading than for the first, at the positions where they differ.

    It has no useful opinion on readings that differ in many, as it judges each in a context of the others.
    """
    table = np.frombuffer(b"".join(plains), np.uint8).reshape(len(plains), -1)
    differing = table != table[0]
    differing[differing.sum(1) > OCCURRENCES] = False
    positions = np.flatnonzero(differing.any(0))
    if not len(positions):
        return [0.0] * len(plains)
    costs = np.stack(_costs_at(pool, plains, positions.tolist()))
    own = np.take_along_axis(costs, table[:, positions, None].astype(np.intp), 2)[..., 0]
    return [float(total) for total in ((own - own[0]) * differing[:, positions]).sum(1)]
