"""What every kind of step can do, be it a code or a family of ciphers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from unriddle.errors import InputError
from unriddle.layouts.layout import Layout
from unriddle.layouts.words import Words
from unriddle.lm.pack import Pack
from unriddle.results import Step

if TYPE_CHECKING:
    from random import Random


class Recipe(NamedTuple):
    """How a puzzle is to be made."""

    pack: Pack
    rng: "Random"
    layout: type[Layout] = Words
    change: bool | int = False  # where in the plain form a second key starts; True means anywhere
    homophonic: bool = False
    key: str | None = None  # as the user wrote it; if there is none, a random one is made


class Puzzle(NamedTuple):
    text: str
    step: Step  # that undoes it


def keyless(name: str) -> InputError:
    return InputError(f"{name} takes no --key")


class Kind(Protocol):
    @property
    def names(self) -> Sequence[str]:
        """What `--cipher` calls it. The "cipher" of each of its steps is one of these."""

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle: ...

    def keyed(self, name: str, key: str, pack: Pack) -> Sequence[Step]:
        """The steps that a user's key may mean, the usual one first. Raises `InputError`."""

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        """Undo one of its steps on a text, with no search."""
