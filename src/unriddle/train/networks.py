"""Training a pack's networks."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import torch

from unriddle.lm.pack import Pack
from unriddle.neural.inference import gap_network
from unriddle.train.gap_network import GapTask
from unriddle.train.loop import Metrics, TrainingTask, fit
from unriddle.train.word_counts import WordCounts
from unriddle.train.word_lstm import WordTask
from unriddle.train.writer import PackWriter

ADAPTING_PACE = 0.1


def train_network(
    kind: str,
    writer: PackWriter,
    counted: WordCounts,
    held_out: WordCounts,
    *,
    base: Pack | None,
    seconds: float,
    checkpoint: Path,
    report: Callable[[Metrics], None],
) -> None:
    """Add a network to a writer that has its tables. It goes on, gently, from that of `base`."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    writer.save()
    pack = Pack(writer.folder)
    task: TrainingTask
    if kind == "reader":
        task = WordTask(pack, counted, held_out)
    else:
        task = GapTask(pack.alphabet.size, counted, held_out, gap_network(base) if base else None)
    metrics = fit(task, seconds=seconds, checkpoint=checkpoint, report=report, pace=ADAPTING_PACE if base else 1.0)
    figures = {name: round(value, 4) for name, value in asdict(metrics).items()}
    writer.manifest["networks"][kind] = {"shape": task.store(writer), **figures}
