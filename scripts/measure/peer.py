"""unriddle beside subbreaker: whole processes, on the same cryptograms."""

import re

from measure.common import Bench, heading, process, row, scores
from unriddle.train.trials import Trial

PUZZLES = (("words", 100), ("words", 300), ("unspaced", 128))


def _ours(trial: Trial) -> str:
    return process(["unriddle", "decode", "--top=1"], trial.text)[1]


def _subbreaker(trial: Trial) -> str:
    return re.split(r"Plaintext:\s", process(["subbreaker", "break", "--lang", "EN", f"--text={trial.text}"])[1])[-1]


def measure(bench: Bench) -> None:
    heading("puzzle", "length", "wrong", "exact", "time", "subbreaker: wrong", "exact", "time")
    for kind, length in PUZZLES:
        trials = bench.trials(kind, length)
        row(kind, length, *scores(trials, _ours), *scores(trials, _subbreaker))
