"""A cipher and the models, checked once for every kernel; and what a key for it costs."""

from array import array
from typing import Any

import cython
from cython.cimports.libc.math import log
from cython.cimports.libc.string import memset
from cython.cimports.unriddle.kernels.deadline import Deadline
from cython.cimports.unriddle.kernels.key_prior import key_prior_cost
from cython.cimports.unriddle.kernels.spacing import insert_spaces
from cython.cimports.unriddle.kernels.word_costs import read_words
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, UNMAPPED, BytesP, FeaturesP, u8, u64

from unriddle.kernels.cipher import MAX_HOMOPHONES, Segments
from unriddle.kernels.transcription import symbol_counts

SCRATCH = 10  # bytes of working space for each symbol in `text_cost`

_SHARE_COST = cython.declare(cython.double, 0.5)  # the least that an estimated parameter costs, in nats


class Problem:
    """Read-only once made, so threads can share it."""

    def __init__(self, cipher: Any, scorer: Scorer, grid: tuple[Any, int, int], deadline: Deadline) -> None:
        self.cipher, self.scorer, self.deadline = cipher, scorer, deadline
        self.grid, self.base, self.order = grid
        self.ids, self.features, self.ranks = cipher.ids, cipher.features, cipher.ranks
        self.length, self.symbols, self.span = len(cipher), cipher.symbols, cipher.span
        self.spaced, self.homophonic, self.opening = cipher.spaced, cipher.homophonic, cipher.opening
        self.cut_cost, self.pinned = cipher.cut_cost, bool(cipher.pins)
        self.barred = sum([1 << plain for plain in cipher.barred])
        self.banned = array("Q", cipher.banned) if cipher.banned else array("Q", [0]) * (self.symbols + 1)
        pins = bytearray([UNMAPPED]) * self.length
        for at, plain in cipher.pins:
            if not (0 <= at < self.length and 0 <= plain < self.span and cipher.ids[at] >= 0):
                raise ValueError("a pin is out of range")
            if pins[at] not in (UNMAPPED, plain):
                raise ValueError("two pins contradict each other")
            pins[at] = plain
        self.pins = pins
        sound: cython.bint = (
            len(self.features) == self.length + 1
            and len(self.grid) == grid[1] ** grid[2]
            and self.span <= self.base == (scorer.size if self.spaced else scorer.space)
            and 0 < self.symbols <= (MAX_HOMOPHONES if self.homophonic else self.span - len(cipher.barred))
            and len(cipher.barred) < self.span
            and len(self.banned) >= self.symbols
            and (not cipher.ranks or (len(cipher.ranks) == self.symbols and max(cipher.ranks) < self.span))
        )
        for i in range(self.length):
            sound &= -self.base <= self.ids[i] < self.symbols
        if not sound or not self.length:
            raise ValueError("the cipher does not fit the model")

    def pin(self, key: cython.pointer[u8], start: cython.int, stop: cython.int, barred: u64) -> cython.bint:
        """Impose the pins of a run of positions on a key that may not use the `barred` ids. False if they conflict."""
        for symbol in range(self.symbols):
            if key[symbol] != UNMAPPED and (barred | self.banned[symbol]) >> key[symbol] & 1:
                key[symbol] = UNMAPPED
        for checking in range(2 * self.pinned):
            for i in range(start, stop):
                if self.pins[i] == UNMAPPED:
                    continue
                if checking and (
                    key[self.ids[i]] != self.pins[i] or (barred | self.banned[self.ids[i]]) >> self.pins[i] & 1
                ):
                    return False
                for symbol in range(0 if self.homophonic else self.symbols):
                    if key[symbol] == self.pins[i]:
                        key[symbol] = UNMAPPED
                key[self.ids[i]] = self.pins[i]
        return True

    def text_cost(
        self, plain: BytesP, start: cython.int, stop: cython.int, scratch: cython.pointer[u8]
    ) -> cython.double:
        """What a run of a plaintext costs when it is taken alone."""
        opening: cython.bint = self.opening and start == 0
        cut_cost: cython.float = self.cut_cost if stop == self.length else 0
        features: FeaturesP = cython.address(self.features[start])
        worded: BytesP = plain + start
        length: cython.Py_ssize_t = stop - start
        if not self.spaced:
            links, room = cython.cast(cython.p_int, scratch), scratch + 8 * length
            length, worded = insert_spaces(self.scorer, worded, length, opening, cut_cost, links, room), room
        return read_words(
            self.scorer, worded, length, features, self.spaced, opening, cut_cost, cython.NULL, cython.NULL
        )

    def piece_cost(self, plain: bytes, start: cython.int) -> float:
        """`text_cost` for the plain ids of a run that starts at this position."""
        self.scorer.check(plain)
        if not 0 <= start <= start + len(plain) <= self.length or (not self.spaced and max(plain) >= self.base):
            raise ValueError("the text does not fit the cipher")
        scratch: u8[::1] = bytearray(SCRATCH * len(plain) + 1)
        return self.text_cost(cython.cast(BytesP, plain) - start, start, start + len(plain), cython.address(scratch[0]))

    def key_cost(self, key: BytesP, counts: cython.p_const_int) -> cython.double:
        """What it takes to describe a key and, with homophones, each choice among symbols that have these counts."""
        if self.homophonic:
            return _homophones_cost(key, counts, self.symbols, self.span)
        ways: cython.double = 1
        free: cython.int = self.span
        for symbol in range(self.symbols):
            if key[symbol] != UNMAPPED:
                ways *= free
                free -= 1
        if self.ranks.shape[0] and free < self.span:
            return key_prior_cost(key, cython.address(self.ranks[0]), self.symbols, self.span, log(ways))
        return log(ways)

    def joined(self, segments: Segments) -> bytearray:
        """The keys of some segments, end to end, in a copy that a kernel may use."""
        if segments[0].start or not all(map(len, self.cipher.runs(segments))):
            raise ValueError("the segments do not fit the cipher")
        for _, key in segments:
            if len(key) != self.symbols or key.translate(None, bytes([*range(self.span), UNMAPPED])):
                raise ValueError("the key does not fit the cipher")
            mapped = key.replace(bytes([UNMAPPED]), b"")
            if not self.homophonic and len(set(mapped)) < len(mapped):
                raise ValueError("the key gives two symbols one letter")
        return bytearray(b"".join([key for _, key in segments]))

    def counts(self, run: range) -> list[int]:
        """How often each symbol occurs in a run of positions."""
        return symbol_counts(self.cipher.ids[run.start : run.stop], self.symbols)

    def most_repetitive(self, start: int, stop: int, window: cython.int) -> int:
        """The position in a range from which the next `window` symbols hold the fewest distinct ones."""
        first: cython.int = max(start, 0)
        last: cython.int = min(stop, self.length)
        best: cython.int = first
        fewest: cython.int = window + 1
        for at in range(first, last):
            seen: u64 = 0
            distinct: cython.int = 0
            for i in range(at, at + window):
                symbol: cython.int = self.ids[i % self.length]
                if symbol >= 0 and not seen >> (symbol & 63) & 1:
                    seen |= cython.cast(u64, 1) << (symbol & 63)
                    distinct += 1
            if distinct < fewest and (self.ids[at] < 0 or self.span > self.scorer.space or not self.spaced):
                best, fewest = at, distinct
        return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _homophones_cost(key: BytesP, counts: cython.p_const_int, symbols: cython.int, span: cython.int) -> cython.double:
    """A letter for each symbol, and a symbol for each letter of the text, in shares that must be paid for too."""
    totals, owned = cython.declare(cython.int[64]), cython.declare(cython.int[64])
    memset(totals, 0, MAX_SYMBOLS * cython.sizeof(cython.int))
    memset(owned, 0, MAX_SYMBOLS * cython.sizeof(cython.int))
    cost: cython.double = 0
    for symbol in range(symbols):
        if counts[symbol]:
            totals[key[symbol]] += counts[symbol]
            owned[key[symbol]] += 1
            cost += log(span) - counts[symbol] * log(counts[symbol])
    for letter in range(span):
        if totals[letter]:
            cost += totals[letter] * log(totals[letter]) + _SHARE_COST * (owned[letter] - 1)
    return cost
