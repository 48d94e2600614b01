"""Metropolis search over keys, cooled as it goes. It serves simple and homophonic ciphers alike."""

import math
from bisect import bisect
from functools import lru_cache
from itertools import accumulate

import cython
from cython.cimports.libc.math import logf, powf
from cython.cimports.unriddle.kernels.incremental import IncrementalScorer
from cython.cimports.unriddle.kernels.problem import Problem
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import Bytes, BytesP, u8, u64

from unriddle import tuning
from unriddle.kernels.cipher import Segment

_SWEEPS_A_CHECK = cython.declare(cython.int, 32)
_EXPONENTIAL = cython.declare(cython.float[1024])  # evenly spaced quantiles of that distribution
for _at in range(1024):
    _EXPONENTIAL[_at] = -logf((_at + 0.5) / 1024)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep(scorer: IncrementalScorer, offers: BytesP, random: u64, temperature: cython.float) -> cython.float:
    """Offer every slot one random letter of the `offers`, and return the change in cost."""
    total: cython.float = 0
    following: u64 = extend(random, 0)
    for i in range(scorer.movers):
        random, following = following, extend(following, i + 1)
        if i + 1 < scorer.movers:
            scorer.fetch(scorer.movable[i + 1], offers[following >> 54])
        plain: cython.int = offers[random >> 54]
        limit: cython.float = temperature * _EXPONENTIAL[random >> 32 & 1023]
        change: cython.float = scorer.change(scorer.movable[i], plain, limit)
        if change <= limit:
            scorer.move(scorer.movable[i], plain)
            total += change
    return total


@lru_cache(maxsize=32)
def _offers(scorer: Scorer, span: int) -> bytes:
    """1024 letters to draw from, in which common ones come more often."""
    shares = list(accumulate([math.exp(-tuning.OFFER_POWER * cost) for cost in scorer.unigram_costs()[:span]]))
    return bytes([bisect(shares, shares[span - 1] * (at + 0.5) / 1024) for at in range(1024)])


def anneal(problem: Problem, key: bytes, seed: u64, sweeps: cython.int, hot: cython.float, cold: cython.float) -> bytes:
    """The best key met on a walk from a partial key, while the temperature falls from `hot` to `cold` nats."""
    best: u8[::1] = problem.joined((Segment(0, key),))
    scorer: IncrementalScorer = IncrementalScorer(problem, (0,))
    offers: Bytes = _offers(problem.scorer, problem.span)
    cost: cython.double = 0
    lowest: cython.double = 1e30
    with cython.nogil:
        scorer.load(cython.address(best[0]))
        for sweep in range(sweeps):
            temperature: cython.float = hot * powf(cold / hot, sweep / (sweeps + 0.0))
            cost += _sweep(scorer, cython.address(offers[0]), extend(extend(0, seed), sweep), temperature)
            if cost < lowest:
                lowest = cost
                best[:] = scorer.key
            if sweep % _SWEEPS_A_CHECK == _SWEEPS_A_CHECK - 1 and problem.deadline.passed():
                break
    return bytes(best)
