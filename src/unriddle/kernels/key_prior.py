"""The prior for keys that people make by a rule: shifted, reversed, affine and keyword alphabets.

A row is one alphabet written under the other, with UNMAPPED where the text does not show the letter.
"""

import math

import cython
from cython.cimports.libc.math import exp, log
from cython.cimports.libc.string import memset
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, UNMAPPED, BytesP, u8, u64

from unriddle import tuning

_PLAIN = cython.declare(cython.double, tuning.PLAIN_SHARE)
_SHIFT = cython.declare(cython.double, tuning.SHIFT_SHARE)
_REVERSED = cython.declare(cython.double, tuning.REVERSED_SHARE)
_AFFINE = cython.declare(cython.double, tuning.AFFINE_SHARE)
_KEYWORD = cython.declare(cython.double, tuning.KEYWORD_SHARE)
_SHORTEST = cython.declare(cython.int, tuning.KEYWORD_LENGTHS.start)
_TOO_LONG = cython.declare(cython.int, tuning.KEYWORD_LENGTHS.stop)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _affine_probability(row: BytesP, letters: cython.int) -> cython.double:
    probability: cython.double = 0
    for step in range(1, letters):
        shift: cython.int = -1
        for at in range(letters):
            if row[at] != UNMAPPED:
                here: cython.int = (row[at] + step * (letters - at)) % letters
                if shift >= 0 and here != shift:
                    break
                shift = here
        else:
            if step == 1:
                probability += _SHIFT / (letters - 1) if shift else _PLAIN
            elif step == shift == letters - 1:
                probability += _REVERSED
            else:
                probability += 2 * _AFFINE / letters / letters  # about half of the steps give a permutation
    return probability


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fillings(tail: BytesP, length: cython.int, first: cython.int, letters: cython.int, used: u64) -> cython.double:
    """In how many ways unused letters complete `tail` so that it rises through the alphabet, starting at `first`."""
    ways: cython.double = 1
    passed: cython.int = 0
    blanks: cython.int = 0
    for at in range(length + 1):
        if at < length and tail[at] == UNMAPPED:
            blanks += 1
            continue
        rank: cython.int = (tail[at] + letters - first) % letters if at < length else letters
        if rank < passed + blanks:
            return 0
        spare: cython.int = 0
        for skipped in range(passed, rank if blanks else passed):
            spare += not used >> (skipped + first) % letters & 1
        for taken in range(blanks):
            ways *= max(spare - taken, 0) / (taken + 1.0)
        passed, blanks = rank + 1, 0
    return ways


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rising_from(row: BytesP, letters: cython.int) -> cython.int:
    """Where the longest tail that falls at most once begins."""
    falls: cython.int = 0
    later: cython.int = letters
    for at in range(letters - 1, -1, -1):
        if row[at] != UNMAPPED:
            falls += row[at] > later
            later = row[at]
            if falls > 1:
                return at + 1
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _keyword_probability(row: BytesP, letters: cython.int) -> cython.double:
    """A keyword starts anywhere; the other letters follow in order, from the top or from the keyword's last.

    `row` is written twice over, so that it can be read from any turn.
    """
    used: u64 = 0
    for at in range(letters):
        if row[at] != UNMAPPED:
            used |= cython.cast(u64, 1) << row[at]
    probability: cython.double = 0
    for turn in range(letters):
        shortest: cython.int = _rising_from(row + turn, letters)
        keyword: cython.double = 0.5 / letters + 0.5 * (turn == 0)
        blanks: cython.int = 0
        for length in range(1, min(_TOO_LONG, letters) if shortest < _TOO_LONG else 0):
            last: cython.int = row[turn + length - 1]
            blanks += last == UNMAPPED
            keyword *= (blanks if last == UNMAPPED else 1.0) / (letters - length + 1)
            if length >= max(shortest, _SHORTEST):
                ways: cython.double = 0.7 * _fillings(row + turn + length, letters - length, 0, letters, used)
                if last != UNMAPPED:
                    ways += 0.3 * _fillings(row + turn + length, letters - length, last, letters, used)
                probability += keyword * ways
    return probability / (_TOO_LONG - _SHORTEST)


def key_prior_cost(
    key: BytesP, ranks: BytesP, symbols: cython.int, letters: cython.int, random_cost: cython.double
) -> cython.double:
    """The cost of a partial key whose symbols have these `ranks` in the alphabet."""
    plain_row, cipher_row = cython.declare(u8[128]), cython.declare(u8[128])
    memset(plain_row, UNMAPPED, 2 * MAX_SYMBOLS)
    memset(cipher_row, UNMAPPED, 2 * MAX_SYMBOLS)
    for symbol in range(symbols):
        if key[symbol] != UNMAPPED:
            plain_row[ranks[symbol]] = plain_row[ranks[symbol] + letters] = key[symbol]
            cipher_row[key[symbol]] = cipher_row[key[symbol] + letters] = ranks[symbol]
    keyword: cython.double = (
        _KEYWORD / 2 * (_keyword_probability(plain_row, letters) + _keyword_probability(cipher_row, letters))
    )
    random: cython.double = (1 - _PLAIN - _SHIFT - _REVERSED - _AFFINE - _KEYWORD) * exp(-random_cost)
    return -log(random + keyword + _affine_probability(plain_row, letters))


def affine_keys(
    ranks: bytes, counts: list[int], costs: cython.float[::1], limit: cython.float
) -> list[tuple[float, bytes]]:
    """The affine keys under which letters with these `costs` come to less than `limit`, the cheapest first."""
    letters: cython.int = costs.shape[0]
    symbols: cython.int = len(ranks)
    if symbols != len(counts) or symbols > MAX_SYMBOLS:
        raise ValueError("the counts do not fit the symbols")
    own, key = cython.declare(cython.int[64]), cython.declare(u8[64])
    places: BytesP = ranks
    for symbol in range(symbols):
        own[symbol] = counts[symbol]
    found = []
    for step in range(1, letters):
        for shift in range(letters if math.gcd(step, letters) == 1 else 0):
            total: cython.float = 0
            for symbol in range(symbols):
                key[symbol] = (places[symbol] * step + shift) % letters
                total += own[symbol] * costs[key[symbol]]
            if total < limit:
                found.append((total, cython.cast(cython.p_char, key)[:symbols]))
    return sorted(found)
