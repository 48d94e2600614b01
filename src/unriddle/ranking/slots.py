"""A close call about one run of a text: a shuffled word, or a gap."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from unriddle.lm.pack import Pack
from unriddle.ranking.rescoring import CloseCall, Excerpt
from unriddle.text.orthography import no_features


@dataclass
class SlotCall(CloseCall):
    """The ways to write one run of a text of plain ids. Only if they are all of one length can it have `features`."""

    pack: Pack
    text: bytes
    features: "array[int] | None"
    run: range
    options: Sequence[bytes]
    costs: list[float]

    margin, most = 3.2, 4

    def excerpts(self, options: Sequence[int], before: int, after: int) -> Iterator[Excerpt]:
        start, end = max(self.run.start - before, 0), self.run.stop
        texts = [self.text[start : self.run.start] + self.options[at] + self.text[end : end + after] for at in options]
        features = self.features[start : end + after] if self.features else no_features(max(map(len, texts)))
        yield Excerpt(options, texts, features, lambda: [*map(self.pack.alphabet.spell, texts)])
