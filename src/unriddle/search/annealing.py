"""Metropolis search over keys, cooled as it goes. It serves simple and homophonic ciphers alike."""

import cython
from cython.cimports.libc.math import logf, powf
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import u8, u64
from cython.cimports.unriddle.search.problem import Problem
from cython.cimports.unriddle.search.walk import Walk


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep(walk: Walk, random: u64, heat: cython.float) -> cython.float:
    """Offer every slot one random letter, and return the change in cost."""
    total: cython.float = 0
    for i in range(walk.movers):
        random = extend(random, i)
        plain: cython.int = (random >> 32) * walk.problem.span >> 32
        limit: cython.float = -heat * logf(((random & 0xFFFFFF) + 1) / 16777216.0)
        change: cython.float = walk.change(walk.movable[i], plain, limit)
        if change <= limit:
            walk.move(walk.movable[i], plain)
            total += change
    return total


def anneal(
    problem: Problem, key: bytes, split: int, seed: u64, sweeps: cython.int, hot: cython.float, cold: cython.float
) -> bytes:
    """The best key met on a walk from a partial key, while the temperature falls from `hot` to `cold` nats."""
    walk: Walk = Walk(problem, split)
    best: u8[::1] = problem.checked(key)
    cost: cython.double = 0
    lowest: cython.double = 1e30
    with cython.nogil:
        walk.load(cython.address(best[0]))
        for sweep in range(sweeps):
            cost += _sweep(walk, extend(extend(0, seed), sweep), hot * powf(cold / hot, sweep / (sweeps + 0.0)))
            if cost < lowest:
                lowest = cost
                best[:] = walk.key
    return bytes(best)
