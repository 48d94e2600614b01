"""Capture-the-flag answers, such as `abcCTF{l33t_w0rds_9c41e0}`: a prefix, words with digits, and a tail."""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any, NamedTuple

BRACES = re.compile(r"\{[^{}\s]{1,200}\}")
FLAG = re.compile(r"((?<![^\W_])[A-Za-z][A-Za-z0-9]{0,19})?(\{[^{}\s]{1,200}\})")
MOST_FLAGS = 20  # in one text that have their prefixes and tails set aside
STAND_IN_COST, CLEAR_PREFIX_COST, TAIL_COST = 1.0, 1.5, 2.0
USUAL_PREFIX, LONG_PREFIX_COST = 9, 1.5  # characters, and the cost of each further one
CHARACTER_COST = math.log(26)  # in a prefix or a tail, before it is known what that says

_TAIL = re.compile(r"(?<=[_{-])(?=[A-Za-z]*[0-9])[A-Za-z0-9]{4,}(?=\}\Z)")

# A character that is read as a plain letter becomes one that no tidy text has: a lone surrogate.
_LOOK_ALIKES = dict(zip("0123456789", "oizeasgtbg", strict=True))
_SHOWN = _LOOK_ALIKES | {char: char for char in map(chr, range(128)) if char.isalpha()}
STAND_INS = {chr(0xD800 + ord(char)): letter for char, letter in _SHOWN.items()}
_HIDE_DIGITS, _HIDE_ALL = ({ord(char): 0xD800 + ord(char) for char in chars} for chars in (_LOOK_ALIKES, _SHOWN))


class Aside(NamedTuple):
    """A piece of a flag that is deciphered with the rest, but is not language."""

    span: range
    is_prefix: bool


def flag_variants(text: str) -> Iterator[dict[str, bool]]:
    """A flag's prefix may have been left clear, and its last word may be a random `tail`."""
    flags = list(islice(FLAG.finditer(text), MOST_FLAGS)) if "{" in text else []
    options = {"clear_prefix": any(flag[1] for flag in flags), "tail": any(_TAIL.search(flag[2]) for flag in flags)}
    for chosen in product(*((False, True)[: 1 + possible] for possible in options.values())):
        yield {name: True for name, wanted in zip(options, chosen, strict=True) if wanted}


class Flags:
    """The flags of a text under a variant. `text` is as long as the original, with `STAND_INS` where they apply."""

    def __init__(self, text: str, variant: Mapping[str, Any]) -> None:
        self.asides: list[Aside] = []
        self.cost = CLEAR_PREFIX_COST * ("clear_prefix" in variant) + TAIL_COST * ("tail" in variant)
        self._variant = variant
        self.text = FLAG.sub(self._read, text) if "{" in text else text
        self.cost += CHARACTER_COST * sum(len(aside.span) for aside in self.asides)

    def _read(self, flag: re.Match[str]) -> str:
        prefix, body = flag[1] or "", flag[2]
        if len(self.asides) < MOST_FLAGS:
            tail = _TAIL.search(body) if "tail" in self._variant else None
            self.asides += [Aside(range(*flag.span(1)), True)] * bool(prefix)
            self.cost += LONG_PREFIX_COST * max(len(prefix) - USUAL_PREFIX, 0)
            self.asides += [Aside(range(flag.start(2) + tail.start(), flag.end() - 1), False)] if tail else []
            self.cost += STAND_IN_COST * sum(map(str.isdigit, body[: tail.start() if tail else None]))
        return prefix.translate(_HIDE_ALL if "clear_prefix" in self._variant else _HIDE_DIGITS) + body.translate(
            _HIDE_DIGITS
        )


def spelt_out(crib: str) -> str:
    """A piece of a flag with its digits as the letters that they are read as. Plain numbers stay."""
    return re.sub(r"[\w{}]*[^\W\d][\w{}]*", lambda word: word[0].translate(str.maketrans(_LOOK_ALIKES)), crib)
