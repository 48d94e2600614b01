"""The training loop of every network: it keeps to a time budget and resumes from its checkpoint."""

import io
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from unriddle.train.writer import PackWriter

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WARM_STEPS = 60
CHECKPOINT_SECONDS = 60.0


class TrainingTask(Protocol):
    """A network, on `DEVICE`, and what it is to learn."""

    @property
    def network(self) -> nn.Module: ...

    @property
    def table(self) -> Tensor:
        """The network's large embedding. A row is seldom used, so it must learn more each time."""

    @property
    def table_settings(self) -> Mapping[str, Any]:
        """For AdamW."""

    rates: tuple[float, float]  # at their peak: for the other weights, and for the table
    examples_a_step: int

    def loss(self, rng: np.random.Generator) -> Tensor:
        """The loss on a new batch."""

    def predictions(self) -> Iterator[tuple[Tensor, Tensor]]:
        """On held-out text, a batch at a time: the logits, and the right answers."""

    def store(self, writer: PackWriter) -> dict[str, int]:
        """Write the network's files, and return its shape for the manifest."""


@dataclass(frozen=True)
class Metrics:
    """How far a network has come, and how it does on held-out text."""

    seconds: float
    examples: int
    nats: float
    accuracy: float


@torch.no_grad()
def validate(task: TrainingTask) -> tuple[float, float]:
    """The mean loss in nats, and the share of right answers."""
    task.network.eval()
    rows = [
        torch.stack([nn.functional.cross_entropy(logits, wanted, reduction="none"), logits.argmax(1) == wanted])
        for logits, wanted in task.predictions()
    ]
    nats, accuracy = torch.cat(rows, 1).mean(1).tolist()
    return nats, accuracy


def fit(
    task: TrainingTask, *, seconds: float, checkpoint: Path, report: Callable[[Metrics], None], pace: float = 1.0
) -> Metrics:
    """Train until `seconds` are spent, those in the checkpoint included. `pace` scales the learning rates."""
    network = task.network
    dense = [weight for weight in network.parameters() if weight is not task.table]
    groups = [{"params": dense, "weight_decay": 0.03}, {"params": [task.table], **task.table_settings}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    spent, steps = 0.0, 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=DEVICE, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        spent, steps = saved["seconds"], saved["steps"]

    while True:
        until = min(seconds, spent + min(CHECKPOINT_SECONDS, max(seconds / 10, 1)))
        network.train()
        while spent < until:
            started, rng = time.monotonic(), np.random.default_rng(steps)
            steps += 1
            for group, peak in zip(optimizer.param_groups, task.rates, strict=True):
                group["lr"] = pace * peak * min(steps / WARM_STEPS, 1, 1.25 * (1 - spent / seconds))
            optimizer.zero_grad()
            torch.autograd.backward(task.loss(rng))
            optimizer.step()
            spent += time.monotonic() - started
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "seconds": spent, "steps": steps}
        torch.save(state, data := io.BytesIO())  # PyTorch would not say that the disk is full
        checkpoint.with_suffix(".new").write_bytes(data.getbuffer())
        checkpoint.with_suffix(".new").replace(checkpoint)
        metrics = Metrics(spent, steps * task.examples_a_step, *validate(task))
        report(metrics)
        if spent >= seconds:
            return metrics
