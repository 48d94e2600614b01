"""A beam through a row of slots, each with a few ways to fill it: shuffled words, or gaps.

It finds the best path and, by a forward and a backward pass, each option's probability.
"""

from array import array
from collections.abc import Sequence

import cython
from cython.cimports.libc.math import exp, log1p
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memset
from cython.cimports.unriddle.kernels.arena import Arena
from cython.cimports.unriddle.kernels.deadline import Deadline
from cython.cimports.unriddle.lm.scorer import Scorer, clear
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import BytesP, Cache, CacheP, State, u64

Option = tuple[bytes, float]  # symbol ids, and a cost on top of the models'
Slot = tuple[Sequence[Option], bytes, int]  # its options, the ids that follow any of them, and the features of its word

_FAR = cython.declare(cython.double, 1e30)

# `best` is the cost of the best path to a point; `before` and `after` sum over all paths to and from it.
Point = cython.struct(best=cython.double, before=cython.double, after=cython.double, arc=cython.int)
Arc = cython.struct(cost=cython.float, source=cython.int, target=cython.int, option=cython.int)
Hypothesis = cython.struct(best=cython.double, point=cython.int, future=u64, state=State)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _log_add(first: cython.double, second: cython.double) -> cython.double:
    return min(first, second) - log1p(exp(-abs(first - second)))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cheaper(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    a, b = cython.cast(cython.pointer[Hypothesis], first), cython.cast(cython.pointer[Hypothesis], second)
    return (a.best > b.best) - (a.best < b.best) or a.point - b.point


@cython.final
@cython.cclass
class _Lattice:
    scorer: Scorer
    arena: Arena
    text: bytes
    ids: BytesP
    starts: cython.int[::1]  # of each option in `ids`
    extras: cython.float[::1]
    firsts: cython.int[::1]  # each slot's first option
    features: cython.int[::1]
    points: cython.pointer[Point]
    arcs: cython.pointer[Arc]
    beam: cython.pointer[Hypothesis]
    grown: cython.pointer[Hypothesis]
    table: cython.p_int
    cache: CacheP
    live: cython.int
    point_count: cython.int
    arc_count: cython.int
    width: cython.int
    scale: cython.float
    margin: cython.float

    def __init__(self, scorer: Scorer, slots: Sequence[Slot], width: int, scale: float, margin: float) -> None:
        self.scorer, self.width, self.scale, self.margin, self.arena = scorer, width, scale, margin, Arena()
        self.fill(slots)
        reach: cython.Py_ssize_t = 1
        arcs: cython.Py_ssize_t = 1
        widest: cython.Py_ssize_t = 1
        for slot in range(self.features.shape[0]):
            reach *= self.firsts[slot + 1] - self.firsts[slot]
            arcs, widest, reach = arcs + reach, max(widest, reach), min(reach, self.width)
        if not slots or reach < 1:
            raise ValueError("a slot has no options")
        self.points = cython.cast(cython.pointer[Point], self.arena.take(arcs, cython.sizeof(Point)))
        self.arcs = cython.cast(cython.pointer[Arc], self.arena.take(arcs, cython.sizeof(Arc)))
        self.beam = cython.cast(cython.pointer[Hypothesis], self.arena.take(widest, cython.sizeof(Hypothesis)))
        self.grown = cython.cast(cython.pointer[Hypothesis], self.arena.take(widest, cython.sizeof(Hypothesis)))
        self.table = cython.cast(cython.p_int, self.arena.take(2 * widest, cython.sizeof(cython.int)))

    @cython.cfunc
    def fill(self, slots: Sequence[Slot]) -> cython.void:
        """Lay the options end to end, each with its slot's tail."""
        total = sum([len(options) for options, _, _ in slots])
        self.starts, self.extras = array("i", [0]) * (total + 1), array("f", [0]) * total
        self.firsts, self.features = array("i", [0]) * (len(slots) + 1), array("i", [0]) * len(slots)
        pieces: list[bytes] = []
        option: cython.Py_ssize_t = 0
        for slot, (options, tail, features) in enumerate(slots):
            for text, extra in options:
                pieces.append(text)
                pieces.append(tail)
                self.starts[option + 1], self.extras[option] = self.starts[option] + len(text) + len(tail), extra
                option += 1
            self.firsts[slot + 1], self.features[slot] = option, features
        self.text = b"".join(pieces)
        self.ids = self.text
        self.scorer.check(self.text)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def arrive(self, hypothesis: cython.pointer[Hypothesis], count: cython.int, cells: u64) -> cython.int:
        """The number among `grown` of the hypothesis with the same future; `count` if this one is the first."""
        words: u64 = extend(hypothesis.state.history.pair or hypothesis.state.history.last, hypothesis.state.word)
        hypothesis.future = extend(
            extend(words, hypothesis.state.node),
            256 * hypothesis.state.history.classes[0] + hypothesis.state.history.classes[1],
        )
        cell: u64 = (hypothesis.future >> 32) * cells >> 32
        while self.table[cell] >= 0 and self.grown[self.table[cell]].future != hypothesis.future:
            cell = (cell + 1) % cells
        if self.table[cell] < 0:
            self.table[cell], hypothesis.point = count, self.point_count
            self.points[hypothesis.point] = Point(best=_FAR, before=_FAR, after=_FAR, arc=0)
            self.point_count += 1
        return self.table[cell]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, slot: cython.int) -> cython.void:
        """Extend every hypothesis by every option of a slot, merge those with one future, and keep the best."""
        first_arc: cython.int = self.arc_count
        cells: u64 = 2 * self.live * (self.firsts[slot + 1] - self.firsts[slot])
        memset(self.table, 0xFF, cells * cython.sizeof(cython.int))
        count: cython.int = 0
        for i in range(self.live):
            source: cython.pointer[Point] = self.points + self.beam[i].point
            for option in range(self.firsts[slot], self.firsts[slot + 1]):
                hypothesis: cython.pointer[Hypothesis] = self.grown + count
                hypothesis.state = self.beam[i].state
                cost: cython.float = self.extras[option]
                for at in range(self.starts[option], self.starts[option + 1]):
                    cost += self.scorer.step(
                        cython.address(hypothesis.state), self.ids[at], self.features[slot], self.cache
                    )
                cost *= self.scale
                met: cython.pointer[Hypothesis] = self.grown + self.arrive(hypothesis, count, cells)
                count += met == hypothesis
                target: cython.pointer[Point] = self.points + met.point
                target.before = _log_add(target.before, source.before + cost)
                if source.best + cost < target.best:
                    target.best = met.best = source.best + cost
                    target.arc, met.state = self.arc_count, hypothesis.state
                self.arcs[self.arc_count] = Arc(cost=cost, source=self.beam[i].point, target=met.point, option=option)
                self.arc_count += 1
        qsort(self.grown, count, cython.sizeof(Hypothesis), _cheaper)
        self.beam, self.grown, self.live = self.grown, self.beam, 1
        while self.live < min(count, self.width) and self.beam[self.live].best < self.beam.best + self.margin:
            self.live += 1
        # A path that is dropped still counts against the others, as if it went on like the best.
        for i in range(self.live, count):
            self.points[self.beam[i].point].arc = -1
        for arc in range(first_arc, self.arc_count if self.live < count else first_arc):
            if self.points[self.arcs[arc].target].arc < 0:
                self.arcs[arc].target = self.beam.point
                target = self.points + self.beam.point
                target.before = _log_add(target.before, self.points[self.arcs[arc].source].before + self.arcs[arc].cost)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run(
        self,
        deadline: Deadline,
        opening: cython.bint,
        cut: cython.float,
        path: cython.int[::1],
        posteriors: cython.double[::1],
    ) -> cython.void:
        self.scorer.begin(cython.address(self.beam.state), opening)
        self.live = self.point_count = 1
        self.points.after = _FAR
        for slot in range(path.shape[0]):
            if deadline.passed():
                self.width = 1
            self.cross(slot)
        total: cython.double = _FAR
        best: cython.pointer[Point] = self.points + self.beam.point
        for i in range(self.live):
            end: cython.pointer[Point] = self.points + self.beam[i].point
            end.after = self.scale * self.scorer.finish(cython.address(self.beam[i].state), 0, cut, self.cache)
            total = _log_add(total, end.before + end.after)
            if end.best + end.after < best.best + best.after:
                best = end
        for slot in range(path.shape[0] - 1, -1, -1):
            path[slot] = self.arcs[best.arc].option - self.firsts[slot]
            best = self.points + self.arcs[best.arc].source
        for number in range(self.arc_count - 1, -1, -1):
            arc: cython.pointer[Arc] = self.arcs + number
            onward: cython.double = arc.cost + self.points[arc.target].after
            self.points[arc.source].after = _log_add(self.points[arc.source].after, onward)
            posteriors[arc.option] += exp(total - self.points[arc.source].before - onward)


