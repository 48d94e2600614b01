"""Work on all cores. Results never depend on how many there are."""

import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CGROUPS, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")

_thread = threading.local()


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
    """Make `parallel_map` stay on this thread, as one of a pool that already fills the cores."""
    _thread.alone = alone


def parallel_map(job: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """`job` on each item, on all cores, with the outcomes in order.

    These are bare threads because importing `concurrent.futures` takes as long as most searches.
    """
    listed = list(items)
    if len(listed) < 2 or cores() == 1 or getattr(_thread, "alone", False):
        return list(map(job, listed))
    waiting, failures = enumerate(listed), list[BaseException]()
    outcomes: dict[int, Outcome] = {}

    def work() -> None:
        work_alone()
        try:
            while not failures and (task := next(waiting, None)):
                outcomes[task[0]] = job(task[1])
        except BaseException as error:
            failures.append(error)
        work_alone(False)

    helpers = [threading.Thread(target=work, daemon=True) for _ in range(min(cores(), len(listed)) - 1)]
    for helper in helpers:
        helper.start()
    work()
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]
    return [outcomes[at] for at in range(len(listed))]
