"""Training the word LSTM, which is stored in the form that `neural/word_lstm.py` runs without PyTorch."""

from collections.abc import Iterator
from types import MappingProxyType
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from torch import Tensor, nn

from unriddle.lm.pack import Pack
from unriddle.neural.word_lstm import ONE
from unriddle.train.loop import DEVICE
from unriddle.train.word_counts import PERIOD, WordCounts
from unriddle.train.words import classes_of, hashes_of
from unriddle.train.writer import PackWriter

SHAPE = {"word_width": 96, "width": 256}
MOST_WORDS, FEWEST_SIGHTINGS = 45_000, 5  # any other word is known only by its class
ROWS, ROW = 64, 36  # a batch has this many runs of this many words
RIVALS, RIVAL_SETS = 448, 8  # the words that stand in for the whole vocabulary, and how many such sets a batch has
NORMAL_WEIGHT = 0.2  # of the penalty that makes the outputs sum to 1 unaided, so that one can be had without the rest
HELD_OUT_ROWS = 256


class WordNetwork(nn.Module):
    """Each token's vector serves both to read it and to predict it."""

    def __init__(self, tokens: int, word_width: int, width: int) -> None:
        super().__init__()
        self.vectors = nn.Parameter(0.1 * torch.randn(tokens, word_width))
        self.cell = nn.LSTM(word_width, width)
        self.out = nn.Linear(width, word_width)

    def forward(self, vectors: Tensor) -> Tensor:
        """From the vectors of a text, (words, batch, word_width), to what it expects after each."""
        expected: Tensor = self.out(self.cell(vectors)[0])
        return expected


class WordTask:
    """A `TrainingTask`. Tokens are the period, the classes, and then the words in the order of their hashes."""

    rates = (6e-3, 1.5e-2)
    # A long memory of each row's gradients keeps a rare word from leaping whenever it is drawn as a rival.
    table_settings = MappingProxyType({"weight_decay": 0.01, "betas": (0.9, 0.9995)})
    examples_a_step = ROWS * ROW

    def __init__(self, pack: Pack, counted: WordCounts, held_out: WordCounts) -> None:
        self.pack = pack
        ranked = np.argsort(-counted.counts, kind="stable")[: MOST_WORDS + 1]
        words = [counted.words[at] for at in ranked if at != PERIOD and counted.counts[at] >= FEWEST_SIGHTINGS]
        self.keys = np.unique(self._keys(words))
        self.first_word = 1 + pack.scorer.classes
        stream = self._tokens(counted)
        counts = np.bincount(stream, minlength=self.first_word + len(self.keys)) + 1.0
        self.priors = torch.tensor(np.log(counts / counts.sum()), dtype=torch.float32, device=DEVICE)
        self.inclusion = _inclusion(counts**0.75, min(RIVALS, len(counts)))
        self.rows = sliding_window_view(stream, ROW + 1)
        tests = sliding_window_view(np.resize(self._tokens(held_out), max(len(held_out.stream), ROW + 1)), ROW + 1)
        self.tests = tests[np.linspace(0, len(tests) - 1, HELD_OUT_ROWS).astype(int)]
        self.network = WordNetwork(len(counts), **SHAPE).to(DEVICE)
        self.table = self.network.vectors

    def _keys(self, words: list[bytes]) -> NDArray[np.uint32]:
        return (hashes_of(words, self.pack.alphabet.space) >> 32).astype(np.uint32)

    def _tokens(self, counted: WordCounts) -> NDArray[np.int32]:
        keys = self._keys(counted.words)
        own = self.first_word + np.searchsorted(self.keys, keys)
        tokens = np.where(np.isin(keys, self.keys), own, 1 + classes_of(counted.words, self.pack))
        tokens[PERIOD] = 0
        return tokens.astype(np.int32)[counted.stream]

    def loss(self, rng: np.random.Generator) -> Tensor:
        """A softmax over the right token and a systematic sample of the others."""
        rows = torch.tensor(self.rows[rng.integers(len(self.rows), size=ROWS)].T, dtype=torch.int64, device=DEVICE)
        order = rng.permutation(len(self.inclusion))
        ends = np.cumsum(self.inclusion[order])
        steps = np.arange(round(ends[-1])) + rng.random((RIVAL_SETS, 1))
        drawn = order[np.searchsorted(ends, steps).clip(max=len(order) - 1)]
        rivals = torch.tensor(drawn, device=DEVICE)
        weights = self.priors[rivals] - torch.tensor(np.log(self.inclusion[drawn]), dtype=torch.float32, device=DEVICE)
        # One look-up for both, as each costs a gradient the size of the table.
        vectors = nn.functional.embedding(torch.cat([rows.flatten(), rivals.flatten()]), self.table)
        text, others = vectors[: rows.numel()].view(*rows.shape, -1), vectors[rows.numel() :]
        expected = self.network(text[:-1])
        right = ((expected * text[1:]).sum(2) + self.priors[rows[1:]]).view(RIVAL_SETS, -1)
        wrong = torch.baddbmm(
            weights[:, None], expected.view(*right.shape, -1), others.view(*rivals.shape, -1).transpose(1, 2)
        ).masked_fill(rows[1:].reshape(*right.shape, 1) == rivals[:, None], -30)
        total: Tensor = torch.logaddexp(wrong.logsumexp(2), right)
        return torch.mean(total - right + NORMAL_WEIGHT * total.square())

    def predictions(self) -> Iterator[tuple[Tensor, Tensor]]:
        for rows in torch.split(torch.tensor(self.tests.T, dtype=torch.int64, device=DEVICE), ROWS // 4, 1):
            yield (self.network(self.table[rows[:-1]]) @ self.table.T + self.priors).flatten(0, 1), rows[1:].flatten()

    def store(self, writer: PackWriter) -> dict[str, int]:
        state = {name: weight.cpu().numpy() for name, weight in self.network.state_dict().items()}
        scales, vectors = _scaled(state["vectors"], 127, "i1")
        keys = np.concatenate([np.zeros(self.first_word, np.uint32), self.keys])
        writer.add_table("reader-words", _records(keys.astype("<u4"), scales, vectors))
        for name, weights, biases in (
            ("input", "cell.weight_ih_l0", "cell.bias_ih_l0"),
            ("recurrent", "cell.weight_hh_l0", "cell.bias_hh_l0"),
            ("output", "out.weight", "out.bias"),
        ):
            scales, rows = _scaled(state[weights], ONE, "<i2")
            writer.add_table(f"reader-{name}", _records(scales, state[biases].astype("<f4"), rows))
        return SHAPE


def _scaled(rows: NDArray[np.float32], most: int, kind: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row as a scale, and whole numbers up to `most`."""
    scales = np.maximum(np.abs(rows).max(1), 1e-9) / most
    return scales.astype("<f4"), np.rint(rows / scales[:, None]).astype(kind)


def _records(*columns: NDArray[Any]) -> NDArray[np.uint8]:
    return np.hstack([column.reshape(len(column), -1).view(np.uint8) for column in columns])


def _inclusion(weights: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """Chances, in proportion to the weights but at most 1, that add up to `count`."""
    probabilities: NDArray[np.float64] = weights / weights.sum()
    for _ in range(50):
        probabilities = np.minimum(probabilities * count / probabilities.sum(), 1)
    return probabilities
