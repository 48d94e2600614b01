"""Where a key stops giving language, from running sums over the dense grid."""

import cython
from cython.cimports.unriddle.lm.types import UNMAPPED, BytesP
from cython.cimports.unriddle.search.problem import Problem

from unriddle import tuning
from unriddle.lm.tables import GRID_STEP

_STEP = cython.declare(cython.float, GRID_STEP)
_NEUTRAL = cython.declare(cython.float, tuning.NEUTRAL_COST)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _excess(problem: Problem, plain: BytesP, start: cython.int) -> cython.float:
    """Below zero where the n-gram at `start` reads as language, above where it does not, zero if it is unknown."""
    if not 0 <= start <= problem.length - problem.order:
        return 0
    cell: cython.int = 0
    for at in range(start, start + problem.order):
        if plain[at] == UNMAPPED:
            return 0
        cell = cell * problem.base + plain[at]
    return min(problem.grid[cell] * _STEP, 3 * _NEUTRAL) - _NEUTRAL


def locate(problem: Problem, key: bytes) -> int:
    """The split at which the text reads best. Either half of the key may be partial or empty."""
    left_text, right_text = problem.plain(key, problem.length), problem.plain(key, 0)
    left: BytesP = left_text
    right: BytesP = right_text
    total: cython.double = 0
    lowest: cython.double = 0
    best: cython.int = 0
    with cython.nogil:
        for at in range(problem.length):
            total += _excess(problem, left, at - problem.order + 1) - _excess(problem, right, at)
            if total < lowest:
                lowest, best = total, at + 1
    return best


def worst_stretch(problem: Problem, key: bytes, split: int) -> float:
    """By how many nats the least readable stretch of a reading falls short of language."""
    text = problem.plain(key, split)
    plain: BytesP = text
    running: cython.double = 0
    worst: cython.double = 0
    with cython.nogil:
        for at in range(problem.length):
            running = max(running + _excess(problem, plain, at), 0)
            worst = max(worst, running)
    return worst
