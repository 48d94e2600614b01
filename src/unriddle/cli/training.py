"""`unriddle train`: its settings from the arguments, and its progress."""

import sys
from argparse import Namespace
from pathlib import Path

from unriddle.cli.process import harmless, say
from unriddle.errors import InputError
from unriddle.neural.extras import FROZEN, require


def train(arguments: Namespace) -> int:
    if FROZEN:
        raise InputError("the bundle cannot train: use the Python package, then give the bundle the pack with --model")
    if arguments.minutes or arguments.reader_minutes or (arguments.base is not None and arguments.minutes is None):
        require("training a network", "torch", "torch", "safetensors")
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from unriddle.cli.drawing import console
    from unriddle.train.build import Recipe, build

    adapting = arguments.base is not None
    minutes = 0.25 * adapting if arguments.minutes is None else arguments.minutes
    recipe = Recipe(
        corpus=tuple(map(Path, arguments.corpus)),
        dev=tuple(map(Path, arguments.dev)),
        word_list=arguments.word_list and Path(arguments.word_list),
        base=arguments.base,
        letters=arguments.alphabet,
        keep_accents=arguments.accents == "keep",
        language=arguments.language,
        minutes={"gap": minutes, "reader": arguments.reader_minutes},
        trials=arguments.trials,
        megabytes=arguments.megabytes,
    )
    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console(), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("", total=1)

        def report(message: str, share: float) -> None:
            progress.update(task, description=harmless(message), completed=share)
            if progress.disable:
                say(message)

        summary = build(recipe, Path(arguments.out), replace=arguments.force, report=report)
    for line in summary:
        say(line)
    return 0
