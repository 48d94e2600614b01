"""Telling apart two letters that a code writes alike, as a square of 25 does i and j."""

import re
from collections.abc import Sequence

from unriddle import tuning
from unriddle.kernels.spacing import restore_spaces
from unriddle.lm.pack import Pack
from unriddle.ranking.probability import logistic

CONTEXT = 14  # characters on each side
MOST_WEIGHED = 20_000  # places in one text; any later ones stay as they are, and are doubtful
LONGEST_WORDS = 12  # on average, in a text that shows its spaces


def restored(text: str, pairs: Sequence[str], pack: Pack) -> tuple[str, dict[int, float]]:
    """The text with the second letter of a pair wherever that reads better, and the chance of each choice."""
    alphabet, chars, chances = pack.alphabet, list(text), {}
    spaced, others = len(text) < LONGEST_WORDS * (text.count(" ") + 1), {pair[0]: pair[1] for pair in pairs}

    def cost(at: int, letter: str) -> float:
        piece = "".join([*chars[max(at - CONTEXT, 0) : at], letter, *chars[at + 1 : at + CONTEXT]])
        ids = alphabet.ids(alphabet.clean(piece))
        words = ids if spaced else restore_spaces(pack.scorer, alphabet.only_letters(ids), at <= CONTEXT, 0)
        return pack.scorer.cost(words + alphabet.ids(" " * (at + CONTEXT >= len(text))))

    for number, match in enumerate(re.finditer(f"[{''.join(others)}]", text)):
        at, gain = match.start(), 0.0
        if number < MOST_WEIGHED:
            gain = cost(at, match[0]) - cost(at, others[match[0]])
        chars[at], chances[at] = others[match[0]] if gain > 0 else match[0], logistic(tuning.WORDS_SCALE * abs(gain))
    return "".join(chars), chances
