"""Time and cores. Results never depend on how many cores there are."""

import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

IMPORT_SECONDS = 2.0
CGROUPS, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")

_thread = threading.local()


class Clock:
    """Tells a search when to stop with the best so far, and whoever watches what it is doing."""

    def __init__(self, seconds: float | None = None) -> None:
        self.deadline = math.inf if seconds is None else time.monotonic() + seconds
        self.stage, self.stopped = "reading", False

    def stop(self) -> None:
        self.deadline, self.stopped = -math.inf, True

    @property
    def expired(self) -> bool:
        return time.monotonic() > self.deadline

    @property
    def too_late_to_load(self) -> bool:
        """Whether importing PyTorch would overrun the time limit."""
        return time.monotonic() + IMPORT_SECONDS * ("torch" not in sys.modules) > self.deadline


def _control_groups() -> Iterator[Path]:
    """The folders of this process's control groups and of all above them, any of which may set a quota."""
    try:
        entries = [line.split(":", 2) for line in OWN_CGROUPS.read_text().splitlines()]
    except OSError:
        return
    for _, controllers, path in entries:
        if not controllers or "cpu" in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (CGROUPS / ("cpu" if controllers else "") / folder for folder in (own, *own.parents))


@cache
def cores() -> int:
    """The cores that this process may use: those it is bound to, or fewer under a quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for folder in _control_groups():
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                count = min(count, math.ceil(quota / period)) if quota > 0 else count
    return count


def work_alone(alone: bool = True) -> None:
    """Make `spread` stay on this thread, as one of a pool that already fills the cores."""
    _thread.alone = alone


@cache
def _helpers(_process: int) -> ThreadPoolExecutor:
    """One pool for each process, as threads do not survive a fork."""
    return ThreadPoolExecutor(cores(), initializer=work_alone)


def spread(job: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """`job` on each item, on all cores, with the outcomes in order."""
    listed = list(items)
    if len(listed) < 2 or cores() == 1 or getattr(_thread, "alone", False):
        return list(map(job, listed))
    return list(_helpers(os.getpid()).map(job, listed))
