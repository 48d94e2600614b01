"""How far a text is from the look of print, whatever its letters say. It decides what else is worth trying."""

import re

LOOKED_AT = 2000  # characters
FEWEST_LETTERS = 7  # different ones; fewer may be the marks of a code
DENSE = 40  # characters for each oddity

_ODDITY = re.compile(
    r"\s\?|[a-z][A-Z]|[^\W\d][0-9]|[0-9][^\w\s]?\s?[^\s,.\d]|[0-9]\W+[0-9]|\s[,.;:!?]\w|[,;:!?]\w|[^\w\s]{3}|,\Z"
    r"|[#%&*+/<=>@\[\\\]^_`{|}~\x00-\x08\x0e-\x1f]"
)
_NUMBER_AND_WORD = re.compile(r"(?<=\d) (?=[^\W\d]{2})")


def oddities(text: str) -> int:
    """How many places in a text's opening are unlike prose or an ordinary cryptogram."""
    opening = text[:LOOKED_AT]
    if len(set(opening.lower())) <= FEWEST_LETTERS:
        return len(opening)
    foreign = 0 if opening.isascii() else sum("\u0400" <= char <= "\u04ff" or char >= "\u2190" for char in opening)
    return len(_ODDITY.findall(_NUMBER_AND_WORD.sub("  ", opening))) + foreign


def is_disorderly(text: str) -> bool:
    return DENSE * oddities(text) > min(len(text), LOOKED_AT)
