"""Scoring plain ids with the dense n-gram table alone, which is rough but takes a few nanoseconds a symbol."""

from array import array
from typing import Any

import cython
from cython.cimports.libc.math import expf, logf
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.types import BytesP, u8, u32

from unriddle.lm.tables import GRID_STEP

_STEP = cython.declare(cython.float, GRID_STEP)


class DenseTable:
    def __init__(self, grid: tuple[Any, int, int]) -> None:
        """From `Pack.grid`."""
        self.cells, self.base, self.order = grid
        if len(self.cells) != grid[1] ** grid[2]:
            raise ValueError("a table has the wrong size")

    def window(self, plain: BytesP) -> cython.int:
        """The cost of the n-gram that starts here, in steps."""
        cell: cython.int = 0
        for at in range(self.order):
            cell = cell * self.base + plain[at]
        return self.cells[cell]

    def total(self, plain: BytesP, length: cython.Py_ssize_t, limit: cython.float) -> cython.float:
        """The cost of all of a text's n-grams, in nats. It stops once that has passed `limit`."""
        steps: cython.longlong = 0
        for start in range(length - self.order + 1):
            steps += self.window(plain + start)
            if start & 15 == 15 and steps * _STEP > limit:
                break
        return steps * _STEP

    def check(self, plain: bytes) -> None:
        if plain.translate(None, bytes(range(self.base))):
            raise ValueError("a symbol is outside the table")

    def cost(self, plain: bytes) -> float:
        self.check(plain)
        return self.total(plain, len(plain), 1e30)

    def replacements(self, plain: bytes, at: cython.Py_ssize_t, span: cython.int) -> list[float]:
        """What the n-grams that hold a position would cost with each of the first `span` ids there."""
        start: cython.Py_ssize_t = max(at - self.order + 1, 0)
        piece: u8[::1] = bytearray(plain[start : at + self.order])
        self.check(bytes(piece))
        if not 0 <= at < len(plain) or span > self.base:
            raise ValueError("the position is outside the text")
        costs = []
        for symbol in range(span):
            piece[at - start] = symbol
            costs.append(self.total(cython.address(piece[0]), piece.shape[0], 1e30))
        return costs


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _past_gap(scorer: Scorer, node: cython.pointer[u32], gap: cython.int) -> cython.float:
    """Read nothing, a space, or a period and a space; and return the cost."""
    cost: cython.float = 0
    for symbol in range(scorer.space + gap - 1, scorer.space - 1, -1):
        cost += scorer.chars.cost(node[0], symbol)
        node[0] = scorer.chars.follow(node[0], symbol)
    return cost


def short_grams(scorer: Scorer, spaced: cython.bint) -> tuple[array, array]:
    """What a symbol costs after each other, and after each two. Unless `spaced`, any spaces between them are unseen."""
    base: cython.int = scorer.size if spaced else scorer.space
    gaps: cython.int = 1 if spaced else 3
    pairs, triples = array("f", [0]) * (base * base), array("f", [0]) * (base * base * base)
    two: cython.float[::1] = pairs
    three: cython.float[::1] = triples
    for cell in range(base * base):
        for ways in range(gaps * gaps):
            node: u32 = scorer.chars.follow(0, cell // base)
            cost: cython.float = _past_gap(scorer, cython.address(node), ways // gaps)
            cost += scorer.chars.cost(node, cell % base)
            node = scorer.chars.follow(node, cell % base)
            cost += _past_gap(scorer, cython.address(node), ways % gaps)
            for last in range(base):
                chance: cython.float = expf(-cost - scorer.chars.cost(node, last)) + 1e-30
                three[cell * base + last] += chance
                two[cell] += chance
    for cell in range(base * base * base):
        three[cell] = logf(two[cell // base]) - logf(three[cell])
    for cell in range(base * base):
        two[cell] = -logf(two[cell])
    return pairs, triples
