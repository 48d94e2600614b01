"""Beam search over partial keys. It reads left to right and branches where a symbol first appears.

Two more kinds of branch are optional: a word space that the cipher does not show, and the change of key.
"""

from array import array

import cython
from cython.cimports.libc.math import expf, logf
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import MAX_SYMBOLS, UNMAPPED, BytesP, State, u8, u64
from cython.cimports.unriddle.search.arena import Arena
from cython.cimports.unriddle.search.problem import Problem

from unriddle import tuning
from unriddle.lm.tables import COST_STEP

_MARGIN = cython.declare(cython.float, tuning.BEAM_MARGIN)
_FREQUENCY_WEIGHT = cython.declare(cython.float, tuning.FREQUENCY_WEIGHT)
_FAR = cython.declare(cython.float, 1e28)
_BINS = cython.declare(cython.int, 256)
_STEP = cython.declare(cython.float, COST_STEP)

Guess = cython.struct(
    state=State,
    taken=u64,  # the plain ids that the current key has given out
    identity=u64,  # a hash of the choices that still matter
    cost=cython.float,
    split=cython.int,  # the length of the text until the key has changed
    free=cython.int,
    key=u8[128],
)
Branch = cython.struct(cost=cython.float, parent=cython.int, plain=cython.int)


@cython.final
@cython.cclass
class _Beam:
    problem: Problem
    scorer: Scorer
    arena: Arena
    guesses: cython.pointer[Guess]
    spare: cython.pointer[Guess]
    branches: cython.pointer[Branch]
    rivals: cython.p_int
    hints: cython.p_float  # (side, symbol, plain id)
    width: cython.int
    live: cython.int
    best: cython.float
    second: Guess  # the second key as it was given

    def __init__(self, problem: Problem, width: cython.int) -> None:
        self.problem, self.scorer, self.width, self.arena = problem, problem.scorer, width, Arena()
        room = 4 * width  # the optional space and the change of key can each double the beam
        self.guesses = cython.cast(cython.pointer[Guess], self.arena.take(room, cython.sizeof(Guess)))
        self.spare = cython.cast(cython.pointer[Guess], self.arena.take(room, cython.sizeof(Guess)))
        self.branches = cython.cast(cython.pointer[Branch], self.arena.take(room * problem.span, cython.sizeof(Branch)))
        self.rivals = cython.cast(cython.p_int, self.arena.take(2 * room, cython.sizeof(cython.int)))
        self.hints = cython.cast(cython.p_float, self.arena.take(2 * MAX_SYMBOLS**2, cython.sizeof(cython.float)))

    @cython.cfunc
    def hint(self, side: cython.int, counts: cython.int[::1]) -> cython.void:
        """Charge each choice of letter for how badly its frequency suits the symbol's count."""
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
    def adopt(self, guess: cython.pointer[Guess], half: BytesP, barred: u64) -> cython.void:
        guess.taken, guess.free = barred, self.problem.span
        for symbol in range(self.problem.symbols):
            if half[symbol] != UNMAPPED:
                guess.taken |= cython.cast(u64, 1) << half[symbol]
                guess.free -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def change_keys(self, at: cython.int, all_of_them: cython.bint) -> cython.void:
        """Let guesses that are still on the first key go on with the second."""
        for i in range(self.live):
            if self.guesses[i].split < self.problem.length:
                continue
            changed: cython.pointer[Guess] = self.guesses + i
            if not all_of_them:
                changed = self.guesses + self.live
                changed[0] = self.guesses[i]
                self.live += 1
            changed.split, changed.taken, changed.free = at, self.second.taken, self.second.free
            # With a second key still to find, variants of the first would only crowd the beam.
            changed.identity = extend(changed.identity * (changed.free < self.problem.span), at)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def end_words(self) -> cython.void:
        """Let guesses go on after a space."""
        for i in range(self.live):
            parent: cython.pointer[Guess] = self.guesses + i
            if parent.cost + self.scorer.chars.cost(parent.state.node, self.scorer.space) < self.best + _MARGIN:
                child: cython.pointer[Guess] = self.guesses + self.live
                child[0] = parent[0]
                child.cost += self.scorer.step(cython.address(child.state), self.scorer.space, 0, cython.NULL)
                self.live += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def merge(self) -> cython.void:
        """Of guesses with the same future, price all but the best out of the beam."""
        slots: u64 = 2 * self.live
        memset(self.rivals, 0xFF, slots * cython.sizeof(cython.int))
        for i in range(self.live):
            guess: cython.pointer[Guess] = self.guesses + i
            slot: u64 = (extend(guess.identity, guess.state.word) >> 32) * slots >> 32
            while self.rivals[slot] >= 0:
                rival: cython.pointer[Guess] = self.guesses + self.rivals[slot]
                if rival.identity == guess.identity and rival.state.word == guess.state.word:
                    if guess.cost < rival.cost:
                        rival[0] = guess[0]
                    guess.cost = 1e30
                    break
                slot = slot + 1 if slot + 1 < slots else 0
            else:
                self.rivals[slot] = i

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def branch(self, at: cython.int) -> cython.int:
        """List the ways to read one position, with estimated costs, and return how many there are."""
        symbol: cython.int = self.problem.ids[at]
        pin: cython.int = self.problem.pins[at]
        allowed: u64 = ~cython.cast(u64, 0) if pin == UNMAPPED else cython.cast(u64, 1) << pin
        branches: cython.pointer[Branch] = self.branches
        count: cython.int = 0
        best: cython.float = 1e29
        for i in range(self.live):
            guess: cython.pointer[Guess] = self.guesses + i
            if guess.cost > best + _MARGIN:
                continue
            costs: BytesP = self.scorer.chars.costs(guess.state.node)
            side: cython.int = guess.split <= at
            known: cython.int = ~symbol if symbol < 0 else guess.key[side * self.problem.symbols + symbol]
            if known != UNMAPPED:
                if allowed >> known & 1:
                    branches[count] = Branch(cost=guess.cost + costs[known] * _STEP, parent=i, plain=known)
                    best = min(best, branches[count].cost)
                    count += 1
                continue
            hints: cython.p_float = self.hints + (side * MAX_SYMBOLS + symbol) * MAX_SYMBOLS
            before: cython.float = guess.cost + logf(guess.free)
            closed: u64 = guess.taken | ~allowed
            for plain in range(self.problem.span):  # half of the search's time, so it is written without jumps
                cost: cython.float = (
                    before + costs[plain] * _STEP + hints[plain] + _FAR * cython.cast(cython.int, closed >> plain & 1)
                )
                branches[count] = Branch(cost=cost, parent=i, plain=plain)
                best = min(best, cost)
                count += cost < min(best + _MARGIN, _FAR / 2)
        self.best = best
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cutoff(self, count: cython.int) -> cython.float:
        """A cost that at most `width` branches are under, from a histogram; more only if they tie for best."""
        if count <= self.width:
            return self.best + _MARGIN
        bins = cython.declare(cython.int[257])
        memset(bins, 0, cython.sizeof(bins))
        for i in range(count):
            bins[cython.cast(cython.int, min((self.branches[i].cost - self.best) * (_BINS / _MARGIN), _BINS))] += 1
        edge: cython.int = 1
        kept: cython.int = bins[0]
        while edge < _BINS and kept + bins[edge] <= self.width:
            kept += bins[edge]
            edge += 1
        return self.best + edge * _MARGIN / _BINS

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def best_branches(self, count: cython.int) -> cython.int:
        """Move the branches that the beam has room for to the front, and return how many they are."""
        cutoff: cython.float = self.cutoff(count)
        kept: cython.int = 0
        for i in range(count):
            self.branches[kept] = self.branches[i]
            kept += self.branches[i].cost < cutoff
        return min(kept, self.width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, at: cython.int) -> cython.void:
        """Replace the guesses with their best branches at one position."""
        count: cython.int = self.best_branches(self.branch(at))
        symbol: cython.int = self.problem.ids[at]
        self.live = 0
        for i in range(count):
            plain: cython.int = self.branches[i].plain
            child: cython.pointer[Guess] = self.spare + self.live
            child[0] = self.guesses[self.branches[i].parent]
            child.cost = self.branches[i].cost - self.best - self.scorer.chars.cost(child.state.node, plain)
            child.cost += self.scorer.step(cython.address(child.state), plain, self.problem.marks[at], cython.NULL)
            slot: cython.int = (child.split <= at) * self.problem.symbols + symbol
            if symbol >= 0 and child.key[slot] == UNMAPPED:
                child.key[slot], child.identity = plain, extend(child.identity, plain)
                child.taken |= cython.cast(u64, 1) << plain
                child.free -= 1
            self.live += 1
        self.guesses, self.spare, self.best = self.spare, self.guesses, 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self) -> cython.void:
        """Close each guess's last word, and move it to the start of the text."""
        mark: cython.int = self.problem.marks[self.problem.length]
        for i in range(self.live):
            state: cython.pointer[State] = cython.address(self.guesses[i].state)
            self.guesses[i].cost += self.scorer.finish(state, mark, self.problem.cut_cost, cython.NULL)
            self.scorer.begin(state, self.problem.opening)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, key: BytesP, start: cython.int, steps: cython.int, low: cython.int, high: cython.int) -> cython.void:
        length: cython.int = self.problem.length
        memcpy(self.guesses.key, key, 2 * self.problem.symbols)
        self.adopt(self.guesses, key, self.problem.barred)
        self.adopt(cython.address(self.second), key + self.problem.symbols, 0)
        self.scorer.begin(cython.address(self.guesses.state), self.problem.opening and start == 0)
        self.guesses.split, self.live = length, 1
        for step in range(steps):
            at: cython.int = (start + step) % length
            if low <= at <= high:
                self.change_keys(at, at == high)
            if not self.problem.spaced and step and at:
                self.end_words()
            if not self.problem.spaced:
                self.merge()
            self.read(at)
            if at == length - 1:
                self.finish()


