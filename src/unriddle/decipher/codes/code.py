"""What a code must be able to do."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from unriddle.decipher.kind import Puzzle, Recipe, keyless
from unriddle.errors import InputError
from unriddle.lm.pack import Pack
from unriddle.options import check_text
from unriddle.results import Step
from unriddle.text.files import tidy

LOOKED_AT = 2000  # characters from which settings are guessed

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffd]")


class NotText(ValueError):
    """The text is in the code, but what it spells is not text."""


class Guess(NamedTuple):
    settings: Step
    cost: float = 0.0  # in nats, against the commonest settings


def checked(text: str) -> str:
    """Tidy text, if that is what a code has given."""
    if _CONTROL.search(text) or not text.strip():
        raise NotText
    try:
        check_text(text)
    except InputError as error:
        raise NotText from error
    return tidy(text)


def encoding_of(data: bytes) -> Step:
    """The setting for bytes that are not in UTF-8. Windows programs write UTF-16."""
    return {"encoding": "utf-16-le"} if data[3:4] == b"\0" == data[5:6] else {}


def text_of(data: bytes, step: Step) -> str:
    try:
        return data.decode(step.get("encoding", "utf-8"))
    except UnicodeDecodeError as error:
        raise NotText from error


def bytes_of(text: str, step: Step) -> bytes:
    return text.encode(step.get("encoding", "utf-8"))


class Code(ABC):
    """A step with no key, or with few enough to try them all. Its settings are those of a `Step`."""

    name: str
    keeps_spaces = True
    in_place = False  # whether it leaves alone what is not in the code, and so needs no frame

    @property
    def names(self) -> tuple[str]:
        return (self.name,)

    def guesses(self, text: str) -> Iterator[Guess]:
        """The settings under which a text, with no blanks at its ends, may be in this code. It must fail fast."""
        yield Guess({})

    @abstractmethod
    def undo(self, text: str, step: Step) -> str:
        """Raises `ValueError` if the text is not in the code."""

    @abstractmethod
    def apply(self, text: str, step: Step) -> str:
        """The inverse of `undo`. Settings that are missing take their defaults."""

    def invent(self, rng: Random) -> Step:
        """The settings for a new puzzle."""
        return {}

    def looks_typical(self, text: str) -> bool:
        """Whether a text that parses looks like this code even if it spells nothing, so that a message may say so."""
        return False

    def is_decisive(self, text: str, step: Step, inner: str) -> bool:
        """Whether a text that this step turns into `inner` can be nothing else."""
        return True

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        step = (
            self.keyed(name, recipe.key, recipe.pack)[0] if recipe.key else {"cipher": name, **self.invent(recipe.rng)}
        )
        return Puzzle(self.apply(text, step), step)

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        raise keyless(name)

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        try:
            inner = checked(self.undo(text.strip(), step))
        except ValueError as error:
            raise InputError(f"the text is not {self.name} of any text") from error
        if step.get("restored"):
            from unriddle.decipher.codes.merged_letters import restored

            return restored(inner, step["merged"], pack)[0]
        return inner
