"""A key that moves a step at a time, with the cost of each step from the dense n-gram grid.

A slot is a symbol on one side of the split. A step gives a slot another letter; unless the cipher is
homophonic, the slot that had that letter takes the old one. Only the n-grams that hold either are looked up.
"""

import math
from array import array

import cython
from cython.cimports.libc.string import memset
from cython.cimports.unriddle.lm.types import UNMAPPED, BytesP
from cython.cimports.unriddle.search.problem import Problem

from unriddle import tuning
from unriddle.lm.tables import GRID_STEP
from unriddle.search.problem import SCRATCH

_STEP = cython.declare(cython.float, GRID_STEP)
_HOPELESS = cython.declare(cython.float, 16)
_FORBIDDEN = cython.declare(cython.float, 1e30)


class Walk:
    """`cells[w]` is the grid cell of the n-gram that starts at w. One thread's own.

    Slot s is in the n-grams `windows[starts[s]:starts[s + 1]]`, and adds its letter times `weights` to their cells.
    """

    def __init__(self, problem: Problem, split: cython.int) -> None:
        self.problem, self.split, self.grid = problem, split, cython.address(problem.grid[0])
        slots, zero = 2 * problem.symbols, array("i", [0])
        self.counts = array("i", problem.slot_counts(split))
        self.starts, self.movable, self.cells = zero * (slots + 2), zero * slots, zero * problem.length
        self.windows, self.weights = zero * (problem.length * problem.order), zero * (problem.length * problem.order)
        self.key, self.guessed = bytearray(slots), bytearray(slots)
        self.plain, self.scratch = bytearray(problem.length), bytearray(SCRATCH * problem.length)
        self.locked = bytearray([UNMAPPED]) * slots
        self.feasible = problem.pin(cython.address(self.locked[0]), split, split)
        if problem.homophonic:
            self.spreads = array(
                "f", [tuning.SPREAD_WEIGHT * n * math.log(max(n, 1)) for n in range(problem.length + 1)]
            )
        for slot in range(2 * problem.symbols):
            if self.counts[slot] and self.locked[slot] == UNMAPPED:
                self.movable[self.movers] = slot
                self.movers += 1
        with cython.nogil:
            self.link()

    def link(self) -> cython.void:
        """Fill `starts`, `windows` and `weights`, in one pass that counts and one that writes."""
        order: cython.int = self.problem.order
        seen, weights = cython.declare(cython.int[8]), cython.declare(cython.int[8])
        for writing in range(2):
            for window in range(self.problem.length - order + 1):
                found: cython.int = 0
                weight: cython.int = 1
                for at in range(window + order - 1, window - 1, -1):
                    if self.problem.ids[at] >= 0:
                        seen[found], weights[found] = (
                            self.problem.ids[at] + self.problem.symbols * (at >= self.split),
                            0,
                        )
                        same: cython.int = 0
                        while seen[same] != seen[found]:
                            same += 1
                        weights[same] += weight
                        found += same == found
                    weight *= self.problem.base
                for i in range(found):
                    if writing:
                        entry: cython.int = self.starts[seen[i] + 1]
                        self.windows[entry], self.weights[entry] = window, weights[i]
                    self.starts[seen[i] + 2 - writing] += 1
            for slot in range(0 if writing else 2 * self.problem.symbols):
                self.starts[slot + 2] += self.starts[slot + 1]

    def load(self, key: BytesP) -> cython.void:
        """Stand at a key, with the pins imposed. A slot that it leaves out gets the first letter that is free."""
        symbols: cython.int = self.problem.symbols
        for slot in range(2 * symbols):
            self.key[slot] = key[slot] if self.counts[slot] else UNMAPPED
        self.problem.pin(cython.address(self.key[0]), self.split, self.split)
        memset(self.owners, 0xFF, cython.sizeof(self.owners))
        memset(self.totals, 0, cython.sizeof(self.totals))
        for slot in range(2 * symbols):
            if self.key[slot] != UNMAPPED and not self.problem.homophonic:
                self.owners[slot >= symbols][self.key[slot]] = slot
        for slot in range(2 * symbols):
            self.guessed[slot] = self.counts[slot] and self.key[slot] == UNMAPPED
            if self.guessed[slot]:
                plain: cython.int = 0
                while self.partner(slot, plain) != -1 and plain < self.problem.span - 1:
                    plain += 1
                self.key[slot] = plain
                if not self.problem.homophonic:
                    self.owners[slot >= symbols][plain] = slot
            if self.counts[slot]:
                self.totals[self.key[slot]] += self.counts[slot]
        self.problem.decipher(cython.address(self.key[0]), self.split, cython.address(self.plain[0]))
        for window in range(self.problem.length - self.problem.order + 1):
            self.cells[window] = 0
            for at in range(window, window + self.problem.order):
                self.cells[window] = self.cells[window] * self.problem.base + self.plain[at]

    def partner(self, slot: cython.int, plain: cython.int) -> cython.int:
        """The slot that would give up this letter; -1 if it is free, -2 if it cannot be had."""
        if slot < self.problem.symbols and self.problem.barred >> plain & 1:
            return -2
        owner: cython.int = self.owners[slot >= self.problem.symbols][plain]
        return -2 if owner >= 0 and self.locked[owner] != UNMAPPED else owner

    def touched(self, slot: cython.int) -> cython.int:
        return self.starts[slot + 1] - self.starts[slot] if slot >= 0 else 0

    def change(self, slot: cython.int, plain: cython.int, limit: cython.float) -> cython.float:
        """By how much a step would raise the cost. It gives up on one that is plainly going to pass `limit`."""
        other: cython.int = self.partner(slot, plain)
        old: cython.int = self.key[slot]
        if other == -2 or plain == old:
            return _FORBIDDEN
        total: cython.int = 0
        hopeless: cython.int = cython.cast(cython.int, (limit + _HOPELESS) / _STEP)
        i: cython.int = self.starts[slot]
        j: cython.int = self.starts[max(other, 0)]
        i_end: cython.int = i + self.touched(slot)
        j_end: cython.int = j + self.touched(other)
        while i < i_end and j < j_end:  # both lists rise, and an n-gram that is in both must be counted once
            mine: cython.int = self.windows[i] <= self.windows[j]
            theirs: cython.int = self.windows[j] <= self.windows[i]
            cell: cython.int = self.cells[min(self.windows[i], self.windows[j])]
            total += (
                self.grid[cell + (plain - old) * (mine * self.weights[i] - theirs * self.weights[j])] - self.grid[cell]
            )
            i += mine
            j += theirs
            if total > hopeless:
                return _FORBIDDEN
        for k in range(i, i_end):
            cell = self.cells[self.windows[k]]
            total += self.grid[cell + (plain - old) * self.weights[k]] - self.grid[cell]
            if total > hopeless:
                return _FORBIDDEN
        for k in range(j, j_end):
            cell = self.cells[self.windows[k]]
            total += self.grid[cell - (plain - old) * self.weights[k]] - self.grid[cell]
        if not self.problem.homophonic:
            return total * _STEP
        # The more symbols share a letter, the more each choice among them costs: this stops a collapse onto e and t.
        gained: cython.float = self.spreads[self.totals[plain] + self.counts[slot]] - self.spreads[self.totals[plain]]
        lost: cython.float = self.spreads[self.totals[old]] - self.spreads[self.totals[old] - self.counts[slot]]
        return total * _STEP + gained - lost

    def shift(self, slot: cython.int, plain: cython.int) -> cython.void:
        for i in range(self.starts[slot], self.starts[slot + 1]):
            self.cells[self.windows[i]] += (plain - self.key[slot]) * self.weights[i]
        self.totals[self.key[slot]] -= self.counts[slot]
        self.totals[plain] += self.counts[slot]
        self.key[slot] = plain

    def move(self, slot: cython.int, plain: cython.int) -> cython.void:
        """Take a step that `change` allows. The step back undoes it."""
        other: cython.int = self.partner(slot, plain)
        old: cython.int = self.key[slot]
        self.shift(slot, plain)
        if other >= 0:
            self.shift(other, old)
        if not self.problem.homophonic:
            self.owners[slot >= self.problem.symbols][plain] = slot
            self.owners[slot >= self.problem.symbols][old] = other

    def full_cost(self, text_cost: cython.p_double) -> cython.double:
        """The cost of the key under all the n-gram models; the text's part of it goes to `text_cost`."""
        plain: cython.p_uchar = cython.address(self.plain[0])
        self.problem.decipher(cython.address(self.key[0]), self.split, plain)
        text_cost[0] = self.problem.text_cost(plain, 0, self.problem.length, cython.address(self.scratch[0]))
        return text_cost[0] + self.problem.key_cost(cython.address(self.key[0]), plain)
