"""The search for one key."""

import math
from itertools import compress, starmap
from operator import eq

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.families.substitution.plausibility import implausibility, random_key_cost
from unriddle.decipher.families.substitution.starts import LATE, effort, quenched, rule_keys, search_round
from unriddle.decipher.hypothesis import Hypothesis, typical_cost
from unriddle.kernels.cipher import Scored


class OneKeySearch:
    def __init__(self, nbest: NBest) -> None:
        self.nbest, self.hypotheses = nbest, nbest.hypotheses
        self.label = f"the key in the {nbest.sample.layout.name} layout"
        self._ends: list[Scored] = []  # where each start has led
        self._settled = False

    @cached_property
    def _promise(self) -> float:
        sample, cipher = self.nbest.sample, self.nbest.cipher
        ordinary = typical_cost(cipher, sample.pack, sample.fresh) + random_key_cost(cipher, sample.fresh)
        ordinary *= tuning.SYMBOLS_A_LETTER if sample.layout.far_fetched else 1
        return sample.cost + ordinary + implausibility(cipher, sample.pack)

    def optimistic_cost(self, leader: Hypothesis | None) -> float:
        return math.inf if self._settled else self._promise

    def reached_cost(self) -> float:
        best = self.nbest.best
        own = [*self._ends, best] if best and len(best.segments) == 1 else self._ends
        return self.nbest.sample.cost + min((end.cost for end in own), default=1e30)

    def work(self, budget: int) -> float:
        return effort(self.nbest, budget).work(self.nbest.cipher)

    @property
    def best(self) -> Hypothesis:
        return self.nbest.champion

    def _is_like_the_best(self, keys: Scored) -> bool:
        """Homophonic keys always differ in some rare symbol, so two agree if most of the text does."""
        nbest = self.nbest
        assert nbest.best
        pairs = zip(nbest.best.segments[0].key, keys.segments[0].key, strict=True)
        counts = nbest.problem.counts(range(len(nbest.cipher)))
        return sum(compress(counts, starmap(eq, pairs))) > tuning.ROUGH_AGREEMENT * sum(counts)

    def agreed(self) -> bool:
        nbest = self.nbest
        if nbest.best is None:
            return False
        alike = sum(map(self._is_like_the_best, self._ends)) if nbest.cipher.homophonic else 0
        return nbest.votes_for(nbest.best) + alike > 1

    def _convinces(self, given: Scored | None) -> bool:
        """Whether a key reads so well that it needs no second opinion."""
        nbest = self.nbest
        if given is None:
            return False
        nbest.add([given])
        if not self._reads_well(given):
            return False
        self._ends.append(nbest.climb(given))
        nbest.vote(self._ends[-1], 2)
        return True

    def _reads_well(self, keys: Scored) -> bool:
        reading = self.nbest.judged(keys)
        return reading.margin > tuning.CONVINCING_MARGIN and reading.suspect()[0] <= 2 * tuning.SWITCH_COST

    def _leads_to_the_key(self, start: Scored) -> bool:
        return self.nbest.cost_ratio(start) < tuning.READABLE_RATIO and self._convinces(self.nbest.climb(start))

    def _leads_to_homophones(self, start: Scored) -> bool:
        """A climb is dear, so the start must read well already, or else second an earlier one."""
        nbest = self.nbest
        self._ends.append(start)
        assert nbest.best
        if self.agreed() and nbest.judged(nbest.best).margin > tuning.CONVINCING_MARGIN:
            nbest.climb(quenched(nbest, nbest.best))
            return True
        return nbest.cost_ratio(start) < tuning.HARD_PROSE and self._convinces(nbest.climb(quenched(nbest, start)))

    def _settled_without_starts(self, leader: Hypothesis | None) -> bool:
        nbest = self.nbest
        if nbest.cipher.ranks and (by_rule := rule_keys(nbest)):
            nbest.add(by_rule)
            nbest.judged(by_rule[-1])
            if (best := min(by_rule)).cost - best.text_cost < tuning.RULE_COST and self._convinces(best):
                return True
        guide = leader or nbest.request.guide
        guide = guide if guide and guide.sample.layer == nbest.sample.layer else None
        return bool(guide and not guide.key.changes and self._convinces(nbest.borrowed(guide)))

    def run(self, budget: int, leader: Hypothesis | None) -> Hypothesis | None:
        nbest = self.nbest
        if budget == 1 and self._settled_without_starts(leader):
            self._settled = nbest.request.options.effort != "deep"
            return self.best
        if nbest.cipher.homophonic and (budget == 1 or (budget < LATE and nbest.request.options.effort != "deep")):
            search_round(nbest, budget, self._leads_to_homophones)
        else:
            hasty = budget == 1 and nbest.fresh > tuning.FEW_WORDS
            self._ends += search_round(nbest, budget, self._leads_to_the_key if hasty else None)
        if nbest.best is None:
            self._settled = True  # the pins allow no key
            return None
        # Wrong keys come near "I don't know", but seldom far below it. So a wide margin needs less search.
        patience = budget / (LATE if nbest.request.options.effort == "deep" else 1)
        last = 2 * LATE if nbest.fresh < tuning.SURE_LENGTH and not nbest.cipher.homophonic else LATE
        # Under a step that is only a guess, the text as it was given needs the work more.
        if nbest.sample.layer.speculative or (nbest.fresh > tuning.AMPLE_LENGTH and not nbest.cipher.homophonic):
            last = LATE // 2
        convincing = nbest.judged(nbest.best).margin > tuning.CONVINCING_MARGIN / patience**1.5
        self._settled = patience >= last or (patience >= 1 and convincing and (self.agreed() or patience >= LATE))
        return self.best
