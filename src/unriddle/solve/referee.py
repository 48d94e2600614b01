"""Putting close readings before a pretrained model."""

import re
from collections.abc import Sequence
from os.path import commonprefix

from unriddle import tuning
from unriddle.lm.pretrained import pretrained
from unriddle.solve.options import Folder

CONTEXT = 120  # characters shown on each side of a difference
MOST_SHOWN = 900


def _sentence_case(text: str) -> str:
    """A text in one case, made more like those that the model has read."""
    if not (text.islower() or text.isupper()):
        return text
    return re.sub(r"(?:^|(?<=\. ))\w|\bi\b", lambda match: match[0].upper(), text.lower())


def _excerpts(texts: Sequence[str]) -> list[str]:
    """The texts, without the long runs that they all share."""
    if len({*map(len, texts)}) > 1:
        start = max(len(commonprefix(list(texts))) - CONTEXT, 0)
        end = max(len(commonprefix([text[::-1] for text in texts])) - CONTEXT, 0)
        return [text[start : len(text) - end][:MOST_SHOWN] for text in texts]
    runs: list[list[int]] = []
    for at, column in enumerate(zip(*texts, strict=True)):
        if len(set(column)) > 1:
            if runs and at - CONTEXT <= runs[-1][1]:
                runs[-1][1] = at + CONTEXT
            else:
                runs.append([max(at - CONTEXT, 0), at + CONTEXT])
    return [" ".join(text[start:stop] for start, stop in runs)[:MOST_SHOWN] for text in texts]


def refereed(name: Folder, texts: Sequence[str], costs: Sequence[float]) -> list[float]:
    """New costs for readings that come best first. Only those that are close are shown to the model."""
    close = sum(cost < costs[0] + tuning.LM_MARGIN for cost in costs[: tuning.LM_READINGS])
    if close < 2:
        return list(costs)
    opinions = pretrained(name).costs([_sentence_case(text) for text in _excerpts(texts[:close])])
    shifts = [tuning.LM_WEIGHT * (opinion - opinions[0]) for opinion in opinions]
    shifts += [max(shifts)] * (len(costs) - close)
    return [tuning.LM_OWN_WEIGHT * cost + shift for cost, shift in zip(costs, shifts, strict=True)]
