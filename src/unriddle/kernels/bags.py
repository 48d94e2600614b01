"""Solving a substitution whose words are bags of letters, as their order was lost."""

from array import array

import cython
from cython.cimports.libc.math import logf, powf
from cython.cimports.unriddle.lm.scorer import log_add
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, Bytes, BytesP, u8, u32, u64


@cython.final
@cython.cclass
class Bags:
    """What each bag of letters costs as any listed word. A bag's hash is the sum of its letters' `codes`."""

    codes: u64[64]
    checks: u32[::1]
    costs: cython.float[::1]
    mask: u64

    def __init__(self, lists: list) -> None:
        """From `words_by_length`."""
        for letter in range(MAX_SYMBOLS):
            self.codes[letter] = extend(extend(1, letter), letter)
        self.mask = (1 << (3 * sum([len(costs) for _, costs in lists])).bit_length()) - 1
        self.checks, self.costs = array("I", [0]) * (self.mask + 1), array("f", [0]) * (self.mask + 1)
        for length in range(len(lists)):
            letters: Bytes = lists[length][0]
            own: cython.float[::1] = lists[length][1]
            for number in range(min(own.shape[0], letters.shape[0] // max(length, 1))):
                bag: u64 = 0
                for at in range(number * length, (number + 1) * length):
                    bag += self.codes[letters[at] & 63]
                slot: u64 = self.slot(bag)
                self.costs[slot] = log_add(self.costs[slot], own[number]) if self.checks[slot] else own[number]
                self.checks[slot] = bag >> 32 | 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, bag: u64) -> u64:
        at: u64 = bag & self.mask
        while self.checks[at] and self.checks[at] != bag >> 32 | 1:
            at = (at + 1) & self.mask
        return at


@cython.final
@cython.cclass
class BagCipher:
    """The distinct words of a cipher. One that is not listed costs its letters and its own `unlisted` cost."""

    bags: Bags
    symbols: Bytes
    ends: cython.int[::1]
    weights: cython.float[::1]
    unlisted: cython.float[::1]
    letter_costs: cython.float[::1]
    span: cython.int

    def __init__(self, bags: Bags, words: list, weights: list, unlisted: list, letter_costs: array) -> None:
        self.bags, self.symbols, self.letter_costs, self.span = bags, b"".join(words), letter_costs, len(letter_costs)
        self.ends, self.weights, self.unlisted = array("i", map(len, words)), array("f", weights), array("f", unlisted)
        if not len(words) == len(weights) == len(unlisted) or not max(self.symbols) < self.span <= MAX_SYMBOLS:
            raise ValueError("the words do not fit the alphabet")
        for at in range(1, self.ends.shape[0]):
            self.ends[at] += self.ends[at - 1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cost(self, key: BytesP) -> cython.float:
        total: cython.float = 0
        at: cython.int = 0
        for word in range(self.ends.shape[0]):
            bag: u64 = 0
            cost: cython.float = self.unlisted[word]
            while at < self.ends[word]:
                bag += self.bags.codes[key[self.symbols[at]]]
                cost += self.letter_costs[key[self.symbols[at]]]
                at += 1
            slot: u64 = self.bags.slot(bag)
            total += self.weights[word] * (min(cost, self.bags.costs[slot]) if self.bags.checks[slot] else cost)
        return total

    def anneal(
        self, start: bytes, seed: u64, steps: cython.int, hot: cython.float, cold: cython.float, margin: cython.float
    ) -> dict[bytes, float]:
        """The keys that a walk meets within `margin` of its best so far. A key orders the whole alphabet."""
        if sorted(start) != list(range(self.span)):
            raise ValueError("the key does not fit the alphabet")
        own: u8[::1] = bytearray(start)
        key: cython.pointer[u8] = cython.address(own[0])
        current: cython.float = self.cost(key)
        lowest: cython.float = current
        found = {start: current}
        with cython.nogil:
            for number in range(steps):
                seed = extend(seed, number)
                one: cython.int = (seed >> 48) * self.span >> 16
                other: cython.int = (seed >> 32 & 0xFFFF) * self.span >> 16
                key[one], key[other] = key[other], key[one]
                cost: cython.float = self.cost(key)
                if cost < lowest + margin:
                    lowest = min(lowest, cost)
                    with cython.gil:
                        found[key[: self.span]] = cost
                temperature: cython.float = hot * powf(cold / hot, number / (steps + 0.0))
                if cost <= current - temperature * logf(((seed & 0xFFFFFF) + 1) / 16777216.0):
                    current = cost
                else:
                    key[one], key[other] = key[other], key[one]
        return found
