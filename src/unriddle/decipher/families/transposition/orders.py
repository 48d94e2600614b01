"""The likeliest orders for a text's symbols: by the language's n-grams, or by repeats if a key hides the letters."""

import math
from array import array
from collections.abc import Iterator
from functools import lru_cache
from random import Random

from unriddle import tuning
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.transposition.key import BLOCKS, COLUMNAR, RAILS, Order
from unriddle.kernels.column_beam import best_ranks
from unriddle.kernels.dense import DenseTable, short_grams
from unriddle.kernels.routes import COLUMNS, RAIL_FENCE, ROUTES, SKIP
from unriddle.kernels.transposition import Judge
from unriddle.lm.pack import Pack
from unriddle.options import MAX_COLUMNS
from unriddle.ranking.probability import logistic

READ, READ_FOR_REPEATS = 400, 1200  # symbols that are judged while searching
MOST_RAILS = 30
SHORT, MOST_SKIPPED = 400, 1500  # the longest texts in which every grid is tried, and every skip
NARROW, NARROW_UNDER_A_KEY = 120, 40  # in any text, grids are tried that are this narrow, or complete
FEWEST_ROWS, FEWEST_ROWS_UNDER_A_KEY = 4, 30
MOST_WHOLE_COLUMNS = 26  # blocks may be wider, as they have no short columns to guess at
KEYED_WIDTHS, WIDTHS_UNDER_A_KEY = 21, 10  # wider keys are for later rounds
BEAM, POLISHED, POLISH_STEPS, POLISH_HEAT = 48, 2, 12, 1.5  # for a budget of 1; the steps are for each column
PROMISING = 0.88  # of what the same symbols cost in a random order, under which a key is polished
MARGIN = 14.0  # in the dense table, within which orders are read in full
BROKEN_JOINT = 0.4  # half of what more an n-gram costs when it spans two rows that do not belong together
IN_ORDER_ODDS = 4.0  # their logarithm, before the joints are seen
REPEATS_STEPS = 24  # of annealing, for each pair of columns

Candidates = dict[Order, float]


@lru_cache(maxsize=4)
def _grams(pack: Pack, spaced: bool) -> "tuple[array[float], array[float]]":
    return short_grams(pack.scorer, spaced)


def _routes(judge: Judge, length: int, narrow: int, margin: float, request: Request) -> Iterator[tuple[Order, float]]:
    complete = [width for width in range(2, length) if width <= narrow or not length % width]
    any_width = range(2, length) if narrow == NARROW else complete
    for route in range(len(ROUTES)):
        widths = any_width if route == COLUMNS or length <= (MOST_SKIPPED if route >= SKIP else SHORT) else complete
        widths = range(2, min(MOST_RAILS, narrow)) if route == RAIL_FENCE else widths
        if request.allows(Order.of_route(route, 2).name) and not request.deadline.expired:
            for cost, width, offset in judge.routes(route, array("i", widths), route == RAIL_FENCE, margin):
                yield Order.of_route(route, width, offset), cost


def _keyed(widths: range, request: Request) -> Iterator[tuple[str, int]]:
    for width in widths:
        yield from (
            (name, width) for name in (COLUMNAR, BLOCKS) if request.allows(name) and not request.deadline.expired
        )


def by_language(symbols: bytes, spaced: bool, pack: Pack, budget: int, request: Request) -> Candidates:
    """Each with its cost in the dense table and its key's. Wider keys are not tried once one gives language."""
    judge, length = Judge(symbols, READ, DenseTable(pack.grid(spaced))), len(symbols)
    found = (
        {order: cost + order.cost for order, cost in _routes(judge, length, NARROW, MARGIN, request)}
        if budget == 1
        else {}
    )
    widest = min(length // FEWEST_ROWS, KEYED_WIDTHS if budget == 1 else MAX_COLUMNS)
    language = tuning.DENSE_LANGUAGE * (min(length, READ) - 4)
    scrambled = DenseTable(pack.grid(spaced)).cost(bytes(Random(0).sample(symbols, min(length, READ))))
    for name, width in _keyed(range(2, widest + 1), request):
        best = min(found, key=found.__getitem__, default=None)
        if best and found[best] < language and width > 2 * best.width:  # a key may half work at half its width
            break
        if name == COLUMNAR and width > MOST_WHOLE_COLUMNS:
            continue
        size = BEAM * budget**3 // (1 if width <= KEYED_WIDTHS else budget**2)
        for start in best_ranks(symbols, width, name == BLOCKS, _grams(pack, spaced), size, POLISHED):
            promising = judge.anneal(start, name == BLOCKS, 0, 0, 0, 0)[start] < PROMISING * scrambled
            steps = POLISH_STEPS * width * budget**2 * promising
            walk = judge.anneal(
                start, name == BLOCKS, request.options.seed % 2**32 + budget, steps, POLISH_HEAT, MARGIN
            )
            lowest = min(walk.values())
            orders = (
                (Order(name, width=width, ranks=ranks), cost) for ranks, cost in walk.items() if cost < lowest + MARGIN
            )
            found |= {order: cost + order.cost for order, cost in orders}
    return found


def turns_of(order: Order) -> Iterator[Order]:
    """The keys that start at each of its columns. Their texts differ mostly at the ends, where n-grams say little."""
    return (order._replace(ranks=order.ranks[at:] + order.ranks[:at]) for at in range(len(order.ranks)))


def by_repeats(symbols: bytes, period: int, budget: int, request: Request) -> Candidates:
    """Each with how many more repeats it makes than a random order does, in units of their spread."""
    judge, length, rng = (
        Judge(symbols, READ_FOR_REPEATS, None, period),
        len(symbols),
        Random(request.options.seed + budget),
    )
    chance = [judge.anneal(bytes(rng.sample(range(61), 61)), False, 0, 0, 0, 0).popitem()[1] for _ in range(12)]
    mean = sum(chance) / len(chance)
    spread = math.sqrt(sum((each - mean) ** 2 for each in chance) / len(chance)) + 1
    found = dict(_routes(judge, length, NARROW_UNDER_A_KEY // (1 if period == 1 else 3), spread, request))
    widest = min(
        length // FEWEST_ROWS_UNDER_A_KEY, WIDTHS_UNDER_A_KEY * budget if period == 1 else WIDTHS_UNDER_A_KEY - 2
    )
    for name, width in _keyed(range(2, widest + 1), request):
        start, steps = (
            bytes(rng.sample(range(width), width)),
            REPEATS_STEPS * width * width * budget // (1 if period == 1 else 3),
        )
        walk = judge.anneal(
            start, name == BLOCKS, rng.getrandbits(32), min(steps, 4 * math.factorial(width)), spread * 2, 0
        )
        found[Order(name, width=width, ranks=min(walk, key=walk.__getitem__))] = min(walk.values())
    return {order: (mean - cost) / spread for order, cost in found.items()}


def rows_in_order(plain: bytes, spaced: bool, order: Order, pack: Pack) -> float:
    """The chance that the rows follow on from each other. Each may read well though they are in the wrong order."""
    table, length = DenseTable(pack.grid(spaced)), len(plain)
    width = length / min(order.width, length - order.width) if order.route >= SKIP else order.width
    if order.name == RAILS or width < 2 * table.order:
        return 1.0
    starts = (round(row * width) for row in range(1, round(length / width)))
    joints = [plain[at - table.order + 2 : at + table.order - 2] for at in starts]
    usual = table.cost(plain) / length + BROKEN_JOINT
    return logistic(IN_ORDER_ODDS + sum(usual * (len(each) - table.order + 1) - table.cost(each) for each in joints))
