"""Putting close calls before the neural models. A call is any set of options with costs, in any of the jobs."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, NamedTuple, Protocol

from unriddle.kernels.deadline import Deadline
from unriddle.lm.pack import Pack
from unriddle.ranking.probability import log_add
from unriddle.ranking.weights import Features, LinearModel


class Excerpt(NamedTuple):
    """One piece of a text as each of some options would have it. The first option is the best so far."""

    options: Sequence[int]
    texts: Sequence[bytes]  # as plain ids, with word spaces
    features: "array[int]"  # orthographic, for the positions of any of the texts
    printed: Callable[[], Sequence[str]]  # the texts with their case and punctuation, as far as those are known


class Settings(NamedTuple):
    """What a rescorer is shown, and how it is weighed."""

    name: str
    weights: Features  # of the "prior" costs and of its "opinion", for a pack that has fitted none
    before: int  # symbols that it is shown before a difference
    after: int
    margin: float  # it judges options that are this close to the best
    most: int


class Rescorer(Protocol):
    """A model that is too slow to search with."""

    @property
    def settings(self) -> Settings: ...

    def costs(self, excerpts: Sequence[Excerpt], deadline: Deadline) -> list[Sequence[float]]:
        """For each excerpt, a cost for each text; only their differences matter. It may stop at the deadline."""


class CloseCall(ABC):
    """`costs` has one for each option, in calibrated nats."""

    job: ClassVar[str]  # with a rescorer's name, it names their weights in a pack
    margin: ClassVar[float] = 1e9  # the job's own bounds on what is worth a rescorer's time
    most: ClassVar[int] = 1000
    costs: list[float]
    judges: tuple[str, ...] = ()  # the rescorers whose opinions are in the costs

    @abstractmethod
    def excerpts(self, options: Sequence[int], before: int, after: int) -> Iterator[Excerpt]:
        """The pieces in which these options differ from the first of them, with that much context."""

    def shortlist(self, rescorer: Rescorer) -> list[int]:
        """The options to judge, best first."""
        ranked = sorted(range(len(self.costs)), key=self.costs.__getitem__)[: min(self.most, rescorer.settings.most)]
        return [
            at for at in ranked if self.costs[at] < self.costs[ranked[0]] + min(self.margin, rescorer.settings.margin)
        ]


def model_of(call: CloseCall, rescorer: Rescorer) -> LinearModel:
    return LinearModel(f"{call.job}/{rescorer.settings.name}", rescorer.settings.weights)


def opinions(calls: Sequence[CloseCall], rescorer: Rescorer, deadline: Deadline) -> list[dict[int, float]]:
    """For each call that is close: how much more the rescorer charges for each option than for the best."""
    shortlists = [call.shortlist(rescorer) for call in calls]
    asked = [
        (number, excerpt)
        for number, (call, close) in enumerate(zip(calls, shortlists, strict=True))
        if len(close) > 1 and not deadline.expired
        for excerpt in call.excerpts(close, rescorer.settings.before, rescorer.settings.after)
    ]
    found: list[dict[int, float]] = [{} for _ in calls]
    answers = rescorer.costs([excerpt for _, excerpt in asked], deadline) if asked else []
    for (number, excerpt), costs in zip(asked, answers, strict=False):
        found[number] = found[number] or dict.fromkeys(shortlists[number], 0.0)
        for option, cost in zip(excerpt.options, costs, strict=True):
            found[number][option] += cost - costs[0]
    return found


def weigh(call: CloseCall, opinion: dict[int, float], rescorer: Rescorer, pack: Pack) -> None:
    """Share out anew the probability that the options which were judged have between them."""
    if opinion:
        weights, call.judges = model_of(call, rescorer).weights(pack), (*call.judges, rescorer.settings.name)
        new = [weights["prior"] * call.costs[option] + weights["opinion"] * cost for option, cost in opinion.items()]
        shift = log_add([call.costs[option] for option in opinion]) - log_add(new)
        for option, cost in zip(opinion, new, strict=True):
            call.costs[option] = cost + shift


def rescore(calls: Sequence[CloseCall], rescorers: Sequence[Rescorer], pack: Pack, deadline: Deadline) -> None:
    """Change the calls' costs by each rescorer in turn. One is asked only if those before it leave a call close."""
    for rescorer in rescorers:
        for call, opinion in zip(calls, opinions(calls, rescorer, deadline), strict=True):
            weigh(call, opinion, rescorer, pack)
