"""Beam search over partial keys. It reads left to right and branches where a symbol first appears.

Two more kinds of branch are optional: a word space that the cipher does not show, and the change of key.
"""

from array import array

import cython
from cython.cimports.libc.math import expf, logf
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle.kernels.arena import Arena
from cython.cimports.unriddle.kernels.intrinsics import lowest_bit
from cython.cimports.unriddle.kernels.problem import Problem
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import BATCH, MAX_SYMBOLS, UNMAPPED, BytesP, State, StateP, u8, u64

from unriddle import tuning
from unriddle.kernels.cipher import Segment, Segments
from unriddle.lm.tables import COST_STEP
from unriddle.text.orthography import REPEATED

_MARGIN = cython.declare(cython.float, tuning.BEAM_MARGIN)
_FREQUENCY_WEIGHT = cython.declare(cython.float, tuning.FREQUENCY_WEIGHT)
_JOINT, _NARROW = cython.declare(cython.int, 6), cython.declare(cython.int, 64)
_FAR = cython.declare(cython.float, 1e28)
_BINS = cython.declare(cython.int, 256)
_REPEAT_WEIGHT = cython.declare(cython.float, tuning.BEAM_REPEAT_WEIGHT)
_REPEATED = cython.declare(cython.int, REPEATED)
_STEP = cython.declare(cython.float, COST_STEP)
_LOGS = cython.declare(cython.float[65])
for _count in range(1, 65):
    _LOGS[_count] = logf(_count)

Hypothesis = cython.struct(
    state=State,
    taken=u64,  # the plain ids that the current key has given out
    identity=u64,  # a hash of the choices that still matter
    cost=cython.float,
    split=cython.int,  # the length of the text until the key has changed
    free=u8,
    plain=u8,  # the id that it reads next
    key=u8[128],  # the first key, and then the second
)
Branch = cython.struct(cost=cython.float, parent=cython.int, plain=cython.int)


