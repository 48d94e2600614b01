"""Two mixed alphabets that slide against each other, by a shift for each column of the text.

The letter of rank c in column j is `plain[(index of c in cipher - shifts[j]) % span]`.
"""

import heapq
from array import array

import cython
from cython.cimports.libc.math import logf, powf
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.unriddle.kernels.deadline import Deadline
from cython.cimports.unriddle.kernels.dense import DenseTable
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, Bytes, BytesP, u8, u64

from unriddle import tuning

MOST_COLUMNS = 32
STRAIGHT, SAME, MIXED = range(3)  # what the plain alphabet is, beside the cipher alphabet

_SAME, _MIXED = cython.declare(cython.int, SAME), cython.declare(cython.int, MIXED)
_BIGRAM_WEIGHT = cython.declare(cython.float, tuning.BIGRAM_WEIGHT)
_PASSES = cython.declare(cython.int, 2)  # swept: over the columns, while they are fitted to each other

Keys = cython.struct(plain=u8[64], cipher=u8[64], shifts=u8[32])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _keyed(word: BytesP, length: cython.int, span: cython.int, alphabet: cython.pointer[u8]) -> cython.void:
    """The word's distinct letters, and then the others in order."""
    used: u64 = 0
    count: cython.int = 0
    for at in range(length + span):
        letter: cython.int = min(word[at], span - 1) if at < length else at - length
        if not used >> letter & 1:
            used |= cython.cast(u64, 1) << letter
            alphabet[count] = letter
            count += 1


def _keep(best: list, keep: int, gain: float, word: bytes) -> float:
    """Add to a heap of the `keep` greatest, and return the gain that the next must beat."""
    (heapq.heappush if len(best) < keep else heapq.heapreplace)(best, (gain, word))
    return best[0][0] if len(best) == keep else -1e30


def similar_keywords(
    words: bytes, length: cython.int, alphabet: Bytes, weights: cython.float[::1], keep: int
) -> list[tuple[float, bytes]]:
    """The words whose alphabets, under some turn, share most with this one. `weights` has one for each letter."""
    span: cython.int = alphabet.shape[0]
    if sorted(alphabet) != list(range(span)) or weights.shape[0] != span or span > MAX_SYMBOLS or length < 1:
        raise ValueError("that is not an alphabet")
    keyed, places, shared = cython.declare(u8[64]), cython.declare(cython.int[64]), cython.declare(cython.float[128])
    for at in range(span):
        places[alphabet[at]] = at
    letters: BytesP = words
    bar: cython.float = -1
    best: list[tuple[float, bytes]] = []
    for start in range(0, len(words) - length + 1, length):
        _keyed(letters + cython.cast(cython.Py_ssize_t, start), length, span, keyed)
        memset(shared, 0, 2 * span * cython.sizeof(cython.float))
        for at in range(span):
            shared[span + places[keyed[at]] - at] += weights[keyed[at]]
        most: cython.float = 0
        for at in range(span):
            most = max(most, shared[at] + shared[at + span])
        if most > bar:
            bar = _keep(best, keep, most, words[start : start + length])
    return best


