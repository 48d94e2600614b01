"""A substitution's keys, found on a sample and carried back to the whole text."""

from collections.abc import Sequence
from itertools import pairwise

from unriddle.caching import cached_property
from unriddle.decipher.sample import Sample
from unriddle.kernels.cipher import UNMAPPED, Cipher, Segment, Segments
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.key_change import locate
from unriddle.kernels.problem import Problem
from unriddle.kernels.transcription import decipher, symbol_counts
from unriddle.lm.pack import Pack
from unriddle.results import Step

NAME = "substitution"


def problem_for(cipher: Cipher, pack: Pack, deadline: Deadline) -> Problem:
    return Problem(cipher, pack.scorer, pack.grid(cipher.spaced), deadline)


def plain_of(cipher: Cipher, segments: Segments) -> bytes:
    runs = zip(cipher.runs(segments), segments, strict=True)
    return b"".join([decipher(cipher.ids[run.start : run.stop], key) for run, (_, key) in runs])


def _completed(key: bytes, cipher: Cipher, run: range) -> bytes:
    """A key that maps exactly the symbols of a run: one that the sample missed gets a spare letter."""
    counts = symbol_counts(cipher.ids[run.start : run.stop], cipher.symbols)
    kept = [plain if count else UNMAPPED for plain, count in zip(key, counts, strict=True)]
    spare = [plain for plain in range(cipher.span) if plain not in kept or cipher.homophonic] * (1 + cipher.symbols)
    return bytes(
        spare.pop() if plain == UNMAPPED and count else plain for plain, count in zip(kept, counts, strict=True)
    )


def _all_completed(segments: Sequence[Segment], sample: Sample) -> Segments:
    cipher = sample.layout.cipher
    runs = zip(segments, cipher.runs(tuple(segments)), strict=True)
    return tuple(Segment(start, _completed(key, cipher, run)) for (start, key), run in runs)


class SubstitutionKey:
    def __init__(self, sample: Sample, segments: Segments, cost: float) -> None:
        self.sample, self.segments, self.cost = sample, segments, cost
        self.changes = tuple(start for start, _ in segments[1:])

    @property
    def is_rot13(self) -> bool:
        ranks, span = self.sample.cipher.ranks, self.sample.cipher.span
        return [key for _, key in self.segments] == [bytes((rank + span // 2) % span for rank in ranks)]

    def changes_in_whole(self) -> list[int]:
        whole = problem_for(self.sample.layout.cipher, self.sample.pack, Deadline())
        return [locate(whole, before.key, after.key) for before, after in pairwise(self.segments)]

    @cached_property
    def _whole(self) -> Segments:
        return _all_completed([Segment(self.sample.position(start), key) for start, key in self.segments], self.sample)

    def undo(self) -> bytes:
        return plain_of(self.sample.layout.cipher, self._whole)

    def step(self) -> Step:
        layout, symbols = self.sample.layout, self.sample.pack.alphabet.symbols
        keys, starts = [], []
        for start, key in self._whole:
            if mapping := {
                name: symbols[plain] for name, plain in zip(layout.names, key, strict=True) if plain != UNMAPPED
            }:
                keys.append(mapping)
                starts.append(start)
        # A change is reported at the first cipher symbol under the new key.
        ids = layout.cipher.ids
        firsts = [next(at for at in range(start, len(ids)) if ids[at] >= 0) for start in starts[1:]]
        return {
            "cipher": NAME,
            **layout.settings,
            "keys": keys,
            "breakpoints": [layout.offsets[at] for at in firsts],
        }


class WholeKey(SubstitutionKey):
    """Keys that were laid on the whole text, and not on the sample."""

    def __init__(self, sample: Sample, segments: Segments, cost: float) -> None:
        offsets = sample.layout.offsets
        shown = {start and sample.position_of(offsets[start]): key for start, key in segments}
        super().__init__(sample, tuple(Segment(*each) for each in shown.items() if each[0] < len(sample.cipher)), cost)
        self._whole = _all_completed(segments, sample)

    def changes_in_whole(self) -> list[int]:
        return [start for start, _ in self._whole[1:]]
