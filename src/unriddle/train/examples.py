"""Training examples for the gap network, drawn from a cleaned text of symbol ids."""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from unriddle.neural.networks import REACH

Batch = tuple[list[torch.Tensor], torch.Tensor]  # a network's inputs, and the symbols that it should predict

EDGE_SHARE = 0.04  # of examples that stand near the start of a text, and likewise near its end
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
