"""Keys that move a step at a time, with the cost of each step from the dense n-gram table.

A slot is a symbol under one of the keys. A step gives a slot another letter; unless the cipher is homophonic, the slot
of the same key that had that letter takes the old one. Only the n-grams that hold either are looked up.
"""

import math
from array import array

import cython
from cython.cimports.libc.string import memset
from cython.cimports.unriddle.kernels.intrinsics import prefetch
from cython.cimports.unriddle.kernels.problem import Problem
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, UNMAPPED, Bytes, BytesP, u8

from unriddle import tuning
from unriddle.kernels.cipher import Segment, Segments
from unriddle.kernels.problem import SCRATCH
from unriddle.lm.tables import GRID_STEP
from unriddle.text.orthography import REPEATED

_STEP = cython.declare(cython.float, GRID_STEP)
_REPEATED = cython.declare(cython.int, REPEATED)
_HOPELESS = cython.declare(cython.float, tuning.STEP_MARGIN)
_FORBIDDEN = cython.declare(cython.float, 1e30)

_FETCHED = cython.declare(cython.int, 5)  # swept: cells of each slot that are loaded ahead
_FREE = cython.declare(cython.int, -1)
_TAKEN = cython.declare(cython.int, -2)


class IncrementalScorer:
    """One thread's own. `key` holds the keys of all segments end to end, and `slots` each position's place in it.

    `cells[w]` is the table's cell for the n-gram that starts at w. Slot s is in the n-grams
    `windows[starts[s]:starts[s + 1]]`, and adds its letter times `weights` to their cells.
    `costs[w]` is what the table has in that cell.
    `owners[rows[s] + letter]` is the slot that has a letter in the key of slot s.
    """

    def __init__(self, problem: Problem, starts: tuple[int, ...]) -> None:
        """`starts` are those of segments that `Problem.joined` has accepted."""
        self.problem, self.grid, self.keys = problem, cython.address(problem.grid[0]), len(starts)
        slots, zero = self.keys * problem.symbols, array("i", [0])
        self.edges, self.slots = array("i", [*starts, problem.length]), zero * problem.length
        self.rows, self.counts, self.fresh_counts = zero * slots, zero * slots, zero * slots
        self.starts, self.movable, self.cells = zero * (slots + 2), zero * slots, zero * problem.length
        self.windows, self.weights = zero * (problem.length * problem.order), zero * (problem.length * problem.order)
        self.key, self.guessed, self.owners = bytearray(slots), bytearray(slots), zero * (self.keys * MAX_SYMBOLS)
        self.plain, self.scratch = bytearray(problem.length), bytearray(SCRATCH * problem.length)
        self.costs = bytearray(problem.length)
        self.locked = bytearray([UNMAPPED]) * slots
        self.banned = (
            array("Q", problem.cipher.banned) * self.keys if problem.cipher.banned else array("Q", [0]) * slots
        )
        if problem.homophonic:
            self.choice_costs = array("f", [n * math.log(max(n, 1)) for n in range(problem.length + 1)])
        with cython.nogil:
            self.feasible = self.pin(cython.address(self.locked[0]))
            self.number_slots()
            self.link()

    def number_slots(self) -> cython.void:
        symbols: cython.int = self.problem.symbols
        for segment in range(self.keys):
            for at in range(self.edges[segment], self.edges[segment + 1]):
                symbol: cython.int = self.problem.ids[at]
                self.slots[at] = symbol if symbol < 0 else segment * symbols + symbol
                if symbol >= 0:
                    self.counts[self.slots[at]] += 1
                    self.fresh_counts[self.slots[at]] += not self.problem.features[at] & _REPEATED
        for slot in range(self.keys * symbols):
            self.rows[slot] = slot // symbols * MAX_SYMBOLS
            if self.counts[slot] and self.locked[slot] == UNMAPPED:
                self.movable[self.movers] = slot
                self.movers += 1

    def link(self) -> cython.void:
        """Fill `starts`, `windows` and `weights`, in one pass that counts and one that writes."""
        order: cython.int = self.problem.order
        seen, weights = cython.declare(cython.int[8]), cython.declare(cython.int[8])
        for writing in range(2):
            for window in range(self.problem.length - order + 1):
                if self.problem.features[window + order - 1] & _REPEATED:
                    continue
                found: cython.int = 0
                weight: cython.int = 1
                for at in range(window + order - 1, window - 1, -1):
                    if self.slots[at] >= 0:
                        seen[found], weights[found] = self.slots[at], 0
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
            for slot in range(0 if writing else self.key.shape[0]):
                self.starts[slot + 2] += self.starts[slot + 1]

    def pin(self, key: cython.pointer[u8]) -> cython.bint:
        """Impose each segment's pins on its key. False if some conflict."""
        feasible: cython.bint = True
        for segment in range(self.keys):
            own: cython.pointer[u8] = key + segment * self.problem.symbols
            barred = 0 if segment else self.problem.barred
            feasible &= self.problem.pin(own, self.edges[segment], self.edges[segment + 1], barred)
        return feasible

    def decipher(self) -> cython.void:
        """Bring `plain` up to date."""
        for at in range(self.problem.length):
            self.plain[at] = ~self.slots[at] if self.slots[at] < 0 else self.key[self.slots[at]]

    def load(self, key: BytesP) -> cython.void:
        """Stand at some keys, with the pins imposed. A slot that they leave out gets the first letter that is free."""
        slots: cython.int = self.key.shape[0]
        for slot in range(slots):
            self.key[slot] = key[slot] if self.counts[slot] else UNMAPPED
        self.pin(cython.address(self.key[0]))
        self.owners[:] = _FREE
        memset(self.totals, 0, cython.sizeof(self.totals))
        for slot in range(slots):
            if self.key[slot] != UNMAPPED and not self.problem.homophonic:
                self.owners[self.rows[slot] + self.key[slot]] = slot
        for slot in range(slots):
            self.guessed[slot] = self.counts[slot] and self.key[slot] == UNMAPPED
            if self.guessed[slot]:
                plain: cython.int = -1
                for letter in range(self.problem.span - 1, -1, -1):  # the first that is free, unless it is banned
                    if self.partner(slot, letter) == _FREE and (plain < 0 or not self.banned[slot] >> letter & 1):
                        plain = letter
                plain = plain if plain >= 0 else self.problem.span - 1
                self.key[slot] = plain
                if not self.problem.homophonic:
                    self.owners[self.rows[slot] + plain] = slot
            if self.counts[slot]:
                self.totals[self.key[slot]] += self.fresh_counts[slot]
        self.decipher()
        for window in range(self.problem.length - self.problem.order + 1):
            self.cells[window] = 0
            for at in range(window, window + self.problem.order):
                self.cells[window] = self.cells[window] * self.problem.base + self.plain[at]
            self.costs[window] = self.grid[self.cells[window]]

    def breaks_a_ban(self) -> cython.bint:
        """Only a guess of `load` can, when no other letter was left."""
        broken: cython.bint = False
        for slot in range(self.key.shape[0]):
            broken |= self.counts[slot] > 0 and self.banned[slot] >> self.key[slot] & 1 != 0
        return broken

    def partner(self, slot: cython.int, plain: cython.int) -> cython.int:
        """The slot that would give up this letter; _FREE if none has it, and _TAKEN if it cannot be had."""
        if slot < self.problem.symbols and self.problem.barred >> plain & 1:
            return _TAKEN
        owner: cython.int = self.owners[self.rows[slot] + plain]
        return _TAKEN if owner >= 0 and self.locked[owner] != UNMAPPED else owner

    def touched(self, slot: cython.int) -> cython.int:
        return self.starts[slot + 1] - self.starts[slot] if slot >= 0 else 0

    def rise(self, window: cython.int, shift: cython.int) -> cython.int:
        """By how much an n-gram's cost would rise, in steps, if its cell moved."""
        return self.grid[self.cells[window] + shift] - self.costs[window]

    def fetch(self, slot: cython.int, plain: cython.int) -> cython.void:
        """Start to load the first cells that `change` will read."""
        other: cython.int = self.owners[self.rows[slot] + plain]
        shift: cython.int = plain - self.key[slot]
        for k in range(self.starts[slot], self.starts[slot] + min(self.touched(slot), _FETCHED)):
            prefetch(self.grid + self.cells[self.windows[k]] + shift * self.weights[k])
        for k in range(self.starts[max(other, 0)], self.starts[max(other, 0)] + min(self.touched(other), _FETCHED)):
            prefetch(self.grid + self.cells[self.windows[k]] - shift * self.weights[k])

    def change(self, slot: cython.int, plain: cython.int, limit: cython.float) -> cython.float:
        """By how much a step would raise the cost. It gives up on one that is plainly going to pass `limit`."""
        other: cython.int = self.partner(slot, plain)
        old: cython.int = self.key[slot]
        if (
            other == _TAKEN
            or plain == old
            or self.banned[slot] >> plain & 1
            or (other >= 0 and self.banned[other] >> old & 1)
        ):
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
            window: cython.int = min(self.windows[i], self.windows[j])
            total += self.rise(window, (plain - old) * (mine * self.weights[i] - theirs * self.weights[j]))
            i += mine
            j += theirs
            if total > hopeless:
                return _FORBIDDEN
        for k in range(i, i_end):
            total += self.rise(self.windows[k], (plain - old) * self.weights[k])
            if total > hopeless:
                return _FORBIDDEN
        for k in range(j, j_end):
            total += self.rise(self.windows[k], (old - plain) * self.weights[k])
        if not self.problem.homophonic:
            return total * _STEP
        # The more symbols share a letter, the more each choice among them costs: this stops a collapse onto e and t.
        count: cython.int = self.fresh_counts[slot]
        gained: cython.float = self.choice_costs[self.totals[plain] + count] - self.choice_costs[self.totals[plain]]
        lost: cython.float = self.choice_costs[self.totals[old]] - self.choice_costs[self.totals[old] - count]
        return total * _STEP + gained - lost

    def shift(self, slot: cython.int, plain: cython.int) -> cython.void:
        for i in range(self.starts[slot], self.starts[slot + 1]):
            self.cells[self.windows[i]] += (plain - self.key[slot]) * self.weights[i]
        self.totals[self.key[slot]] -= self.fresh_counts[slot]
        self.totals[plain] += self.fresh_counts[slot]
        self.key[slot] = plain

    def look_up(self, slot: cython.int) -> cython.void:
        for i in range(self.starts[slot], self.starts[slot + 1]):
            self.costs[self.windows[i]] = self.grid[self.cells[self.windows[i]]]

    def move(self, slot: cython.int, plain: cython.int) -> cython.void:
        """Take a step that `change` allows. The step back undoes it."""
        other: cython.int = self.partner(slot, plain)
        old: cython.int = self.key[slot]
        self.shift(slot, plain)
        if other >= 0:
            self.shift(other, old)
            self.look_up(other)
        self.look_up(slot)
        if not self.problem.homophonic:
            self.owners[self.rows[slot] + plain] = slot
            self.owners[self.rows[slot] + old] = other

    def key_cost(self) -> cython.double:
        cost: cython.double = 0
        for segment in range(self.keys):
            first: cython.int = segment * self.problem.symbols
            cost += self.problem.key_cost(cython.address(self.key[first]), cython.address(self.fresh_counts[first]))
        return cost

    def full_cost(self, text_cost: cython.p_double) -> cython.double:
        """The cost of the keys and of the text under all the n-gram models; the text's part goes to `text_cost`."""
        self.decipher()
        plain, scratch = cython.address(self.plain[0]), cython.address(self.scratch[0])
        text_cost[0] = self.problem.text_cost(plain, 0, self.problem.length, scratch)
        return text_cost[0] + self.key_cost()

    def segments(self, key: BytesP) -> tuple:
        """Keys that are laid out like `key`, each with its start."""
        symbols: cython.int = self.problem.symbols
        return tuple([Segment(self.edges[at], key[at * symbols : (at + 1) * symbols]) for at in range(self.keys)])


def stepping(problem: Problem, segments: Segments, steps: list[tuple[int, int]]) -> list[tuple[float, Segments]]:
    """Take these steps, each a slot and a letter. For each that is allowed: its change in cost, and where it leads.

    This is how tests hold the steps to a full rescoring.
    """
    own: Bytes = problem.joined(segments)
    scorer: IncrementalScorer = IncrementalScorer(problem, tuple([start for start, _ in segments]))
    scorer.load(cython.address(own[0]))
    outcomes = []
    for slot, plain in steps:
        if slot in list(scorer.movable[: scorer.movers]) and plain in range(problem.span):
            change: cython.float = scorer.change(slot, plain, 1e6)
            if change < _FORBIDDEN:
                scorer.move(slot, plain)
                outcomes.append((change, scorer.segments(cython.address(scorer.key[0]))))
    return outcomes
