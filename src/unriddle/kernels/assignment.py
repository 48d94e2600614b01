"""Which of several keys each position of a text is under: a Viterbi pass over the dense n-gram table."""

from array import array

import cython
from cython.cimports.unriddle.kernels.dense import DenseTable
from cython.cimports.unriddle.lm.types import UNMAPPED, Bytes, u8, u64

from unriddle import tuning
from unriddle.lm.tables import GRID_STEP

MOST_KEYS = 63
UNKNOWN = -1  # in place of a key's number

_STEP = cython.declare(cython.float, GRID_STEP)
_NEUTRAL = cython.declare(cython.float, tuning.NEUTRAL_COST)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cost(table: DenseTable, ids: cython.p_const_int, key: cython.pointer[u8]) -> cython.float:
    """Of one n-gram. A symbol that the key lacks speaks a little against it."""
    plain = cython.declare(u8[8])
    for at in range(table.order):
        plain[at] = ~ids[at] if ids[at] < 0 else key[ids[at]]
        if plain[at] == UNMAPPED:
            return 1.1 * _NEUTRAL
    return min(table.window(plain) * _STEP, 2 * _NEUTRAL)


def assign(
    table: DenseTable,
    ids: cython.int[::1],
    keys: list,
    joints: Bytes,
    change_costs: tuple,
    unknown_cost: cython.float,
) -> list[tuple[int, int]]:
    """The start of each segment, and the number of its key. A position under no key costs `unknown_cost`.

    A change before position i costs `change_costs[joints[i]]`, which is 0 or 1.
    """
    length: cython.Py_ssize_t = ids.shape[0]
    count: cython.int = len(keys)
    symbols: cython.int = len(keys[0]) if keys else 0
    joined: u8[::1] = bytearray(b"".join(keys) + b"\0")
    table.check(bytes(joined).replace(bytes([UNMAPPED]), b""))
    sound: cython.bint = count <= MOST_KEYS and joined.shape[0] == count * symbols + 1 and joints.shape[0] == length
    for at in range(length if count else 0):
        sound &= -table.base <= ids[at] < symbols
    if not sound or not length:
        raise ValueError("the keys do not fit the cipher")
    prices, totals = cython.declare(cython.float[2]), cython.declare(cython.double[64])
    prices[0], prices[1] = change_costs
    changed: u64[::1] = array("Q", [0]) * length  # the states that were entered here, from the best before
    leaders: u8[::1] = bytearray(length)
    best: cython.int = 0
    with cython.nogil:
        for state in range(count + 1):
            totals[state] = 0
        for at in range(length):
            leaders[at] = best
            entry: cython.double = totals[best] + prices[joints[at] & 1]
            start: cython.Py_ssize_t = max(min(at - (table.order - 1) // 2, length - table.order), 0)
            for state in range(count + 1):
                if entry < totals[state]:
                    totals[state] = entry
                    changed[at] |= cython.cast(u64, 1) << state
                if state == count:
                    totals[state] += unknown_cost
                elif length >= table.order:
                    totals[state] += _cost(table, cython.address(ids[start]), cython.address(joined[state * symbols]))
            for state in range(count + 1):
                if totals[state] < totals[best]:
                    best = state
    segments = []
    for at in range(length - 1, -1, -1):
        if at == 0 or changed[at] >> best & 1:
            segments.append((at, UNKNOWN if best == count else best))
            best = leaders[at]
    return segments[::-1]
