"""The `unriddle` command."""

import json
import signal
import sys
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import fields
from typing import NoReturn

from unriddle import api
from unriddle.cli.arguments import parse
from unriddle.cli.entry import INTERRUPTED
from unriddle.cli.process import answer, read_text, run_and_exit, say
from unriddle.cli.progress import progress
from unriddle.solve.options import Options
from unriddle.solve.results import SURE, Decoded
from unriddle.solve.work import Clock


def _options(arguments: Namespace) -> Options:
    return Options(
        **{field.name: getattr(arguments, field.name) for field in fields(Options) if field.name in arguments}
    )


def _solve(arguments: Namespace) -> int:
    options, text = _options(arguments), read_text(arguments.text, arguments.file)
    clock, on_terminal = Clock(options.time_limit), sys.stderr.isatty()

    def interrupt(*_: object) -> None:
        """The first Ctrl-C asks for the best so far, and a second for nothing."""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        clock.stop()

    signal.signal(signal.SIGINT, interrupt)
    with progress(clock) if on_terminal else nullcontext():
        result = api.run(arguments.command, text, options, clock)
    if arguments.json:
        answer(json.dumps(result.record(), ensure_ascii=False))
    else:
        answer("\n".join([result.plaintext, *(other.plaintext for other in result.alternatives)]))
    if on_terminal:
        from unriddle.cli.drawing import explain

        explain(text, result)
    elif result.confidence < SURE:
        layout = f" as the {result.layout} layout" if isinstance(result, Decoded) else ""
        say(f"unriddle: unsure of this reading{layout} (confidence {result.confidence:.2f}); --top 3 shows others")
    return INTERRUPTED if clock.stopped else 0


def _dispatch() -> int:
    arguments = parse(sys.argv[1:])
    if arguments.command in api.TASKS:
        return _solve(arguments)
    if arguments.command == "batch":
        from unriddle.cli.batch import serve

        return serve(arguments.file, _options(arguments))
    if arguments.command == "train":
        from unriddle.cli.training import train

        return train(arguments)
    keywords = {name: value for name, value in vars(arguments).items() if name not in ("command", "text", "file")}
    answer(getattr(api, arguments.command)(read_text(arguments.text, arguments.file), **keywords))
    return 0


def main() -> NoReturn:
    run_and_exit("unriddle", _dispatch)
