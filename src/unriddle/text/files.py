"""Bytes to text, and text to one spelling of each character."""

import unicodedata
from bisect import bisect_right
from typing import TYPE_CHECKING

from unriddle.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # free detection misreads ciphertext
_STYLES = dict.fromkeys(map(ord, "\ufe0e\ufe0f"))


def recognised(data: bytes, name: str) -> "CharsetMatch":
    """The encoding and the text of `data`; `name` says where it came from if it has none."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 with a byte-order mark, or Windows-1252")
    return match


def tidy(text: str) -> str:
    """Text with composed accents and no byte-order mark. If it is all pictographs, their style is dropped."""
    if text.isascii():
        return text
    if not any(map(str.isalpha, text)):
        text = text.translate(_STYLES)
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))


def untidied(text: str, offset: int) -> int:
    """The offset in a text that corresponds to one in its tidied form."""
    if len(tidy(text)) == len(text):
        return offset
    return bisect_right(range(len(text) + 1), offset, key=lambda end: len(tidy(text[:end]))) - 1
