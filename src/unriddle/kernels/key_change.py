"""Where one key gives way to another, from running sums over the dense n-gram table."""

from array import array

import cython
from cython.cimports.unriddle.kernels.problem import Problem
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, UNMAPPED, BytesP

from unriddle import tuning
from unriddle.kernels.cipher import Segment, Segments
from unriddle.kernels.transcription import decipher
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


def _plain(problem: Problem, key: bytes) -> bytes:
    return decipher(problem.cipher.ids, problem.joined((Segment(0, key),)))


def locate(problem: Problem, before: bytes, after: bytes) -> int:
    """The position of the change at which the text reads best. Either key may be partial or empty."""
    left_text, right_text = _plain(problem, before), _plain(problem, after)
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


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _swapped_cell(problem: Problem, plain: BytesP, start: cython.int, one: cython.int, other: cython.int) -> cython.int:
    cell: cython.int = 0
    for at in range(start, start + problem.order):
        swaps: cython.bint = problem.ids[at] >= 0 and (plain[at] == one or plain[at] == other)
        cell = cell * problem.base + (one + other - plain[at] if swaps else plain[at])
    return cell


def best_swap(problem: Problem, key: bytes) -> Segments:
    """The two letters of a whole key that it pays most to exchange, before or after some position."""
    text = _plain(problem, key)
    if UNMAPPED in text:
        raise ValueError("the key does not fit the cipher")
    plain: BytesP = text
    # For each pair of letters: what the exchange has gained so far, and the most and the least that it ever had.
    gains: cython.int[::1] = array("i", [0]) * (MAX_SYMBOLS * MAX_SYMBOLS)
    extremes: cython.int[::1] = array("i", [0]) * (2 * MAX_SYMBOLS * MAX_SYMBOLS)
    places: cython.int[::1] = array("i", [0]) * (2 * MAX_SYMBOLS * MAX_SYMBOLS)
    with cython.nogil:
        for start in range(problem.length - problem.order + 1):
            at: cython.int = start + problem.order // 2
            one: cython.int = plain[at]
            unswapped: cython.int = problem.grid[_swapped_cell(problem, plain, start, one, one)]
            for other in range(problem.span if problem.ids[at] >= 0 else 0):
                pair: cython.int = min(one, other) * MAX_SYMBOLS + max(one, other)
                gains[pair] += unswapped - problem.grid[_swapped_cell(problem, plain, start, one, other)]
                if gains[pair] > extremes[2 * pair]:
                    extremes[2 * pair], places[2 * pair] = gains[pair], at + 1
                if gains[pair] < extremes[2 * pair + 1]:
                    extremes[2 * pair + 1], places[2 * pair + 1] = gains[pair], at + 1
    for pair in range(gains.shape[0]):
        extremes[2 * pair + 1] = gains[pair] - extremes[2 * pair + 1]
    best: cython.int = 0
    for choice in range(extremes.shape[0]):
        if extremes[choice] > extremes[best]:
            best = choice
    letters = bytes([best // 2 // MAX_SYMBOLS, best // 2 % MAX_SYMBOLS])
    swapped = key.translate(bytes.maketrans(letters, letters[::-1]))
    return problem.cipher.changing(key if best % 2 else swapped, places[best], swapped if best % 2 else key)
