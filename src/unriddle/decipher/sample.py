"""The part of a cipher that is searched: all but its long repeats or, if it is long, enough to show its key."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Self

from unriddle.caching import cached_property
from unriddle.decipher.layer import Layer
from unriddle.decipher.periods import is_uneven, likely_periods
from unriddle.kernels.cipher import Cipher
from unriddle.kernels.spacing import restore_spaces
from unriddle.kernels.transcription import decipher, first_places
from unriddle.kernels.word_costs import word_costs
from unriddle.layouts.description import pointer_cost
from unriddle.layouts.layout import Layout
from unriddle.layouts.strays import merged
from unriddle.lm.pack import Pack
from unriddle.parallel import parallel_map
from unriddle.ranking.language import Profile, mark_repeats, unknown_costs
from unriddle.text.orthography import REPEATED

LONGEST_WHOLE = 8000  # symbols
BLOCK, BLOCKS = 400, 8
SIGHTINGS, CONTEXT = 8, 40
PERIOD_OPENING, LONGEST_PERIOD = 2000, 32
SPACING_CHUNK, SPACING_OVERLAP = 50_000, 100


def representative_runs(whole: Cipher, changes: Sequence[int], anchors: Sequence[range]) -> list[range]:
    """Runs from all through a long cipher, which show every symbol under each key, each change, and the anchors."""
    length = len(whole)
    spans = [(start, start + BLOCK) for start in ((length - BLOCK) * i // (BLOCKS - 1) for i in range(BLOCKS))]
    spans += [(at - BLOCK, at + BLOCK) for at in changes] + [
        (run.start - CONTEXT, run.stop + CONTEXT) for run in anchors
    ]
    for start, stop in pairwise([-BLOCK // 2, *changes, length + BLOCK // 2]):
        inner = range(start + BLOCK // 2, stop - BLOCK // 2)
        places = first_places(whole.ids, inner, whole.symbols, SIGHTINGS if whole.symbols < 64 else 2)
        spans += [(at - CONTEXT, at + CONTEXT) for at in places]
    return merged(spans, length)


def worded(cipher: Cipher, plain: bytes, pack: Pack) -> bytes:
    """Plain ids with their word spaces. Restoring them is slow, so the pieces of a long text go to all cores."""
    if cipher.spaced:
        return plain

    def restored(letters: bytes) -> bytes:
        return restore_spaces(pack.scorer, letters, cipher.opening, cipher.cut_cost)

    space, cuts = bytes([pack.alphabet.space]), [0]
    for near in range(SPACING_CHUNK, len(plain) - SPACING_CHUNK, SPACING_CHUNK):
        words = restored(plain[near : near + SPACING_OVERLAP]).split(space)
        cuts.append(near + sum(map(len, words[: len(words) // 2])))
    return space.join(parallel_map(restored, [plain[start:stop] for start, stop in pairwise([*cuts, len(plain)])]))


def profile(cipher: Cipher, words: bytes, pack: Pack) -> Profile:
    """What each word of a cipher's plaintext costs."""
    found = word_costs(pack.scorer, words, cipher.features, cipher.spaced, cipher.opening, cipher.cut_cost)
    return Profile(*found, cipher.features)


def clear_profile(cipher: Cipher, pack: Pack) -> Profile | None:
    """What each word costs as it stands, if it shows its words in the alphabet: some may never have been enciphered."""
    return profile(cipher, decipher(cipher.ids, cipher.ranks), pack) if cipher.spaced and cipher.ranks else None


