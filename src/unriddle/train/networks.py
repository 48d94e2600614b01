"""Training a pack's networks."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import torch

from unriddle.lm.neural import network
from unriddle.lm.pack import Pack
from unriddle.train.census import Census
from unriddle.train.guessing import Guessing
from unriddle.train.loop import Lesson, Standing, fit
from unriddle.train.reading import Reading
from unriddle.train.writer import Draft

ADAPTING_PACE = 0.1


def train_network(
    kind: str,
    draft: Draft,
    census: Census,
    held_out: Census,
    *,
    base: Pack | None,
    seconds: float,
    checkpoint: Path,
    report: Callable[[Standing], None],
) -> None:
    """Add a network to a draft that has its tables. It goes on, gently, from that of `base`."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    draft.save()
    pack = Pack(draft.folder)
    lesson: Lesson
    if kind == "reader":
        lesson = Reading(pack, census, held_out)
    else:
        lesson = Guessing(kind, pack.alphabet.size, census, held_out, network(base, kind) if base else None)
    standing = fit(lesson, seconds=seconds, checkpoint=checkpoint, report=report, pace=ADAPTING_PACE if base else 1.0)
    figures = {name: round(value, 4) for name, value in asdict(standing).items()}
    draft.manifest["networks"][kind] = {"shape": lesson.store(draft), **figures}
