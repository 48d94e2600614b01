"""A hypothesis about a sample, carried out on the whole text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from unriddle.caching import cached_property
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.sample import clear_profile, profile, worded
from unriddle.ranking.language import Stretch
from unriddle.results import Step


class Answer:
    def __init__(self, hypothesis: Hypothesis) -> None:
        sample = hypothesis.sample
        self.hypothesis, self.layout, self.pack = hypothesis, sample.layout, sample.pack
        whole = len(sample.cipher) == len(self.layout.cipher)
        self.plain = hypothesis.plain if whole else hypothesis.key.undo()
        self.worded = hypothesis.worded if whole else worded(self.layout.cipher, self.plain, self.pack)
        self.layer, self.written = sample.layer, self.layout.write(self.plain, self.worded)
        self.plaintext = self.layer.before + self.written + self.layer.after  # the other offsets here are in `written`

    @cached_property
    def unexplained(self) -> list[Stretch]:
        """The stretches of the whole cipher that do not read as language, in repeats too."""
        if self.hypothesis.sample.fresh == len(self.plain) or self.hypothesis.sample.asides:
            return self.hypothesis.unexplained
        cipher = self.layout.cipher
        return profile(cipher, self.worded, self.pack).unexplained(self.pack, clear_profile(cipher, self.pack))

    @cached_property
    def strays(self) -> list[range]:
        """The runs of the plaintext that the layout could make nothing of."""
        return self.layout.unexplained(self.written)

    @property
    def explained_share(self) -> float:
        """Of the text, what is neither unexplained nor strays."""
        unexplained = sum(len(run) for run, _ in self.unexplained) / len(self.plain)
        return (1 - unexplained) * max(1 - sum(map(len, self.strays)) / len(self.written), 0)

    @cached_property
    def _alignment(self) -> tuple[Sequence[int], Sequence[int]]:
        return self.layout.alignment(self.written)

    def places(self, positions: Iterable[int]) -> list[int]:
        """Where the plaintext has these positions of the cipher, if they were enciphered."""
        ids, offsets = self.layout.cipher.ids, self.layout.offsets
        return self.moved([offsets[at] for at in positions if ids[at] >= 0])

    def moved(self, offsets: list[int]) -> list[int]:
        """Where the plaintext has what the layer's text has at these offsets."""
        if not offsets:
            return []
        sources, places = self._alignment
        if sources == places:
            return offsets
        return [places[min(bisect_left(sources, offset), len(places) - 1)] for offset in offsets]

    def steps(self) -> tuple[Step, ...]:
        """A key that leaves every letter as it is makes no step, unless that alone explains the new spaces."""
        step = self.hypothesis.key.step()
        idle = "keys" in step and all(name == plain for key in step["keys"] for name, plain in key.items())
        if not step or (idle and (self.layer.steps or self.written == self.layout.text)):
            return self.layer.steps
        return self.layer.steps_with(step)
