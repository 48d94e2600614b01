"""Telling the language of shuffled words, from which lexicon has words with their letters."""

import math
from functools import partial

from unriddle.lm.languages import Languages
from unriddle.lm.pack import Pack
from unriddle.text.orthography import WORD

JUDGED, GLANCED_AT = 80, 12  # words
LONGEST = 2000  # characters in which those are looked for
ORDINARY_WORD = 8.5  # the mean cost under which the words are surely of the first language
EVIDENT_WORD = 10.5  # and under which they are of some language at all
UNLISTED_COST, UNLISTED_LETTER = 10.0, 1.2


def _cost(words: list[str], pack: Pack) -> float:
    """Of the commonest word with the letters of each."""
    total = 0.0
    for word in words:
        ids = pack.alphabet.ids(pack.alphabet.reduce(word))
        listed = min(map(pack.word_cost, pack.anagrams.find(ids)), default=math.inf)
        total += min(listed, UNLISTED_COST + UNLISTED_LETTER * len(word))
    return total


def language_of(text: str, languages: Languages) -> Pack:
    words = WORD.findall(text[:LONGEST])[:JUDGED]
    if len(words) > GLANCED_AT and _cost(words[:GLANCED_AT], languages.first) < ORDINARY_WORD * GLANCED_AT:
        return languages.first
    return languages.likeliest(partial(_cost, words), ORDINARY_WORD * len(words))


def evident_language(text: str, languages: Languages) -> Pack | None:
    """None unless most of the words are that language's, as the text may be enciphered too."""
    words, pack = WORD.findall(text[:LONGEST])[:JUDGED], language_of(text, languages)
    return pack if _cost(words, pack) < EVIDENT_WORD * len(words) else None
