"""Orthographic features: what the print around a word says of it. They sit on the space or period that ends it."""

import re
from array import array
from collections.abc import Sequence

from unriddle.text.alphabet import APOSTROPHES, PAUSES, STOPS

# The first five bits are traits, whose odds the lexicon holds for every word.
TRAIT_NAMES = ("capital", "pause_before", "pause_after", "number_after", "apostrophe")
CAPITAL, PAUSE_BEFORE, PAUSE_AFTER, NUMBER_AFTER, APOSTROPHE = (1 << bit for bit in range(5))
CASED = 1 << 5  # CAPITAL is evidence, set or not
PUNCTUATED = 1 << 6  # and so are the other four
MAY_OPEN = 1 << 7  # the word may open a sentence although no period came before it
PLACE_SHIFT = 8  # from this bit on: how many letters follow the apostrophe
MAX_PLACE = 15
REPEATED = 1 << 12  # on any position: it lies in a run that has occurred before, and so costs nothing

LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
LETTERS = rf"[^\W\d_{APOSTROPHES}]+"
WORD = re.compile(f"({LETTERS}(?:[{APOSTROPHES}]{LETTERS})*)")

CHUNK = 200_000  # characters

_BETWEEN_WORDS = re.compile(r"\w\s")
_PAUSES = frozenset(PAUSES)
_STOPS = frozenset(STOPS)
_OPENERS = frozenset(STOPS + LINE_BREAKS + ':"\u201c\u201e\u00ab\u2014')


def split_words(pattern: re.Pattern[str], text: str) -> list[str]:
    """`pattern.split`, a chunk at a time and with equal pieces as one object, to spare memory on a long text."""
    if len(text) <= CHUNK:
        return pattern.split(text)
    parts, start, shared = [""], 0, dict[str, str]()
    while start < len(text):
        cut = _BETWEEN_WORDS.search(text, start + CHUNK)
        first, *rest = pattern.split(text[start : (start := cut.end() if cut else len(text))])
        parts[-1] += first
        parts += map(shared.setdefault, rest, rest)
    return parts


def no_features(length: int, everywhere: int = 0) -> "array[int]":
    """The features of a text of this length that shows none."""
    return array("H", [everywhere]) * (length + 1)


def is_stop(gap: str) -> bool:
    """Whether the characters between two words end a sentence."""
    return not _STOPS.isdisjoint(gap)


def gap_features(gap: str) -> tuple[int, int]:
    """What the characters between two words say of the word before them, and of the word after."""
    pause = not _PAUSES.isdisjoint(gap) or "--" in gap
    before = PAUSE_AFTER * pause | NUMBER_AFTER * gap.lstrip(" $\u00a3\u20ac")[:1].isdigit()
    return before, PAUSE_BEFORE * pause | MAY_OPEN * (not _OPENERS.isdisjoint(gap))


def apostrophe_features(word: str) -> int:
    """The features for a word's last apostrophe, if it has one."""
    at = -1 if word.isascii() and word.isalpha() else max(map(word.rfind, APOSTROPHES))
    return APOSTROPHE | min(len(word) - at - 1, MAX_PLACE) << PLACE_SHIFT if at >= 0 else 0


def features_of(words: Sequence[str], gaps: Sequence[str], capitals: Sequence[bool]) -> "array[int]":
    """The features of each word. `gaps` has one more item: what stands before, between and after them.

    Capitals and punctuation count only in a text that uses them; puzzle books star names instead.
    """
    beside = {gap: gap_features(gap) for gap in set(gaps)}
    apostrophes = {word: apostrophe_features(word) for word in set(words)}
    cased = 0 < sum(capitals) <= 0.6 * len(words)
    starred = not cased and any(gap.endswith("*") for gap in beside)
    if starred:
        capitals = [gap.endswith("*") for gap in gaps[:-1]]
    punctuated = cased or any(apostrophes.values()) or any(before & PAUSE_AFTER for before, _ in beside.values())
    common = PUNCTUATED * punctuated | MAY_OPEN * (not any(map(is_stop, beside)))
    case_known = CASED * (cased or starred)
    features = array("H")
    for at, word in enumerate(words):
        feature_bits = beside[gaps[at]][1] | beside[gaps[at + 1]][0] | apostrophes[word]
        if at and not feature_bits & MAY_OPEN and (capitals[at] or len(word) > 1 or not starred):
            feature_bits |= case_known | CAPITAL * capitals[at]
        features.append(feature_bits | common)
    return features
