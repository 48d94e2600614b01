"""The search for two keys and the place where one gives way to the other.

One half of the text lies wholly under one key. That key shows roughly where it stops giving language; a beam
that may change key near there then reads the other side, with the first as context.
"""

import math
from functools import partial
from typing import NamedTuple

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.substitution.nbest import KeyList, NBest, kept_keys
from unriddle.decipher.families.substitution.plausibility import implausibility, random_key_cost
from unriddle.decipher.families.substitution.starts import climb_best, effort, search_round
from unriddle.decipher.hypothesis import Hypothesis, typical_cost, typical_rate
from unriddle.kernels.beam import beam_search
from unriddle.kernels.cipher import UNMAPPED, Scored, Segment
from unriddle.kernels.key_change import best_swap, locate
from unriddle.parallel import parallel_map

REACH = 10  # symbols by which a change may move in one beam
CONTEXT = 30
LONG_SIDE = 70  # a side of this length can be solved without the other
AMPLE_SIDE = 300  # and more of it than this only takes longer
SURE_SIDE = 45  # swept: from this length on, a side that reads easily has the right key
SOLVABLE, BARELY_SOLVABLE = 24, 14  # and these sometimes can: in two rounds, and in three
PART_ROUNDS = 2
LEFT_WIDTH = 3  # swept: times the usual width for a left side, which has no context before it to go by
ANCHORS = ((1 / 2,), (1 / 3, 2 / 3), (1 / 2, 1 / 4, 3 / 4), (2 / 5, 3 / 5, 5 / 6))  # shares of the text, by round
WORK_RATIO = 20  # of a first round to that of the search for one key
LEFT, RIGHT = 0, 1

Pair = list[bytes]  # the keys of the LEFT side and of the RIGHT


class Beam(NamedTuple):
    """Two partial keys, and the positions at which the first may give way to the second."""

    before: bytes
    zone: range
    after: bytes


class Part(NamedTuple):
    """The key of a run that was solved alone, and its cost over that of ordinary text."""

    key: bytes
    cost_ratio: float


def _reads_easily(keys: KeyList, start: Scored) -> bool:
    """Whether a start leads to so good a key that it needs no second."""
    if keys.cost_ratio(start) < tuning.READABLE_RATIO and keys.cost_ratio(end := keys.climb(start)) < tuning.HARD_PROSE:
        keys.vote(end, 2)
        return True
    return False


