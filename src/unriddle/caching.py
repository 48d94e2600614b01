"""A cached property that takes no lock.

That of Python 3.11 has one lock for all instances of a class, so threads that work on different texts wait in turn.
"""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property:
        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self.compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            vars(instance)[self.compute.__name__] = value = self.compute(instance)
            return value


__all__ = ["cached_property"]
