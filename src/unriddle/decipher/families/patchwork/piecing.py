"""Finding the keys of a text one by one: each is solved on a stretch that those before it leave unexplained."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.patchwork.boundaries import moves, settled
from unriddle.decipher.families.patchwork.fitting import fitted, key_list, tied
from unriddle.decipher.families.patchwork.patches import Patch, Patches, PoolKey
from unriddle.decipher.families.substitution.key import WholeKey, problem_for
from unriddle.decipher.families.substitution.nbest import KeyList
from unriddle.decipher.families.substitution.starts import rule_keys, search_round
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.plain import NoKey
from unriddle.decipher.sample import Sample
from unriddle.kernels.assignment import MOST_KEYS, UNKNOWN, assign
from unriddle.kernels.cipher import Cipher, Scored
from unriddle.kernels.dense import DenseTable
from unriddle.kernels.problem import Problem
from unriddle.lm.pack import Pack

WINDOW, WINDOW_A_SYMBOL = 100, 8  # symbols on which a key is solved; and for homophones, for each of the symbols
SOLVABLE = 24  # from this length a stretch is searched for any key, and not only for a rule key
MOST_JOINED = 600  # symbols of several stretches that are tried as being under one key
FAILURES = 3  # searches in a row that find no key, for each unit of budget
CHANGE_COSTS = (4.0, 8.0)  # in the dense table's pass: between words, and anywhere else
CLEAR = 0  # the number of the key that changes nothing, if the cipher has one
MOST_RIVALS = 40  # boundaries and keys whose close calls are listed


def assigned(cipher: Cipher, keys: Sequence[bytes], pack: Pack, unknown_cost: float) -> tuple[Patch, ...]:
    """Each position goes to the key under which it reads best, or is UNKNOWN."""
    ends = cipher.ids.tobytes()[3:-4:4]  # the sign of the id before each position
    joints = b"\0" + ends.translate(b"\1" * 128 + b"\0" * 128)
    table = DenseTable(pack.grid(cipher.spaced))
    return tuple(map(Patch._make, assign(table, cipher.ids, list(keys), joints, CHANGE_COSTS, unknown_cost)))


class Piecing:
    """It works on the whole cipher, however long, and only its hypotheses are about the sample."""

    def __init__(self, sample: Sample, request: Request) -> None:
        self.sample, self.pack, self.request, self.cipher = sample, sample.pack, request, sample.layout.cipher
        self.state = Patches(self.cipher, (PoolKey(self.cipher.ranks, NoKey.cost),) * bool(self.cipher.ranks), ())
        self._tried: set[tuple[tuple[range, ...], int]] = set()
        self.suspects: list[range] = []  # short runs that only the words have found fault with
        self._lists: dict[int, KeyList] = {}
        self._assigned = lru_cache(4)(partial(assigned, self.cipher, pack=self.pack))  # a pass over all of the text
        self._best: Patches | None = None

    @cached_property
    def _problem(self) -> Problem:
        return problem_for(self.cipher, self.pack, self.request.deadline)

    def adopt(self, keys: Sequence[bytes]) -> None:
        for key in keys:
            if key != self.cipher.ranks:
                self._add(PoolKey(key, tuning.RULE_COST - 1))

    def _assign(self, unknown_cost: float = tuning.NEUTRAL_COST) -> None:
        patches = self._assigned(tuple(key.letters for key in self.state.pool), unknown_cost=unknown_cost)
        self.state = replace(self.state, patches=patches)

    def _refit(self, number: int, *, thorough: bool = False) -> None:
        if self.state.pool[number].parent is None and not (self.cipher.ranks and number == CLEAR):
            # UNKNOWN counts from the pool's end, where it finds a key that lacks every symbol.
            state = replace(self.state, pool=(*self.state.pool, PoolKey(self.cipher.empty_key, 0)))
            if any(state.root(key) == number for _, key in state.patches):
                self._lists[number] = keys = fitted(state, number, self.pack, self.request, thorough=thorough)
                assert keys.best
                self.state = self.state.with_key(
                    number, keys.best.segments[0].key, keys.best.cost - keys.best.text_cost
                )

    def _add(self, key: PoolKey) -> bool:
        """Whether the key explains any of the text."""
        self.state, number = replace(self.state, pool=(*self.state.pool, key)), len(self.state.pool)
        for _ in range(2):
            self._assign()
            if all(patch.key != number for patch in self.state.patches):
                self.state = replace(self.state, pool=self.state.pool[:-1])
                self._lists.pop(number, None)
                return False
            self._refit(number)
        return True

    def _stretches(self) -> Iterator[tuple[range, ...]]:
        """What to try next as being under one key: all that is unexplained, and then the ends of each stretch."""
        yield from ((run,) for run in self.suspects)
        self._assign()
        runs = [run for run, key in self.state.runs() if key == UNKNOWN]
        size = WINDOW_A_SYMBOL * self.cipher.symbols if self.cipher.homophonic else WINDOW
        if len(runs) > 1 and len(self.state.pool) == bool(self.cipher.ranks):
            yield tuple(run[: MOST_JOINED // min(len(runs), 6)] for run in runs[:20])
        for run in heapq.nlargest(2 * MOST_KEYS, runs, key=len):
            yield from ((run[:size],), (run[-size:],))
            yield from [(run[: size * 2 // 3],), (run[len(run) // 2 :][:size],)] * (len(run) > size * 2 // 3)

    def _key_of(self, runs: tuple[range, ...], budget: int) -> Scored | None:
        keys = key_list(self.cipher.excerpt(runs), self.pack, self.request)
        if max(keys.cipher.ids) < 0:
            return None
        keys.add(rule_keys(keys) if self.cipher.ranks else ())
        if len(keys.cipher) >= SOLVABLE and not (keys.best and keys.cost_ratio(keys.best) < tuning.HARD_PROSE):
            search_round(keys, budget)
        return keys.best if keys.best and keys.cost_ratio(keys.best) < tuning.READABLE_RATIO else None

    def _discover(self, budget: int) -> None:
        failures = 0.0
        while failures < FAILURES * budget and len(self.state.pool) < MOST_KEYS and not self.request.deadline.expired:
            runs = next((each for each in self._stretches() if (each, budget) not in self._tried), None)
            if runs is None:
                return
            self._tried.add((runs, budget))
            found = self._key_of(runs, budget)
            added = found and self._add(PoolKey(found.segments[0].key, found.cost - found.text_cost))
            failures = 0 if added else failures + min(sum(map(len, runs)) / SOLVABLE, 1)

    def _polished(self, state: Patches) -> Patches:
        self.state = state
        for thorough in (False, True):
            self.state = settled(self.state, self._problem)
            for number in sorted({self.state.root(key) for _, key in self.state.patches}):
                self._refit(number, thorough=thorough)
        return self.state

    def _hypothesis(self, state: Patches) -> Hypothesis:
        key = WholeKey(self.sample, state.segments(), state.key_cost(self.sample.runs))
        return Hypothesis(self.sample, key, self.sample.part_of(key.undo()))

    def solved(self, budget: int) -> list[Hypothesis]:
        self._discover(budget)
        if len(self.state.pool) < 2:
            return []
        self._assign(1e9)
        best = self._polished(self.state)
        lists, found = dict(self._lists), self._hypothesis(best)
        for _ in best.pool:
            for state in tied(best):
                if (other := self._hypothesis(state := self._polished(state))).literal_cost < found.literal_cost:
                    best, found, lists = state, other, dict(self._lists)
                    break
            else:
                break
        self.state = self._best = best
        self._lists = lists
        return [found] * (len(best.patches) > 1)

    def _close_calls(self, best: Patches) -> Iterator[tuple[float, Patches]]:
        for number in range(min(len(best.patches), MOST_RIVALS)):
            # A sample cannot weigh a boundary that it does not show.
            shown = any(best.patches[number].start in run for run in self.sample.runs)
            for more, patches in moves(best, number, self._problem) if shown else ():
                yield from [(more, best.with_patches(patches))] * (more < tuning.NBEST_MARGIN)
        for number, keys in self._lists.items():
            if keys.best and keys.best.segments[0].key == best.pool[number].letters:
                for each in heapq.nsmallest(tuning.READINGS, keys.found.values()):
                    yield (
                        each.cost - keys.best.cost,
                        best.with_key(number, each.segments[0].key, each.cost - each.text_cost),
                    )

    def rivals(self, count: int) -> list[Hypothesis]:
        """Other plaintexts, each with one boundary moved or one key changed."""
        assert self._best
        seen, found = {self._best.plain()}, list[Hypothesis]()
        for more, state in sorted(self._close_calls(self._best), key=lambda call: call[0]):
            if len(found) >= (2 if self.sample.is_long else count) or (found and more > tuning.NBEST_MARGIN):
                break
            if (plain := state.plain()) not in seen:
                seen.add(plain)
                found.append(self._hypothesis(state))
        return found
