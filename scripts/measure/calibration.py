"""Confidence against how often the answer is right."""

from itertools import pairwise
from statistics import fmean

from measure.common import Bench, heading, row
from unriddle.parallel import parallel_map
from unriddle.train.calibration import CIPHERS

EDGES = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99, 1.01)


def measure(bench: Bench) -> None:
    trials = [trial for kind, lengths in CIPHERS for trial in bench.trials(kind, lengths)]
    verdicts = [
        (r.confidence, not t.mistakes(r.plaintext))
        for t, r in zip(trials, parallel_map(bench.solve, trials), strict=True)
    ]
    heading("confidence", "answers", "mean confidence", "right")
    points = []
    for low, high in pairwise(EDGES):
        if group := [verdict for verdict in verdicts if low <= verdict[0] < high]:
            points.append([fmean(column) for column in zip(*group, strict=True)])
            row(f"{low} to {min(high, 1)}", len(group), *(f"{value:.1%}" for value in points[-1]))
    if bench.arguments.plot:
        from matplotlib.figure import Figure

        figure = Figure((4.5, 4.5), layout="tight")
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect")
        axes.plot(*zip(*points, strict=True), "o-", label=f"{len(trials):,} ciphers")
        axes.set(xlabel="confidence", ylabel="share right in every letter")
        axes.legend()
        figure.savefig(bench.arguments.plot)