@cython.final
@cython.cclass
class _BeamSearch:
    problem: Problem
    scorer: Scorer
    arena: Arena
    beam: cython.pointer[Hypothesis]
    spare: cython.pointer[Hypothesis]
    branches: cython.pointer[Branch]
    rivals: cython.p_int
    hints: cython.p_float  # (side, symbol, plain id)
    width: cython.int
    live: cython.int
    best: cython.float
    cutoff: cython.float
    weight: cython.float  # of the costs at this position: low in a repeat, but enough to choose its spaces by
    second: Hypothesis  # the second key as it was given, with the pins
    second_given: cython.bint

    def __init__(self, problem: Problem, width: cython.int) -> None:
        self.problem, self.scorer, self.width, self.arena = problem, problem.scorer, width, Arena()
        room = 4 * width  # the optional space and the change of key can each double the beam
        self.beam = cython.cast(cython.pointer[Hypothesis], self.arena.take(room, cython.sizeof(Hypothesis)))
        self.spare = cython.cast(cython.pointer[Hypothesis], self.arena.take(room, cython.sizeof(Hypothesis)))
        self.branches = cython.cast(cython.pointer[Branch], self.arena.take(room + problem.span, cython.sizeof(Branch)))
        self.rivals = cython.cast(cython.p_int, self.arena.take(2 * room, cython.sizeof(cython.int)))
        self.hints = cython.cast(cython.p_float, self.arena.take(2 * MAX_SYMBOLS**2, cython.sizeof(cython.float)))

    @cython.cfunc
    def hint(self, side: cython.int, start: cython.int, stop: cython.int) -> cython.void:
        """Charge each choice of letter for how badly its frequency suits the symbol's count in a run, repeats aside."""
        counts: cython.int[::1] = array("i", [0]) * self.problem.symbols
        for at in range(start, stop):
            if self.problem.ids[at] >= 0 and not self.problem.features[at] & _REPEATED:
                counts[self.problem.ids[at]] += 1
        span: cython.int = self.problem.span
        share: cython.float = 1e-9
        total: cython.float = 0
        for plain in range(span):
            share += expf(-self.scorer.chars.cost(0, plain))
        for symbol in range(self.problem.symbols):
            total += counts[symbol]
        for symbol in range(self.problem.symbols):
            seen: cython.float = max(counts[symbol] - 1, 0) + 0.3
            for plain in range(span):
                expected: cython.float = total / share * expf(-self.scorer.chars.cost(0, plain)) + 0.3
                deviance: cython.float = expected - seen + seen * logf(seen / expected)
                cell: cython.int = (side * MAX_SYMBOLS + symbol) * MAX_SYMBOLS + plain
                self.hints[cell] = _FREQUENCY_WEIGHT * 8 * logf(1 + deviance / 8)  # words come in bursts

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def adopt(self, hypothesis: cython.pointer[Hypothesis], half: BytesP, barred: u64) -> cython.void:
        hypothesis.taken, hypothesis.free = barred, self.problem.span
        for symbol in range(self.problem.symbols):
            if half[symbol] != UNMAPPED:
                hypothesis.taken |= cython.cast(u64, 1) << half[symbol]
                hypothesis.free -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def change_keys(self, at: cython.int, all_of_them: cython.bint) -> cython.void:
        """Let hypotheses that are still on the first key go on with the second."""
        for i in range(self.live):
            if self.beam[i].split < self.problem.length:
                continue
            changed: cython.pointer[Hypothesis] = self.beam + i
            if not all_of_them:
                changed = self.beam + self.live
                changed[0] = self.beam[i]
                self.live += 1
            changed.split, changed.taken, changed.free = at, self.second.taken, self.second.free
            # With a second key still to find, variants of the first would only crowd the beam.
            changed.identity = extend(changed.identity * (changed.free < self.problem.span), at)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step(self, hypotheses: cython.pointer[Hypothesis], count: cython.int, features: cython.int) -> cython.void:
        """Have each hypothesis read its `plain` id."""
        states, plains, costs = (
            cython.declare(StateP[BATCH]),
            cython.declare(u8[BATCH]),
            cython.declare(cython.float[BATCH]),
        )
        while count:
            size: cython.int = min(count, BATCH)
            for i in range(size):
                states[i], plains[i] = cython.address(hypotheses[i].state), hypotheses[i].plain
            self.scorer.step_all(states, plains, size, features, costs)
            for i in range(size):
                hypotheses[i].cost += self.weight * costs[i]
            hypotheses, count = hypotheses + size, count - size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def end_words(self) -> cython.void:
        """Let hypotheses go on after a space."""
        parents: cython.int = self.live
        for i in range(parents):
            parent: cython.pointer[Hypothesis] = self.beam + i
            if parent.cost + self.scorer.chars.cost(parent.state.node, self.scorer.space) < self.best + _MARGIN:
                self.beam[self.live] = parent[0]
                self.beam[self.live].plain = self.scorer.space
                self.live += 1
        self.step(self.beam + parents, self.live - parents, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def merge(self) -> cython.void:
        """Of hypotheses with the same future, price all but the best out of the beam."""
        slots: u64 = 2 * self.live
        memset(self.rivals, 0xFF, slots * cython.sizeof(cython.int))
        for i in range(self.live):
            hypothesis: cython.pointer[Hypothesis] = self.beam + i
            slot: u64 = (extend(hypothesis.identity, hypothesis.state.word) >> 32) * slots >> 32
            while self.rivals[slot] >= 0:
                rival: cython.pointer[Hypothesis] = self.beam + self.rivals[slot]
                if rival.identity == hypothesis.identity and rival.state.word == hypothesis.state.word:
                    if hypothesis.cost < rival.cost:
                        rival[0] = hypothesis[0]
                    hypothesis.cost = 1e30
                    break
                slot = slot + 1 if slot + 1 < slots else 0
            else:
                self.rivals[slot] = i

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def branch(self, at: cython.int) -> cython.int:
        """List the best ways to read one position, with estimated costs, and return how many there are."""
        symbol: cython.int = self.problem.ids[at]
        pin: cython.int = self.problem.pins[at]
        allowed: u64 = (
            ~cython.cast(u64, 0) >> (64 - self.problem.base) if pin == UNMAPPED else cython.cast(u64, 1) << pin
        )
        letters: u64 = allowed & ~self.problem.banned[max(symbol, 0)] & ~cython.cast(u64, 0) >> (64 - self.problem.span)
        branches: cython.pointer[Branch] = self.branches
        step: cython.float = self.weight * _STEP
        count: cython.int = 0
        bar: cython.float = _FAR  # no dearer branch can get into the beam
        for i in range(self.live):
            hypothesis: cython.pointer[Hypothesis] = self.beam + i
            if hypothesis.cost >= bar:
                continue
            if count > 2 * self.width:
                count, bar = self.prune(count), self.cutoff
            costs: BytesP = self.scorer.chars.costs(hypothesis.state.node)
            side: cython.int = hypothesis.split <= at
            known: cython.int = ~symbol if symbol < 0 else hypothesis.key[side * self.problem.symbols + symbol]
            if known != UNMAPPED:
                branches[count] = Branch(cost=hypothesis.cost + costs[known] * step, parent=i, plain=known)
                count += allowed >> known & 1
                continue
            hints: cython.p_float = self.hints + (side * MAX_SYMBOLS + symbol) * MAX_SYMBOLS
            before: cython.float = hypothesis.cost + _LOGS[hypothesis.free]
            untried: u64 = letters & ~hypothesis.taken
            while untried:
                plain: cython.int = lowest_bit(untried)
                untried &= untried - 1
                cost: cython.float = before + costs[plain] * step + hints[plain]
                branches[count] = Branch(cost=cost, parent=i, plain=plain)
                count += cost < bar
        return self.prune(count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def prune(self, count: cython.int) -> cython.int:
        """Keep the branches that the beam has room for, and return how many they are. Sets `best` and `cutoff`."""
        branches: cython.pointer[Branch] = self.branches
        best: cython.float = _FAR
        for i in range(count):
            best = min(best, branches[i].cost)
        cutoff: cython.float = best + (_MARGIN if count <= self.width else self.widest_margin(count, best))
        kept: cython.int = 0
        for i in range(count):
            branches[kept] = branches[i]
            kept += branches[i].cost < cutoff
        self.best, self.cutoff = best, cutoff
        return min(kept, self.width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def widest_margin(self, count: cython.int, best: cython.float) -> cython.float:
        """That within which at most `width` branches lie, from a histogram; more only if they tie for best."""
        bins = cython.declare(cython.int[257])
        memset(bins, 0, cython.sizeof(bins))
        for i in range(count):
            bins[cython.cast(cython.int, min((self.branches[i].cost - best) * (_BINS / _MARGIN), _BINS))] += 1
        edge: cython.int = 1
        kept: cython.int = bins[0]
        while edge < _BINS and kept + bins[edge] <= self.width:
            kept += bins[edge]
            edge += 1
        return edge * _MARGIN / _BINS

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, at: cython.int) -> cython.void:
        """Replace the hypotheses with their best branches at one position."""
        count: cython.int = self.branch(at)
        symbol: cython.int = self.problem.ids[at]
        for i in range(count):
            plain: cython.int = self.branches[i].plain
            child: cython.pointer[Hypothesis] = self.spare + i
            child[0] = self.beam[self.branches[i].parent]
            child.plain = plain
            child.cost = (
                self.branches[i].cost - self.best - self.weight * self.scorer.chars.cost(child.state.node, plain)
            )
            slot: cython.int = (child.split <= at) * self.problem.symbols + symbol
            if symbol >= 0 and child.key[slot] == UNMAPPED:
                child.key[slot], child.identity = plain, extend(child.identity, plain)
                child.taken |= cython.cast(u64, 1) << plain
                child.free -= 1
            if i % BATCH == BATCH - 1 or i == count - 1:  # while they are still in the processor's cache
                self.step(child - i % BATCH, i % BATCH + 1, self.problem.features[at] & ~_REPEATED)
        self.beam, self.spare, self.live, self.best = self.spare, self.beam, count, 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self) -> cython.void:
        """Close each hypothesis's last word, and move it to the start of the text."""
        features: cython.int = self.problem.features[self.problem.length] & ~_REPEATED
        for i in range(self.live):
            state: cython.pointer[State] = cython.address(self.beam[i].state)
            self.beam[i].cost += self.scorer.finish(state, features, self.problem.cut_cost, cython.NULL)
            self.scorer.begin(state, self.problem.opening)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, key: BytesP, start: cython.int, steps: cython.int, low: cython.int, high: cython.int) -> cython.void:
        length: cython.int = self.problem.length
        memcpy(self.beam.key, key, 2 * self.problem.symbols)
        self.adopt(self.beam, key, self.problem.barred)
        self.adopt(cython.address(self.second), key + self.problem.symbols, 0)
        self.scorer.begin(cython.address(self.beam.state), self.problem.opening and start == 0)
        self.beam.split, self.live = length, 1
        for step in range(steps):
            at: cython.int = (start + step) % length
            if self.problem.deadline.passed():
                self.width = 1
            self.weight = _REPEAT_WEIGHT if self.problem.features[at] & _REPEATED else 1
            if low <= at <= high:
                self.change_keys(at, at == high)
            if not self.problem.spaced and step and at:
                self.end_words()
            # A given second key ranks the first keys by the word at the joint; the rest only fills its gaps.
            if at == high + _JOINT and self.second_given:
                self.width = min(self.width, _NARROW)
            if not self.problem.spaced:
                self.merge()
            self.read(at)
            if at == length - 1:
                self.finish()


