"""What each stage buys, on short course ciphers. The first rows only anneal, with one model."""

from functools import partial

import numpy as np

from measure.common import Bench, heading, row, scores
from unriddle import tuning
from unriddle.kernels.annealing import anneal
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.problem import Problem
from unriddle.kernels.transcription import decipher
from unriddle.layouts.course import Course
from unriddle.lm.tables import GRID_STEP, NODE_HEADER, Automaton
from unriddle.train.characters import quantised
from unriddle.train.trials import Trial

RESTARTS, SWEEPS = 8, 1500


def _grid(bench: Bench, order: int) -> np.ndarray:
    """The pack's grid, summed down to a lower order."""
    table, base, full = bench.pack.grid(True)
    joint = np.exp(-GRID_STEP * full * np.asarray(table, float)).reshape(base**order, -1).sum(1)
    return quantised(joint ** (1 / order), GRID_STEP).reshape((base,) * order)


def _annealed(bench: Bench, grid: np.ndarray, by_characters: bool, trial: Trial) -> str:
    alphabet, table = bench.pack.alphabet, bench.pack.table("characters")
    cipher = Course(trial.text, alphabet, False, {}).cipher
    problem, length = (
        Problem(cipher, bench.pack.scorer, (grid.reshape(-1), len(grid), grid.ndim), Deadline()),
        len(cipher),
    )
    hot, cold = (each * length / cipher.symbols * grid.ndim / 4 for each in tuning.SPACED_TEMPERATURES)
    keys = [anneal(problem, cipher.empty_key, seed, SWEEPS, hot, cold) for seed in range(RESTARTS)]

    def cost(plain: bytes) -> int:
        ids = np.frombuffer(plain, np.uint8)
        if by_characters:
            automaton = Automaton(table, alphabet.size)
            rows = np.asarray(table).reshape(-1, automaton.stride)[:, NODE_HEADER:]
            return int(rows[np.asarray(automaton.walk(plain)), ids].sum())
        return int(grid[tuple(ids[at : length - grid.ndim + 1 + at] for at in range(grid.ndim))].sum())

    return alphabet.spell(min((decipher(cipher.ids, key) for key in keys), key=cost))


def measure(bench: Bench) -> None:
    trials = bench.trials("course", range(20, 210))
    bench.load_torch()
    heading("stage", "wrong", "exact", "time")
    for name, order in (
        ("Bigram MCMC", 2),
        ("Trigram MCMC", 3),
        ("Four-gram MCMC, ranked by the full character model", 4),
    ):
        row(name, *scores(trials, partial(_annealed, bench, _grid(bench, order), order == 4)))
    lstm = bench.pack.networks.pop("reader", None)
    row("With the beam and the word n-grams", *scores(trials, lambda trial: bench.solve(trial).plaintext))
    bench.pack.networks |= {"reader": lstm} if lstm else {}
    settings = {"With the word LSTM (default)": {}, "With the gap network (`--effort deep`)": {"effort": "deep"}}
    if bench.arguments.lm:
        settings["With `--lm`"] = {"lm": bench.arguments.lm}
    for name, options in settings.items():
        row(name, *scores(trials, lambda trial, options=options: bench.solve(trial, **options).plaintext))
