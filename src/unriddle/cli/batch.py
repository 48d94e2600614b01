"""`unriddle batch`: JSON Lines in and out, in order, each answered as soon as it and those before it are done."""

import gc
import json
import math
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import fields, replace
from functools import partial
from queue import Queue
from threading import Thread
from typing import Any

from unriddle import api
from unriddle.cli.process import answer, opened
from unriddle.cli.workers import Workers
from unriddle.errors import InputError
from unriddle.lm.languages import Languages
from unriddle.neural.rescorers import pretrained_rescorer
from unriddle.options import MAX_CHARACTERS, Options, check_choice
from unriddle.parallel import cores, work_alone
from unriddle.text.files import decoded_line, line_reader

LONGEST_LINE = 6 * MAX_CHARACTERS + 100_000  # a character can take six to escape
ENDLESS_LINE = 500_000_000
WAITING_A_CORE = 256  # so that one slow record does not leave the other cores idle
LONG_LINE = 100_000  # one of these waits for room of its own, to bound memory
NULLABLE = ("breakpoint", "time_limit", "unreadable", "hint", "key", "steps")  # for these, null overrides a flag
FLAGS_ONLY = ("model", "lm")

_KEYS = {field.name for field in fields(Options)}


def _lines(path: str | None) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not blank. One that reaches the limit is cut there, and the rest of it skipped."""
    with opened(path) as raw:
        text = line_reader(raw)
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE or not line.isspace():
                yield number, line
            length = len(line)
            while line and not line.endswith("\n") and length >= LONGEST_LINE:
                length += len(line := text.readline(LONG_LINE))
                if length > ENDLESS_LINE:
                    raise InputError(f"line {number} has no end in {ENDLESS_LINE:,} characters")


def _finite(number: str) -> float:
    if not math.isfinite(float(number)):
        raise ValueError(f"{number:.20} is not a finite number")
    return float(number)


def _request(number: int, line: str) -> dict[str, Any]:
    if len(line) == LONGEST_LINE:
        raise InputError(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters")
    line = decoded_line(line, f"line {number}")
    try:
        request = json.loads(line, parse_constant=_finite, parse_float=_finite)
    except (ValueError, RecursionError) as error:
        raise InputError(f"line {number} is not JSON: {getattr(error, 'msg', error)}") from error
    if not isinstance(request, dict):
        raise InputError(f'line {number} is not a JSON object such as {{"text": "..."}}')
    return request


def _reply(number: int, line: str, defaults: Options) -> tuple[str, bool]:
    """The answer to a line, and whether it failed."""
    work_alone(len(line) <= LONG_LINE)  # few long lines are in hand at once, so each needs all the cores
    record: dict[str, Any] = {}
    try:
        request = _request(number, line)
        if "id" in request:
            record["id"] = request.pop("id")
        if "text" not in request:
            raise InputError(f'line {number} has no "text"')
        task, text = request.pop("task", None), request.pop("text")
        task = "decode" if task is None else task
        check_choice("task", task, list(api.JOBS))
        settings = {key.replace("-", "_"): value for key, value in request.items()}
        for key, value in list(settings.items()):
            if value is None and key in _KEYS and key not in NULLABLE:
                del settings[key]
                continue
            if key in FLAGS_ONLY:
                raise InputError(f"{key!r} is no key of a request: give it to the command as a flag")
            if key not in _KEYS:
                raise InputError(f"unknown key {key!r:.40}")
        record |= api.run(api.JOBS[task], text, replace(defaults, **settings)).record()
    except Exception as error:  # one record never stops the batch
        record["error"] = str(error) if isinstance(error, InputError) else f"failed: {error!r}"
    return json.dumps(record, ensure_ascii=False), "error" in record


def serve(path: str | None, defaults: Options) -> int:
    """Answer every line. Returns the exit status."""
    pack = Languages(defaults).first
    pack.scorer  # noqa: B018  (a bad pack or model is one complaint, not one a record)
    # A pretrained model is too large to load more than once, and a long line takes all the cores by itself.
    in_processes, here = not pretrained_rescorer(pack, defaults), partial(_reply, defaults=defaults)
    gc.freeze()  # what has been imported is then neither searched for garbage nor copied for each worker
    workers = Workers(here, cores()) if in_processes else None

    def reply_to(number: int, line: str) -> tuple[str, bool]:
        try:
            return workers.run(number, line) if workers and len(line) <= LONG_LINE else here(number, line)
        except ChildProcessError as error:
            return json.dumps({"error": f"line {number} failed: {error}"}), True

    waiting: Queue[Future[tuple[str, bool]] | Exception | None] = Queue(WAITING_A_CORE * cores())
    threads = ThreadPoolExecutor(cores())

    def read() -> None:
        long_ones: list[Future[tuple[str, bool]]] = []
        try:
            for number, line in _lines(path):
                waiting.put(reply := threads.submit(reply_to, number, line))
                if len(line) > LONG_LINE:
                    long_ones.append(reply)
                    if len(long_ones) == cores():
                        long_ones.pop(0).result()
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    Thread(target=read, daemon=True).start()
    failed = False
    while (reply := waiting.get()) is not None:
        if isinstance(reply, Exception):
            raise reply
        line, bad = reply.result()
        answer(line)
        failed |= bad
    return int(failed)
