"""Metropolis search over keys, cooled as it goes. It serves simple and homophonic ciphers alike."""

import cython
from cython.cimports.libc.math import logf, powf
from cython.cimports.unriddle.kernels.incremental import IncrementalScorer
from cython.cimports.unriddle.kernels.problem import Problem
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import u8, u64

from unriddle.kernels.cipher import Segment

_SWEEPS_A_CHECK = cython.declare(cython.int, 32)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep(scorer: IncrementalScorer, random: u64, temperature: cython.float) -> cython.float:
    """Offer every slot one random letter, and return the change in cost."""
    total: cython.float = 0
    for i in range(scorer.movers):
        random = extend(random, i)
        plain: cython.int = (random >> 32) * scorer.problem.span >> 32
        limit: cython.float = -temperature * logf(((random & 0xFFFFFF) + 1) / 16777216.0)
        change: cython.float = scorer.change(scorer.movable[i], plain, limit)
        if change <= limit:
            scorer.move(scorer.movable[i], plain)
            total += change
    return total


def anneal(problem: Problem, key: bytes, seed: u64, sweeps: cython.int, hot: cython.float, cold: cython.float) -> bytes:
    """The best key met on a walk from a partial key, while the temperature falls from `hot` to `cold` nats."""
    best: u8[::1] = problem.joined((Segment(0, key),))
    scorer: IncrementalScorer = IncrementalScorer(problem, (0,))
    cost: cython.double = 0
    lowest: cython.double = 1e30
    with cython.nogil:
        scorer.load(cython.address(best[0]))
        for sweep in range(sweeps):
            cost += _sweep(scorer, extend(extend(0, seed), sweep), hot * powf(cold / hot, sweep / (sweeps + 0.0)))
            if cost < lowest:
                lowest = cost
                best[:] = scorer.key
            if sweep % _SWEEPS_A_CHECK == _SWEEPS_A_CHECK - 1 and problem.deadline.passed():
                break
    return bytes(best)
