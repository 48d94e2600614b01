"""Searching a long text on a sample that shows every symbol, and carrying the key back to the whole."""

from collections.abc import Sequence
from itertools import accumulate

from unriddle.text.cipher import UNMAPPED, Cipher

LONGEST_WHOLE = 8000  # symbols
BLOCK, BLOCKS = 400, 8
SIGHTINGS, CONTEXT = 8, 40


class Sample:
    def __init__(self, whole: Cipher, split: int | None = None) -> None:
        """The sample also shows every symbol on each side of `split`, and the text around it."""
        self.whole, length = whole, len(whole)
        self.runs = [range(length)] if length <= LONGEST_WHOLE else self._merged(self._spans(split))
        self.cipher = whole if length <= LONGEST_WHOLE else whole.excerpt(self.runs)
        self.starts = list(accumulate(map(len, self.runs), initial=0))

    def _spans(self, split: int | None) -> list[tuple[int, int]]:
        length, codes = len(self.whole), self.whole.ids.tobytes().decode("utf-16")
        spans = [(start, start + BLOCK) for start in ((length - BLOCK) * i // (BLOCKS - 1) for i in range(BLOCKS))]
        places = [at for at, _ in self.whole.pins]
        sides = [(0, length)]
        if split is not None:
            spans.append((split - BLOCK, split + BLOCK))
            sides = [(0, max(split - BLOCK // 2, 0)), (split + BLOCK // 2, length)]
        for start, stop in sides:
            for symbol in range(self.whole.symbols):
                at = start - 1
                for _ in range(SIGHTINGS if self.whole.symbols < 64 else 2):
                    if (at := codes.find(chr(symbol), at + 1, stop)) < 0:
                        break
                    places.append(at)
        return spans + [(at - CONTEXT, at + CONTEXT) for at in places]

    def _merged(self, spans: Sequence[tuple[int, int]]) -> list[range]:
        runs: list[range] = []
        for start, stop in sorted(spans):
            if runs and start <= runs[-1].stop:
                start, stop = runs[-1].start, max(stop, runs.pop().stop)
            runs.append(range(max(start, 0), min(stop, len(self.whole))))
        return runs

    def position(self, at: int) -> int:
        """Where a position of the sample, or its end, is in the whole."""
        run = min(sum(start <= at for start in self.starts), len(self.runs)) - 1
        return self.runs[run].start + at - self.starts[run]


def completed(key: bytes, cipher: Cipher, counts: Sequence[int]) -> bytes:
    """A key that maps exactly the slots that have counts: one that the sample missed gets a spare letter."""
    halves = []
    for first in (0, cipher.symbols):
        half = [
            plain if counts[first + at] else UNMAPPED for at, plain in enumerate(key[first : first + cipher.symbols])
        ]
        spare = [plain for plain in range(cipher.span) if plain not in half or cipher.homophonic] * (1 + cipher.symbols)
        halves += [spare.pop() if plain == UNMAPPED and counts[first + at] else plain for at, plain in enumerate(half)]
    return bytes(halves)
