"""One best-first loop that shares the effort among all the searches of all families and layouts."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from unriddle import tuning
from unriddle.kernels.deadline import Deadline

AT_ONCE = -math.inf


class Costed(Protocol):
    @property
    def cost(self) -> float: ...


Found = TypeVar("Found", bound=Costed)


class Search(Protocol[Found]):
    """A search that can be run again and again, each time with a larger budget."""

    @property
    def label(self) -> str:
        """What it looks for, in a few words."""

    def optimistic_cost(self, leader: Found | None) -> float:
        """About what the right hypothesis would cost if it were this search's to find; infinite once it is settled."""

    def reached_cost(self) -> float:
        """The lowest that it has come, taking all of the text as language. It is asked only after a run."""

    def work(self, budget: int) -> float:
        """How much a run would take, in table look-ups."""

    def run(self, budget: int, leader: Found | None) -> Found | None:
        """Search on, and return the best hypothesis so far. `leader` is the best of all the searches."""


Running = TypeVar("Running", bound=Search)  # type: ignore[type-arg]


class Standing(NamedTuple, Generic[Running]):
    """A search that has found something."""

    search: Running
    best: Any
    runs: int


class _Entry(Generic[Running]):
    def __init__(self, search: Running) -> None:
        self.search, self.runs, self.spent = search, 0, 0.0
        self.promise = search.optimistic_cost(None)

    @property
    def budget(self) -> int:
        return 1 << self.runs

    def expected_cost(self, optimistic: float) -> float:
        """Each run that fails to get there takes some of the optimism away."""
        if not self.runs or optimistic == math.inf:
            return optimistic
        reached: float = self.search.reached_cost()
        if reached < optimistic:  # the text is easier than most, but nothing is much easier still
            return max(reached, optimistic - tuning.EASY_MARGIN)
        return reached - (reached - optimistic) * tuning.OPTIMISM_KEPT**self.runs


def schedule(
    in_play: Callable[[Sequence[Standing[Running]]], Sequence[Running] | Mapping[Running, float]],
    unknown_cost: float,
    work: float,
    deadline: Deadline,
    principal: Running | None = None,
) -> list[Running]:
    """Run searches until none could beat the best hypothesis or "I don't know", or the `work` is done.

    `in_play` gives the searches that are worth asking, given the standings so far, the best first. It may map each to
    a delay: by so many nats it lets the others go first. With the delay `AT_ONCE` it is run whatever it hopes.
    The `principal` search may use all of the work, whatever the others have used.
    Returns those that found anything, the best first. There is one if there can be, however late or hopeless.
    """
    known = {search: _Entry(search) for search in in_play([])}
    found: dict[_Entry[Running], Costed] = {}

    def cost_of(entry: _Entry[Running]) -> float:
        return found[entry].cost

    # Even if all look worse than not knowing, the likeliest search deserves its runs.
    ceiling = max(unknown_cost, min((entry.promise for entry in known.values()), default=0))
    while not (found and deadline.expired):
        standings = [Standing(each.search, found[each], each.runs) for each in sorted(found, key=cost_of)]
        leader, searches = standings[0].best if standings else None, in_play(standings)
        known |= {search: _Entry(search) for search in searches if search not in known}
        entries = [known[search] for search in searches]
        bar = min((entry.search.reached_cost() for entry in found), default=math.inf) + tuning.HOPE_MARGIN
        waiting, spent = {}, sum(entry.spent for entry in known.values())
        for entry in entries:
            optimistic = entry.search.optimistic_cost(leader)
            charged = optimistic + tuning.RUN_CHARGE * entry.runs
            # A search that looked as good as one that has been run gets a run too, however well that one did.
            its_turn = not entry.runs and any(entry.promise <= other.promise < math.inf for other in found)
            delay = searches[entry.search] if isinstance(searches, Mapping) else 0
            worthwhile = delay == AT_ONCE or (
                (its_turn or entry.expected_cost(optimistic) <= bar) and charged <= ceiling + tuning.PATIENCE
            )
            left = work - (entry.spent if entry.search is principal or delay == AT_ONCE else spent)
            if optimistic < math.inf and (
                (worthwhile and entry.search.work(entry.budget) <= left) or not (found or entry.runs)
            ):
                waiting[entry] = max(charged, entry.expected_cost(optimistic)) + delay
        if not waiting:
            break
        entry = min(waiting, key=waiting.__getitem__)
        deadline.stage = f"searching for {entry.search.label}, round {entry.runs + 1}"
        entry.spent += entry.search.work(entry.budget)
        if (best := entry.search.run(entry.budget, leader)) is not None:
            found[entry] = best
        entry.runs += 1
    return [entry.search for entry in sorted(found, key=cost_of)]