class KeyChangeSearch:
    def __init__(self, nbest: NBest) -> None:
        self.nbest, self.cipher, self.length, self.hypotheses = nbest, nbest.cipher, len(nbest.cipher), nbest.hypotheses
        self.label = f"two keys in the {nbest.sample.layout.name} layout"
        self._expected = bool(nbest.request.options.breakpoint)
        self._rounds, self._settled = 0, False
        self._held = False  # whether a round has failed to better the one before
        self._tried: set[tuple[Beam, int]] = set()
        self._parts: dict[tuple[range, int], Part] = {}
        self._promises: dict[Scored, float] = {}

    @cached_property
    def _promise(self) -> float:
        """For two keys that are both still to find. The first third lies under one key, or else the last does."""
        sample, third = self.nbest.sample, self.length // 3 + 1
        ends = (self.cipher.excerpt([run]) for run in (range(third), range(self.length - third, self.length)))
        keys = 2 * random_key_cost(self.cipher, sample.fresh // 2) + self.nbest.change_cost
        ordinary = typical_cost(self.cipher, sample.pack, sample.fresh) + keys
        return sample.cost + ordinary + 3 * min(implausibility(end, sample.pack) for end in ends)

    def _price(self, length: int) -> float:
        return self.nbest.change_cost + random_key_cost(self.cipher, length)

    def optimistic_cost(self, leader: Hypothesis | None) -> float:
        """Unasked, a second key is looked for only after a first, and in a text that is long enough to prove it."""
        best, proof = self.nbest.best, tuning.EASY_MARGIN if self.cipher.spaced else tuning.CONVINCING_MARGIN
        if self._settled:
            return math.inf
        if not self._expected and (not best or self._promise > self.nbest.sample.unknown_cost - proof):
            return math.inf
        if self._expected or best is None or len(best.segments) > 1:
            # However well the whole reads, a short side may still be wrong.
            return min(self._promise, self.reached_cost())
        if best not in self._promises:
            # A second key can at best make ordinary text of the stretch that reads worst under the first.
            one_key = self.nbest.judged(best)
            _, (run, cost) = one_key.suspect()
            gain = cost - typical_rate(self.cipher, self.nbest.pack) * len(run) - self._price(len(run))
            promise = max(one_key.literal_cost - gain, self._promise) if gain > 0 else math.inf
            swaps = (self.nbest.sample.cost + each.cost for each in self._with_swap(best) if each < best)
            self._promises[best] = min(promise, *swaps, math.inf)
        return self._promises[best]

    def _with_swap(self, one_key: Scored) -> list[Scored]:
        """A second key that only exchanges two letters of the first leaves no stretch that reads very badly."""
        if self.length < 2 * LONG_SIDE:
            return []
        return self.nbest.scored([best_swap(self.nbest.problem, one_key.segments[0].key)])

    def reached_cost(self) -> float:
        best = self.nbest.best
        unpaid = 0 if self._expected or best is None or len(best.segments) > 1 else self._price(self.length)
        return self.nbest.sample.cost + (best.cost if best else 1e30) + unpaid

    def work(self, budget: int) -> float:
        return WORK_RATIO * effort(self.nbest, 1).work(self.cipher) * budget

    @property
    def best(self) -> Hypothesis:
        return self.nbest.champion

    def _side(self, side: int, change: int) -> range:
        return range(change, self.length) if side == RIGHT else range(change)

    def _unpacked(self, result: Scored) -> tuple[Pair, int]:
        """The two keys and the change; a single key counts as one that changes at the end."""
        (_, before), *rest = result.segments
        change, after = rest[0] if rest else (self.length, self.cipher.empty_key)
        return [before, after], change

    def _side_ratio(self, result: Scored, side: int) -> float:
        keys, change = self._unpacked(result)
        if len(run := self._side(side, change)) <= REACH:
            return 0
        alone = KeyList(self.cipher.excerpt([run]), self.nbest.pack, self.nbest.request)
        return min(map(alone.cost_ratio, alone.scored([(Segment(0, keys[side]),)])), default=0)

    def _solved_alone(self, run: range, rounds: int) -> Part:
        if (run, rounds) not in self._parts:
            alone = KeyList(self.cipher.excerpt([run]), self.nbest.pack, self.nbest.request, rough=True)
            for number in range(rounds):
                hasty = not number and len(run) > 2 * LONG_SIDE
                search_round(alone, 1 << number, partial(_reads_easily, alone) if hasty else None)
                if not alone.best or alone.deadline.expired:
                    break
                easy = len(run) > LONG_SIDE and alone.cost_ratio(alone.best) < tuning.HARD_PROSE
                if easy and alone.votes_for(alone.best) > 1:
                    break
            found = Part(alone.best.segments[0].key, alone.cost_ratio(alone.best)) if alone.best else None
            self._parts[run, rounds] = found or Part(self.cipher.empty_key, math.inf)
        return self._parts[run, rounds]

    def _beam_for(self, keys: Pair, change: int) -> Beam:
        """Keep of each key the symbols that occur well away from the change."""
        zone = range(max(change - REACH, 0), min(change + REACH, self.length) + 1)
        before, after = (
            bytes(
                plain if count else UNMAPPED for plain, count in zip(key, self.nbest.problem.counts(run), strict=True)
            )
            for key, run in zip(keys, (range(zone.start), range(zone[-1], self.length)), strict=True)
        )
        return Beam(before, zone, after)

    def _only(self, side: int, key: bytes) -> Pair:
        return [self.cipher.empty_key, key] if side == RIGHT else [key, self.cipher.empty_key]

    def _from_anchor(self, anchor: tuple[int, bytes]) -> list[Beam]:
        """Beams that find the other side, given the key of one."""
        side, keys = anchor[0], self._only(*anchor)
        change = locate(self.nbest.problem, *keys)
        short = len(self._side(1 - side, change)) < LONG_SIDE + REACH
        return [self._beam_for(keys, change)] * short + self._with_side_solved(keys, change, 1 - side)

    def _with_side_solved(self, keys: Pair, change: int, side: int) -> list[Beam]:
        """A beam in which one side has the key that it gets when taken alone, if it is long enough for that."""
        run, keys = self._side(side, change), keys.copy()
        # A whole search of one side is dear. It comes sooner in a long text, where nothing else is left to find.
        thorough = self._rounds > (1 if self.length - len(run) > 2 * LONG_SIDE else 2)
        if len(run) < (BARELY_SOLVABLE if thorough else SOLVABLE):
            return []
        margin = len(run) % 4  # so that near changes share one search
        run = run[margin:] if side == RIGHT else run[: len(run) - margin]
        keys[side], ratio = self._solved_alone(run, PART_ROUNDS + thorough)
        if len(run) > LONG_SIDE and ratio < tuning.HOPELESS_RATIO:
            change = locate(self.nbest.problem, *keys)
        return [self._beam_for(keys, change)]

    def _from_result(self, result: Scored) -> list[Beam]:
        """Beams that read each short side afresh, or else just settle the place of the change."""
        keys, change = self._unpacked(result)
        if change == self.length:
            only = keys[LEFT]
            ends = [self._beam_for(self._only(LEFT, only), self.length), self._beam_for(self._only(RIGHT, only), 0)]
            return ends + self._from_anchor((LEFT, only)) + self._from_anchor((RIGHT, only))
        beams = []
        for side in (LEFT, RIGHT):
            size = len(self._side(side, change))
            if size < LONG_SIDE + REACH:
                beams.append(self._beam_for(self._only(1 - side, keys[1 - side]), change))
            if size < 2 * LONG_SIDE or self._side_ratio(result, side) > tuning.HARD_PROSE:
                beams += self._with_side_solved(keys, change, side)
        return beams or [self._beam_for(keys, change)]

    def _read(self, beams: list[Beam], width: int) -> None:
        nbest, length = self.nbest, self.length

        def results(beam: Beam) -> list[Scored]:
            if nbest.deadline.expired and nbest.best:
                return []
            start = 0 if beam.zone.start < LONG_SIDE + REACH else beam.zone.start - CONTEXT
            stop = length if length - beam.zone[-1] < LONG_SIDE + REACH else beam.zone[-1] + CONTEXT
            wide = width * (LEFT_WIDTH if beam.before == self.cipher.empty_key != beam.after else 1)
            return nbest.scored(beam_search(nbest.problem, *beam, range(start, stop), wide, 12 + kept_keys(length)))

        new = [beam for beam in dict.fromkeys(beams) if (beam, width) not in self._tried]
        self._tried |= {(beam, width) for beam in new}
        climb_best(nbest, parallel_map(results, new))

    def _reads_surely(self, result: Scored, side: int, shortest: int) -> bool:
        """Whether a side of at least this length reads as ordinary prose does, which a false key seldom manages."""
        size = len(self._side(side, self._unpacked(result)[1]))
        return size >= shortest and self._side_ratio(result, side) < tuning.SURE_RATIO

    def _anchored(self, result: Scored) -> bool:
        """Whether the key of the longer side is surely right."""
        left = self._unpacked(result)[1]
        longer = LEFT if 2 * left > self.length else RIGHT
        return max(left, self.length - left) > 2 * LONG_SIDE or self._reads_surely(result, longer, SURE_SIDE)

    def _opening_beams(self) -> list[Beam] | None:
        """From the keys of runs at either end of the text; None if none of those reads at all."""
        nbest, length, best = self.nbest, self.length, self.nbest.best
        sizes = [
            min(round(share * length), AMPLE_SIDE) for share in ANCHORS[self._rounds - 1] if share * length > REACH
        ]
        if best and self._rounds > 1 and self._anchored(best) and nbest.cost_ratio(best) < tuning.READABLE_RATIO:
            sizes = []
        runs = [
            (side, self._side(side, length - size if side == RIGHT else size))
            for size in sizes
            for side in (LEFT, RIGHT)
        ]
        parts = parallel_map(lambda item: self._solved_alone(item[1], min(self._rounds, PART_ROUNDS)), runs)
        limit = max(min((part.cost_ratio for part in parts), default=0), tuning.READABLE_RATIO)
        if best and limit > (tuning.HOPELESS_RATIO if self._expected else tuning.READABLE_RATIO):
            return None
        anchors = [(side, part.key) for (side, _), part in zip(runs, parts, strict=True) if part.cost_ratio <= limit]
        beams = [beam for found in parallel_map(self._from_anchor, dict.fromkeys(anchors)) for beam in found]
        empty = self.cipher.empty_key
        return beams + [Beam(empty, range(length + 1), empty)] * (length < 2 * LONG_SIDE)

    def _try_without_search(self, leader: Hypothesis | None) -> None:
        """The leader's keys, and the best single key with two of its letters exchanged part of the way."""
        nbest, guide = self.nbest, leader or self.nbest.request.guide
        if guide and guide.key.changes and (borrowed := nbest.borrowed(guide)):
            nbest.add([borrowed])
        if nbest.best and len(nbest.best.segments) == 1:
            nbest.add(self._with_swap(nbest.best))

    def refine(self, width: int) -> None:
        """Read the short sides of the best keys afresh, until that betters them no more."""
        last = None
        while self.nbest.best and self.nbest.best != last and not self.nbest.deadline.expired:
            last = self.nbest.best
            self._read(self._from_result(last), width)

    def run(self, budget: int, leader: Hypothesis | None) -> Hypothesis | None:
        nbest, before = self.nbest, self.nbest.best
        self._rounds += 1
        if self._rounds == 1:
            self._try_without_search(leader)
        width = round(tuning.CHANGE_WIDTH * budget**1.7) * (1 if self.cipher.spaced else 2)
        if (beams := self._opening_beams()) is not None:
            self._read(beams, width)
            self.refine(width)
            self._held = self._rounds > 1 and before == nbest.best
        deep = nbest.request.options.effort == "deep"
        self._settled = self._rounds == (len(ANCHORS) if deep else 2 + self._expected) or (not deep and self.agreed())
        return self.best if nbest.best else None

    def agreed(self) -> bool:
        """Both sides must read well, and one that is not surely right must stand a second, wider round."""
        best = self.nbest.best
        if best is None or max(self._side_ratio(best, side) for side in (LEFT, RIGHT)) > tuning.HARD_PROSE:
            return False
        left = self._unpacked(best)[1]
        size, shorter = min((left, LEFT), (self.length - left, RIGHT))
        sure = not REACH < size < 2 * LONG_SIDE or self._reads_surely(best, shorter, SOLVABLE)
        return self._held or (sure and self._anchored(best))
