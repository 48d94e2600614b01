"""The `unriddle` command."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NoReturn

from unriddle import api
from unriddle.cli.arguments import parse
from unriddle.cli.entry import INTERRUPTED
from unriddle.cli.option_files import steps_in, words_in
from unriddle.cli.process import answer, read_text, run_and_exit, say
from unriddle.cli.progress import watched
from unriddle.kernels.deadline import Deadline
from unriddle.options import Options
from unriddle.results import SURE, Decoded, Result

NOT_SOLVED = 3


def _options(arguments: Namespace) -> Options:
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Options)}
    for keyword, flag, reader in (("words", "words_file", words_in), ("steps", "key_from", steps_in)):
        if (path := getattr(arguments, flag, None)) is not None:
            given[keyword] = reader(path)
    return Options(**{name: value for name, value in given.items() if value is not None})


def _text(arguments: Namespace) -> str:
    if arguments.text is not None and os.path.isfile(arguments.text):  # noqa: PTH113 (a text may be no path at all)
        say(f"unriddle: taking {arguments.text!r} as the text itself; -f reads the file of that name")
    return read_text(arguments.text, arguments.file)


def _warn(result: Result) -> None:
    """In a pipe, one line if there is cause."""
    if result.confidence < SURE:
        layout, advice = "", "another may be right" if result.alternatives else "--top 3 shows others"
        if isinstance(result, Decoded):
            layout, advice = f" as the {result.layout} layout", "; ".join(result.notes) or advice
        say(f"unriddle: unsure of this reading{layout} (confidence {result.confidence:.2f}); {advice}")


def _print(text: str, result: Result, options: Options, as_json: bool) -> None:
    """A terminal that gets both streams shows each reading once, in the display."""
    on_terminal = sys.stderr.isatty()
    if as_json:
        answer(json.dumps(result.record(), ensure_ascii=False))
    elif not (on_terminal and sys.stdout.isatty()):
        hints = result.hints if isinstance(result, Decoded) else ()
        answer("\n".join(hints or [result.plaintext, *(other.plaintext for other in result.alternatives)]))
    if on_terminal and not as_json:
        from unriddle.cli.drawing import explain

        explain(text, result, options, whole=sys.stdout.isatty())
    else:
        _warn(result)


def _solve(arguments: Namespace) -> int:
    options, text = _options(arguments), _text(arguments)
    if getattr(arguments, "interactive", False) or getattr(arguments, "blank", False):
        from unriddle.cli.interactive import solve_by_hand

        by_hand, status = solve_by_hand(text, options, blank=arguments.blank)
        answer(json.dumps(by_hand.record(), ensure_ascii=False) if arguments.json else by_hand.plaintext)
        _warn(by_hand)
        return status
    deadline = Deadline(options.time_limit)
    result = watched(
        lambda: api.run(api.JOBS[arguments.command], text, options, deadline), deadline, sys.stderr.isatty()
    )
    asked_anyway = arguments.json or arguments.top is not None or deadline.stopped
    if isinstance(result, Decoded) and result.unread and not asked_anyway:
        say(f"unriddle: not solved: {'; '.join(result.notes)} (--top 1 shows the best guess)")
        return NOT_SOLVED
    _print(text, result, options, arguments.json)
    return INTERRUPTED if deadline.stopped else 0


def _keywords(arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments).items()
    return {
        name: value for name, value in given if name not in ("command", "text", "file", "json") and value is not None
    }


def _encode(arguments: Namespace) -> int:
    made = api.puzzle(_text(arguments), **_keywords(arguments))
    answer(json.dumps(made.record(), ensure_ascii=False) if arguments.json else made.ciphertext)
    return 0


def _shuffle(arguments: Namespace) -> int:
    answer(api.shuffle(_text(arguments), **_keywords(arguments)))
    return 0


def _batch(arguments: Namespace) -> int:
    from unriddle.cli.batch import serve

    return serve(arguments.file, _options(arguments))


def _train(arguments: Namespace) -> int:
    from unriddle.cli.training import train

    return train(arguments)


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    **dict.fromkeys(api.JOBS, _solve),
    "encode": _encode,
    "shuffle": _shuffle,
    "batch": _batch,
    "train": _train,
}


def _run() -> int:
    arguments = parse(sys.argv[1:])
    return COMMANDS[arguments.command](arguments)


def main() -> NoReturn:
    run_and_exit("unriddle", _run)
