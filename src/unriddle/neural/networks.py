"""The two networks: one guesses a hidden symbol, the other spells a shuffled word.

Both read symbol ids in which `size`, one past the alphabet, is padding.
"""

from typing import Any

import torch
from torch import Tensor, nn

REACH = 16  # symbols of context on a side

_BASE = 0x2545F4914F6CDD1D


def _powers(base: int) -> Tensor:
    return torch.tensor([(pow(base, n, 1 << 64) + (1 << 63)) % (1 << 64) - (1 << 63) for n in range(REACH + 1)])


_POWERS, _INVERSES = _powers(_BASE), _powers(pow(_BASE, -1, 1 << 64))


class _Side:
    """Hashes of the text on one side of a position. `ids` is (batch, REACH), nearest symbol first."""

    def __init__(self, ids: Tensor, space: int) -> None:
        self.sums = ((ids + 1) * _POWERS[:REACH]).cumsum(1)
        breaks = (ids >= space).cumsum(1)
        first, second = ((breaks < n).sum(1, keepdim=True).clamp(max=REACH - 1) for n in (1, 2))
        self.rest = self.sums.gather(1, first)[:, 0]  # as far as the word's end
        self.neighbour = (self.sums.gather(1, second)[:, 0] - self.rest) * _INVERSES[first[:, 0]]

    def near(self, count: int) -> Tensor:
        return self.sums[:, count - 1]


def _embedding(rows: int, width: int) -> nn.Embedding:
    """Left unset, as filling millions of weights only to load others over them is slow."""
    return nn.Embedding(rows, width, _weight=torch.empty(rows, width))


class Network(nn.Module):
    """Embedded symbols and hashed fragments, through residual layers, to one logit for each symbol."""

    def __init__(self, shape: dict[str, int], symbols: int, fragments: int, extras: int = 0) -> None:
        super().__init__()
        self.shape = shape
        self.size, self.space = shape["size"], shape["size"] - 2
        width = shape["width"]
        self.symbols = _embedding(self.size + 1, shape["symbol_width"])
        self.fragments = _embedding(shape["rows"], shape["fragment_width"])
        self.dropout = nn.Dropout(shape.get("dropout_percent", 0) / 100)
        self.first = nn.Linear(symbols * shape["symbol_width"] + fragments * shape["fragment_width"] + extras, width)
        self.layers = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU()) for _ in range(shape["depth"])
        )
        self.last = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, self.size))

    def randomise(self) -> None:
        """Set the embeddings for training from scratch."""
        nn.init.normal_(self.symbols.weight)
        nn.init.normal_(self.fragments.weight, std=0.05)

    def logits(self, symbols: Tensor, hashes: list[Tensor], *extras: Tensor) -> Tensor:
        salted = (torch.stack(hashes, 1) + _INVERSES[1 : len(hashes) + 1]) * _BASE
        rows = ((salted >> 24) & 0xFFFFFFFF) % self.shape["rows"]
        fragments = self.fragments(rows) * self.dropout(torch.ones_like(rows, dtype=torch.float32)).unsqueeze(2)
        inputs = torch.cat([self.symbols(symbols).flatten(1), fragments.flatten(1), *extras], 1)
        hidden = self.first(inputs).relu()
        for layer in self.layers:
            hidden = hidden + layer(hidden)
        logits: Tensor = self.last(hidden)
        return logits


class GapNetwork(Network):
    """Predicts the centre of each window, (batch, 2 * REACH + 1), from the rest of it."""

    def __init__(self, **shape: int) -> None:
        super().__init__(shape, symbols=2 * REACH, fragments=14)

    def forward(self, windows: Tensor) -> Tensor:
        before, after = windows[:, :REACH].flip(1), windows[:, REACH + 1 :]
        left, right = _Side(before, self.space), _Side(after, self.space)
        hashes = [left.near(a) + right.near(b) * _INVERSES[REACH] for a, b in ((1, 1), (2, 1), (1, 2), (2, 2))]
        hashes.append(left.rest + right.rest * _INVERSES[REACH])
        hashes.append(left.near(3) + right.near(3) * _INVERSES[REACH])
        for side in (left, right):
            hashes += [side.near(2), side.near(4), side.rest, side.neighbour]
        return self.logits(torch.cat([before, after], 1), hashes)


class Speller(Network):
    """Predicts a word's next letter from the text so far, (batch, REACH), and the counts of its unused letters."""

    def __init__(self, **shape: int) -> None:
        super().__init__(shape, symbols=REACH, fragments=6, extras=2 * shape["size"] + REACH)

    def forward(self, written: Tensor, unused: Tensor) -> Tensor:
        before = written.flip(1)
        left = _Side(before, self.space)
        bag = (unused * torch.arange(1, self.size + 1).mul(_BASE).bitwise_right_shift(9).square()).sum(1)
        hashes = [left.near(2), left.near(3), left.near(4), left.neighbour, bag, bag + left.near(1)]
        length = nn.functional.one_hot(unused.sum(1).clamp(1, REACH) - 1, REACH)
        extras = [part.float() * 2 for part in (unused > 0, (unused - 1).clamp(0, 3), length)]
        return self.logits(before, hashes, *extras).masked_fill(unused == 0, -1e4)


KINDS: dict[str, Any] = {"gap": GapNetwork, "speller": Speller}
