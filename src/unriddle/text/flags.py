"""Capture-the-flag answers, such as `abcCTF{fr3qu3ncy_1s_k3y}`, whose digits stand in for letters."""

import re

BRACES = re.compile(r"\{[^{}\s]{1,200}\}")

# Inside a flag a digit becomes a character that no tidy text has: a lone surrogate.
_LOOK_ALIKES = dict(zip("0134578", "oieastb", strict=True))
STAND_INS = {chr(0xD800 + int(digit)): letter for digit, letter in _LOOK_ALIKES.items()}
_HIDE = {ord(digit): 0xD800 + int(digit) for digit in _LOOK_ALIKES}


def with_stand_ins(text: str) -> str:
    """A text of the same length with the `STAND_INS` for the digits of its flags."""
    return BRACES.sub(lambda flag: flag[0].translate(_HIDE), text) if "{" in text else text


def spelt_out(crib: str) -> str:
    """A piece of a flag with its digits as the letters that they are read as. Plain numbers stay."""
    return re.sub(r"[\w{}]*[^\W\d][\w{}]*", lambda word: word[0].translate(str.maketrans(_LOOK_ALIKES)), crib)
