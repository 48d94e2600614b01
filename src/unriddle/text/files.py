"""Bytes to text, and text to one spelling of each character."""

import io
import json
import unicodedata
from bisect import bisect_right

from unriddle.errors import InputError

_STYLES = dict.fromkeys(map(ord, "\ufe0e\ufe0f"))


def not_text(name: str) -> InputError:
    return InputError(f"{name} is not text in UTF-8, UTF-16 with a byte-order mark, or Windows-1252")


def to_text(data: bytes, name: str) -> str:
    """Text by its byte-order mark, else as UTF-8 if it is valid, else as Windows-1252. `name` says where it is from."""
    try:
        if data.isascii():  # spares most commands an import that takes longer than their search
            text = data.decode()
        else:
            from ftfy import guess_bytes

            text = guess_bytes(data)[0]
        if "\0" not in text:
            return text.removeprefix("\ufeff")
    except UnicodeDecodeError:
        pass
    raise not_text(name)


def line_reader(stream: io.BufferedReader) -> io.TextIOWrapper:
    """A stream of any length, split at line ends. Each line that it gives must go through `decoded_line`."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors="surrogateescape")


def decoded_line(line: str, name: str) -> str:
    """A line from `line_reader`, with the bytes that were not UTF-8 read as `to_text` reads them."""
    try:
        line.encode()
    except UnicodeEncodeError:
        return to_text(line.encode(errors="surrogateescape"), name)
    return line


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
