"""Judging the ways to put a text's characters back: by the language's n-grams or, under a key, by repeats alone."""

from array import array

import cython
from cython.cimports.libc.math import logf
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle.kernels.dense import DenseTable
from cython.cimports.unriddle.kernels.routes import follow
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, Bytes, BytesP, u8, u16, u64

_TRIPLE_WEIGHT = cython.declare(cython.int, 4)  # of a repeated triple against a repeated pair


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _reverse(items: cython.pointer[u8], start: cython.int, stop: cython.int) -> cython.void:
    for at in range((stop - start) // 2):
        items[start + at], items[stop - 1 - at] = items[stop - 1 - at], items[start + at]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _step(ranks: cython.pointer[u8], width: cython.int, random: u64) -> cython.void:
    """Exchange two columns, turn a run of them round, or exchange two runs that touch."""
    one: cython.int = (random >> 48) * width >> 16
    other: cython.int = (random >> 32 & 0xFFFF) * width >> 16
    choice: cython.int = random >> 12 & 15
    start: cython.int = 0 if choice > 12 else min(one, other)
    stop: cython.int = width if choice > 12 else max(one, other) + 1
    if choice < 4:
        ranks[one], ranks[other] = ranks[other], ranks[one]
        return
    if 5 < choice < 15:
        cut: cython.int = start + ((random >> 16 & 0xFFFF) * (stop - start) >> 16)
        _reverse(ranks, start, cut)
        _reverse(ranks, cut, stop)
    _reverse(ranks, start, stop)


@cython.final
@cython.cclass
class Judge:
    """One thread's own. With no table it counts repeated pairs and triples, which no key of this `period` changes."""

    symbols: Bytes
    plain: u8[::1]
    places: cython.int[::1]
    counts: u16[::1]
    table: DenseTable
    length: cython.int
    read: cython.int  # how many of the plaintext's first symbols are judged
    base: cython.int
    period: cython.int

    def __init__(self, symbols: bytes, read: int, table: "DenseTable | None", period: int = 1) -> None:
        self.symbols, self.length, self.table, self.period = symbols, len(symbols), table, period
        self.read, self.base = min(read, len(symbols), 0xFFFF), max(symbols) + 1
        if table is not None:
            table.check(symbols)
        elif self.base > MAX_SYMBOLS or period < 1:
            raise ValueError("the symbols are too many to count")
        else:
            self.counts = array("H", [0]) * (period * self.base * self.base * (self.base + 1))
        self.plain, self.places = bytearray(symbols), array("i", range(self.length))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def repeats(self) -> cython.float:
        """Pairs of like pairs and triples, for each symbol, and scaled so that the period makes no odds."""
        total: cython.longlong = 0
        pairs: cython.int = self.period * self.base * self.base
        for counting in range(1, -1, -1):
            phase: cython.int = 0
            for at in range(self.read - 2):
                pair: cython.int = (phase * self.base + self.plain[at]) * self.base + self.plain[at + 1]
                triple: cython.int = pairs + pair * self.base + self.plain[at + 2]
                total += counting * (self.counts[pair] + _TRIPLE_WEIGHT * self.counts[triple])
                self.counts[pair], self.counts[triple] = (
                    counting * (self.counts[pair] + 1),
                    counting * (self.counts[triple] + 1),
                )
                phase = phase + 1 if phase + 1 < self.period else 0
        return 100.0 * total * self.period / self.read

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cost(self, limit: cython.float) -> cython.float:
        """Of the opening of `plain`."""
        if self.table is None:
            return -self.repeats()
        return self.table.total(cython.address(self.plain[0]), self.read, limit)

    def routes(self, route: cython.int, widths: cython.int[::1], offsets: cython.bint, margin: cython.float) -> list:
        """The cost, width and offset of each way to take one route that comes within `margin` of the best before it."""
        found = []
        limit: cython.float = 1e30
        for at in range(widths.shape[0]):
            width: cython.int = widths[at]
            for offset in range((2 * width - 2 if offsets else 1) if 2 <= width < self.length else 0):
                with cython.nogil:
                    cost: cython.float = 1e31
                    if follow(route, width, offset, self.length, cython.address(self.places[0])):
                        for i in range(self.length):
                            self.plain[self.places[i]] = self.symbols[i]
                        cost = self.cost(limit)
                if cost < limit:
                    found.append((cost, width, offset))
                    limit = min(limit, cost + margin)
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key_cost(self, ranks: BytesP, width: cython.int, blocks: cython.bint, limit: cython.float) -> cython.float:
        """Only the rows that are judged are put back, and of blocks only those that are whole."""
        starts = cython.declare(cython.int[65])
        rows: cython.int = self.length // width
        starts[0] = 0
        for column in range(width):
            starts[ranks[column] + 1] = 1 if blocks else rows + (column < self.length % width)
        for rank in range(width):
            starts[rank + 1] += starts[rank]
        stop: cython.int = min(self.read, rows * width if blocks else self.length)
        for column in range(width):
            source: cython.int = starts[ranks[column]]
            at = column
            while at < stop:
                self.plain[at] = self.symbols[source]
                at, source = at + width, source + (width if blocks else 1)
        return self.cost(limit)

    def anneal(
        self, start: bytes, blocks: cython.bint, seed: u64, steps: cython.int, hot: cython.float, margin: cython.float
    ) -> dict[bytes, float]:
        """The keys that a walk meets within `margin` of its best so far. A key has each column's rank."""
        width: cython.int = len(start)
        if sorted(start) != list(range(width)) or not 0 < width <= MAX_SYMBOLS:
            raise ValueError("the key does not order the columns")
        ranks, trial = cython.declare(u8[64]), cython.declare(u8[64])
        memcpy(ranks, cython.cast(BytesP, start), width)
        current: cython.float = self.key_cost(ranks, width, blocks, 1e30)
        lowest: cython.float = current
        found = {start: current}
        with cython.nogil:
            for number in range(steps):
                seed = extend(seed, number)
                memcpy(trial, ranks, width)
                _step(trial, width, seed)
                chance: cython.float = ((extend(seed, 1) >> 40) + 1) / 16777216.0
                limit: cython.float = current - hot * (1 - number / (steps + 0.0)) * logf(chance)
                cost: cython.float = self.key_cost(trial, width, blocks, max(limit, lowest + margin))
                if cost < lowest + margin:
                    lowest = min(lowest, cost)
                    with cython.gil:
                        found[trial[:width]] = cost
                if cost <= limit:
                    memcpy(ranks, trial, width)
                    current = cost
        return found
