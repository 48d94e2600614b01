"""Training the networks that guess one symbol: the gap network and the speller."""

from collections.abc import Iterator
from types import MappingProxyType

import numpy as np
import safetensors.torch
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from unriddle.neural.networks import KINDS, Network
from unriddle.train.examples import Batch, examples
from unriddle.train.loop import DEVICE
from unriddle.train.word_counts import WordCounts
from unriddle.train.writer import PackWriter

SHAPES = {
    "gap": {"width": 256, "depth": 3, "symbol_width": 6, "fragment_width": 12, "rows": 280_000},
    "speller": {
        "width": 256,
        "depth": 4,
        "symbol_width": 12,
        "fragment_width": 8,
        "rows": 16_000,
        "dropout_percent": 30,
    },
}
BATCH = 6144
EASIEST_KEPT = 0.04


def _moved(batch: Batch) -> Batch:
    return [part.to(DEVICE) for part in batch[0]], batch[1].to(DEVICE)


class SymbolTask:
    """The `TrainingTask` of either network, from scratch or from `start`."""

    rates = (2e-3, 2e-2)
    table_settings = MappingProxyType({"weight_decay": 0.003})
    examples_a_step = BATCH

    def __init__(self, kind: str, size: int, counted: WordCounts, held_out: WordCounts, start: Network | None) -> None:
        self.kind = kind
        self.network: Network = KINDS[kind](**(start.shape if start else {"size": size, **SHAPES[kind]}))
        if start:
            self.network.load_state_dict(start.state_dict())
        else:
            self.network.randomise()
        self.table = self.network.to(DEVICE).fragments.weight
        self.draw, self.tests = examples(kind, counted, held_out, size)

    def loss(self, rng: np.random.Generator) -> Tensor:
        """An unbiased estimate of the mean loss that skips the backward pass for most easy examples."""
        inputs, targets = _moved(self.draw(rng, BATCH))
        with torch.no_grad():
            missed = 1 - cross_entropy(self.network(*inputs), targets, reduction="none").neg().exp()
        probability = (2 * missed.clamp(min=0) ** 0.75).clamp(EASIEST_KEPT, 1)
        kept = torch.from_numpy(rng.random(len(targets))).to(DEVICE) < probability
        losses = cross_entropy(self.network(*(part[kept] for part in inputs)), targets[kept], reduction="none")
        return (losses / probability[kept]).sum() / len(targets)

    def predictions(self) -> Iterator[tuple[Tensor, Tensor]]:
        inputs, targets = _moved(self.tests)
        for wanted, *parts in zip(*(torch.split(whole, BATCH) for whole in (targets, *inputs)), strict=True):
            yield self.network(*parts), wanted

    def store(self, writer: PackWriter) -> dict[str, int]:
        weights = {name: weight.half().cpu() for name, weight in self.network.state_dict().items()}
        writer.add_file(f"{self.kind}.safetensors", safetensors.torch.save(weights))
        return self.network.shape
