"""Progress on a terminal while a search runs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from unriddle.solve.work import Clock

PATIENCE = 1.0  # seconds before progress is shown


@contextmanager
def progress(clock: Clock) -> Iterator[None]:
    """Show what the search is doing, once it has taken long enough for anyone to wonder."""
    done = threading.Event()

    def watch() -> None:
        if done.wait(PATIENCE):
            return
        from unriddle.cli.drawing import console

        with console().status("") as status:
            while not done.is_set():
                status.update("stopping" if clock.stopped else f"{clock.stage} (Ctrl-C for the best so far)")
                done.wait(0.1)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
