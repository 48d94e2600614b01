"""Time and peak memory of each interface, from short texts to the longest."""

import json
import sys
import time
from statistics import median

from measure.common import Bench, heading, process, row
from unriddle import InputError
from unriddle.decipher.codes import CODES
from unriddle.decipher.families import Need, families
from unriddle.train.trials import Trial

LAYOUTS_AND_JOBS = ("course", "course-break", "words", "unspaced", "homophonic", "unshuffle", "fill")
LENGTHS = (20, 1000, 1_000_000)

# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(time.perf_counter() - started, peak)
"""


def _kinds() -> list[str]:
    """The layouts and jobs, one cipher of each family, and a code."""
    firsts = [family.names[0] for need in Need for family in families(need)]
    return [*LAYOUTS_AND_JOBS, *firsts[1:], CODES[0].name]


def _watched(command: list[str], text: str) -> list[float]:
    """A process's seconds and megabytes."""
    return list(map(float, process([sys.executable, "-c", WATCHER, *command], text)[1].split()))


def _flags(trial: Trial, model: str | None) -> list[str]:
    flags = [trial.task, *(["--model", model] if model else []), "--top=1"]  # so that even an unread text is answered
    for name, value in trial.options.items():
        flags.append(f"--{name}" if value is True else f"--no-{name}" if value is False else f"--{name}={value}")
    return flags


def _in_python(bench: Bench, trial: Trial) -> float:
    started = time.perf_counter()
    bench.solve(trial)
    return time.perf_counter() - started


def measure(bench: Bench) -> None:
    bundles, model = bench.arguments.bundle, bench.arguments.model
    programs = ["unriddle", *(bundle / "unriddle" for bundle in bundles)]
    print(
        f"import numpy: {1000 * median(process([sys.executable, '-c', 'import numpy'])[0] for _ in range(9)):.0f} ms\n"
    )
    for program in programs:
        process([program, "--version"])
    heading("puzzle", "length", "Python", "batch", "command", *(bundle.name for bundle in bundles), "peak memory")
    for kind in bench.arguments.kind or _kinds():
        for length in bench.arguments.length or LENGTHS:
            try:
                trials = bench.trials(kind, length, 1 if length > 10_000 else min(bench.arguments.cases, 5))
            except InputError:  # it is past this kind's limit
                continue
            many = trials if length > 10_000 else bench.trials(kind, length)
            lines = "\n".join(json.dumps({"task": each.task, "text": each.text, **each.options}) for each in many)
            flags = _flags(trials[0], model)
            runs = [[_watched([program, *flags], trial.text) for trial in trials] for program in programs]
            seconds = [
                median(_in_python(bench, trial) for trial in trials),
                process(["unriddle", "batch", *flags[1 : 1 + 2 * bool(model)]], lines)[0] / len(many),
                *(median(taken for taken, _ in own) for own in runs),
            ]
            peak = max(megabytes for _, megabytes in runs[0])
            row(kind, f"{length:,}", *(f"{1000 * each:,.0f} ms" for each in seconds), f"{peak:.0f} MB")
