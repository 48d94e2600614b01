"""The `unriddle` command."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import NoReturn

from unriddle import api
from unriddle.cli.arguments import parse
from unriddle.cli.entry import INTERRUPTED
from unriddle.cli.process import answer, read_text, run_and_exit, say
from unriddle.cli.progress import watched
from unriddle.kernels.deadline import Deadline
from unriddle.options import Options
from unriddle.results import SURE, Decoded, Result

NOT_SOLVED = 3


def _options(arguments: Namespace) -> Options:
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Options)}
    return Options(**{name: value for name, value in given.items() if value is not None})


def _warn(result: Result) -> None:
    """In a pipe, one line if there is cause."""
    if result.confidence < SURE:
        layout, advice = "", "--top 3 shows others"
        if isinstance(result, Decoded):
            layout, advice = f" as the {result.layout} layout", "; ".join(result.notes) or advice
        say(f"unriddle: unsure of this reading{layout} (confidence {result.confidence:.2f}); {advice}")


def _solve(arguments: Namespace) -> int:
    options, text = _options(arguments), read_text(arguments.text, arguments.file)
    deadline, on_terminal = Deadline(options.time_limit), sys.stderr.isatty()
    result = watched(lambda: api.run(api.JOBS[arguments.command], text, options, deadline), deadline, on_terminal)
    asked_anyway = arguments.json or arguments.top is not None or deadline.stopped
    if isinstance(result, Decoded) and result.unread and not asked_anyway:
        say(f"unriddle: not solved: {'; '.join(result.notes)} (--top 1 shows the best guess)")
        return NOT_SOLVED
    if arguments.json:
        answer(json.dumps(result.record(), ensure_ascii=False))
    else:
        answer("\n".join([result.plaintext, *(other.plaintext for other in result.alternatives)]))
    if on_terminal:
        from unriddle.cli.drawing import explain

        explain(text, result, options)
    else:
        _warn(result)
    return INTERRUPTED if deadline.stopped else 0


def _make(maker: Callable[..., str], arguments: Namespace) -> int:
    keywords = {name: value for name, value in vars(arguments).items() if name not in ("command", "text", "file")}
    answer(maker(read_text(arguments.text, arguments.file), **keywords))
    return 0


def _batch(arguments: Namespace) -> int:
    from unriddle.cli.batch import serve

    return serve(arguments.file, _options(arguments))


def _train(arguments: Namespace) -> int:
    from unriddle.cli.training import train

    return train(arguments)


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    **dict.fromkeys(api.JOBS, _solve),
    "encode": lambda arguments: _make(api.encode, arguments),
    "shuffle": lambda arguments: _make(api.shuffle, arguments),
    "batch": _batch,
    "train": _train,
}


def _run() -> int:
    arguments = parse(sys.argv[1:])
    return COMMANDS[arguments.command](arguments)


def main() -> NoReturn:
    run_and_exit("unriddle", _run)
