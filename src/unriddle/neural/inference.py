"""Asking a pack's networks. Importing this module imports PyTorch, which takes about a second."""

import threading
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import safetensors.torch
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from unriddle.kernels.arrange import spelling_cost
from unriddle.lm.pack import Pack
from unriddle.neural.networks import KINDS, REACH, Network

Costs = NDArray[np.float32]

ROWS = 2048  # at a time, to bound memory
MOST_DIFFERENCES = 6

_loaded: WeakKeyDictionary[Pack, dict[str, Network]] = WeakKeyDictionary()
_loading = threading.Lock()


def network(pack: Pack, kind: str) -> Network:
    with _loading, pack.reading():
        networks = _loaded.setdefault(pack, {})
        if kind not in networks:
            shape = pack.networks[kind]["shape"]
            if shape["size"] != pack.alphabet.size or not 0 <= shape["depth"] <= 64 or shape["rows"] < 1:
                raise ValueError(f"the {kind} network has the wrong shape")
            weights = safetensors.torch.load(bytes(pack.file(f"{kind}.safetensors")))
            with torch.device("meta"):
                empty = KINDS[kind](**shape)
            empty.load_state_dict({name: weight.float() for name, weight in weights.items()}, assign=True)
            networks[kind] = empty.eval()
        return networks[kind]


def _costs(model: Network, *inputs: NDArray[np.integer]) -> Costs:
    """Minus the log-probabilities. One thread does the sums, so that they do not depend on the cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode():
            parts = zip(*(torch.split(torch.from_numpy(whole.astype(np.int64)), ROWS) for whole in inputs), strict=True)
            return np.concatenate([-model(*part).log_softmax(1).numpy() for part in parts])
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
    costs = _costs(network(pack, "gap"), distinct.view(np.uint8).reshape(-1, 2 * REACH + 1))[rows]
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


def _next_letters(pack: Pack, written: Sequence[bytes], unused: Sequence[bytes]) -> Costs:
    size = pack.alphabet.size
    before = b"".join(text[-REACH:].rjust(REACH, bytes([size - 2])) for text in written)
    rows = np.repeat(np.arange(len(unused)), [len(letters) for letters in unused])
    cells = rows * size + np.frombuffer(b"".join(unused), np.uint8)
    counts = np.bincount(cells, minlength=len(unused) * size).reshape(-1, size)
    return _costs(network(pack, "speller"), np.frombuffer(before, np.uint8).reshape(-1, REACH), counts)


def spelling_costs(pack: Pack, words: Sequence[tuple[bytes, bytes]]) -> list[float]:
    """For each (text before, word): the speller's cost for the letters coming in that order."""
    steps = [(before + word[:at], word[at:]) for before, word in words for at in range(len(word))]
    costs = _next_letters(pack, *zip(*steps, strict=True))[np.arange(len(steps)), [rest[0] for _, rest in steps]]
    return [float(part.sum()) for part in np.split(costs, np.cumsum([len(word) for _, word in words])[:-1])]


def spelling_corrections(pack: Pack, texts: Sequence[bytes]) -> list[float]:
    """By how much the speller's cost for the last word of each text exceeds that of the spelling n-grams."""
    parts = (text.rpartition(bytes([pack.alphabet.space])) for text in texts)
    words = [(before + space, word) for before, space, word in parts]
    own = spelling_costs(pack, words)
    return [cost - spelling_cost(pack.scorer, word) for cost, (_, word) in zip(own, words, strict=True)]


def spell(pack: Pack, jobs: Sequence[tuple[bytes, bytes, bytes]], width: int) -> list[list[bytes]]:
    """For each (text before, known opening, other letters): the speller's best `width` words. 1 is greedy."""
    beams = [[(0.0, opening, letters)] for _, opening, letters in jobs]
    while live := [(job, *path) for job, beam in enumerate(beams) for path in beam if path[2]]:
        costs = _next_letters(pack, [jobs[job][0] + word for job, _, word, _ in live], [path[3] for path in live])
        grown: dict[int, list[tuple[float, bytes, bytes]]] = {}
        for (job, cost, word, unused), row in zip(live, costs.tolist(), strict=True):
            grown.setdefault(job, []).extend(
                (cost + row[letter], word + bytes([letter]), unused.replace(bytes([letter]), b"", 1))
                for letter in set(unused)
            )
        for job, paths in grown.items():
            beams[job] = sorted(paths)[:width]
    return [[word for _, word, _ in beam] for beam in beams]
