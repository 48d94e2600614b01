"""Between a text and its ids, a character at a time. `offsets[i]` is where the text has the character of `ids[i]`."""

from array import array
from collections.abc import Mapping
from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_FromKindAndData
from cython.cimports.unriddle.lm.types import UNMAPPED, Bytes, u8, u16

_SKIPPED = cython.declare(cython.int, -(1 << 30))


def transcribe(text: str, numbers: Mapping[str, int]) -> tuple[array, array]:
    """The ids of the characters that have one in `numbers`, and their offsets."""
    table: cython.int[::1] = array("i", [_SKIPPED]) * (max(map(ord, numbers), default=0) + 1)
    for name, number in numbers.items():
        table[ord(name)] = number
    ids, offsets = array("i", [0]) * len(text), array("i", [0]) * len(text)
    id_view: cython.int[::1] = ids
    offset_view: cython.int[::1] = offsets
    count: cython.Py_ssize_t = 0
    for at in range(len(text)):
        code: cython.Py_ssize_t = ord(text[at])
        if code < table.shape[0] and table[code] != _SKIPPED:
            id_view[count], offset_view[count] = table[code], at
            count += 1
    return (ids, offsets) if count == len(text) else (ids[:count], offsets[:count])


def end_words(
    ids: cython.int[::1], offsets: cython.int[::1], ends: Any, stops: list, features: Any, space: cython.int
) -> tuple[array, array, array]:
    """Ids, offsets and orthographic features, with a space between words and a period after those that have a stop.

    `ends` has the offset at which each word ends; a word without ids is passed over.
    """
    room = len(ids) + 2 * len(ends) + 1
    spaced, places, placed = array("i", [0]) * room, array("i", [0]) * room, array("H", [0]) * room
    id_view: cython.int[::1] = spaced
    offset_view: cython.int[::1] = places
    feature_view: u16[::1] = placed
    read: cython.Py_ssize_t = 0
    count: cython.Py_ssize_t = 0
    for word in range(min(len(ends), len(stops), len(features))):
        end: cython.int = ends[word]
        first: cython.Py_ssize_t = read
        while read < min(ids.shape[0], offsets.shape[0]) and offsets[read] < end:
            id_view[count], offset_view[count] = ids[read], offsets[read]
            read += 1
            count += 1
        if read > first:
            feature_view[count] = features[word]
            for symbol in range(space + (1 if stops[word] else 0), space - 1, -1):
                id_view[count], offset_view[count] = ~symbol, end
                count += 1
    count = max(count - 1, 0)
    return spaced[:count], places[:count], placed[: count + 1]


def decipher(ids: cython.int[::1], key: Bytes) -> bytes:
    """The plain ids under one key, with UNMAPPED where it has none."""
    plain = bytearray(ids.shape[0])
    view: u8[::1] = plain
    for at in range(ids.shape[0]):
        view[at] = ~ids[at] if ids[at] < 0 else key[ids[at]] if ids[at] < key.shape[0] else UNMAPPED
    return bytes(plain)


def overwrite(text: str, ids: cython.int[::1], offsets: cython.int[::1], plain: Bytes, small: str, capital: str) -> str:
    """The text with each cipher symbol replaced by its plain id's character: from `capital` if it was one."""
    if not text or not ids.shape[0] == offsets.shape[0] == plain.shape[0] or len(small) != len(capital):
        raise ValueError("the ids do not fit the text")
    written: cython.uint[::1] = array("I", [0]) * len(text)
    for at in range(len(text)):
        written[at] = ord(text[at])
    for i in range(ids.shape[0]):
        if ids[i] >= 0:
            if not 0 <= offsets[i] < len(text) or plain[i] >= len(small):
                raise ValueError("the ids do not fit the text")
            old: cython.Py_UCS4 = text[offsets[i]]
            written[offsets[i]] = ord(capital[plain[i]]) if old.isupper() else ord(small[plain[i]])
    return PyUnicode_FromKindAndData(4, cython.address(written[0]), len(text))


def symbol_counts(ids: cython.int[::1], symbols: cython.int) -> list[int]:
    """How often each cipher symbol occurs."""
    counts: cython.int[::1] = array("i", [0]) * symbols
    for at in range(ids.shape[0]):
        if 0 <= ids[at] < symbols:
            counts[ids[at]] += 1
    return list(counts)


def like_pairs(ids: cython.int[::1], symbols: cython.int, period: cython.int) -> tuple[int, int]:
    """Of the pairs of cipher symbols that share a column of a period: how many are alike, and how many there are."""
    if period < 1:
        raise ValueError("the period does not fit the cipher")
    counts: cython.int[::1] = array("i", [0]) * (symbols * period)
    alike: cython.longlong = 0
    pairs: cython.longlong = 0
    read: cython.Py_ssize_t = 0
    for at in range(ids.shape[0]):
        if 0 <= ids[at] < symbols:
            cell: cython.Py_ssize_t = read % period * symbols + ids[at]
            alike, pairs = alike + counts[cell], pairs + read // period
            counts[cell] += 1
            read += 1
    return alike, pairs


def first_places(ids: cython.int[::1], run: range, symbols: cython.int, times: cython.int) -> list[int]:
    """The positions in a run at which each cipher symbol occurs for the first few `times`."""
    counts: cython.int[::1] = array("i", [0]) * symbols
    start: cython.Py_ssize_t = max(run.start, 0)
    stop: cython.Py_ssize_t = min(run.stop, ids.shape[0])
    places = []
    for at in range(start, stop):
        if 0 <= ids[at] < symbols and counts[ids[at]] < times:
            counts[ids[at]] += 1
            places.append(at)
    return places


def differences(first: Bytes, second: Bytes) -> list[int]:
    """The positions at which two texts of one length differ."""
    return [at for at in range(min(first.shape[0], second.shape[0])) if first[at] != second[at]]
