"""Putting close readings before a pretrained model."""

import re
from collections.abc import Sequence
from os.path import commonprefix

from unriddle import tuning
from unriddle.lm.pack import Pack
from unriddle.lm.pretrained import pretrained
from unriddle.solve.options import Folder
from unriddle.text.marks import WORD

BEFORE, AFTER = 150, 40  # characters shown around a difference
MOST_SHOWN = 900


def _as_printed(text: str, pack: Pack) -> str:
    """A text in one case with its likely capitals and apostrophes, like those that the model has read."""
    if not (text.islower() or text.isupper()):
        return text

    def printed(match: re.Match[str]) -> str:
        word = match[0]
        _, capital, place = pack.describe(word) or (0, True, 0)
        if place and word.isalpha():
            word = f"{word[:-place]}'{word[-place:]}"
        return word.capitalize() if capital else word

    return re.sub(r"(?:^|(?<=[.?!] ))\w", lambda match: match[0].upper(), WORD.sub(printed, text.lower()))


def _excerpts(texts: Sequence[str]) -> list[str]:
    """The texts, without the long runs that they all share."""
    if len({*map(len, texts)}) > 1:
        start = max(len(commonprefix(list(texts))) - BEFORE, 0)
        end = max(len(commonprefix([text[::-1] for text in texts])) - AFTER, 0)
        return [text[start : len(text) - end][:MOST_SHOWN] for text in texts]
    runs: list[list[int]] = []
    for at, column in enumerate(zip(*texts, strict=True)):
        if len(set(column)) > 1:
            if runs and at - BEFORE <= runs[-1][1]:
                runs[-1][1] = at + AFTER
            else:
                runs.append([max(at - BEFORE, 0), at + AFTER])
    return [" ".join(text[start:stop] for start, stop in runs)[:MOST_SHOWN] for text in texts]


def refereed(name: Folder, pack: Pack, texts: Sequence[str], costs: Sequence[float]) -> list[float]:
    """New costs for readings that come best first. Only those that are close are shown to the model."""
    close = sum(cost < costs[0] + tuning.LM_MARGIN for cost in costs[: tuning.LM_READINGS])
    if close < 2 or costs[1] > costs[0] + tuning.LM_CLOSE:
        return list(costs)
    opinions = pretrained(name).costs([_as_printed(text, pack) for text in _excerpts(texts[:close])])
    shifts = [tuning.LM_WEIGHT * (opinion - opinions[0]) for opinion in opinions]
    shifts += [max(shifts)] * (len(costs) - close)
    return [tuning.LM_OWN_WEIGHT * cost + shift for cost, shift in zip(costs, shifts, strict=True)]
