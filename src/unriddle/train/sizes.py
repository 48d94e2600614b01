"""How large each table of a pack may be, and fitting them all into a given compressed size."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

FEWEST_MEGABYTES = 0.5
SPARED = 120_000  # compressed bytes for the manifest, and the tables of print and of accents
DENSE_SHARE = 0.25  # the most that one dense table may have of the whole, before it is compressed

Facts = TypeVar("Facts")
Counted = tuple[dict[str, NDArray[Any]], Facts]


class Sizes(NamedTuple):
    """The most of each, before compression. The defaults suit a corpus of some hundred megabytes."""

    words: int = 560_000
    classes: int = 144
    gram_bytes: int = 25_600_000
    character_bytes: int = 10_500_000
    spelling_bytes: int = 4_000_000
    dense_bytes: int = 1 << 25

    @classmethod
    def shared_out(cls, total: float) -> "Sizes":
        """For about so many compressed bytes in all."""
        own = cls(
            words=round(total / 42),
            classes=max(round((total / 20) ** (1 / 3)), 8),
            gram_bytes=round(0.23 * total),
            character_bytes=round(0.23 * total),
            spelling_bytes=round(0.06 * total),
            dense_bytes=round(DENSE_SHARE * total),
        )
        return cls(*map(min, own, cls()))

    def dense_order(self, symbols: int, highest: int) -> int:
        return next(order for order in range(highest, 0, -1) if symbols**order <= self.dense_bytes)


def _compressed_bytes(tables: Mapping[str, NDArray[Any]]) -> int:
    return sum(len(zlib.compress(table.tobytes())) for table in tables.values())


def counted_within(megabytes: float | None, count: Callable[[Sizes], Counted[Facts]]) -> Counted[Facts]:
    """How well a table compresses shows only once it is made, so they are all made again until they fit."""
    if megabytes is None:
        return count(Sizes())
    total = room = megabytes * 1e6 - SPARED
    dense_bytes = Sizes.shared_out(total).dense_bytes
    while True:
        tables, facts = count(Sizes.shared_out(total)._replace(dense_bytes=dense_bytes))
        if (size := _compressed_bytes(tables)) <= room:
            return tables, facts
        total *= 0.98 * (room / size) ** 1.3