class Sample:
    """`cipher` is what the searches see. `cost` pays for the rest of the text, unless that `is_long`."""

    def __init__(
        self, layout: Layout, pack: Pack, layer: Layer, changes: Sequence[int] = (), anchors: Sequence[range] = ()
    ) -> None:
        """Of a long text it shows the `anchors`, and the `changes` of key; both are positions in the whole."""
        self.layout, self.pack, self.layer, whole = layout, pack, layer, layout.cipher
        self.is_long = len(whole) > LONGEST_WHOLE
        self.runs = representative_runs(whole, changes, anchors) if self.is_long else [range(len(whole))]
        self.cipher = whole.excerpt(self.runs)
        repeats = mark_repeats(self.cipher.ids, self.cipher.features)
        self.cost = layer.cost + layout.cost + sum(map(pointer_cost, repeats))
        self.fresh = len(self.cipher) - sum(map(len, repeats))  # how many of its symbols are evidence
        size = max(whole.symbols, whole.span) + 2 * (min(self.cipher.ids) < 0)
        self.unknown_costs = unknown_costs(self.cipher.ids, size, repeats)
        if not self.is_long:
            self._cut_out([run[CONTEXT:-CONTEXT] for run in repeats if len(run) > 2 * CONTEXT])
        self._starts = list(accumulate(map(len, self.runs), initial=0))
        self.asides = () if self.is_long else layout.asides
        for aside in self.asides:
            self._set_aside(self.positions_of(aside.span))

    def _set_aside(self, run: range) -> None:
        """Like a repeat, it is no evidence to the language model; nor is the space that ends it."""
        ids, features = self.cipher.ids, self.cipher.features
        for at in range(run.start, run.stop + (run.stop == len(ids) or ids[run.stop] == ~self.pack.alphabet.space)):
            if at < len(ids) and not features[at] & REPEATED:
                self.unknown_costs[at], self.fresh = 0, self.fresh - 1
            features[at] |= REPEATED

    def of_layer(self, layer: Layer, homophonic: bool = False) -> "Sample":
        """Another text, laid out in the same way."""
        layout = type(self.layout)(layer.text, self.pack.alphabet, homophonic, self.layout.variant)
        return Sample(layout, self.pack, layer)

    def in_language(self, pack: Pack, cost: float) -> Self:
        """The same for another pack with this alphabet, whose hypotheses pay this much more."""
        twin = copy(self)
        twin.pack, twin.layer, twin.cost = pack, replace(self.layer, cost=self.layer.cost + cost), self.cost + cost
        for stale in ("unknown_cost", "clear_profile"):
            vars(twin).pop(stale, None)
        return twin

    def refocused(self, changes: Sequence[int], anchors: Sequence[range] = ()) -> "Sample":
        return Sample(self.layout, self.pack, self.layer, changes, anchors)

    def _cut_out(self, cuts: Sequence[range]) -> None:
        if cuts:
            edges = [0, *(edge for cut in cuts for edge in (cut.start, cut.stop)), len(self.cipher)]
            self.runs = list(map(range, edges[::2], edges[1::2]))
            self.cipher = self.cipher.excerpt(self.runs)
            for cut in reversed(cuts):
                del self.unknown_costs[cut.start : cut.stop]

    @cached_property
    def unknown_cost(self) -> float:
        """That of the hypothesis "I don't know", which writes the symbols down with no language model."""
        return self.cost + math.fsum(self.unknown_costs)

    @cached_property
    def is_uneven(self) -> bool:
        """Whether its symbols' counts are like those of the language's letters."""
        return is_uneven([symbol for symbol in self.cipher.ids if symbol >= 0], self.pack)

    @cached_property
    def periods(self) -> list[int]:
        """Those of a periodic key that its letters' counts speak for, the likeliest first."""
        if not self.cipher.ranks or self.is_uneven:
            return []
        letters = [symbol for symbol in self.layout.cipher.ids[:PERIOD_OPENING] if symbol >= 0]
        return likely_periods(letters, LONGEST_PERIOD, self.pack)

    @cached_property
    def clear_profile(self) -> Profile | None:
        return clear_profile(self.cipher, self.pack)

    def part_of(self, plain: bytes) -> bytes:
        """What it shows of the plain ids of the whole."""
        return b"".join([plain[run.start : run.stop] for run in self.runs])

    def position(self, at: int) -> int:
        """Where a position of the sample, or its end, is in the whole."""
        run = min(bisect_right(self._starts, at), len(self.runs)) - 1
        return self.runs[run].start + at - self._starts[run]

    def offset(self, at: int) -> int:
        """Where the text has a position of the sample."""
        return self.layout.offsets[self.position(at)]

    def position_of(self, offset: int) -> int:
        """The first position of the sample at or after an offset of the text."""
        return bisect_left(range(len(self.cipher)), offset, key=self.offset)

    def positions_of(self, span: range) -> range:
        return range(self.position_of(span.start), self.position_of(span.stop))

    def constrained(
        self, pins: Iterable[tuple[int, int]], barred: frozenset[int] = frozenset(), banned: Sequence[int] = ()
    ) -> Self:
        """The same with the plain ids of more positions given, and the limits of `Cipher` on others."""
        twin, cipher = copy(self), self.cipher
        twin.cipher = replace(
            cipher, pins=(*cipher.pins, *pins), barred=cipher.barred | barred, banned=tuple(banned) or cipher.banned
        )
        return twin
