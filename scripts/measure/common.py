"""Puzzles, timers and tables for every measurement."""

import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from unriddle import Result, api
from unriddle.decipher.catalogue import known_name
from unriddle.lm.languages import Languages
from unriddle.options import Options
from unriddle.train import corpus
from unriddle.train.calibration import KINDS
from unriddle.train.trials import Source, Trial, under

OPENING = 2000  # characters that tell a text's language


def language_of(path: Path, model: str | None) -> str:
    return "auto" if model else api.decode(next(corpus.blocks([path]), "")[:OPENING]).language


def benches(arguments: Namespace) -> list["Bench"]:
    """One for each language that the texts are in."""
    paths: dict[str, list[Path]] = {}
    for path in arguments.texts:
        paths.setdefault(language_of(path, arguments.model), []).append(path)
    return [Bench(arguments, own) for own in paths.values()]


class Bench:
    """Its puzzles are in the language of its texts, which they are solved without being told."""

    def __init__(self, arguments: Namespace, paths: Sequence[Path]) -> None:
        self.arguments, self.texts = arguments, list(corpus.blocks(paths))
        self.pack = Languages(Options(model=arguments.model, language=language_of(paths[0], arguments.model))).first

    def trials(self, kind: str, lengths: int | range, count: int | None = None) -> list[Trial]:
        """`kind` is a kind of trial, or else a name that `encode --cipher` takes."""
        source, make = Source(self.texts, self.pack, self.arguments.seed), KINDS.get(kind) or under(known_name(kind))
        choices = [lengths] if isinstance(lengths, int) else lengths
        return [make(source, source.rng.choice(choices)) for _ in range(count or self.arguments.cases)]

    def solve(self, trial: Trial, **options: object) -> Result:
        return api.run(
            api.JOBS[trial.task], trial.text, Options(model=self.arguments.model, **trial.options, **options)
        )

    def load_torch(self) -> None:
        """So that no row pays for it; that cost is in the speed table."""
        self.solve(self.trials("fill", 50, 1)[0], effort="deep")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*names: str, labels: int = 1) -> None:
    row(*names)
    print("|---" * labels + "|--:" * (len(names) - labels) + "|")


def scores(trials: Sequence[Trial], solve: Callable[[Trial], str]) -> tuple[str, str, str]:
    """The share of units wrong, the share of puzzles exactly right, and the mean time, once all is loaded."""
    solve(trials[0])
    started = time.perf_counter()
    answers = [solve(trial) for trial in trials]
    milliseconds = 1000 * (time.perf_counter() - started) / len(trials)
    wrong = [trial.mistakes(answer) for trial, answer in zip(trials, answers, strict=True)]
    units = sum(len(trial.units(trial.truth)) for trial in trials)
    return f"{100 * sum(wrong) / units:.3g}%", f"{wrong.count(0) / len(trials):.1%}", f"{milliseconds:.1f} ms"


def process(command: Sequence[str | Path], stdin: str = "", **keywords: object) -> tuple[float, str]:
    """The seconds that a whole process takes, and its output."""
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        done = subprocess.run(command, stdin=given, capture_output=True, check=True, **keywords)
        return time.perf_counter() - started, done.stdout.decode()
