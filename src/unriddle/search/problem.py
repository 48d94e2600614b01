"""A cipher and the models, checked once for every kernel; and what a key for it costs."""

from array import array
from typing import Any

import cython
from cython.cimports.libc.math import log
from cython.cimports.libc.string import memset
from cython.cimports.unriddle.lm.scorer import Scorer, forget
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, UNMAPPED, Bytes, BytesP, MarksP, Memory, State, u8, u64
from cython.cimports.unriddle.search.alphabets import orderly_cost
from cython.cimports.unriddle.search.spacing import insert_spaces

from unriddle.text.cipher import MAX_HOMOPHONES
from unriddle.text.marks import MAY_OPEN

SCRATCH = 10  # bytes of working space for each symbol in `text_cost`

_MAY_OPEN = cython.declare(cython.int, MAY_OPEN)


class Problem:
    """Read-only once made, so threads can share it."""

    def __init__(self, cipher: Any, scorer: Scorer, grid: tuple[Any, int, int]) -> None:
        self.cipher, self.scorer = cipher, scorer
        self.grid, self.base, self.order = grid
        self.ids, self.marks, self.ranks = cipher.ids, cipher.marks, cipher.ranks
        self.length, self.symbols, self.span = len(cipher), cipher.symbols, cipher.span
        self.spaced, self.homophonic, self.opening = cipher.spaced, cipher.homophonic, cipher.opening
        self.cut_cost, self.pinned = cipher.cut_cost, bool(cipher.pins)
        self.barred = sum([1 << plain for plain in cipher.barred])
        pins = bytearray([UNMAPPED]) * self.length
        for at, plain in dict(cipher.pins).items():
            if not (0 <= at < self.length and 0 <= plain < self.span and cipher.ids[at] >= 0):
                raise ValueError("a pin is out of range")
            pins[at] = plain
        self.pins = pins
        sound: cython.bint = (
            len(self.marks) == self.length + 1
            and len(self.grid) == grid[1] ** grid[2]
            and self.span <= self.base == (scorer.size if self.spaced else scorer.space)
            and 0 < self.symbols <= (MAX_HOMOPHONES if self.homophonic else self.span - len(cipher.barred))
            and len(cipher.barred) < self.span
            and (not cipher.ranks or (len(cipher.ranks) == self.symbols and max(cipher.ranks) < self.span))
        )
        for i in range(self.length):
            sound &= -self.base <= self.ids[i] < self.symbols
        if not sound or not self.length:
            raise ValueError("the cipher does not fit the model")

    def decipher(self, key: BytesP, split: cython.int, plain: cython.pointer[u8]) -> cython.void:
        for i in range(self.length):
            symbol: cython.int = self.ids[i]
            plain[i] = ~symbol if symbol < 0 else key[symbol + self.symbols * (i >= split)]

    def pin(self, key: cython.pointer[u8], low: cython.int, high: cython.int) -> cython.bint:
        """Impose the pins before `low` on the first key and from `high` on the second. False if they conflict."""
        for symbol in range(self.symbols):
            if key[symbol] != UNMAPPED and self.barred >> key[symbol] & 1:
                key[symbol] = UNMAPPED
        for checking in range(2 * self.pinned):
            for i in range(self.length):
                if self.pins[i] == UNMAPPED or low <= i < high:
                    continue
                half: cython.pointer[u8] = key + self.symbols * (i >= high)
                if checking and (half[self.ids[i]] != self.pins[i] or (i < low and self.barred >> self.pins[i] & 1)):
                    return False
                for symbol in range(0 if self.homophonic else self.symbols):
                    if half[symbol] == self.pins[i]:
                        half[symbol] = UNMAPPED
                half[self.ids[i]] = self.pins[i]
        return True

    def text_cost(
        self, plain: BytesP, start: cython.int, stop: cython.int, scratch: cython.pointer[u8]
    ) -> cython.double:
        """What a run of a reading costs when it is taken alone."""
        state = cython.declare(State)
        memory = cython.declare(Memory)
        opening: cython.bint = self.opening and start == 0
        cut_cost: cython.float = self.cut_cost if stop == self.length else 0
        self.scorer.begin(cython.address(state), opening)
        forget(cython.address(memory))
        mark: cython.int = _MAY_OPEN
        cost: cython.double = 0
        if self.spaced:
            mark = self.marks[stop]
            marks: MarksP = cython.address(self.marks[start])
            cost = self.scorer.read(cython.address(state), plain + start, marks, stop - start, cython.address(memory))
        else:
            words: cython.pointer[u8] = scratch + 8 * self.length
            links: cython.p_int = cython.cast(cython.p_int, scratch)
            for i in range(insert_spaces(self.scorer, plain + start, stop - start, opening, cut_cost, links, words)):
                cost += self.scorer.step(cython.address(state), words[i], mark, cython.address(memory))
        return cost + self.scorer.finish(cython.address(state), mark, cut_cost, cython.address(memory))

    def key_cost(self, key: BytesP, plain: BytesP) -> cython.double:
        """What it takes to describe the keys and, with homophones, each choice among them."""
        cost: cython.double = 0
        if self.homophonic:
            totals, counts = cython.declare(cython.int[64]), cython.declare(cython.int[512])
            memset(totals, 0, MAX_SYMBOLS * cython.sizeof(cython.int))
            memset(counts, 0, self.symbols * cython.sizeof(cython.int))
            for i in range(self.length):
                if self.ids[i] >= 0:
                    totals[plain[i]] += 1
                    counts[self.ids[i]] += 1
            for letter in range(self.span):
                cost += totals[letter] * log(max(totals[letter], 1))
            for symbol in range(self.symbols):
                cost += log(self.span) - counts[symbol] * log(max(counts[symbol], 1))
            return cost
        for side in range(2):
            half: BytesP = key + side * self.symbols
            ways: cython.double = 1
            free: cython.int = self.span
            for symbol in range(self.symbols):
                if half[symbol] != UNMAPPED:
                    ways *= free
                    free -= 1
            if self.ranks.shape[0] and free < self.span:
                cost += orderly_cost(half, cython.address(self.ranks[0]), self.symbols, self.span, log(ways))
            else:
                cost += log(ways)
        return cost

    def checked(self, key: bytes) -> bytearray:
        """A copy of a key that a kernel may use."""
        if len(key) != 2 * self.symbols or key.translate(None, bytes([*range(self.span), UNMAPPED])):
            raise ValueError("the key does not fit the cipher")
        for half in () if self.homophonic else (key[: self.symbols], key[self.symbols :]):
            mapped = half.replace(bytes([UNMAPPED]), b"")
            if len(set(mapped)) < len(mapped):
                raise ValueError("the key gives two symbols one letter")
        return bytearray(key)

    def plain(self, key: bytes, split: int) -> bytes:
        """The plain ids under a key, with UNMAPPED where it has none."""
        own: Bytes = self.checked(key)
        plain = bytearray(self.length)
        view: u8[::1] = plain
        self.decipher(cython.address(own[0]), split, cython.address(view[0]))
        return bytes(plain)

    def worded(self, plain: bytes) -> bytes:
        """Plain ids with their word spaces, restored if the cipher has none."""
        self.scorer.check(plain)
        if self.spaced:
            return plain
        letters: BytesP = plain
        length: cython.Py_ssize_t = len(plain)
        links: cython.int[::1] = array("i", [0]) * (2 * length + 1)
        words: u8[::1] = bytearray(2 * length + 1)
        with cython.nogil:
            length = insert_spaces(
                self.scorer, letters, length, True, self.cut_cost, cython.address(links[0]), cython.address(words[0])
            )
        return bytes(words[:length])

    def counts(self, start: int, stop: int) -> list[int]:
        """How often each symbol occurs between two positions."""
        counts: cython.int[::1] = array("i", [0]) * self.symbols
        first: cython.int = max(start, 0)
        last: cython.int = min(stop, self.length)
        for i in range(first, last):
            if self.ids[i] >= 0:
                counts[self.ids[i]] += 1
        return list(counts)

    def slot_counts(self, split: int) -> list[int]:
        """The counts before a split and then those from it on, to go with the two halves of a key."""
        return self.counts(0, split) + self.counts(split, self.length)

    def letter_costs(self) -> list[float]:
        """What each plain symbol costs out of context."""
        return [self.scorer.chars.cost(0, letter) for letter in range(self.span)]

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
