"""Copies of this process that do a job for it. Much of a short job is Python, which threads cannot run side by side."""

import marshal
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO, NoReturn

Job = Callable[..., Any]


def _serve(job: Job, requests: BinaryIO, replies: BinaryIO) -> NoReturn:
    """Until the parent's end of the pipe is closed, however the parent has ended."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        for stream in range(3):  # or whoever reads the parent's output would wait for this process too
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        while True:
            replies.write(marshal.dumps(job(*marshal.load(requests))))
            replies.flush()
    finally:
        os._exit(0)


class Workers:
    """Make it before any thread starts. Where a process cannot be forked safely, the caller's thread does the job."""

    def __init__(self, job: Job, count: int) -> None:
        self._job, self._idle = job, SimpleQueue[tuple[BinaryIO, BinaryIO] | None]()
        ours: list[BinaryIO] = []
        for _ in range(count):
            pipes = None
            with suppress(OSError):
                pipes = self._forked(ours) if sys.platform == "linux" and count > 1 else None
            self._idle.put(pipes)

    def _forked(self, ours: list[BinaryIO]) -> tuple[BinaryIO, BinaryIO]:
        (requests, asking), (hearing, replies) = (
            (os.fdopen(a, "rb"), os.fdopen(b, "wb")) for a, b in (os.pipe(), os.pipe())
        )
        ours += [asking, hearing]
        with requests, replies:
            if not os.fork():
                for end in ours:
                    end.close()
                _serve(self._job, requests, replies)
        return asking, hearing

    def run(self, *arguments: Any) -> Any:
        """The job on plain data, in an idle worker. Raises `ChildProcessError` if that dies."""
        pipes = self._idle.get()
        try:
            if pipes is None:
                return self._job(*arguments)
            pipes[0].write(marshal.dumps(arguments))
            pipes[0].flush()
            return marshal.load(pipes[1])
        except (EOFError, BrokenPipeError) as error:
            pipes = None
            raise ChildProcessError("its worker was killed, perhaps for want of memory") from error
        finally:
            self._idle.put(pipes)
