"""Errors and time for every kind of step that `encode` can make."""

from measure.common import Bench, heading, row, scores
from unriddle.decipher.catalogue import kinds

LENGTH = 400


def measure(bench: Bench) -> None:
    heading("cipher", "length", "wrong", "exact", "time")
    for name in kinds():
        for length in bench.arguments.length or [LENGTH]:
            row(name, length, *scores(bench.trials(name, length), lambda trial: bench.solve(trial).plaintext))
