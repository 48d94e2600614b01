"""When to stop. Kernels look at it as they go, without the GIL."""

import math

import cython
from cython.cimports.cpython.time import monotonic


class Deadline:
    """Tells a search to end at once with the best so far. `stage` tells whoever watches what it is doing."""

    def __init__(self, seconds: "float | None" = None) -> None:
        self.limit = math.inf if seconds is None else monotonic() + seconds
        self.stage, self.stopped = "reading", False

    def passed(self) -> cython.bint:
        return self.stopped or (self.limit < 1e300 and monotonic() > self.limit)

    def stop(self) -> None:
        self.stopped = True

    @property
    def expired(self) -> bool:
        return self.passed()

    @property
    def remaining(self) -> float:
        """In seconds."""
        return 0.0 if self.passed() else self.limit - monotonic()

    def postpone(self, seconds: float) -> None:
        self.limit += seconds
