"""Training examples for the gap network and the speller, drawn from a cleaned text of symbol ids."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from unriddle.neural.networks import REACH
from unriddle.train.word_counts import WordCounts

Batch = tuple[list[torch.Tensor], torch.Tensor]  # a network's inputs, and the symbols that it should predict

EDGE_SHARE = 0.04  # of examples that stand near the start of a text, and likewise near its end
LONGEST_WORD = 24
SIGHTINGS = 2  # the speller meets any word about this often, so that it learns spelling and not the commonest words
HELD_OUT_EXAMPLES = 40_000


def gaps(text: NDArray[np.uint8], size: int, rng: np.random.Generator, count: int, edges: float = EDGE_SHARE) -> Batch:
    """Windows around random positions. Some are cut at a word's edge and padded, as at the ends of a text."""
    windows = sliding_window_view(text, 2 * REACH + 1)
    chosen = windows[rng.integers(len(windows), size=count)].astype(np.int64)
    for side in (chosen[:, REACH - 1 :: -1], chosen[:, REACH + 1 :]):
        cut = np.flatnonzero(rng.random(count) < edges)
        spaces = np.cumsum(side[cut] == size - 2, axis=1)
        side[cut] = np.where(spaces > rng.integers(3, size=(len(cut), 1)), size, side[cut])
    return [torch.from_numpy(chosen)], torch.from_numpy(chosen[:, REACH].copy())


def spellings(
    text: NDArray[np.uint8], places: NDArray[np.int64], size: int, rng: np.random.Generator, count: int
) -> Batch:
    """For letters at random `places`: the text before each, and what is left of its word, in no order."""
    windows = sliding_window_view(text, REACH + LONGEST_WORD)
    starts = np.clip(places[rng.integers(len(places), size=count)] - REACH, 0, len(windows) - 1)
    chosen = torch.from_numpy(windows[starts].astype(np.int64))
    chosen = chosen[chosen[:, REACH] < size - 2]
    ahead = chosen[:, REACH:]
    in_word = (ahead >= size - 2).cumsum(1) == 0
    unused = torch.zeros(len(chosen), size, dtype=torch.int64).scatter_add_(1, ahead, in_word.long())
    return [chosen[:, :REACH], unused], ahead[:, 0]


def _letters_of(counted: WordCounts, chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The positions in `counted.text()` of the letters of some of its words."""
    lengths = np.array([len(word) + (at > 0) for at, word in enumerate(counted.words)], np.uint16)[counted.stream]
    return np.flatnonzero(np.repeat(chosen, lengths))


def examples(kind: str, counted: WordCounts, held_out: WordCounts, size: int) -> tuple[Callable[..., Batch], Batch]:
    """A way to draw batches for a kind of network, and a batch to validate it on."""
    rng = np.random.default_rng(0)
    text = counted.text()
    if kind == "gap":
        return partial(gaps, text, size), gaps(held_out.text(), size, rng, HELD_OUT_EXAMPLES, edges=0)
    sampled = rng.random(len(counted.stream)) * counted.counts[counted.stream] < SIGHTINGS
    known = {word for word, count in zip(counted.words, counted.counts, strict=True) if count}
    new = np.array([word not in known for word in held_out.words])[held_out.stream]
    tests = _letters_of(held_out, new if new.sum() > 20 else held_out.stream > 0)
    draw = partial(spellings, text, _letters_of(counted, sampled), size)
    return draw, spellings(held_out.text(), tests, size, rng, HELD_OUT_EXAMPLES)
