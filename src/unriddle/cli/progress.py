"""Waiting for a job: Ctrl-C, and progress on a terminal."""

import signal
import threading
from collections.abc import Callable
from typing import TypeVar

from unriddle.kernels.deadline import Deadline

Outcome = TypeVar("Outcome")

PATIENCE = 1.0  # seconds before progress is shown
TICK = 0.1


def watched(job: Callable[[], Outcome], deadline: Deadline, show_progress: bool) -> Outcome:
    """The first Ctrl-C asks the job for the best so far, and a second for nothing.

    The job gets a thread of its own, as Python handles no signal while the main thread is in a kernel.
    """
    outcomes: list[Outcome] = []
    failures: list[Exception] = []

    def work() -> None:
        try:
            outcomes.append(job())
        except Exception as error:
            failures.append(error)

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        deadline.stop()

    signal.signal(signal.SIGINT, interrupt)
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(PATIENCE if show_progress else TICK)
    if show_progress and worker.is_alive():
        from unriddle.cli.drawing import console

        with console().status("") as status:
            while worker.is_alive():
                status.update("stopping" if deadline.stopped else f"{deadline.stage} (Ctrl-C for the best so far)")
                worker.join(TICK)
    while worker.is_alive():
        worker.join(TICK)
    if failures:
        raise failures[0]
    return outcomes[0]
