"""Scoring keys in full, and climbing from one under the word model.

A result is (key, split, cost, the text's part of that cost). Its key maps exactly the symbols that occur.
"""

import cython
from cython.cimports.unriddle.lm.types import Bytes, BytesP, u8
from cython.cimports.unriddle.search.problem import Problem
from cython.cimports.unriddle.search.walk import Walk

from unriddle import tuning

Scored = tuple[bytes, int, float, float]

_SLACK = cython.declare(cython.float, tuning.SWAP_SLACK)
_SLACK_A_WINDOW = cython.declare(cython.float, tuning.SWAP_SLACK_A_WINDOW)
_WORST = cython.declare(cython.float, 30)
_NEARBY = cython.declare(cython.int, 14)
_PASSES = cython.declare(cython.int, 8)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _slack(walk: Walk, slot: cython.int, plain: cython.int) -> cython.float:
    """By how much the grid may misjudge a step."""
    return _SLACK + _SLACK_A_WINDOW * (walk.touched(slot) + walk.touched(walk.partner(slot, plain)))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _complete(walk: Walk, bold: cython.bint) -> cython.void:
    """Give guessed slots the letters that the grid likes. If `bold`, also take any step that it is sure of."""
    for _ in range(_PASSES):
        moved: cython.bint = False
        for i in range(walk.movers):
            slot: cython.int = walk.movable[i]
            for plain in range(walk.problem.span if bold or walk.guessed[slot] else 0):
                other: cython.int = walk.partner(slot, plain)
                guessed: cython.bint = walk.guessed[slot] and (other < 0 or walk.guessed[other])
                wanted: cython.float = 0 if guessed else -_slack(walk, slot, plain)
                if (bold or guessed) and other < slot and walk.change(slot, plain, 0) < wanted:
                    walk.move(slot, plain)
                    moved = True
        if not moved:
            return


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _worse_nearby(walk: Walk, old: BytesP, limit: cython.float) -> cython.bint:
    """Whether the words around the symbols that differ from `old` already cost `limit` more.

    It looks only while that is quicker than scoring the whole text.
    """
    new, scratch = cython.address(walk.plain[0]), cython.address(walk.scratch[0])
    walk.problem.decipher(cython.address(walk.key[0]), walk.split, new)
    total: cython.double = 0
    budget: cython.int = walk.problem.length // 3
    at: cython.int = 0
    while at < walk.problem.length and total <= limit:
        if new[at] == old[at]:
            at += 1
            continue
        start: cython.int = max(at - _NEARBY, 0)
        stop: cython.int = at + 1
        while at < stop:
            if new[at] != old[at]:
                stop = min(at + _NEARBY, walk.problem.length)
            at += 1
        budget -= stop - start
        if budget < 0:
            break
        total += walk.problem.text_cost(new, start, stop, scratch) - walk.problem.text_cost(old, start, stop, scratch)
    return total > limit


def score(problem: Problem, keys: list[tuple[bytes, int]], bold: cython.bint = False) -> list[Scored]:
    """Complete partial keys, each with its split, and score them. Those that the pins rule out are dropped."""
    walks: dict[int, object] = {}
    results = []
    text_cost: cython.double = 0
    for key, split in keys:
        if split not in walks:
            walks[split] = Walk(problem, split)
        walk: Walk = walks[split]
        own: Bytes = problem.checked(key)
        if walk.feasible:
            with cython.nogil:
                walk.load(cython.address(own[0]))
                _complete(walk, bold)
                cost: cython.double = walk.full_cost(cython.address(text_cost))
            results.append((bytes(walk.key), split, cost, text_cost))
    return results


def polish(problem: Problem, key: bytes, split: int, margin: cython.float, slack: cython.float = 1) -> list[Scored]:
    """Take every step that lowers the full cost. Returns the keys met within `margin` of the best so far.

    `slack` scales how bad a step may look on the grid and still be tried.
    """
    walk: Walk = Walk(problem, split)
    own: Bytes = problem.checked(key)
    text_cost: cython.double = 0
    with cython.nogil:
        walk.load(cython.address(own[0]))
        lowest: cython.double = walk.full_cost(cython.address(text_cost))
    results = [(bytes(walk.key), split, lowest, text_cost)]
    steps: cython.int = walk.movers * problem.span
    fruitless: cython.int = 0
    standing: u8[::1] = bytearray(walk.plain)
    with cython.nogil:
        for turn in range(_PASSES * steps):
            fruitless += 1
            if fruitless > steps:
                break
            slot: cython.int = walk.movable[turn // problem.span % walk.movers]
            plain: cython.int = turn % problem.span
            limit: cython.float = slack * _slack(walk, slot, plain)
            if walk.partner(slot, plain) > slot or walk.change(slot, plain, min(limit, slack * _WORST)) > limit:
                continue
            old: cython.int = walk.key[slot]
            walk.move(slot, plain)
            cost: cython.double = 1e30
            if not _worse_nearby(walk, cython.address(standing[0]), slack * margin + 2):
                cost = walk.full_cost(cython.address(text_cost))
            if cost < lowest + margin:
                with cython.gil:
                    results.append((bytes(walk.key), split, cost, text_cost))
            if cost < lowest:
                lowest, fruitless = cost, 0
                standing[:] = walk.plain
            else:
                walk.move(slot, old)
    return results
