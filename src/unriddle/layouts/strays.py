"""Finding, in an answer, the characters between its letters that ordinary print does not account for."""

import re
from collections.abc import Iterable

from unriddle.text.alphabet import APOSTROPHES, Alphabet, CharMap
from unriddle.text.flags import FLAG

LONGEST_GAP = 24  # characters between two words; a date or a sum of money is shorter
JOINERS = '_/.=&()"\u201c\u201d\u2026' + APOSTROPHES
DASHES = "-\u00ad\u2010\u2011\u2013\u2014"

# These match a text's shape, in which a letter is "a", a blank is " ", and any joiner or dash is "." or "-".
_IN_A_WORD = re.compile(r"(?<=a)\.*+[^a .-][^a -]*+(?=a)")
_CROWDED = re.compile(r"(?<!a)(?:a{1,8}+(?=[ .-]*+\?[ .-]*+\?)[^a]++){6,}")  # word after word among signs: `(cid:52)`
_LONG_GAP = re.compile(rf"[^a ][^a]{{{LONGEST_GAP},}}")


def merged(spans: Iterable[tuple[int, int]], length: int) -> list[range]:
    """Spans of a text, in order, with those that touch joined."""
    runs: list[range] = []
    for start, stop in sorted(spans):
        if runs and start <= runs[-1].stop:
            start, stop = runs[-1].start, max(stop, runs.pop().stop)
        runs.append(range(max(start, 0), min(stop, length)))
    return runs


def strays(plaintext: str, alphabet: Alphabet) -> list[range]:
    """Signs inside a word, and long runs of signs that are not just ruled lines. A flag may have any."""

    def shape_of(char: str) -> str:
        if alphabet.fold(char):
            return "a"
        return " " if char.isspace() else "-" if char in DASHES else "." if char in JOINERS else "?"

    shown = FLAG.sub(lambda flag: alphabet.letters[0] * len(flag[0]), plaintext) if "{" in plaintext else plaintext
    shape = shown.translate(CharMap(shape_of))
    long_gaps = (match.span() for match in _LONG_GAP.finditer(shape))
    spans = [(start, stop) for start, stop in long_gaps if len({*"".join(plaintext[start + 1 : stop].split())}) > 1]
    if "?" in shape:
        spans += [match.span() for pattern in (_IN_A_WORD, _CROWDED) for match in pattern.finditer(shape)]
    return merged(spans, len(plaintext))
