"""A transposition's key: what it costs, its step, and moving a text's characters by it."""

import math
import re
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from unriddle.errors import InputError
from unriddle.kernels.routes import COLUMNS, RAIL_FENCE, ROUTES, SKIP, key_places, route_places
from unriddle.options import MAX_COLUMNS
from unriddle.results import Step

NAMES = RAILS, COLUMNAR, BLOCKS, ROUTE = "rail-fence", "columnar", "blocks", "route"
# Which characters move. The others stay where they are.
MOVED = {"letters": re.compile(r"[^\W\d_]"), "visible": re.compile(r"\S"), "all": re.compile(r"[^\r\n]")}
KIND_COST = 5.0


class Order(NamedTuple):
    """One of `kernels.routes` with its width and offset or, if there are `ranks`, a keyed order of columns."""

    name: str
    route: int = 0
    width: int = 0
    offset: int = 0
    ranks: bytes = b""

    @classmethod
    def of_route(cls, route: int, width: int, offset: int = 0) -> "Order":
        return cls({RAIL_FENCE: RAILS, COLUMNS: COLUMNAR}.get(route, ROUTE), route, width, offset)

    @classmethod
    def of_step(cls, step: Step) -> "Order":
        if isinstance(key := step["key"], list):
            return cls(step["cipher"], width=len(key), ranks=bytes(rank - 1 for rank in key))
        route = ROUTES.index(step["route"]) if "route" in step else (RAILS, COLUMNAR).index(step["cipher"])
        return cls.of_route(route, key, step.get("offset", 0))

    @classmethod
    def of_key(cls, name: str, key: str) -> list["Order"]:
        """What a user may mean by a width, by the columns' ranks, or by a keyword whose letters rank them."""
        numbers = [*map(int, re.findall("[0-9]{1,6}", key))]
        as_digits = [*map(int, filter(str.isdecimal, key))]
        ranked = len(as_digits) > 2 and sorted(as_digits) in ([*range(len(as_digits))], [*range(1, len(as_digits) + 1)])
        if name in (RAILS, ROUTE) or (name == COLUMNAR and len(numbers) == 1 and not ranked):
            if len(numbers) != 1 or numbers[0] < 2:
                raise InputError(f"{name} takes a number from 2 up for its --key, not {key!r:.40}")
            routes = {RAILS: [RAIL_FENCE], COLUMNAR: [COLUMNS]}.get(name, range(COLUMNS + 1, len(ROUTES)))
            offsets = range(min(2 * numbers[0] - 2, MAX_COLUMNS) if name == RAILS else 1)
            return [cls.of_route(route, numbers[0], offset) for route in routes for offset in offsets]
        marks = (as_digits if len(numbers) == 1 else numbers) or [*map(ord, filter(str.isalpha, key.lower()))]
        if not 2 <= len(marks) <= MAX_COLUMNS or (len(numbers) > 1 and len({*marks}) < len(marks)):
            raise InputError(f"{name} takes a keyword or the ranks of 2 to {MAX_COLUMNS} columns for its --key")
        columns = sorted(range(len(marks)), key=marks.__getitem__)
        return [
            cls(name, width=len(marks), ranks=bytes(ranks))
            for ranks in (map(columns.index, range(len(marks))), columns)
        ]

    @property
    def cost(self) -> float:
        cost = KIND_COST + math.log(self.width) * (1.5 if self.route < SKIP else 1) + math.lgamma(len(self.ranks) + 1)
        return cost + math.log(len(ROUTES)) * (self.name == ROUTE) + (1 + math.log(2 * self.width)) * bool(self.offset)

    @property
    def columns(self) -> bytes:
        """In the order in which they are taken."""
        return bytes(sorted(range(len(self.ranks)), key=self.ranks.__getitem__))

    def places(self, length: int) -> "array[int]":
        try:
            if self.ranks:
                return key_places(self.columns, self.name == BLOCKS, length)
            return route_places(self.route, self.width, self.offset, length)
        except ValueError as error:
            raise InputError(f"the key of {self.name} does not fit a text of {length} characters") from error

    def step(self, moved: str) -> dict[str, Any]:
        """A keyed order's `key` has the rank of each column, from 1. Any other's is its width."""
        step = {"cipher": self.name, "key": [rank + 1 for rank in self.ranks] or self.width, "moved": moved}
        return step | (
            {"route": ROUTES[self.route]} if self.name == ROUTE else {"offset": self.offset} if self.offset else {}
        )


def offsets_of(text: str, moved: str) -> list[int]:
    return [char.start() for char in MOVED[moved].finditer(text)]


def rearranged(text: str, offsets: Sequence[int], order: Order, *, undoing: bool) -> str:
    chars = list(text)
    for offset, place in zip(offsets, order.places(len(offsets)), strict=True):
        if undoing:
            chars[offsets[place]] = text[offset]
        else:
            chars[offset] = text[offsets[place]]
    return "".join(chars)
