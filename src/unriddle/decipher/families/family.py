"""What a kind of cipher must be able to do."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.kind import Kind
from unriddle.decipher.sample import Sample
from unriddle.decipher.scheduler import Search
from unriddle.errors import InputError
from unriddle.kernels.deadline import Deadline
from unriddle.options import Options


class Request(NamedTuple):
    """What all the searches for one text share."""

    options: Options
    deadline: Deadline
    cribs: Sequence[bytes] = ()  # as letter ids; every hypothesis must hold them
    guide: Hypothesis | None = None  # the best reading without the clues and cribs

    def allows(self, *names: str) -> bool:
        """Whether any of these kinds of step may be used."""
        return (allowed := self.options.ciphers) is None or not allowed.isdisjoint(names)


class CribMisfit(InputError):
    """A family can lay the crib with this number nowhere on a sample."""

    def __init__(self, number: int) -> None:
        super().__init__(f"crib {number} fits nowhere")
        self.number = number


class FamilySearch(Search[Hypothesis], Protocol):
    @property
    def best(self) -> Hypothesis:
        """What its last run returned."""

    def agreed(self) -> bool:
        """Whether independent starts have come to the same best key."""

    def hypotheses(self, count: int, *, proposals: bool = False) -> list[Hypothesis]:
        """The n-best list, after a last look around the best: `count` plaintexts if so many can be had.

        With `proposals`, a neural network may add some.
        """


class Family(Kind, Protocol):
    takes_hints: bool  # whether its searches honour a sample's pins and a request's cribs
    composes: bool  # whether it is looked for under a step that is only a guess, such as a reversal

    def searches(self, samples: Sequence[Sample], request: Request) -> Sequence[FamilySearch]:
        """For one layer in its layouts. Making them must be cheap, as most are never run. Raises `CribMisfit`."""
