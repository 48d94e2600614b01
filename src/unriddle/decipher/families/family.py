"""What a kind of cipher must be able to do."""

import random
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.sample import Sample
from unriddle.decipher.scheduler import Search
from unriddle.errors import InputError
from unriddle.kernels.deadline import Deadline
from unriddle.layouts.layout import Layout
from unriddle.lm.pack import Pack
from unriddle.options import Options
from unriddle.results import Step
from unriddle.text.alphabet import Alphabet


class Request(NamedTuple):
    """What all the searches for one text share."""

    options: Options
    deadline: Deadline
    cribs: Sequence[bytes] = ()  # as letter ids; every hypothesis must hold them
    guide: Hypothesis | None = None  # the best reading without the clues and cribs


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


class Family(Protocol):
    name: str  # the "cipher" of its steps

    def searches(self, sample: Sample, request: Request) -> Sequence[FamilySearch]:
        """Making them must be cheap, as most are never run. They honour the sample's pins. Raises `CribMisfit`."""

    def encipher(
        self,
        text: str,
        alphabet: Alphabet,
        layout: type[Layout],
        rng: random.Random,
        change: bool | int,
        homophonic: bool,
    ) -> str:
        """A puzzle under a random key. A second key starts at `change` in the plain form; True means anywhere."""

    def layout_of(self, step: Step, text: str, pack: Pack) -> Layout:
        """A tidy text as one of its steps takes it."""

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        """Undo one of its steps on a text, with no search."""
