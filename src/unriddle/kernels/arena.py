"""Working memory for a kernel."""

import cython


class Arena:
    """Hands out zeroed memory that lives as long as the arena. Pages that are never touched cost nothing."""

    def __init__(self) -> None:
        self.blocks: list[bytes] = []

    def take(self, count: cython.Py_ssize_t, size: cython.Py_ssize_t) -> cython.p_void:
        """Room for `count` items of `size` bytes."""
        block = bytes(count * size)
        self.blocks.append(block)
        return cython.cast(cython.p_char, block)
