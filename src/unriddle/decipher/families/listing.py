"""What the searches of most families have in common: a few rounds, and a plain list of what they have found."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.family import Request
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.plain import as_it_stands
from unriddle.decipher.sample import Sample


class ListingSearch(ABC):
    label: str
    rounds = 1  # at the normal effort; a deep one has one more if this is more than 1
    work_a_symbol = 100.0  # in its first round

    def __init__(self, sample: Sample, request: Request) -> None:
        self.sample, self.pack, self.request, self.deadline = sample, sample.pack, request, request.deadline
        self.found: list[Hypothesis] = []
        self._runs, self._settled = 0, False

    @abstractmethod
    def promise(self) -> float:
        """The optimistic cost, as far as it does not depend on the leader."""

    @abstractmethod
    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis | None]:
        """One round."""

    @cached_property
    def _promise(self) -> float:
        return self.promise()

    def is_wanted(self, leader: Hypothesis | None) -> bool:
        return True

    def optimistic_cost(self, leader: Hypothesis | None) -> float:
        return self._promise if not self._settled and self.is_wanted(leader) else math.inf

    def reached_cost(self) -> float:
        return min((each.literal_cost for each in self.found), default=1e30)

    def work(self, budget: int) -> float:
        return self.work_a_symbol * len(self.sample.cipher) * budget**2

    def run(self, budget: int, leader: Hypothesis | None) -> Hypothesis | None:
        self.found = sorted(
            [*self.found, *filter(None, self.search(budget, leader))], key=lambda each: each.literal_cost
        )
        self._runs += 1
        deep = self.request.options.effort == "deep" and self.rounds > 1
        self._settled = self._runs >= self.rounds + deep or (not deep and self.agreed())
        return self.best if self.found else None

    @property
    def best(self) -> Hypothesis:
        return min(self.found[: tuning.MOST_CLIMBED], key=lambda each: each.cost)

    def agreed(self) -> bool:
        return bool(self.found) and self.best.reads and not self.best.is_hard

    def hypotheses(self, count: int, *, proposals: bool = False) -> list[Hypothesis]:
        return self.found[: max(count, tuning.READINGS)]


class PlainSearch(ListingSearch):
    """For a layer that has no key left to find."""

    label = "plain text"

    def promise(self) -> float:
        return self.sample.layer.cost

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis | None]:
        return [as_it_stands(self.sample.layer, self.pack)]
