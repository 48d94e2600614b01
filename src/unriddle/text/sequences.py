"""What several sequences, of letters or of tokens, have in common."""

from collections.abc import Sequence
from itertools import compress, count
from operator import ne


def shared_opening(rows: Sequence[Sequence[int]]) -> int:
    """How many items they all begin with."""
    first, last = min(rows), max(rows)  # type: ignore[type-var]
    return next(compress(count(), map(ne, first, last)), len(first))
