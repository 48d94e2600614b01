"""A beam over the orders of a transposition's columns, which lays them side by side from the left.

When the last row is short, where a column starts in the ciphertext depends on how many long ones come before it there.
So a hypothesis guesses that too, within what its other columns allow.
"""

import cython
from cython.cimports.unriddle.kernels.arena import Arena
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, UNMAPPED, Bytes, BytesP, u8

_MOST_ROWS = cython.declare(cython.int, 20)  # that are read

# `columns[rank]` is where the ciphertext's column of that rank has been laid, and `longs[rank]` how many long ones
# come before it. `last` and `before` are the offsets in the ciphertext of the two that were laid last.
Hypothesis = cython.struct(cost=cython.float, last=cython.int, before=cython.int, columns=u8[64], longs=u8[64])
Growth = cython.struct(cost=cython.float, parent=cython.int, rank=cython.int, longs=cython.int)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _offer(heap: cython.pointer[Growth], size: cython.int, growth: Growth) -> cython.void:
    """Put it in place of the dearest of a heap, which is at the top."""
    at: cython.int = 0
    while 2 * at + 1 < size:
        child: cython.int = 2 * at + 1
        child += child + 1 < size and heap[child + 1].cost > heap[child].cost
        if heap[child].cost <= growth.cost:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = growth


@cython.final
@cython.cclass
class _Beam:
    symbols: BytesP
    pairs: cython.p_float
    triples: cython.p_float
    heap: cython.pointer[Growth]
    base: cython.int
    width: cython.int
    rows: cython.int  # of a short column
    long_ones: cython.int
    spacing: cython.int  # in the ciphertext, from one column to the next and from one row to the next
    stride: cython.int

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def join_cost(self, hypothesis: cython.pointer[Hypothesis], start: cython.int, column: cython.int) -> cython.float:
        cost: cython.float = hypothesis.cost
        for row in range(min(self.rows, _MOST_ROWS) if column else 0):
            if cost >= self.heap.cost:
                break
            at: cython.int = row * self.stride
            cell: cython.int = self.symbols[hypothesis.last + at] * self.base + self.symbols[start + at]
            if column == 1:
                cost += self.pairs[cell]
            else:
                cost += self.triples[self.symbols[hypothesis.before + at] * self.base * self.base + cell]
        return cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def grow(
        self, beam: cython.pointer[Hypothesis], parent: cython.int, column: cython.int, size: cython.int
    ) -> cython.void:
        """Offer the heap every way to lay one more column."""
        hypothesis: cython.pointer[Hypothesis] = beam + parent
        own: cython.int = column < self.long_ones
        left: cython.int = -1
        passed: cython.int = 0  # long columns up to and including `left`
        for right in range(self.width + 1):
            if right < self.width and hypothesis.columns[right] == UNMAPPED:
                continue
            until: cython.int = hypothesis.longs[right] if right < self.width else self.long_ones
            for rank in range(left + 1, right):
                fewest: cython.int = max(passed, until - own - (right - rank - 1))
                for longs in range(fewest, min(passed + rank - left - 1, until - own) + 1):
                    cost: cython.float = self.join_cost(hypothesis, rank * self.spacing + longs, column)
                    if cost < self.heap.cost:
                        _offer(self.heap, size, Growth(cost=cost, parent=parent, rank=rank, longs=longs))
            if right < self.width:
                left, passed = right, until + (hypothesis.columns[right] < self.long_ones)


def best_ranks(
    symbols: Bytes, width: cython.int, blocks: cython.bint, grams: tuple, size: cython.int, keep: int
) -> list[bytes]:
    """The best keys, each with the rank of every column, from a beam of this size. `grams` is from `short_grams`."""
    pairs: cython.float[::1] = grams[0]
    triples: cython.float[::1] = grams[1]
    search: _Beam = _Beam()
    search.base = triples.shape[0] // pairs.shape[0]
    if not 1 < width <= min(MAX_SYMBOLS, symbols.shape[0]) or max(symbols) >= search.base or size < 1:
        raise ValueError("the width does not fit the text")
    search.symbols, search.pairs = cython.address(symbols[0]), cython.address(pairs[0])
    search.triples, search.width, search.rows = cython.address(triples[0]), width, symbols.shape[0] // width
    search.long_ones = 0 if blocks else symbols.shape[0] % width
    search.spacing, search.stride = 1 if blocks else search.rows, width if blocks else 1
    # Nothing speaks for any first column, so all of them go on.
    room: cython.int = max(size, width * (search.long_ones + 1))
    arena: Arena = Arena()
    search.heap = cython.cast(cython.pointer[Growth], arena.take(room, cython.sizeof(Growth)))
    beam = cython.cast(cython.pointer[Hypothesis], arena.take(room, cython.sizeof(Hypothesis)))
    grown = cython.cast(cython.pointer[Hypothesis], arena.take(room, cython.sizeof(Hypothesis)))
    live: cython.int = 1
    with cython.nogil:
        for rank in range(width):
            beam.columns[rank] = UNMAPPED
        for column in range(width):
            kept: cython.int = room if column < 3 else size
            for at in range(kept):
                search.heap[at].cost = 1e30
            for parent in range(live):
                search.grow(beam, parent, column, kept)
            live = 0
            for at in range(kept):
                growth: Growth = search.heap[at]
                if growth.cost < 1e29:
                    child: cython.pointer[Hypothesis] = grown + live
                    child[0] = beam[growth.parent]
                    child.cost, child.before, child.last = (
                        growth.cost,
                        child.last,
                        growth.rank * search.spacing + growth.longs,
                    )
                    child.columns[growth.rank], child.longs[growth.rank] = column, growth.longs
                    live += 1
            beam, grown = grown, beam
    ranked = sorted([(beam[at].cost, beam[at].columns[:width]) for at in range(live)])[:keep]
    return [bytes([order.index(column) for column in range(width)]) for _, order in ranked]
