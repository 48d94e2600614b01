"""Putting close calls before the reader, which is shown only the text around each difference."""

import math
from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, count
from operator import ne

from unriddle import tuning
from unriddle.lm.pack import Pack
from unriddle.solve.odds import chances
from unriddle.solve.pool import Pool
from unriddle.text.marks import MAY_OPEN
from unriddle.text.puzzle import no_marks

BEFORE, AFTER = tuning.READER_BEFORE, tuning.READER_AFTER
GRAIN = 16  # windows end on multiples of this, so that readings can share them


def _windows(first: bytes, other: bytes) -> Iterator[range]:
    """The runs that hold the differences between two texts of one length, with their context."""
    window = range(0)
    for at in compress(count(), map(ne, first, other)):
        start, stop = max(at - BEFORE, 0) // GRAIN * GRAIN, min((at + AFTER + GRAIN) // GRAIN * GRAIN, len(first))
        if window and start > window.stop:
            yield window
        elif window:
            start = window.start
        window = range(start, stop)
    if window:
        yield window


def reread_cipher(pool: Pool, plains: Sequence[bytes]) -> list[float]:
    """For each plaintext of a cipher, by how much the reader changes its cost against that of the first."""
    cipher, reader, space = pool.cipher, pool.pack.reader, bytes([pool.pack.alphabet.space])
    shifts = [0.0] * len(plains)
    if reader is None:
        return shifts
    differing: dict[range, list[int]] = {}
    for number, plain in enumerate(plains):
        for window in _windows(plains[0], plain):
            differing.setdefault(window, [0]).append(number)
    for window, numbers in differing.items():
        # Only a text that shows its spaces is likely to end with a whole word.
        end = space * (cipher.spaced and window.stop == len(cipher))
        texts = [pool.problem.worded(plains[number][window.start : window.stop]) + end for number in numbers]
        marks = cipher.marks[window.start : window.stop + 1] if cipher.spaced else no_marks(2 * len(window), MAY_OPEN)
        found = reader.corrections(texts, marks)
        for number, correction in zip(numbers, found, strict=True):
            shifts[number] += correction - found[0]
    return shifts


def reread_slot(
    pack: Pack, text: bytes, marks: "array[int]", at: int, options: Sequence[bytes], odds: Sequence[float], scale: float
) -> list[float]:
    """New odds for the ways to write one place of a text, which are all of one length. `scale` is that of the odds."""
    ranked = sorted(range(len(odds)), key=lambda option: -odds[option])[: tuning.REREAD_OPTIONS]
    close = [option for option in ranked if odds[option] > tuning.REREAD_CHANCE]
    if pack.reader is None or len(close) < 2:
        return list(odds)
    start, end = max(at - BEFORE, 0), at + len(options[0])
    texts = [text[start:at] + options[option] + text[end : end + AFTER] for option in close]
    found = pack.reader.corrections(texts, marks[start : end + AFTER])
    costs = [scale * shift - math.log(odds[option]) for option, shift in zip(close, found, strict=True)]
    mass, new = sum(odds[option] for option in close), dict(zip(close, chances(costs), strict=True))
    return [mass * new[option] if option in new else old for option, old in enumerate(odds)]
