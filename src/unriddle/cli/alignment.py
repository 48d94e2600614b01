"""A ciphertext and its plaintext, column by column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rich.cells import cell_len

from unriddle.solve.results import Decoded
from unriddle.text.files import tidy
from unriddle.text.tokens import token_pattern


@dataclass(frozen=True)
class Column:
    cipher: str
    plain: str
    doubtful: bool = False
    is_change: bool = False

    @property
    def width(self) -> int:
        return max(cell_len(self.cipher), cell_len(self.plain), 1)


def _units(text: str, result: Decoded) -> Iterator[re.Match[str]]:
    """The pieces of a ciphertext that each became one character of the plaintext."""
    if result.layout == "tokens":
        return token_pattern(text).finditer(text)
    if result.layout == "course":
        pattern = r"[^\r]" if len(text.strip("\r\n").replace("\r", "")) == len(result.plaintext) else r"[^\r\n]"
    else:
        pattern = r"\S" if result.layout == "unspaced" else r"[\s\S]"
    return re.finditer(pattern, text.strip("\r\n") if result.layout == "course" else text)


def aligned(text: str, result: Decoded, most: int) -> list[Column]:
    """The columns for the first `most` characters of the plaintext, with a bar where the key changes."""
    units, doubtful = _units(tidy(text), result), set(result.doubtful)
    changes = [len(tidy(text[:offset])) for offset in result.breakpoints]
    spaces_enciphered = any(" " in key.values() for key in result.keys)
    padding = " " * (result.layout == "tokens")
    restored = "" if result.layout == "words" or spaces_enciphered else " ." if padding else " "
    columns = []
    for at, char in enumerate(result.plaintext[:most]):
        unit = None if char in restored else next(units, None)
        if unit and changes and unit.start() >= changes[0]:
            columns.append(Column("\u2502", "\u2502", is_change=True))
            del changes[0]
        columns.append(Column(unit[0] + padding if unit else " ", char, at in doubtful))
    return columns + [Column("\u2026", "\u2026")] * (len(result.plaintext) > most)