def beam_search(
    problem: Problem, key: bytes, run: range, changes: range, width: int, keep: int
) -> list[tuple[bytes, int]]:
    """The best `keep` extensions of a partial key, each with its split, after reading `run`.

    `run` may wrap around the end of the text if `changes`, the positions where the key may change, is empty.
    """
    low: cython.int = changes.start if changes else problem.length
    high: cython.int = changes[len(changes) - 1] if changes else problem.length
    start: cython.int = run.start
    steps: cython.int = len(run)
    if problem.homophonic or not 0 <= start <= low or width < 1:
        raise ValueError("the beam cannot take this cipher")
    own: u8[::1] = problem.checked(key)
    if not problem.pin(cython.address(own[0]), low, high):
        return []
    beam: _Beam = _Beam(problem, width)
    beam.hint(0, array("i", problem.counts(0, low)))
    beam.hint(1, array("i", problem.counts(high, problem.length)))
    with cython.nogil:
        beam.run(cython.address(own[0]), start, steps, low, high)
    costs = [beam.guesses[i].cost for i in range(beam.live)]
    found: list[tuple[bytes, int]] = []
    for at in sorted(range(beam.live), key=costs.__getitem__):
        guess: cython.pointer[Guess] = beam.guesses + cython.cast(cython.int, at)
        keyed = (cython.cast(cython.p_char, guess.key)[: 2 * problem.symbols], guess.split)
        if keyed not in found:
            found.append(keyed)
        if len(found) == keep:
            break
    return found
