"""What several sequences, of letters or of tokens, have in common."""

from collections.abc import Sequence


def shared_opening(rows: Sequence[Sequence[int]]) -> int:
    """How many items they all begin with."""
    unlike = (at for at, items in enumerate(zip(*rows, strict=False)) if len(set(items)) > 1)
    return next(unlike, min(map(len, rows)))
