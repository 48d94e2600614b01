"""Answers that are a text with independent choices in it, as for shuffled words and gaps."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

from unriddle import tuning
from unriddle.lm.pack import Pack
from unriddle.solve.odds import chances, cost_of
from unriddle.solve.options import Folder
from unriddle.solve.results import SURE, Alternative, Result
from unriddle.solve.work import Clock

REFEREED, REFEREE_CONTEXT = 100, 150  # choices in one text; characters on each side of one


@dataclass
class Choice:
    """The ways to write some places of a text, all of one length. The first is the one taken."""

    offsets: list[int]
    options: list[tuple[str, float]]

    @property
    def chance(self) -> float:
        return self.options[0][1]


def written(text: str, picks: Sequence[tuple[Choice, int]]) -> str:
    """The text with the numbered option of each of these choices."""
    pieces, done = [], 0
    for offset, option in sorted((at, choice.options[pick][0]) for choice, pick in picks for at in choice.offsets):
        pieces += [text[done:offset], option]
        done = offset + len(option)
    return "".join([*pieces, text[done:]])


def referee(text: str, choices: Sequence[Choice], name: Folder, pack: Pack, clock: Clock) -> None:
    """Reorder the options of the closest choices by a pretrained model. `text` has the first of each."""
    from unriddle.solve.referee import refereed

    clock.stage = "asking the pretrained model"
    for choice in heapq.nsmallest(REFEREED, choices, key=lambda each: each.chance):
        if clock.expired:
            return
        choice.options.sort(key=lambda option: -option[1])
        start, stop = choice.offsets[0], choice.offsets[0] + len(choice.options[0][0])
        before, after = text[max(start - REFEREE_CONTEXT, 0) : start], text[stop : stop + REFEREE_CONTEXT]
        costs = [cost_of(chance) for _, chance in choice.options]
        mass = sum(chance for _, chance in choice.options)
        new = chances(refereed(name, pack, [before + option + after for option, _ in choice.options], costs))
        judged = [(option, mass * chance) for (option, _), chance in zip(choice.options, new, strict=True)]
        choice.options = sorted(judged, key=lambda option: -option[1])


def _alternatives(text: str, choices: Sequence[Choice], sure: float, count: int) -> tuple[Alternative, ...]:
    def odds(choice: Choice, pick: int) -> float:
        return min(choice.options[pick][1] / max(choice.chance, 1e-99), 1)

    combos: list[tuple[float, tuple[tuple[Choice, int], ...]]] = [(1.0, ())]
    for choice in heapq.nlargest(count, (each for each in choices if len(each.options) > 1), key=lambda c: odds(c, 1)):
        picks = range(1, min(len(choice.options), count + 1))
        combos += [(ratio * odds(choice, pick), (*made, (choice, pick))) for ratio, made in combos for pick in picks]
        combos = heapq.nlargest(count + 1, combos, key=lambda combo: combo[0])
    scale = min(sure, (1 - sure) / max(sum(ratio for ratio, _ in combos[1:]), 1e-12))
    return tuple(Alternative(written(text, made), round(scale * ratio, 6)) for ratio, made in combos[1:])


def result(text: str, choices: Sequence[Choice], sure: float, top: int) -> Result:
    plaintext = written(text, [(choice, 0) for choice in choices])
    bar = 1 - tuning.DOUBTFUL_CHANCE
    if sure < SURE:
        bar = max(bar, min((choice.chance for choice in choices), default=0))
    doubtful = set()
    for choice in choices:
        if choice.chance <= bar:
            taken, *others = [option for option, _ in choice.options[:4]]
            differing = [at for at, char in enumerate(taken) if not others or any(o[at] != char for o in others)]
            doubtful |= {offset + at for offset in choice.offsets for at in differing}
    return Result(plaintext, round(sure, 6), tuple(sorted(doubtful)), _alternatives(plaintext, choices, sure, top - 1))