def beam_search(
    problem: Problem, before: bytes, changes: range, after: bytes, run: range, width: int, keep: int
) -> list[Segments]:
    """The best `keep` extensions of two partial keys after reading `run`. The key changes somewhere in `changes`.

    If that is empty there is only the first key, and `run` may wrap around the end of the text.
    """
    low: cython.int = changes.start if changes else problem.length
    high: cython.int = changes[len(changes) - 1] if changes else problem.length
    start: cython.int = run.start
    steps: cython.int = len(run)
    if problem.homophonic or not 0 <= start <= low <= high <= problem.length or width < 1:
        raise ValueError("the beam cannot take this cipher")
    keys: u8[::1] = problem.joined((Segment(0, before),)) + problem.joined((Segment(0, after),))
    first, second = cython.address(keys[0]), cython.address(keys[problem.symbols])
    if not (problem.pin(first, 0, low, problem.barred) and problem.pin(second, high, problem.length, 0)):
        return []
    search: _BeamSearch = _BeamSearch(problem, width)
    search.second_given = after != problem.cipher.empty_key
    search.hint(0, 0, low)
    search.hint(1, high, problem.length)
    with cython.nogil:
        search.run(first, start, steps, low, high)
    costs = [search.beam[i].cost for i in range(search.live)]
    found: dict[Segments, None] = {}
    for at in sorted(range(search.live), key=costs.__getitem__):
        hypothesis: cython.pointer[Hypothesis] = search.beam + cython.cast(cython.int, at)
        both: bytes = cython.cast(cython.p_char, hypothesis.key)[: 2 * problem.symbols]
        found[problem.cipher.changing(both[: problem.symbols], hypothesis.split, both[problem.symbols :])] = None
        if len(found) == keep:
            break
    return list(found)
