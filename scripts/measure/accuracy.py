"""Errors and time for each kind of puzzle, by length."""

from measure.common import Bench, heading, row, scores

LENGTHS = {
    "course": (32, 100, 1000),
    "course-break": (100, 1000),
    "words": (32, 100, 1000),
    "unspaced": (64, 128, 1000),
    "homophonic": (400,),
    "unshuffle": (300,),
    "fill": (160,),
}


def measure(bench: Bench) -> None:
    heading("puzzle", "length", "wrong", "exact", "time")
    for kind in bench.arguments.kind or LENGTHS:
        for length in bench.arguments.length or LENGTHS.get(kind, [400]):
            row(kind, length, *scores(bench.trials(kind, length), lambda trial: bench.solve(trial).plaintext))