@cython.final
@cython.cclass
class Slides:
    """A text's letters in columns. One thread's own."""

    letters: Bytes
    plain: u8[::1]
    counts: cython.float[:, ::1]  # for each column, of each rank
    gains: cython.float[::1]  # of each plain letter over a random one
    table: DenseTable
    span: cython.int
    period: cython.int

    def __init__(self, letters: bytes, period: int, unigram_costs: list, table: DenseTable) -> None:
        self.letters, self.period, self.span, self.table = letters, period, table.base, table
        table.check(letters)
        if not 0 < period <= MOST_COLUMNS or len(unigram_costs) != self.span or not letters:
            raise ValueError("the period does not fit the cipher")
        self.plain, self.gains = bytearray(letters), array("f", [logf(self.span) - cost for cost in unigram_costs])
        self.counts = memoryview(array("f", [0]) * (period * self.span)).cast("B").cast("f", (period, self.span))
        for at in range(self.letters.shape[0]):
            self.counts[at % self.period, self.letters[at]] += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slide(
        self, column: cython.int, cipher: BytesP, profile: cython.p_float, shift: cython.pointer[u8]
    ) -> cython.float:
        """The shift at which a column's counts meet most of a profile of the plain alphabet, and how much that is."""
        met, turned = cython.declare(cython.float[64]), cython.declare(cython.float[136])
        width: cython.int = (self.span + 3) // 4 * 4  # whole vectors
        memset(met, 0, cython.sizeof(met))
        memset(turned, 0, cython.sizeof(turned))
        for at in range(self.span):
            turned[self.span - at] = turned[2 * self.span - at] = profile[at]
        turned[0] = profile[0]
        for at in range(self.span):
            count: cython.float = self.counts[column, cipher[at]]
            row: cython.p_float = cython.address(turned[self.span - at])
            for turn in range(width if count else 0):
                met[turn] += count * row[turn]
        shift[0] = 0
        for turn in range(self.span):
            shift[0] = turn if met[turn] > met[shift[0]] else shift[0]
        return met[shift[0]]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def pile(
        self, keys: cython.pointer[Keys], column: cython.int, sign: cython.float, profile: cython.p_float
    ) -> cython.void:
        for at in range(self.span):
            slid: cython.int = at + keys.shifts[column]
            profile[at] += sign * self.counts[column, keys.cipher[slid - self.span * (slid >= self.span)]]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def align(self, keys: cython.pointer[Keys], kind: cython.int, profile: cython.p_float) -> cython.float:
        """Set the shifts for a cipher alphabet, and say how well the columns then fit.

        They are fitted to the language's letters or, if the plain alphabet is MIXED and so unknown, to each other.
        """
        gain: cython.float = 0
        for at in range(self.span):
            profile[at] = 0 if kind == _MIXED else self.gains[keys.cipher[at] if kind == _SAME else at]
        for turn in range(self.period * (_PASSES if kind == _MIXED else 1)):
            column: cython.int = turn % self.period
            if turn >= self.period:
                self.pile(keys, column, -1, profile)
            gain += self.slide(column, keys.cipher, profile, cython.address(keys.shifts[column]))
            if kind == _MIXED:
                self.pile(keys, column, 1, profile)
        if kind == _MIXED:
            gain = 0
            for at in range(self.span):
                gain += profile[at] * profile[at] * self.span / (2 * self.letters.shape[0])
        return gain

    def keywords(
        self, words: bytes, costs: cython.float[::1], length: cython.int, kind: cython.int, keep: int
    ) -> list[tuple[float, bytes]]:
        """The words of one length whose cipher alphabets let the columns fit best, and how well, less their `costs`."""
        keys, profile = cython.declare(Keys), cython.declare(cython.float[64])
        letters: BytesP = words
        gains: cython.float[::1] = array("f", [0]) * (min(len(words) // max(length, 1), costs.shape[0]) + 1)
        with cython.nogil:
            for number in range(gains.shape[0] - 1):
                _keyed(letters + number * length, length, self.span, keys.cipher)
                gains[number] = self.align(cython.address(keys), kind, profile) - costs[number]
        bar: cython.float = -1e30
        best: list[tuple[float, bytes]] = []
        for number in range(gains.shape[0] - 1):
            if gains[number] > bar:
                bar = _keep(best, keep, gains[number], words[number * length : (number + 1) * length])
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tally(self, column: cython.int, sign: cython.float, bigrams: cython.p_float) -> cython.void:
        """Count the bigrams of `plain` that end in a column, or with a `sign` of -1 take them away."""
        at: cython.Py_ssize_t = column % self.period or self.period
        while at < self.plain.shape[0]:
            bigrams[self.plain[at - 1] * self.span + self.plain[at]] += sign
            at += self.period

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slide_by_bigrams(
        self, keys: cython.pointer[Keys], column: cython.int, profile: cython.p_float, bigrams: cython.p_float
    ) -> cython.void:
        """Give a column the shift at which its letters, and its bigrams with its neighbours, most repeat the rest's."""
        met = cython.declare(cython.float[64])
        memset(met, 0, cython.sizeof(met))
        at: cython.Py_ssize_t = column
        while at < self.plain.shape[0]:
            before: cython.p_float = bigrams + self.plain[max(at - 1, 0)] * self.span
            after: cython.p_float = bigrams + self.plain[min(at + 1, self.plain.shape[0] - 1)]
            letter: cython.int = self.plain[at]
            for turn in range(self.span):
                met[turn] += profile[letter] + _BIGRAM_WEIGHT * (before[letter] + after[letter * self.span])
                letter = letter - 1 if letter else self.span - 1
            at += self.period
        best: cython.int = 0
        for turn in range(self.span):
            best = turn if met[turn] > met[best] else best
        keys.shifts[column] = (keys.shifts[column] + best) % self.span

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def align_bigrams(self, keys: cython.pointer[Keys], profile: cython.p_float) -> cython.float:
        """`align` for a MIXED plain alphabet, by bigrams too. It is slower, but fewer wrong alphabets pass it."""
        bigrams = cython.declare(cython.float[4096])
        memset(bigrams, 0, self.span * self.span * cython.sizeof(cython.float))
        self.align(keys, _MIXED, profile)
        for at in range(self.span):
            keys.plain[at] = at
        self.decipher(keys)
        for at in range(self.period):
            self.tally(at, 1, bigrams)
        for turn in range(2 * self.period if self.period > 1 else 0):
            column: cython.int = turn % self.period
            for sign in range(-1, 2, 2):
                self.pile(keys, column, sign, profile)
                self.tally(column, sign, bigrams)
                self.tally(column + 1, sign, bigrams)
                if sign < 0:
                    self.slide_by_bigrams(keys, column, profile, bigrams)
                    self.decipher(keys)
        repeats: cython.float = 0
        for at in range(self.span * self.span):
            repeats += _BIGRAM_WEIGHT * bigrams[at] * bigrams[at] + (profile[at] * profile[at] if at < self.span else 0)
        return repeats * self.span / (2 * self.letters.shape[0])

    def bigram_fit(self, cipher: bytes) -> float:
        """How well the columns fit each other under a cipher alphabet."""
        self._check(cipher)
        keys, profile = cython.declare(Keys), cython.declare(cython.float[64])
        memcpy(keys.cipher, cython.cast(BytesP, cipher), self.span)
        with cython.nogil:
            fit: cython.float = self.align_bigrams(cython.address(keys), profile)
        return fit

    def _check(self, *alphabets: bytes) -> None:
        for alphabet in alphabets:
            if sorted(alphabet) != list(range(self.span)):
                raise ValueError("that is not an alphabet")

    def aligned(self, cipher: bytes, kind: cython.int) -> tuple[bytes, bytes, bytes]:
        """The plain alphabet, the cipher alphabet and the shifts. A MIXED one goes by the letters' frequencies."""
        self._check(cipher)
        keys, profile = cython.declare(Keys), cython.declare(cython.float[64])
        memcpy(keys.cipher, cython.cast(BytesP, cipher), self.span)
        if kind == _MIXED:
            self.align_bigrams(cython.address(keys), profile)
        else:
            self.align(cython.address(keys), kind, profile)
        plain = bytearray(cipher if kind == _SAME else range(self.span))
        if kind == _MIXED:
            places = sorted([(profile[at], at) for at in range(self.span)])
            for (_, at), (_, letter) in zip(places, sorted(zip(self.gains, plain, strict=True)), strict=True):
                plain[at] = letter
        return bytes(plain), cipher, keys.shifts[: self.period]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def decipher(self, keys: cython.pointer[Keys]) -> cython.void:
        places, twice = cython.declare(u8[64]), cython.declare(u8[128])
        for at in range(self.span):
            places[keys.cipher[at]] = at
            twice[at] = twice[at + self.span] = keys.plain[at]
        for column in range(self.period):
            row: BytesP = cython.address(twice[self.span - keys.shifts[column]])
            at = column
            while at < self.letters.shape[0]:
                self.plain[at] = row[places[self.letters[at]]]
                at += self.period

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cost(self, keys: cython.pointer[Keys], limit: cython.float) -> cython.float:
        self.decipher(keys)
        return self.table.total(cython.address(self.plain[0]), self.plain.shape[0], limit)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step(self, keys: cython.pointer[Keys], random: u64, kind: cython.int, moving: cython.bint) -> cython.void:
        """Change a shift, exchange two letters of an alphabet, or move one as a change of keyword would."""
        one: cython.int = (random >> 48) * self.span >> 16
        other: cython.int = (random >> 32 & 0xFFFF) * self.span >> 16
        choice: cython.int = random >> 24 & 0xFF
        if choice < 40 or (kind != _MIXED and not moving):
            keys.shifts[(random >> 8 & 0xFFFF) * self.period >> 16] = one
            return
        alphabet: cython.pointer[u8] = keys.plain
        if moving and (kind != _MIXED or choice & 1):
            alphabet = keys.cipher
        letter: u8 = alphabet[one]
        if moving and choice & 2:
            memmove(alphabet + min(one, other + 1), alphabet + min(one + 1, other), abs(one - other))
        else:
            alphabet[one] = alphabet[other]
        alphabet[other] = letter
        if kind == _SAME:
            memcpy(keys.plain, keys.cipher, self.span)

    def anneal(
        self,
        start: tuple,
        kind: cython.int,
        moving: cython.bint,
        seed: u64,
        steps: cython.int,
        hot: cython.float,
        deadline: Deadline,
    ) -> tuple[float, tuple[bytes, bytes, bytes]]:
        """The best keys met on a walk. The cipher alphabet changes only if it is `moving`."""
        plain, cipher, shifts = start
        self._check(plain, cipher)
        if len(shifts) != self.period or max(shifts) >= self.span:
            raise ValueError("the shifts do not fit the cipher")
        keys, trial, best = cython.declare(Keys), cython.declare(Keys), cython.declare(Keys)
        memcpy(keys.plain, cython.cast(BytesP, plain), self.span)
        memcpy(keys.cipher, cython.cast(BytesP, cipher), self.span)
        memcpy(keys.shifts, cython.cast(BytesP, shifts), self.period)
        with cython.nogil:
            current: cython.float = self.cost(cython.address(keys), 1e30)
            lowest: cython.float = current
            best = keys
            for number in range(steps):
                if number & 1023 == 1023 and deadline.passed():
                    break
                seed, trial = extend(seed, number), keys
                self.step(cython.address(trial), seed, kind, moving)
                chance: cython.float = ((extend(seed, 1) >> 40) + 1) / 16777216.0
                limit: cython.float = current - hot * powf(0.4, number / (steps + 0.0)) * logf(chance)
                cost: cython.float = self.cost(cython.address(trial), limit)
                if cost <= limit:
                    keys, current = trial, cost
                    if cost < lowest:
                        best, lowest = trial, cost
        return lowest, (best.plain[: self.span], best.cipher[: self.span], best.shifts[: self.period])
