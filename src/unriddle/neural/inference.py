"""Asking a pack's gap network. Importing this module imports PyTorch, which takes about a second."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from weakref import WeakKeyDictionary

import numpy as np
import safetensors.torch
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from unriddle.lm.pack import Pack
from unriddle.neural.networks import REACH, GapNetwork

Costs = NDArray[np.float32]

ROWS = 2048  # at a time, to bound memory
MOST_DIFFERENCES = 6

_loaded: WeakKeyDictionary[Pack, GapNetwork] = WeakKeyDictionary()
_loading = threading.Lock()


def gap_network(pack: Pack) -> GapNetwork:
    with _loading, pack.reading():
        if pack not in _loaded:
            shape = pack.networks["gap"]["shape"]
            if shape["size"] != pack.alphabet.size or not 0 <= shape["depth"] <= 64 or shape["rows"] < 1:
                raise ValueError("the gap network has the wrong shape")
            weights = safetensors.torch.load(bytes(pack.file("gap.safetensors")))
            with torch.device("meta"):
                empty = GapNetwork(**shape)
            empty.load_state_dict({name: weight.float() for name, weight in weights.items()}, assign=True)
            _loaded[pack] = empty.eval()
        return _loaded[pack]


@contextmanager
def one_thread() -> Iterator[None]:
    """Inference on one thread, so that the sums do not depend on the cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode():
            yield
    finally:
        torch.set_num_threads(threads)


def gap_costs(pack: Pack, texts: Sequence[bytes], positions: Sequence[Sequence[int]]) -> list[Costs]:
    """For some positions in each text, what every symbol would cost there: an array (positions, symbols) a text."""
    padding = bytes([pack.alphabet.size]) * REACH
    windows = np.concatenate(
        [
            sliding_window_view(np.frombuffer(padding + text + padding, np.uint8), 2 * REACH + 1)[list(wanted)]
            for text, wanted in zip(texts, positions, strict=True)
        ]
    )
    windows[:, REACH] = 0
    distinct, rows = np.unique(windows.view(f"V{2 * REACH + 1}")[:, 0], return_inverse=True)
    inputs, network = (
        torch.from_numpy(distinct.view(np.uint8).reshape(-1, 2 * REACH + 1).astype(np.int64)),
        gap_network(pack),
    )
    with one_thread():
        costs = np.concatenate([-network(part).log_softmax(1).numpy() for part in torch.split(inputs, ROWS)])[rows]
    return np.split(costs, np.cumsum([len(wanted) for wanted in positions])[:-1])


def difference_costs(pack: Pack, groups: Sequence[Sequence[bytes]]) -> list[Sequence[float]]:
    """For each group of rival texts: how much more the gap network charges for each where it differs from the first.

    It has no useful opinion on texts that differ in many places, as it judges each in a context of the others.
    """
    space, texts, positions, owners = pack.alphabet.space, [], [], []
    for number, group in enumerate(groups):
        # Texts whose spaces were restored line up only by their letters.
        aligned = len({*map(len, group)}) == 1
        places = [np.flatnonzero((np.frombuffer(text, np.uint8) != space) | aligned) for text in group]
        first = np.frombuffer(group[0], np.uint8)[places[0]]
        for rival, (text, own) in enumerate(zip(group, places, strict=True)):
            differing = np.flatnonzero(np.frombuffer(text, np.uint8)[own] != first) if len(own) == len(first) else ()
            if 0 < len(differing) <= MOST_DIFFERENCES:
                texts += [text, group[0]]
                positions += [own[differing].tolist(), places[0][differing].tolist()]
                owners.append((number, rival))
    costs = [[0.0] * len(group) for group in groups]
    rows = gap_costs(pack, texts, positions) if texts else []
    totals = [
        sum(row[text[at]] for row, at in zip(*each, strict=True))
        for text, *each in zip(texts, rows, positions, strict=True)
    ]
    for (number, rival), own_total, first_total in zip(owners, totals[::2], totals[1::2], strict=True):
        costs[number][rival] = float(own_total - first_total)
    return list(costs)
