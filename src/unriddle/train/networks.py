"""Training a pack's networks."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray

from unriddle.lm.networks import KINDS, Network
from unriddle.train import examples
from unriddle.train.census import Census
from unriddle.train.characters import Ids
from unriddle.train.loop import Batch, Standing, fit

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
SIGHTINGS = 2  # the speller meets any word about this often, so that it learns spelling and not the commonest words
HELD_OUT_EXAMPLES = 40_000
ADAPTING_PACE = 0.1


def _letters_of(census: Census, chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The positions in `census.text()` of the letters of some of its words."""
    lengths = np.array([len(word) + (at > 0) for at, word in enumerate(census.words)], np.uint16)[census.stream]
    return np.flatnonzero(np.repeat(chosen, lengths))


def _examples(kind: str, census: Census, held_out: Census, size: int) -> tuple[Callable[..., Batch], Batch]:
    rng = np.random.default_rng(0)
    text: Ids = census.text()
    if kind == "gap":
        return partial(examples.gaps, text, size), examples.gaps(held_out.text(), size, rng, HELD_OUT_EXAMPLES, edges=0)
    sampled = rng.random(len(census.stream)) * census.counts[census.stream] < SIGHTINGS
    known = {word for word, count in zip(census.words, census.counts, strict=True) if count}
    new = np.array([word not in known for word in held_out.words])[held_out.stream]
    tests = _letters_of(held_out, new if new.sum() > 20 else held_out.stream > 0)
    draw = partial(examples.spellings, text, _letters_of(census, sampled), size)
    return draw, examples.spellings(held_out.text(), tests, size, rng, HELD_OUT_EXAMPLES)


def train_network(
    kind: str,
    census: Census,
    held_out: Census,
    size: int,
    *,
    start: Network | None,
    seconds: float,
    checkpoint: Path,
    report: Callable[[Standing], None],
) -> tuple[bytes, dict[str, Any]]:
    """A network's file, and its entry in the manifest. It goes on from `start`, gently, if there is one."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network = KINDS[kind](**(start.shape if start else {"size": size, **SHAPES[kind]}))
    if start:
        network.load_state_dict(start.state_dict())
    else:
        network.randomise()
    draw, tests = _examples(kind, census, held_out, size)
    pace = ADAPTING_PACE if start else 1.0
    standing = fit(network, draw, tests, seconds=seconds, checkpoint=checkpoint, report=report, pace=pace)
    weights = safetensors.torch.save({name: weight.half() for name, weight in network.state_dict().items()})
    return weights, {"shape": network.shape, **{name: round(value, 4) for name, value in asdict(standing).items()}}
