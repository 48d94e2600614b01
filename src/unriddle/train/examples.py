"""Training examples for the networks, drawn from a cleaned text of symbol ids."""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from unriddle.lm.networks import REACH
from unriddle.train.loop import Batch

EDGE_SHARE = 0.04  # of examples that stand near the start of a text, and likewise near its end
LONGEST_WORD = 24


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
