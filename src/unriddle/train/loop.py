"""The training loop of both networks: it keeps to a time budget and resumes from its checkpoint."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from unriddle.lm.networks import Network

Batch = tuple[list[Tensor], Tensor]  # a network's inputs, and the symbols that it should predict

BATCH = 6144
RATE = 2e-3
FRAGMENT_RATE = 2e-2  # a row is seldom used, so it must learn more each time
WARM_STEPS = 60
EASIEST_KEPT = 0.04
CHECKPOINT_SECONDS = 60.0


@dataclass(frozen=True)
class Standing:
    """How far a network has come, and how it does on held-out text."""

    seconds: float
    examples: int
    nats: float
    accuracy: float


def _loss(network: Network, batch: Batch, rng: np.random.Generator) -> Tensor:
    """An unbiased estimate of the mean loss that skips the backward pass for most easy examples."""
    inputs, targets = batch
    network.train()
    with torch.no_grad():
        missed = 1 - cross_entropy(network(*inputs), targets, reduction="none").neg().exp()
    chance = (2 * missed.clamp(min=0) ** 0.75).clamp(EASIEST_KEPT, 1)
    kept = torch.from_numpy(rng.random(len(targets))).to(chance.device) < chance
    losses = cross_entropy(network(*(part[kept] for part in inputs)), targets[kept], reduction="none")
    return (losses / chance[kept]).sum() / len(targets)


@torch.no_grad()
def validate(network: Network, batch: Batch) -> tuple[float, float]:
    """The mean loss in nats, and the share of symbols predicted."""
    inputs, targets = batch
    network.eval()
    logits = torch.cat([network(*part) for part in zip(*(torch.split(whole, BATCH) for whole in inputs), strict=True)])
    return cross_entropy(logits, targets).item(), (logits.argmax(1) == targets).float().mean().item()


def fit(
    network: Network,
    draw: Callable[[np.random.Generator, int], Batch],
    held_out: Batch,
    *,
    seconds: float,
    checkpoint: Path,
    report: Callable[[Standing], None],
    pace: float = 1.0,
) -> Standing:
    """Train until `seconds` are spent, those in the checkpoint included. `pace` scales the learning rates."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device)

    def moved(batch: Batch) -> Batch:
        return [part.to(device) for part in batch[0]], batch[1].to(device)

    dense = [weight for weight in network.parameters() if weight is not network.fragments.weight]
    groups = [
        {"params": dense, "peak": RATE, "weight_decay": 0.03},
        {"params": [network.fragments.weight], "peak": FRAGMENT_RATE, "weight_decay": 0.003},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    spent, steps = 0.0, 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        spent, steps = saved["seconds"], saved["steps"]

    while True:
        until = min(seconds, spent + min(CHECKPOINT_SECONDS, max(seconds / 10, 1)))
        while spent < until:
            started, rng = time.monotonic(), np.random.default_rng(steps)
            steps += 1
            for group in optimizer.param_groups:
                group["lr"] = pace * group["peak"] * min(steps / WARM_STEPS, 1, 1.25 * (1 - spent / seconds))
            optimizer.zero_grad()
            torch.autograd.backward(_loss(network, moved(draw(rng, BATCH)), rng))
            optimizer.step()
            spent += time.monotonic() - started
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "seconds": spent, "steps": steps}
        torch.save(state, checkpoint.with_suffix(".new"))
        checkpoint.with_suffix(".new").replace(checkpoint)
        standing = Standing(spent, steps * BATCH, *validate(network, moved(held_out)))
        report(standing)
        if spent >= seconds:
            network.cpu()
            return standing
