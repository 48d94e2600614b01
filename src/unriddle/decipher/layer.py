"""A layer: what is left of the user's text once some steps have been undone."""

from dataclasses import dataclass, replace
from typing import Literal

from unriddle.results import Step

Keys = Literal["any", "rule", "none"]


@dataclass(frozen=True)
class Layer:
    """`cost` pays for the steps, and for any title or note that stands `before` or `after` the text."""

    text: str
    steps: tuple[Step, ...] = ()
    cost: float = 0.0
    key_cost: float = 0.0  # the part of the cost that is for keys, which had to be searched for
    before: str = ""
    after: str = ""
    span: tuple[int, int] | None = None  # where the text was cut from, until a step records that
    keys: Keys = "any"  # the substitutions that may still lie under it
    unspaced: bool = False  # whether a step has lost its spaces, so that they must be restored
    speculative: bool = False  # whether nothing in the text spoke for the last step
    doubtful: tuple[int, ...] = ()  # offsets of the text that the steps had to guess at
    chance: float = 1.0  # that all those guesses are right
    whole: float = 1.0  # the chance that its pieces, each of which may read well, are in the right order

    def steps_with(self, step: Step) -> tuple[Step, ...]:
        return (*self.steps, {**step, "span": list(self.span)} if self.span else step)

    def undone(self, step: Step, text: str, cost: float, key_cost: float = 0.0, keys: Keys = "any") -> "Layer":
        """The layer under one more step."""
        return replace(
            self,
            text=text,
            steps=self.steps_with(step),
            cost=self.cost + cost + key_cost,
            key_cost=self.key_cost + key_cost,
            span=None,
            keys=keys,
            doubtful=(),
        )

    def part(self, start: int, stop: int, cost: float) -> "Layer":
        """The same with the text's ends left as they are, at this cost."""
        before, after = self.before + self.text[:start], self.text[stop:] + self.after
        text = self.text[start:stop]
        return replace(self, text=text, cost=self.cost + cost, before=before, after=after, span=(start, stop))
