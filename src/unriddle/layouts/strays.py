"""Finding, in an answer, the characters between its letters that ordinary print does not account for."""

import re

from unriddle.text.alphabet import APOSTROPHES, Alphabet, CharMap
from unriddle.text.flags import BRACES

LONGEST_GAP = 24  # characters between two words; a date or a sum of money is shorter
JOINERS = '_/.=&()"\u201c\u201d\u2026' + APOSTROPHES
DASHES = "-\u00ad\u2010\u2011\u2013\u2014"

# These match a text's shape, in which a letter is "a", a blank is " ", and any joiner or dash is "." or "-".
_IN_A_WORD = re.compile(r"(?<=a)\.*+[^a .-][^a -]*+(?=a)")
_LONG_GAP = re.compile(rf"[^a ][^a]{{{LONGEST_GAP},}}")


def strays(plaintext: str, alphabet: Alphabet) -> list[range]:
    """Signs inside a word, and long runs without a letter that are not just ruled lines. A flag may have any."""

    def shape_of(char: str) -> str:
        if alphabet.fold(char):
            return "a"
        return " " if char.isspace() else "-" if char in DASHES else "." if char in JOINERS else "?"

    shown = BRACES.sub(lambda flag: alphabet.letters[0] * len(flag[0]), plaintext) if "{" in plaintext else plaintext
    shape = shown.translate(CharMap(shape_of))
    long_gaps = (match.span() for match in _LONG_GAP.finditer(shape))
    spans = [(start, stop) for start, stop in long_gaps if len({*"".join(plaintext[start + 1 : stop].split())}) > 1]
    if "?" in shape:
        spans += [match.span() for match in _IN_A_WORD.finditer(shape)]
    return [range(*span) for span in spans]
