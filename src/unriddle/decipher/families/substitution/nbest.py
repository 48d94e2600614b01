"""The n-best list of one sample: the keys that its searches have met."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.substitution.key import SubstitutionKey, plain_of, problem_for
from unriddle.decipher.hypothesis import Hypothesis, harder_by, typical_cost
from unriddle.decipher.sample import Sample
from unriddle.kernels.beam import beam_search
from unriddle.kernels.cipher import UNMAPPED, Cipher, Scored, Segment, Segments
from unriddle.kernels.hill_climbing import hill_climb, score
from unriddle.kernels.problem import Problem
from unriddle.lm.pack import Pack
from unriddle.ranking.language import mark_repeats
from unriddle.ranking.probability import log_add
from unriddle.text.orthography import REPEATED


def kept_keys(length: int) -> int:
    """How many of a beam's keys are worth scoring in full."""
    return max(2, min(tuning.READINGS, 4000 // length))


class KeyList:
    """Scored keys for a cipher, which may be a part of a sample. `votes` counts the starts that led to each.

    `scored` and `around` only compute: threads call them, and their results are added in a fixed order.
    """

    def __init__(self, cipher: Cipher, pack: Pack, request: Request, *, rough: bool = False) -> None:
        """A `rough` list is only after one good key, which a later search will polish."""
        self.cipher, self.pack, self.request, self.deadline = cipher, pack, request, request.deadline
        self._rough = rough
        self.found: dict[Segments, Scored] = {}
        self.best: Scored | None = None
        self.votes: Counter[tuple[bytes, ...]] = Counter()
        self._climbed: dict[Segments, Scored] = {}
        # Where a change is expected, any of its places is as likely as either end of the text.
        unasked = math.log(len(cipher)) + tuning.UNASKED_CHANGE_COST
        self.change_cost = math.log(2) if request.options.breakpoint else unasked

    @cached_property
    def problem(self) -> Problem:
        return problem_for(self.cipher, self.pack, self.deadline)

    @cached_property
    def fresh(self) -> int:
        """How many positions are not repeats."""
        features = self.cipher.features[:-1]
        return len(features) - (sum([each >= REPEATED for each in features]) if max(features) >= REPEATED else 0)

    def read_from(self, start: int, shortest: int) -> "KeyList":
        """The same cipher with the repeats of this length marked, as one meets them going round from `start`."""
        ids, features = self.cipher.ids, array("H", [each & ~REPEATED for each in self.cipher.features])
        turned = features[start:-1] + features[:start] + features[-1:]
        mark_repeats(ids[start:] + ids[:start], turned, shortest)
        features[:-1] = turned[len(ids) - start : -1] + turned[: len(ids) - start]
        return KeyList(replace(self.cipher, features=features), self.pack, self.request)

    def _change_price(self, result: Scored) -> float:
        """Unasked, a second key that only exchanges two letters of the first is cheap to describe."""
        (_, first), (_, second) = result.segments
        differing = [(a, b) for a, b in zip(first, second, strict=True) if a != b and UNMAPPED not in (a, b)]
        if (
            self.request.options.breakpoint
            or not differing
            or len({*differing[0], *differing[-1]}) > 2
            or differing[2:]
        ):
            return self.change_cost
        mapped = sum((a, b) != (UNMAPPED, UNMAPPED) for a, b in zip(first, second, strict=True))
        tied = math.log(math.perm(self.cipher.span, mapped)) + tuning.EXCHANGE_COST
        return self.change_cost + min(tied - (result.cost - result.text_cost), 0)

    def _priced(self, results: list[Scored]) -> list[Scored]:
        return [
            each._replace(cost=each.cost + self._change_price(each)) if len(each.segments) == 2 else each
            for each in results
        ]

    def scored(self, candidates: list[Segments], *, bold: bool = False) -> list[Scored]:
        return self._priced(score(self.problem, candidates, bold))

    def around(self, start: Scored, margin: float, slack: float) -> list[Scored]:
        return self._priced(hill_climb(self.problem, start.segments, margin, slack))

    def add(self, results: Iterable[Scored]) -> None:
        for each in results:
            self.found[each.segments] = min(each, self.found.get(each.segments, each))  # one may be an estimate
            if self.best is None or each < self.best:
                self.best = each

    def climb(self, start: Scored) -> Scored:
        """Hill-climb from some keys, unless that has been done, and return where it leads."""
        if start.segments not in self._climbed:
            slack = tuning.ROUGH_SLACK if self._rough else tuning.HOMOPHONIC_SLACK if self.cipher.homophonic else 1
            results = self.around(start, 0 if self._rough else tuning.NBEST_MARGIN, slack)
            self.add(results)
            top = min(results)
            self._climbed[start.segments] = self._climbed[top.segments] = top
        return self._climbed[start.segments]

    def vote(self, result: Scored, votes: int = 1) -> None:
        self.votes[tuple(key for _, key in result.segments)] += votes

    def votes_for(self, result: Scored) -> int:
        return self.votes[tuple(key for _, key in result.segments)]

    def recheck(self, best: Scored) -> None:
        """Read the rare symbols of the best keys afresh and together, since swaps change only two at a time."""
        length, runs = len(self.cipher), list(self.cipher.runs(best.segments))
        counts = [self.problem.counts(run) for run in runs]
        width = tuning.RECHECK_WIDTH * min(max(400 // length, 1), 4)
        change = range(runs[0].stop, runs[0].stop + 1)
        partial = (
            tuple(
                bytes(UNMAPPED if count <= rare else plain for plain, count in zip(key, own, strict=True))
                for (_, key), own in zip(best.segments, counts, strict=True)
            )
            for rare in tuning.RARE_COUNTS
        )
        for before, after, *_ in ((*keys, self.cipher.empty_key) for keys in dict.fromkeys(partial)):
            self.add(
                self.scored(beam_search(self.problem, before, change, after, range(length), width, kept_keys(length)))
            )
        assert self.best
        top = self.climb(self.best)
        self.vote(top, self.votes_for(best) - self.votes_for(top))

    def cost_ratio(self, result: Scored) -> float:
        """How many times the cost of ordinary text a reading has, on a scale that is the same for every pack."""
        ratio = result.text_cost / typical_cost(self.cipher, self.pack, self.fresh)
        return 1 + (ratio - 1) / (harder_by(2, self.pack) - 1)


class NBest(KeyList):
    """The keys of a whole sample, as hypotheses."""

    def __init__(self, sample: Sample, request: Request) -> None:
        super().__init__(sample.cipher, sample.pack, request)
        self.sample, self.fresh = sample, sample.fresh
        self._judged: dict[Scored, Hypothesis] = {}

    def _hypothesis(self, result: Scored, plain: bytes) -> Hypothesis:
        key = SubstitutionKey(self.sample, result.segments, result.cost - result.text_cost)
        return Hypothesis(self.sample, key, plain, result.text_cost)

    def judged(self, result: Scored) -> Hypothesis:
        """Some keys as a hypothesis, which from now on is in the running for `champion`."""
        if result not in self._judged:
            self._judged[result] = self._hypothesis(result, plain_of(self.cipher, result.segments))
        return self._judged[result]

    @property
    def champion(self) -> Hypothesis:
        """The cheapest hypothesis. It is not that of the best keys if they gain only on a stretch of nonsense."""
        assert self.best
        self.judged(self.best)
        return min(self._judged.values(), key=lambda hypothesis: hypothesis.cost)

    def lent(self, leader: Hypothesis | None) -> Segments | None:
        """The keys of a hypothesis in another layout, or under other pins, if they suit this one's symbols."""
        if not (leader and isinstance(leader.key, SubstitutionKey)) or leader.sample is self.sample:
            return None
        cipher, segments = self.cipher, []
        if len(leader.key.changes) > (not cipher.homophonic):
            return None
        for start, key in leader.key.segments:
            known = dict(zip(leader.sample.layout.names, key, strict=True))
            own = bytes([known.get(name, UNMAPPED) for name in self.sample.layout.names])
            mapped = own.replace(bytes([UNMAPPED]), b"")
            clash = len(set(mapped)) < len(mapped) and not cipher.homophonic
            if 4 * len(mapped) < 3 * (len(key) - key.count(UNMAPPED)) or max(mapped, default=0) >= cipher.span or clash:
                return None
            segments.append(Segment(start and self.sample.position_of(leader.sample.offset(start)), own))
        return tuple(segments) if all(cipher.runs(tuple(segments))) else None

    def borrowed(self, leader: Hypothesis | None) -> Scored | None:
        segments = self.lent(leader)
        return min(self.scored([segments]), default=None) if segments else None

    def _distinct(self, count: int) -> list[Hypothesis]:
        """The best plaintexts. Each costs what all the keys that give it do together."""
        ways: dict[bytes, list[Scored]] = {}
        for result in sorted(self.found.values()):
            plain = plain_of(self.cipher, result.segments)
            if plain not in ways and len(ways) == count:
                break
            ways.setdefault(plain, []).append(result)
        return [
            self._judged[own[0]]
            if len(own) == 1 and own[0] in self._judged
            else self._hypothesis(own[0]._replace(cost=log_add([each.cost for each in own])), plain)
            for plain, own in ways.items()
        ]

    def hypotheses(self, count: int, *, proposals: bool = False) -> list[Hypothesis]:
        assert self.best
        promising = self.cost_ratio(self.best) < tuning.HOPELESS_RATIO and not self.deadline.expired
        if promising and not (self.cipher.homophonic or proposals):
            self.recheck(self.best)
        if promising and self.pack.expected:
            from unriddle.decipher.families.substitution.expected_words import add_expected_words

            add_expected_words(self)
        if promising and proposals:
            from unriddle.decipher.families.substitution.proposals import add_proposals

            add_proposals(self)
        listed = self._distinct(max(count, tuning.READINGS))
        if len(listed) < count:
            self.add(self.around(self.best, math.inf, tuning.WIDE_SLACK))
            listed = self._distinct(max(count, tuning.READINGS))
        champion = self.champion
        return listed + [champion] * all(each.plain != champion.plain for each in listed)
