"""Trying the leader's keys in another layout that has the same symbols, where they may read better still."""

import math

from unriddle import tuning
from unriddle.decipher.families.substitution.key_change import KeyChangeSearch
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.hypothesis import Hypothesis

CLIMB_MARGIN = 60.0  # borrowed keys are climbed if they come this close to the leader


class BorrowingSearch:
    def __init__(self, nbest: NBest) -> None:
        self.nbest, self.hypotheses = nbest, nbest.hypotheses
        self.label = f"the same key in the {nbest.sample.layout.name} layout"
        self._tried: set[Hypothesis] = set()

    def optimistic_cost(self, leader: Hypothesis | None) -> float:
        """The leader's own, at this layout's price. Another variant of its layout may also mend its worst stretch."""
        sample = self.nbest.sample
        if (
            leader is None
            or leader.sample.layer != sample.layer
            or leader.sample is sample
            or leader in self._tried
            or leader.margin < 0
        ):
            return math.inf
        change = sample.cost - leader.sample.cost
        if type(sample.layout) is type(leader.sample.layout):
            change -= leader.suspect()[0]
        return leader.literal_cost + change if change < tuning.HOPE_MARGIN and self.nbest.lent(leader) else math.inf

    def reached_cost(self) -> float:
        return self.nbest.sample.cost + (self.nbest.best.cost if self.nbest.best else math.inf)

    def work(self, budget: int) -> float:
        return 0

    @property
    def best(self) -> Hypothesis:
        return self.nbest.champion

    def agreed(self) -> bool:
        return self.best.margin > tuning.CONVINCING_MARGIN

    def run(self, budget: int, leader: Hypothesis | None) -> Hypothesis | None:
        nbest = self.nbest
        assert leader
        self._tried.add(leader)
        if borrowed := nbest.borrowed(leader):
            nbest.add([borrowed])
            if nbest.sample.cost + borrowed.cost < leader.literal_cost + CLIMB_MARGIN:
                nbest.climb(borrowed)
                if (leader.key.changes or nbest.request.options.breakpoint) and not nbest.cipher.homophonic:
                    KeyChangeSearch(nbest).refine(tuning.CHANGE_WIDTH)
        return self.best if nbest.best else None
