"""Giving bare words their likely capitals and apostrophes, like the text that a pretrained model has read."""

import re
from collections.abc import Sequence

from unriddle.lm.pack import Pack
from unriddle.text.orthography import WORD

_SENTENCE_START = re.compile(r"(?:^|(?<=[.?!] ))\w")


def truecased(texts: Sequence[str], pack: Pack) -> list[str]:
    """Rival texts, which stay as they are unless the first is all in one case."""
    if not (texts[0].islower() or texts[0].isupper()):
        return list(texts)

    def printed(match: re.Match[str]) -> str:
        word = match[0]
        _, capital, place = pack.describe(word) or (0, True, 0)
        if place and word.isalpha():
            word = f"{word[:-place]}'{word[-place:]}"
        return word.capitalize() if capital else word

    return [_SENTENCE_START.sub(lambda match: match[0].upper(), WORD.sub(printed, text.lower())) for text in texts]
