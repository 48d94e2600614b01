"""What the jobs return, and its one form as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

Step = Mapping[str, Any]  # one thing that was undone: its "cipher", and all that it takes to undo it again

SURE = 0.95  # below this confidence an answer is called doubtful


@dataclass(frozen=True)
class Alternative:
    """Another reading, and the chance that it is the right one."""

    plaintext: str
    confidence: float


@dataclass(frozen=True)
class Result:
    """An answer. `confidence` is the chance that every letter is right; `doubtful` holds offsets in `plaintext`."""

    plaintext: str
    confidence: float
    doubtful: tuple[int, ...]
    alternatives: tuple[Alternative, ...]

    def record(self) -> dict[str, Any]:
        """The result as plain data for JSON."""
        record = {field.name: getattr(self, field.name) for field in fields(self)}
        return record | {"alternatives": [dict(vars(other)) for other in self.alternatives]}


@dataclass(frozen=True)
class Decoded(Result):
    """`keys` has a cipher-to-plain map for each segment; `breakpoints` are the input offsets where a new one starts.

    `solved` says that the reading is probably at least nine-tenths right, and `unread` that it almost surely is not.
    `steps` are what was undone, outermost first. `notes` are sentences on what stands in the way of a sure answer.
    `hints` are clues such as `Q=e`, if only those were asked for; the other fields then hide the rest of the answer.
    """

    layout: str
    keys: tuple[Mapping[str, str], ...]
    breakpoints: tuple[int, ...]
    solved: bool
    unread: bool
    steps: tuple[Step, ...]
    language: str
    notes: tuple[str, ...]
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Filled(Result):
    """`gaps` has, for each `_`, the probability of every small letter (with its capital), digit and mark."""

    gaps: tuple[Mapping[str, float], ...]


@dataclass(frozen=True)
class Encoded:
    """A puzzle, and what `decode` should find in it."""

    ciphertext: str
    steps: tuple[Step, ...]
    keys: tuple[Mapping[str, str], ...]
    breakpoints: tuple[int, ...]
    language: str

    def record(self) -> dict[str, Any]:
        return dict(vars(self))
