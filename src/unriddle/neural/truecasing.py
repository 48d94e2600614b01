"""Giving bare words their likely capitals and apostrophes, like the text that a pretrained model has read."""

import re
from collections.abc import Container, Sequence

from unriddle.lm.pack import Pack
from unriddle.text.orthography import WORD

_SENTENCE_START = re.compile(r"(?:^|(?<=[.?!] ))\w")


def _printed(text: str, pack: Pack, flipped: Container[str]) -> str:
    """Each word in its usual case or, if it is one of the `flipped`, in the other."""

    def printed(match: re.Match[str]) -> str:
        word = match[0]
        _, capital, place = pack.describe(word) or (0, True, 0)
        if place and word.isalpha():
            word = f"{word[:-place]}'{word[-place:]}"
        return word.capitalize() if capital != (match[0] in flipped) else word

    return _SENTENCE_START.sub(lambda match: match[0].upper(), WORD.sub(printed, text))


def truecased(texts: Sequence[str], pack: Pack) -> list[list[str]]:
    """The ways to print each of some rival texts. They stay as they are unless the first is all in one case.

    A word that sets a text apart from its rivals is tried in both cases, since `bill` may be `Bill`.
    """
    if not (texts[0].islower() or texts[0].isupper()):
        return [[text] for text in texts]
    words = {text: {*WORD.findall(text)} for text in map(str.lower, texts)}
    first, *others = words.values()
    own = [first - set.intersection(first, *others[:1]), *(each - first for each in others)]
    flipped = dict(zip(words, own, strict=True))
    return [
        [*dict.fromkeys(_printed(text, pack, each) for each in ((), flipped[text]))] for text in map(str.lower, texts)
    ]
