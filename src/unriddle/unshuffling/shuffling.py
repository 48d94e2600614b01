"""Making puzzles of shuffled words."""

import random
import re

from unriddle.options import Keep
from unriddle.text.orthography import LETTERS


def shuffle(text: str, rng: random.Random, keep: Keep | None) -> str:
    head, tail = keep is not None, keep == "ends"

    def mixed(match: re.Match[str]) -> str:
        word = match[0]
        inner = word[head : max(len(word) - tail, head)]
        return word[:head] + "".join(rng.sample(inner, len(inner))) + word[head + len(inner) :]

    return re.sub(LETTERS, mixed, text)
