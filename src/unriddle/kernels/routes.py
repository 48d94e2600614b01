"""The order in which a transposition takes a text's characters. `places[i]` is the plaintext's place of character i."""

from array import array

import cython

# A route has a width: of its grid, or its number of rails, or the length of its skip.
ROUTES = (
    "rail fence",
    "down the columns",
    "up the columns",
    "down the columns from the right",
    "up the columns from the right",
    "down and up the columns",
    "up and down the columns",
    "alternate rows",
    "alternate rows from the right",
    "spiral",
    "spiral down",
    "diagonals",
    "skip",
    "skip past the end",
)
RAIL_FENCE, COLUMNS, ROWS, SPIRAL, DIAGONALS, SKIP = 0, 1, 7, 9, 11, 12  # the first route of each sort

_COLUMNS, _ROWS = cython.declare(cython.int, COLUMNS), cython.declare(cython.int, ROWS)
_SPIRAL, _DIAGONALS = cython.declare(cython.int, SPIRAL), cython.declare(cython.int, DIAGONALS)
_SKIP = cython.declare(cython.int, SKIP)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _line(
    places: cython.p_int, start: cython.int, step: cython.int, count: cython.int, length: cython.int
) -> cython.p_int:
    """Add the cells of a straight line that the text reaches, and return where the next goes."""
    for at in range(count):
        if 0 <= start + at * step < length:
            places[0] = start + at * step
            places += 1
    return places


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rail_fence(places: cython.p_int, length: cython.int, rails: cython.int, offset: cython.int) -> cython.void:
    cycle: cython.int = 2 * rails - 2
    for rail in range(rails):
        for turn in range((length + offset) // cycle + 1):
            both: cython.int = 2 if 0 < rail < rails - 1 else 1
            places = _line(places, turn * cycle + rail - offset, cycle - 2 * rail, both, length)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _spiral(places: cython.p_int, length: cython.int, width: cython.int, down: cython.bint) -> cython.void:
    """Inwards from the top left corner."""
    rows: cython.int = (length + width - 1) // width
    along: cython.int = rows if down else width
    across: cython.int = width - 1 if down else rows - 1
    step: cython.int = width if down else 1
    turned: cython.int = 1 if down else width
    at: cython.int = -step
    while along > 0:
        places = _line(places, at + step, step, along, length)
        at += along * step
        along, across, step, turned = across, along - 1, turned, -step


def follow(
    route: cython.int, width: cython.int, offset: cython.int, length: cython.int, places: cython.p_int
) -> cython.bint:
    """Fill `places`, which has room for `length`. False if the route does not take each character once."""
    rows: cython.int = (length + width - 1) // width
    if route < _COLUMNS:
        _rail_fence(places, length, width, offset)
    elif route < _ROWS:
        for number in range(width):
            column: cython.int = width - 1 - number if 2 <= route - _COLUMNS <= 3 else number
            up: cython.int = (route - _COLUMNS + number * (route - _COLUMNS > 3)) & 1
            places = _line(places, column + up * (rows - 1) * width, width * (1 - 2 * up), rows, length)
    elif route < _SPIRAL:
        for row in range(rows):
            back: cython.int = (row + route - _ROWS) & 1
            places = _line(places, row * width + back * (width - 1), 1 - 2 * back, width, length)
    elif route < _DIAGONALS:
        _spiral(places, length, width, route > _SPIRAL)
    elif route < _SKIP:
        for diagonal in range(rows + width - 1):
            first: cython.int = max(diagonal - width + 1, 0)
            places = _line(places, first * width + diagonal - first, width - 1, min(diagonal + 1, rows) - first, length)
    else:  # two quarter turns of grids of different widths come to a skip that counts one place past the end
        spare: cython.int = route - _SKIP
        taken: cython.int = 0
        for at in range(length):
            taken += width if at or spare else 0
            taken -= (length + spare) * (taken >= length + spare)
            if taken == 0 and (at or spare):
                return False
            places[taken - spare] = at
    return True


def route_places(route: cython.int, width: cython.int, offset: cython.int, length: cython.int) -> array:
    places = array("i", [0]) * (length + 1)
    view: cython.int[::1] = places
    if not (0 <= route < len(ROUTES) and 2 <= width < max(length, 3) and 0 <= offset < 2 * width):
        raise ValueError("the route does not fit the text")
    if not follow(route, width, offset, length, cython.address(view[0])):
        raise ValueError("the skip does not reach every character")
    return places[:length]


def key_places(order: bytes, blocks: cython.bint, length: cython.int) -> array:
    """The columns are taken in this order: each whole, or row by row if they are `blocks`."""
    places, width = array("i", [0]) * (length + 1), len(order)
    view: cython.int[::1] = places
    if not order or sorted(order) != list(range(width)):
        raise ValueError("the key does not order the columns")
    rows: cython.int = (length + width - 1) // width
    place: cython.p_int = cython.address(view[0])
    for row in range(rows if blocks else 1):
        for column in order:
            place = _line(place, row * width + column, width, 1 if blocks else rows, length)
    return places[:length]
