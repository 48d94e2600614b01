"""Searching for one key, in rounds of growing effort, until independent starts agree."""

import math
from collections.abc import Callable
from functools import partial
from operator import mul

from unriddle import tuning
from unriddle.search.annealing import anneal
from unriddle.search.beam import beam_search
from unriddle.search.problem import Problem
from unriddle.solve.pool import Keyed, Pool, Reading, blank
from unriddle.solve.work import Clock, spread
from unriddle.text.cipher import UNMAPPED

BEAM_RUN = 200  # symbols after which a beam has learnt what it will
SURE_BY_RULE = 30  # symbols
LATE = 2  # rounds after which the easy texts are solved
Start = Callable[[], list[Keyed]]


def kept_keys(length: int) -> int:
    """How many of a beam's keys are worth scoring in full."""
    return max(2, min(tuning.KEYS_KEPT, 4000 // length))


class KeySearch:
    changes = False  # whether it looks for two keys

    def __init__(self, pool: Pool, problem: Problem, seed: int, clock: Clock) -> None:
        self.pool, self.problem, self.seed, self.clock = pool, problem, seed, clock
        self.cipher = problem.cipher
        self.rounds, self.by_rule = 0, False
        self.tops: list[Reading] = []
        self.empty = 2 * blank(self.cipher)

    def _rule_keys(self) -> list[Keyed]:
        """The best shifted, reversed or affine key, judged on the text's opening."""
        span, length = self.cipher.span, min(len(self.cipher), 24)
        shifts = [bytes((plain + shift) % span for plain in range(span)).ljust(256) for shift in range(span)]
        steps = [step for step in range(1, span) if math.gcd(step, span) == 1]
        scaled = [bytes(rank * step % span for rank in self.cipher.ranks) for step in steps]
        halves = [half.translate(shift) for half in scaled for shift in shifts]
        counts = self.problem.counts(0, len(self.cipher))
        tenths = bytes(round(10 * cost) for cost in self.problem.letter_costs()).ljust(256)
        halves.sort(key=lambda half: sum(map(mul, counts, half.translate(tenths))))
        keys = [half + blank(self.cipher) for half in halves[: max(4, 50_000 // len(self.cipher) ** 2)]]
        if len(keys) > 4:
            opening = Pool(self.cipher.excerpt([range(length)]), self.pool.pack)
            costs = [opening.scored(opening.problem, [(key, length)]) for key in keys]
            keys = [key for _, key in sorted(zip(costs, keys, strict=True))]
        return [(key, len(self.cipher)) for key in keys[:4]]

    def _beam(self, start: int, width: int) -> list[Keyed]:
        length = len(self.cipher)
        run = range(start, start + min(length, BEAM_RUN))
        return list(beam_search(self.problem, self.empty, run, range(0), width, kept_keys(length)))

    def _annealed(self, restart: int, sweeps: int) -> list[Keyed]:
        length, seed = len(self.cipher), (self.seed * 1_000_003 + self.rounds * 1009 + restart) % 2**64
        scale = length / self.cipher.symbols
        if self.rounds > LATE and not self.cipher.homophonic:
            # Repeated words dig deep false minima, so some walks are made hot enough to leave them.
            scale *= tuning.LATE_HEATS[restart % len(tuning.LATE_HEATS)]
        hot, cold = (scale * heat for heat in (tuning.SPACED_HEATS if self.cipher.spaced else tuning.UNSPACED_HEATS))
        return [(anneal(self.problem, self.empty, length, seed, sweeps, hot, cold), length)]

    def glance(self) -> list[Keyed]:
        """One very brief search, for a text that pins already half solve."""
        return self._annealed(0, max(tuning.GLANCE_LOOKUPS * (1 + 4 * self.cipher.homophonic) // len(self.cipher), 50))

    def starts(self) -> list[Start]:
        """The independent searches of this round."""
        length = len(self.cipher)
        simple = tuning.SPACED_ROUNDS if self.cipher.spaced else tuning.UNSPACED_ROUNDS
        count, width, restarts, lookups = (tuning.HOMOPHONIC_ROUNDS if self.cipher.homophonic else simple)[self.rounds]
        width = round(width * min(max(120 / length, 1), 4))
        offset = (self.seed % 1000 + self.rounds) * 0.618 % 1
        edges = [int(length * (offset + part) / count) for part in range(1, count)]
        places = [
            self.problem.most_repetitive(at, at + min(length // count + 1, 300), min(length // 2, 24)) for at in edges
        ]
        beams: list[Start] = [partial(self._beam, place, width) for place in dict.fromkeys([0, *places][:count])]
        if self.rounds >= LATE and self.cipher.spaced and length < tuning.SHORT_SPACED and not self.cipher.homophonic:
            return beams  # on a few words, the annealer finds nothing that wide beams miss
        sweeps = min(max(lookups // length, 100), lookups // 30)
        return beams + [partial(self._annealed, restart, sweeps) for restart in range(restarts)]

    def _scored(self, start: Start) -> list[Reading]:
        if self.clock.expired and self.pool.best:
            return []
        return self.pool.scored(self.problem, start(), bold=len(self.cipher) > BEAM_RUN)

    def _solved_by_rule(self) -> bool:
        """Try the keys that rules make. One that reads well needs no second opinion."""
        pool = self.pool
        pool.add(self._scored(self._rule_keys))
        best = pool.best
        if best and len(self.cipher) > SURE_BY_RULE and best.cost - best.text_cost < tuning.RULE_COST:
            self.by_rule = pool.reads_well(best)
            if self.by_rule:
                pool.votes[pool.climb(self.problem, best).key] += 2
        return self.by_rule

    def advance(self) -> None:
        """Run one more round."""
        pool, starts = self.pool, self.starts()
        self.rounds += 1
        if self.rounds == 1 and self.cipher.ranks and self._solved_by_rule():
            return
        outcomes = spread(self._scored, starts)
        if self.cipher.homophonic:
            self._vote_roughly(self._gathered(outcomes))
        else:
            pool.votes.update(reading.key for reading in self._polished(outcomes))

    def _gathered(self, outcomes: list[list[Reading]]) -> list[Reading]:
        """Add each start's readings to the pool, and return the best of each, in order."""
        for found in outcomes:
            self.pool.add(found)
        return sorted(min(found) for found in outcomes if found)

    def _polished(self, outcomes: list[list[Reading]]) -> list[Reading]:
        """Where the most promising starts lead."""
        pool, tops = self.pool, self._gathered(outcomes)
        chosen = list(dict.fromkeys(tops))[: tuning.MOST_POLISHED]
        # In a list of names, a key that is nearly right reads no better than nonsense.
        stubborn = self.rounds > LATE and len(self.cipher) < tuning.SURE_LENGTH and not self.changes
        ends = []
        for top in tops:
            close = pool.best is not None and top.cost < pool.best.cost + tuning.WORTH_POLISHING
            if close and top in chosen and not self.clock.expired:
                ends.append(pool.climb(self.problem, top, even_if_hopeless=stubborn))
        return ends

    def _vote_roughly(self, tops: list[Reading]) -> None:
        """Polishing homophones is dear and their rare symbols differ, so restarts agree if most letters do."""
        if not tops or self.clock.expired:
            return
        self.pool.climb(self.problem, tops[0])
        assert self.pool.best
        best, counts = self.pool.best.key, self.problem.counts(0, len(self.cipher))
        self.tops = self.tops + tops
        shared = (sum(n for n, a, b in zip(counts, best, top.key, strict=False) if a == b) for top in self.tops)
        self.pool.votes[best] = sum(count > tuning.ROUGH_AGREEMENT * sum(counts) for count in shared)

    def agreed(self) -> bool:
        best, length = self.pool.best, len(self.cipher)
        if best is None or self.pool.votes[best.key] < 2:
            return False
        # On little text, two starts can agree on a wrong key.
        short = length < (tuning.SHORT_SPACED if self.cipher.spaced else tuning.SHORT_UNSPACED)
        tiny, strain = length < tuning.TINY, self.pool.strain(best)
        awkward = length < tuning.SURE_LENGTH and strain > tuning.EASY_STRAIN
        return self.by_rule or self.rounds > min(short + tiny + awkward, LATE) + (tiny and strain > tuning.STUCK_STRAIN)

    def recheck(self) -> None:
        """Read the rare symbols of the best key afresh and together, since swaps change only two at a time."""
        best, length = self.pool.best, len(self.cipher)
        if best is None or self.cipher.homophonic or self.pool.strain(best) > tuning.HOPELESS_STRAIN:
            return
        counts = self.problem.slot_counts(best.split)
        width, split = tuning.RECHECK_WIDTH * min(max(400 // length, 1), 4), range(best.split, best.split + 1)
        keys = (
            bytes(UNMAPPED if n <= rare else plain for plain, n in zip(best.key, counts, strict=True))
            for rare in tuning.RARE_COUNTS
        )
        for key in dict.fromkeys(keys):
            found = beam_search(self.problem, key, range(length), split, width, kept_keys(length))
            self.pool.add(self.pool.scored(self.problem, found))
        assert self.pool.best
        self.pool.votes[self.pool.climb(self.problem, self.pool.best).key] = self.pool.votes[best.key]


def solve_part(whole: KeySearch, run: range, rounds: int) -> tuple[bytes, float]:
    """Half a key for a run of the text taken alone, and its strain."""
    pool = Pool(whole.cipher.excerpt([run]), whole.pool.pack)
    search = KeySearch(pool, pool.problem, whole.seed, whole.clock)
    while search.rounds < rounds and not (pool.best and search.agreed() and pool.reads_well(pool.best)):
        search.advance()
    return (pool.best.key[: whole.cipher.symbols], pool.strain(pool.best)) if pool.best else (blank(whole.cipher), 9.0)
