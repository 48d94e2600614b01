"""Training the gap network."""

from collections.abc import Iterator
from functools import partial
from types import MappingProxyType

import numpy as np
import safetensors.torch
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from unriddle.neural.networks import GapNetwork
from unriddle.train.examples import HELD_OUT_EXAMPLES, Batch, gaps
from unriddle.train.loop import DEVICE
from unriddle.train.word_counts import WordCounts
from unriddle.train.writer import PackWriter

SHAPE = {"width": 256, "depth": 3, "symbol_width": 6, "fragment_width": 12, "rows": 280_000}
BATCH = 6144
EASIEST_KEPT = 0.04


def _moved(batch: Batch) -> Batch:
    return [part.to(DEVICE) for part in batch[0]], batch[1].to(DEVICE)


class GapTask:
    """A `TrainingTask`, from scratch or from `start`."""

    rates = (2e-3, 2e-2)
    table_settings = MappingProxyType({"weight_decay": 0.003})
    examples_a_step = BATCH

    def __init__(self, size: int, counted: WordCounts, held_out: WordCounts, start: GapNetwork | None) -> None:
        self.network = GapNetwork(**(start.shape if start else {"size": size, **SHAPE}))
        if start:
            self.network.load_state_dict(start.state_dict())
        else:
            self.network.randomise()
        self.table = self.network.to(DEVICE).fragments.weight
        self.draw = partial(gaps, counted.text(), size)
        self.tests = gaps(held_out.text(), size, np.random.default_rng(0), HELD_OUT_EXAMPLES, edges=0)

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
        writer.add_file("gap.safetensors", safetensors.torch.save(weights))
        return self.network.shape
