"""A key that repeats, or that goes on with the plaintext. Each of its letters decides one column of the text alone."""

import heapq
from array import array
from typing import Any

import cython
from cython.cimports.libc.math import logf, sqrtf
from cython.cimports.unriddle.kernels.dense import DenseTable
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, UNMAPPED, Bytes, BytesP, u8, u64

from unriddle.lm.tables import GRID_STEP

_STEP = cython.declare(cython.float, GRID_STEP)
_UNLIKELY = cython.declare(cython.float, 14)  # a key letter whose column's letters cost this much more is not tried
_DEVIATIONS = cython.declare(cython.float, 2.2)  # by which a keyword's letters may cost more than the language's do


@cython.final
@cython.cclass
class Columns:
    """A cipher under one tableau and period. One thread's own.

    `tableau[k * span + c]` is the plain letter under key letter k and the letter of rank c. Column j has the letters
    `members[starts[j]:starts[j + 1]]`, by their positions.
    """

    tableau: Bytes
    letters: u8[::1]  # each position's rank, if it is enciphered
    plain: u8[::1]
    starts: cython.int[::1]
    members: cython.int[::1]
    costs: cython.float[::1]  # of each column's letters out of context, under each key letter
    span: cython.int
    period: cython.int
    autokey: cython.bint
    entropy: cython.float

    def __init__(self, cipher: Any, ticks: Any, tableau: bytes, period: cython.int, autokey: cython.bint) -> None:
        """The key moves on at each enciphered letter, unless `ticks` counts its moves up to each position."""
        ids: cython.int[::1] = cipher.ids
        clock: cython.int[::1] = ticks or cipher.ids
        ranks: Bytes = cipher.ranks
        ticking: cython.bint = bool(ticks)
        self.tableau, self.span, self.period, self.autokey = tableau, cipher.span, period, autokey
        if len(tableau) != self.span * self.span or max(tableau + cipher.ranks) >= self.span or period < 1:
            raise ValueError("the tableau does not fit the cipher")
        if clock.shape[0] < ids.shape[0] or ranks.shape[0] != cipher.symbols:
            raise ValueError("the ticks do not fit the cipher")
        self.letters, self.plain = bytearray(ids.shape[0]), bytearray(ids.shape[0])
        self.starts, self.members = array("i", [0]) * (period + 2), array("i", [0]) * ids.shape[0]
        for writing in range(2):
            count: cython.int = 0
            for at in range(ids.shape[0]):
                if ids[at] < 0:
                    self.plain[at] = ~ids[at]
                    continue
                column: cython.int = abs(clock[at] if ticking else count) % period
                self.letters[at], count = ranks[ids[at]], count + 1
                if writing:
                    self.members[self.starts[column + 1]] = at
                self.starts[column + 2 - writing] += 1
            for column in range(0 if writing else period):
                self.starts[column + 2] += self.starts[column + 1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def write(self, column: cython.int, letter: cython.int) -> cython.void:
        for i in range(self.starts[column], self.starts[column + 1]):
            at: cython.int = self.members[i]
            self.plain[at] = self.tableau[letter * self.span + self.letters[at]]
            if self.autokey:
                letter = self.plain[at]

    def _check(self, key: bytes) -> None:
        if len(key) % self.period or max(key, default=0) >= self.span:
            raise ValueError("the key does not fit the cipher")

    def deciphered(self, key: bytes) -> bytes:
        self._check(key)
        for column in range(self.period):
            self.write(column, key[column])
        return bytes(self.plain)

    def weigh(self, unigram_costs: cython.float[::1]) -> tuple[float, bytes]:
        """By the letters' frequencies alone: the cost of the text and of a random key together, and the best key."""
        self.costs, self.entropy = array("f", [0]) * (self.period * self.span), 0
        counts = cython.declare(cython.int[64])
        key = bytearray(self.period)
        total: cython.double = self.period * logf(self.span)
        if unigram_costs.shape[0] != self.span:
            raise ValueError("the costs do not fit the cipher")
        for letter in range(self.span):
            self.entropy += unigram_costs[letter] * 2.718282 ** -unigram_costs[letter]
        for column in range(self.period):
            row: cython.p_float = cython.address(self.costs[column * self.span])
            for letter in range(MAX_SYMBOLS):
                counts[letter] = 0
            for i in range(self.starts[column], self.starts[column + 1]):
                counts[self.letters[self.members[i]]] += 1
            best: cython.int = 0
            for letter in range(self.span):
                if self.autokey:
                    self.write(column, letter)
                    for i in range(self.starts[column], self.starts[column + 1]):
                        row[letter] += unigram_costs[self.plain[self.members[i]]]
                else:
                    for rank in range(self.span):
                        row[letter] += counts[rank] * unigram_costs[self.tableau[letter * self.span + rank]]
                best = letter if row[letter] < row[best] else best
            key[column], total = best, total + row[best]
        return total, bytes(key)

    def frequency_cost(self, locked: Bytes) -> float:
        """The cost that `weigh` gives when the letters of `locked` that are not UNMAPPED are given."""
        total: cython.float = 0
        for column in range(min(locked.shape[0], self.period)):
            lowest: cython.float = 1e30
            for letter in range(self.span):
                if locked[column] == letter or locked[column] == UNMAPPED:
                    lowest = min(lowest, self.costs[column * self.span + letter])
            total += lowest + logf(self.span)
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def touching(self, table: DenseTable, column: cython.int) -> cython.float:
        """The cost of the n-grams that hold a letter of this column."""
        steps: cython.int = 0
        start: cython.int = 0
        for i in range(self.starts[column], self.starts[column + 1]):
            start = max(start, self.members[i] - table.order + 1)
            while start <= min(self.members[i], self.plain.shape[0] - table.order):
                steps += table.window(cython.address(self.plain[start]))
                start += 1
        return steps * _STEP

    def anneal(
        self, table: DenseTable, start: bytes, locked: Bytes, seed: u64, sweeps: cython.int, hot: cython.float
    ) -> tuple[float, bytes]:
        """Gibbs sampling from a key, cooled to nothing, after `weigh`. Letters that are `locked` stay."""
        table.check(self.deciphered(start))
        if self.span > table.base or locked.shape[0] != self.period:
            raise ValueError("the table does not fit the cipher")
        key: u8[::1] = bytearray(start)
        with cython.nogil:
            for turn in range(sweeps * self.period):
                column: cython.int = turn % self.period
                temperature: cython.float = hot * max(1 - (turn // self.period + 2.0) / sweeps, 0)
                row: cython.p_float = cython.address(self.costs[column * self.span])
                lowest: cython.float = 1e30
                bar: cython.float = row[key[column]] + _UNLIKELY
                for letter in range(self.span):
                    if locked[column] == letter or (locked[column] == UNMAPPED and row[letter] < bar):
                        seed = extend(seed, letter)
                        noise: cython.float = logf(-logf(((seed >> 40) + 0.5) / 16777217.0))
                        self.write(column, letter)
                        cost: cython.float = self.touching(table, column) + temperature * noise
                        if cost < lowest:
                            lowest, key[column] = cost, letter
                self.write(column, key[column])
        return table.total(cython.address(self.plain[0]), self.plain.shape[0], 1e30), bytes(key)

    def neighbours(self, table: DenseTable, key: bytes, margin: cython.float) -> list[tuple[float, bytes]]:
        """The keys that differ in one letter and cost less than `margin` more, with how much more."""
        table.check(self.deciphered(key))
        found = []
        for column in range(self.period if self.span <= table.base else 0):
            own: cython.float = self.touching(table, column)
            for letter in range(self.span):
                self.write(column, letter)
                more: cython.float = self.touching(table, column) - own
                if more < margin and letter != key[column]:
                    found.append((more, key[:column] + bytes([letter]) + key[column + 1 :]))
            self.write(column, key[column])
        return found

    def keywords(
        self, table: DenseTable, words: bytes, priors: cython.float[::1], weight: cython.float, keep: int
    ) -> list[tuple[float, bytes]]:
        """The best keys among words as long as the period, after `weigh`. Each pays `weight` times its prior."""
        table.check(self.deciphered(bytes(self.period)))
        if len(words) != priors.shape[0] * self.period or self.span > table.base:
            raise ValueError("the words do not fit the cipher")
        letters: BytesP = words
        count: cython.int = self.starts[self.period]
        bar: cython.float = count * self.entropy + _DEVIATIONS * sqrtf(count)
        limit: cython.float = 1e30
        best: list[tuple[float, bytes]] = []
        for number in range(priors.shape[0]):
            word: BytesP = letters + number * self.period
            cost: cython.float = 0
            for column in range(self.period):
                cost += self.costs[column * self.span + min(word[column], self.span - 1)]
            if cost < bar:
                for column in range(self.period):
                    self.write(column, min(word[column], self.span - 1))
                cost = weight * priors[number]
                cost += table.total(cython.address(self.plain[0]), self.plain.shape[0], limit - cost)
                if cost < limit:
                    (heapq.heappush if len(best) < keep else heapq.heapreplace)(best, (-cost, word[: self.period]))
                    limit = -best[0][0] if len(best) == keep else limit
        return [(-negated, key) for negated, key in best]
