"""Scanning all the lexicon's words, as for a keyword. They are read from the table of `Anagrams`."""

from array import array

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import RARE, Bytes, BytesP, WordP, u8, u64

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
