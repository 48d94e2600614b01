"""Scanning all the lexicon's words, as for a keyword. They are read from the table of `Anagrams`."""

from array import array

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.tables import extend, ones
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, RARE, UNMAPPED, Bytes, BytesP, WordP, u8, u64

from unriddle.lm.tables import COST_STEP

LONGEST = 16  # letters

_STEP = cython.declare(cython.float, COST_STEP)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cost(scorer: Scorer, word: BytesP, length: cython.Py_ssize_t) -> cython.float:
    """Out of context."""
    hashed: u64 = 0
    for at in range(length):
        hashed = extend(hashed, word[at])
    record: WordP = scorer.lexicon.find(hashed)
    if not record:
        return 1e30
    return (record.cost + scorer.unknown.share if record.backoff == RARE else record.share) * _STEP


@cython.cfunc
def _ends(words: Bytes, space: cython.int) -> array:
    """The offset of the space after each word."""
    ends = array("i", [0]) * (words.shape[0] // 2 + 2)
    view: cython.int[::1] = ends
    count: cython.Py_ssize_t = 0
    for at in range(words.shape[0]):
        view[min(count, view.shape[0] - 1)] = at
        count += words[at] >= space
    return ends[:count]


def words_by_length(scorer: Scorer, words: Bytes, least: cython.float, most: cython.float) -> list[tuple[bytes, array]]:
    """For each length: the words that cost from `least` to under `most`, end to end, and their costs."""
    ends: cython.int[::1] = array("i", [-1]) + _ends(words, scorer.space)
    costs: cython.float[::1] = array("f", [0]) * ends.shape[0]
    wanted: u8[::1] = bytearray(ends.shape[0])  # each such word's length
    longest: cython.int = LONGEST
    with cython.nogil:
        for number in range(1, ends.shape[0]):
            length: cython.int = ends[number] - ends[number - 1] - 1
            costs[number] = _cost(scorer, cython.address(words[ends[number - 1] + 1]), length)
            wanted[number] = length * ((length <= longest) & (least <= costs[number]) & (costs[number] < most))
    lists = [(b"", array("f"))]
    for length in range(1, longest + 1):
        total: cython.Py_ssize_t = bytes(wanted).count(length)
        letters: u8[::1] = bytearray(total * length + 1)
        own = array("f", [0]) * (total + 1)
        view: cython.float[::1] = own
        count: cython.Py_ssize_t = 0
        for number in range(ends.shape[0]):
            if wanted[number] == length:
                memcpy(cython.address(letters[count * length]), cython.address(words[ends[number] - length]), length)
                view[count] = costs[number]
                count += 1
        lists.append((bytes(letters[: total * length]), own[:total]))
    return lists


def commonest_in_order(scorer: Scorer, words: Bytes, order: Bytes) -> tuple[float, bytes]:
    """The commonest word whose letters, taken in this order, are in that of the alphabet; like ones left to right."""
    ends: cython.int[::1] = array("i", [-1]) + _ends(words, scorer.space)
    length: cython.int = order.shape[0]
    lowest: cython.float = 1e30
    best = b""
    for number in range(1, ends.shape[0] if max(order) < length else 0):
        if ends[number] - ends[number - 1] - 1 == length:
            word: BytesP = cython.address(words[ends[number] - length])
            for at in range(1, length):
                if word[order[at - 1]] * 64 + order[at - 1] > word[order[at]] * 64 + order[at]:
                    break
            else:
                if _cost(scorer, word, length) < lowest:
                    lowest, best = _cost(scorer, word, length), word[:length]
    return lowest, best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _place(letter: cython.int, used: u64, places: BytesP, turn: cython.int, size: cython.int) -> cython.int:
    """Where a keyed alphabet has a letter. The keyword's are `used`; the rest start at the `turn`th of them."""
    if used >> letter & 1:
        return places[letter]
    length: cython.int = places[MAX_SYMBOLS]
    rank: cython.int = letter - ones(used & ((cython.cast(u64, 1) << letter) - 1)) - turn
    return length + rank + (size - length) * (rank < 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _shift(
    pairs: Bytes, keying: cython.int, used: u64, places: BytesP, turn: cython.int, size: cython.int
) -> cython.int:
    """By how much the cipher alphabet is slid, if that is the same for every pair of letters; else -1."""
    shift: cython.int = -1
    for at in range(0, pairs.shape[0] - 1, 2):
        plain: cython.int = pairs[at] if keying == 1 else _place(pairs[at], used, places, turn, size)
        cipher: cython.int = pairs[at + 1] if keying == 0 else _place(pairs[at + 1], used, places, turn, size)
        here: cython.int = cipher - plain + size * (cipher < plain)
        if at and here != shift:
            return -1
        shift = here
    return shift


def keywords_of(scorer: Scorer, words: Bytes, row: bytes) -> list[tuple[float, bool, int, int, bytes]]:
    """The words that make a substitution, given as the cipher letter under each plain one, or UNMAPPED.

    Each has its cost, whether its alphabet continues from its last letter, the keying (0 for K1) and the shift.
    """
    size: cython.int = scorer.space
    if len(row) != size or row.translate(None, bytes([*range(size), UNMAPPED])):
        raise ValueError("the key does not fit the alphabet")
    pairs: Bytes = bytes([each for at in range(size) if row[at] != UNMAPPED for each in (at, row[at])])
    places = cython.declare(u8[65])  # of each letter of the word; and then how many those are
    used: u64 = 0
    start: cython.Py_ssize_t = 0
    last: cython.int = 0
    found = []
    places[MAX_SYMBOLS] = 0
    for at in range(words.shape[0]):
        if words[at] < size:
            if not used >> words[at] & 1:
                last, places[words[at]] = words[at], places[MAX_SYMBOLS]
                used |= cython.cast(u64, 1) << last
                places[MAX_SYMBOLS] += 1
            continue
        turn: cython.int = last - ones(used & ((cython.cast(u64, 1) << last) - 1))
        for way in range(6 if used else 0):
            shift: cython.int = _shift(pairs, way % 3, used, places, turn * (way // 3), size)
            if shift >= 0:
                cost = _cost(scorer, cython.address(words[start]), at - start)
                found.append((cost, way >= 3, way % 3, shift, bytes(words[start:at])))
        used, start, places[MAX_SYMBOLS] = 0, at + 1, 0
    return found
