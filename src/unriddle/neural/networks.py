"""The gap network, which guesses a hidden symbol. It reads ids in which `size`, one past the alphabet, is padding."""

import torch
from torch import Tensor, nn

REACH = 16  # symbols of context on a side
FRAGMENTS = 14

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


class GapNetwork(nn.Module):
    """Predicts the centre of each window, (batch, 2 * REACH + 1), from the rest of it.

    Embedded symbols and hashed fragments go through residual layers to one logit for each symbol.
    """

    def __init__(self, **shape: int) -> None:
        super().__init__()
        self.shape = shape
        self.size, self.space = shape["size"], shape["size"] - 2
        width = shape["width"]
        self.symbols = _embedding(self.size + 1, shape["symbol_width"])
        self.fragments = _embedding(shape["rows"], shape["fragment_width"])
        self.first = nn.Linear(2 * REACH * shape["symbol_width"] + FRAGMENTS * shape["fragment_width"], width)
        self.layers = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU()) for _ in range(shape["depth"])
        )
        self.last = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, self.size))

    def randomise(self) -> None:
        """Set the embeddings for training from scratch."""
        nn.init.normal_(self.symbols.weight)
        nn.init.normal_(self.fragments.weight, std=0.05)

    def logits(self, symbols: Tensor, hashes: list[Tensor]) -> Tensor:
        salted = (torch.stack(hashes, 1) + _INVERSES[1 : len(hashes) + 1]) * _BASE
        rows = ((salted >> 24) & 0xFFFFFFFF) % self.shape["rows"]
        inputs = torch.cat([self.symbols(symbols).flatten(1), self.fragments(rows).flatten(1)], 1)
        hidden = self.first(inputs).relu()
        for layer in self.layers:
            hidden = hidden + layer(hidden)
        logits: Tensor = self.last(hidden)
        return logits

    def forward(self, windows: Tensor) -> Tensor:
        before, after = windows[:, :REACH].flip(1), windows[:, REACH + 1 :]
        left, right = _Side(before, self.space), _Side(after, self.space)
        hashes = [left.near(a) + right.near(b) * _INVERSES[REACH] for a, b in ((1, 1), (2, 1), (1, 2), (2, 2))]
        hashes.append(left.rest + right.rest * _INVERSES[REACH])
        hashes.append(left.near(3) + right.near(3) * _INVERSES[REACH])
        for side in (left, right):
            hashes += [side.near(2), side.near(4), side.rest, side.neighbour]
        return self.logits(torch.cat([before, after], 1), hashes)
