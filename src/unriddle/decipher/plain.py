"""The reading of a text as it stands."""

import math
from collections.abc import Iterator
from contextlib import suppress

from unriddle import tuning
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.layer import Layer
from unriddle.decipher.sample import Sample
from unriddle.kernels.transcription import decipher
from unriddle.layouts.layout import Unfit
from unriddle.layouts.unspaced import Unspaced
from unriddle.layouts.words import Words
from unriddle.lm.pack import Pack
from unriddle.results import Step


class NoKey:
    cost, changes = -math.log(tuning.PLAIN_SHARE), ()

    def __init__(self, sample: Sample) -> None:
        self.cipher = sample.layout.cipher

    def changes_in_whole(self) -> list[int]:
        return []

    def undo(self) -> bytes:
        return decipher(self.cipher.ids, self.cipher.ranks)

    def step(self) -> Step:
        return {}


def _readings(layer: Layer, pack: Pack) -> Iterator[Hypothesis]:
    for kind in (Words, Unspaced)[layer.unspaced :]:
        for variant in kind.variants(layer.text):
            with suppress(Unfit):
                if not variant.keys() & {"visible", "clear_prefix"}:
                    sample = Sample(kind(layer.text, pack.alphabet, False, variant), pack, layer)
                    if sample.cipher.ranks:
                        yield Hypothesis(sample, NoKey(sample), decipher(sample.cipher.ids, sample.cipher.ranks))


def as_it_stands(layer: Layer, pack: Pack) -> Hypothesis | None:
    """With its own spaces or with new ones, whichever reads better; None if its letters are not the alphabet's."""
    best: Hypothesis | None = None
    for reading in _readings(layer, pack):
        best = reading if best is None or reading.cost < best.cost else best
        if best.reads and not best.unexplained and not best.sample.asides:
            break
    return best
