"""What every kind of step can do, be it a code or a family of ciphers."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Protocol

from unriddle.layouts.layout import Layout
from unriddle.layouts.words import Words
from unriddle.lm.pack import Pack
from unriddle.results import Step


class Recipe(NamedTuple):
    """How a puzzle is to be made."""

    pack: Pack
    rng: Random
    layout: type[Layout] = Words
    change: bool | int = False  # where in the plain form a second key starts; True means anywhere
    homophonic: bool = False


class Kind(Protocol):
    @property
    def names(self) -> Sequence[str]:
        """What `--cipher` calls it. The "cipher" of each of its steps is one of these."""

    def encipher(self, name: str, text: str, recipe: Recipe) -> str:
        """A puzzle, under a random key if it takes one."""

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        """Undo one of its steps on a text, with no search."""
