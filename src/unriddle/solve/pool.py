"""The readings of one cipher that the search has met."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from unriddle import tuning
from unriddle.lm.pack import Pack
from unriddle.search.breakpoint import worst_stretch
from unriddle.search.polish import Scored, polish, score
from unriddle.search.problem import Problem
from unriddle.solve.odds import chances
from unriddle.text.cipher import UNMAPPED, Cipher

Keyed = tuple[bytes, int]  # a key and its split


class Reading(NamedTuple):
    cost: float  # of the text, the keys and the change of key together, in nats
    key: bytes
    split: int
    text_cost: float


def problem_for(cipher: Cipher, pack: Pack) -> Problem:
    return Problem(cipher, pack.scorer, pack.grid(cipher.spaced))


def blank(cipher: Cipher) -> bytes:
    """Half a key that maps nothing."""
    return bytes([UNMAPPED]) * cipher.symbols


class Pool:
    """`votes` counts the independent starts that led to each key.

    The methods that take a `problem`, which may add pins to the cipher, only compute: threads call them, and
    their results are added in a fixed order.
    """

    def __init__(self, cipher: Cipher, pack: Pack, *, change_expected: bool = False) -> None:
        self.cipher, self.pack, self.problem = cipher, pack, problem_for(cipher, pack)
        symbols = len(cipher) * (1 if cipher.spaced else tuning.SYMBOLS_A_LETTER)
        self.usual_cost = pack.typical_cost * symbols + tuning.EDGE_COST  # of ordinary text of this length
        self.readings: dict[Keyed, Reading] = {}
        self.best: Reading | None = None
        self.votes: Counter[bytes] = Counter()
        self.polished: dict[Keyed, Reading] = {}
        # Where a change is expected, any of its places is as likely as either end of the text.
        self.change_cost = math.log(2) if change_expected else math.log(len(cipher)) + tuning.UNASKED_CHANGE_COST

    def _readings(self, results: Iterable[Scored]) -> list[Reading]:
        length, symbols = len(self.cipher), self.cipher.symbols
        readings = []
        for key, split, cost, text_cost in results:
            if split == 0:
                key, split = key[symbols:] + key[:symbols], length
            readings.append(Reading(cost + self.change_cost * (split < length), key, split, text_cost))
        return readings

    def scored(self, problem: Problem, keys: list[Keyed], *, bold: bool = False) -> list[Reading]:
        return self._readings(score(problem, keys, bold))

    def around(self, problem: Problem, start: Reading, margin: float, slack: float) -> list[Reading]:
        return self._readings(polish(problem, start.key, start.split, margin, slack))

    def add(self, readings: Iterable[Reading]) -> None:
        for reading in readings:
            self.readings[reading.key, reading.split] = reading
            if self.best is None or reading < self.best:
                self.best = reading

    def climb(self, problem: Problem, start: Reading, *, even_if_hopeless: bool = False) -> Reading:
        """Polish a reading, unless that has been done or is hopeless, and return where it leads."""
        if (start.key, start.split) not in self.polished:
            if self.strain(start) > tuning.HOPELESS_STRAIN and len(self.cipher) > tuning.TINY and not even_if_hopeless:
                return start
            slack = tuning.HOMOPHONIC_SLACK if self.cipher.homophonic else 1
            found = self.around(problem, start, tuning.POOL_MARGIN, slack)
            self.add(found)
            top = min(found)
            self.polished[start.key, start.split] = self.polished[top.key, top.split] = top
        return self.polished[start.key, start.split]

    def plain(self, reading: Reading) -> bytes:
        return self.problem.plain(reading.key, reading.split)

    @cached_property
    def too_even(self) -> bool:
        """Whether the symbols are about equally common, as they are in noise or a Vigenère cipher, and not in prose."""
        counts = self.problem.counts(0, len(self.cipher))
        shares, by_chance = chances(self.problem.letter_costs()), 1 / self.cipher.span
        coincidence = sum(math.comb(count, 2) for count in counts) / max(math.comb(sum(counts), 2), 1)
        return coincidence - by_chance < tuning.LEAST_UNEVENNESS * (sum(share**2 for share in shares) - by_chance)

    def strain(self, reading: Reading) -> float:
        """How many times the cost of ordinary text a reading has."""
        return reading.text_cost / self.usual_cost

    def stretch(self, reading: Reading) -> float:
        return float(worst_stretch(self.problem, reading.key, reading.split))

    def reads_well(self, reading: Reading) -> bool:
        return self.strain(reading) < tuning.GOOD_STRAIN and self.stretch(reading) < tuning.GOOD_STRETCH
