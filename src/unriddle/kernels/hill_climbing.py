"""Scoring keys in full, and hill climbing under the word model."""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle.kernels.incremental import IncrementalScorer
from cython.cimports.unriddle.kernels.problem import Problem
from cython.cimports.unriddle.kernels.spacing import insert_spaces, respace
from cython.cimports.unriddle.kernels.word_costs import read_words
from cython.cimports.unriddle.lm.types import Bytes, BytesP, u8

from unriddle import tuning
from unriddle.kernels.cipher import Scored, Segments

_SLACK = cython.declare(cython.float, tuning.SWAP_SLACK)
_SLACK_A_WINDOW = cython.declare(cython.float, tuning.SWAP_SLACK_A_WINDOW)
_WORST = cython.declare(cython.float, 30)
_AMPLE = cython.declare(cython.float, tuning.AMPLE_LENGTH)
_NEARBY = cython.declare(cython.int, 14)
_CLOSE = cython.declare(cython.float, 4)  # a step that may be this near the best is scored exactly
_PASSES = cython.declare(cython.int, 8)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _slack(scorer: IncrementalScorer, slot: cython.int, plain: cython.int) -> cython.float:
    """By how much the dense table may misjudge a step. The longer the text, the surer it is."""
    windows: cython.float = scorer.touched(slot) + scorer.touched(scorer.partner(slot, plain))
    return _SLACK + _SLACK_A_WINDOW * windows * min(_AMPLE / scorer.problem.length, 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _complete(scorer: IncrementalScorer, bold: cython.bint) -> cython.void:
    """Give guessed slots the letters that the dense table likes. If `bold`, also take any step that it is sure of."""
    for _ in range(_PASSES):
        moved: cython.bint = False
        for i in range(scorer.movers):
            slot: cython.int = scorer.movable[i]
            for plain in range(scorer.problem.span if bold or scorer.guessed[slot] else 0):
                other: cython.int = scorer.partner(slot, plain)
                guessed: cython.bint = scorer.guessed[slot] and (other < 0 or scorer.guessed[other])
                wanted: cython.float = 0 if guessed else -_slack(scorer, slot, plain)
                if (bold or guessed) and other < slot and scorer.change(slot, plain, 0) < wanted:
                    scorer.move(slot, plain)
                    moved = True
        if not moved:
            return


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _worse_nearby(scorer: IncrementalScorer, old: BytesP, limit: cython.float) -> cython.bint:
    """Whether the words around the symbols that differ from `old` already cost `limit` more.

    It looks only while that is quicker than scoring the whole text.
    """
    new, scratch = cython.address(scorer.plain[0]), cython.address(scorer.scratch[0])
    scorer.decipher()
    total: cython.double = 0
    budget: cython.int = scorer.problem.length // 3
    at: cython.int = 0
    while at < scorer.problem.length and total <= limit:
        if new[at] == old[at]:
            at += 1
            continue
        start: cython.int = max(at - _NEARBY, 0)
        stop: cython.int = at + 1
        while at < stop:
            if new[at] != old[at]:
                stop = min(at + _NEARBY, scorer.problem.length)
            at += 1
        budget -= stop - start
        if budget < 0:
            break
        total += scorer.problem.text_cost(new, start, stop, scratch) - scorer.problem.text_cost(
            old, start, stop, scratch
        )
    return total > limit


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _respaced_cost(scorer: IncrementalScorer, old: BytesP, length: cython.Py_ssize_t) -> cython.double:
    """What an unspaced text costs if it keeps the spaces of `old`, of this `length`, away from the changed letters."""
    links = cython.cast(cython.p_int, cython.address(scorer.scratch[0]))
    worded = cython.address(scorer.scratch[8 * scorer.problem.length])
    scorer.decipher()
    cut_cost: cython.float = scorer.problem.cut_cost
    length = respace(scorer.problem.scorer, old, length, cython.address(scorer.plain[0]), cut_cost, links, worded)
    features = cython.address(scorer.problem.features[0])
    return read_words(
        scorer.problem.scorer,
        worded,
        length,
        features,
        False,
        scorer.problem.opening,
        cut_cost,
        cython.NULL,
        cython.NULL,
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _remember(scorer: IncrementalScorer, current: cython.pointer[u8]) -> cython.Py_ssize_t:
    """Write the plaintext, with restored spaces if it has none, and return its length."""
    plain, length = cython.address(scorer.plain[0]), scorer.problem.length
    if scorer.problem.spaced:
        memcpy(current, plain, length)
        return length
    links = cython.cast(cython.p_int, cython.address(scorer.scratch[0]))
    opening, cut_cost = scorer.problem.opening, scorer.problem.cut_cost
    return insert_spaces(scorer.problem.scorer, plain, length, opening, cut_cost, links, current)


def score(problem: Problem, candidates: list[Segments], bold: cython.bint = False) -> list[Scored]:
    """Complete partial keys and score them. Those that the pins or bans rule out are dropped."""
    scorers: dict[tuple[int, ...], object] = {}
    results = []
    text_cost: cython.double = 0
    for segments in candidates:
        own: Bytes = problem.joined(segments)
        starts = tuple([start for start, _ in segments])
        if starts not in scorers:
            scorers[starts] = IncrementalScorer(problem, starts)
        scorer: IncrementalScorer = scorers[starts]
        if scorer.feasible:
            with cython.nogil:
                scorer.load(cython.address(own[0]))
                _complete(scorer, bold)
                cost: cython.double = scorer.full_cost(cython.address(text_cost))
            if not scorer.breaks_a_ban():
                results.append(Scored(cost, scorer.segments(cython.address(scorer.key[0])), text_cost))
    return results


def hill_climb(problem: Problem, start: Segments, margin: cython.float, slack: cython.float = 1) -> list[Scored]:
    """Take every step that lowers the full cost. Returns the keys met within `margin` of the best so far.

    `slack` scales how bad a step may look in the dense table and still be tried.
    """
    own: Bytes = problem.joined(start)
    scorer: IncrementalScorer = IncrementalScorer(problem, tuple([at for at, _ in start]))
    text_cost: cython.double = 0
    with cython.nogil:
        scorer.load(cython.address(own[0]))
        lowest: cython.double = scorer.full_cost(cython.address(text_cost))
    results = [Scored(lowest, scorer.segments(cython.address(scorer.key[0])), text_cost)]
    steps: cython.int = scorer.movers * problem.span
    fruitless: cython.int = 0
    room: u8[::1] = bytearray(2 * problem.length)
    current = cython.address(room[0])
    with cython.nogil:
        length: cython.Py_ssize_t = _remember(scorer, current)
        for turn in range(_PASSES * steps):
            fruitless += 1
            if fruitless > steps:
                break
            slot: cython.int = scorer.movable[turn // problem.span % scorer.movers]
            plain: cython.int = turn % problem.span
            limit: cython.float = slack * _slack(scorer, slot, plain)
            if scorer.partner(slot, plain) > slot or scorer.change(slot, plain, min(limit, slack * _WORST)) > limit:
                continue
            if problem.deadline.passed():
                break
            old: cython.int = scorer.key[slot]
            scorer.move(slot, plain)
            cost: cython.double = 1e30
            if not problem.spaced:
                text_cost = _respaced_cost(scorer, current, length)
                cost = text_cost + scorer.key_cost()
            if cost < lowest + _CLOSE or (problem.spaced and not _worse_nearby(scorer, current, slack * margin + 2)):
                cost = scorer.full_cost(cython.address(text_cost))
            if cost < lowest + margin:
                with cython.gil:
                    results.append(Scored(cost, scorer.segments(cython.address(scorer.key[0])), text_cost))
            if cost < lowest:
                lowest, fruitless, length = cost, 0, _remember(scorer, current)
            else:
                scorer.move(slot, old)
    return results