def best_path(
    scorer: Scorer,
    slots: Sequence[Slot],
    deadline: Deadline,
    *,
    width: int,
    scale: float,
    margin: float,
    opening: cython.bint = True,
    cut_cost: cython.float = 30,
    remembered: bytes = b"",
) -> tuple[list[int], list[list[float]]]:
    """The option that each slot has on the best path, and the probabilities of all its options.

    Costs are multiplied by `scale`. The words of `remembered`, a cleaned text, count as likely to recur.
    """
    lattice: _Lattice = _Lattice(scorer, slots, width, scale, margin)
    path: cython.int[::1] = array("i", [0]) * len(slots)
    posteriors = array("d", [0]) * len(lattice.extras)
    view: cython.double[::1] = posteriors
    cache, state = cython.declare(Cache), cython.declare(State)
    scorer.check(remembered)
    words: BytesP = remembered
    length: cython.Py_ssize_t = len(remembered)
    with cython.nogil:
        if length:
            clear(cython.address(cache))
            scorer.begin(cython.address(state), True)
            scorer.read(cython.address(state), words, length, cython.address(cache))
            cache.learning, lattice.cache = False, cython.address(cache)
        lattice.run(deadline, opening, cut_cost, path, view)
    listed = posteriors.tolist()
    return [path[i] for i in range(path.shape[0])], [
        listed[lattice.firsts[i] : lattice.firsts[i + 1]] for i in range(path.shape[0])
    ]
