"""Putting the letters of an unknown word in order, a letter at a time, under the spelling model."""

import cython
from cython.cimports.libc.stdlib import qsort
from cython.cimports.unriddle.kernels.arena import Arena
from cython.cimports.unriddle.kernels.deadline import Deadline
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.types import BytesP, u8, u32, u64

LONGEST = 40

# `cost` leaves out what each letter costs in any place, so that saving hard letters for last gains nothing.
Hypothesis = cython.struct(cost=cython.float, node=u32, used=u64, letters=u8[40])
Step = cython.struct(cost=cython.float, parent=cython.short, place=cython.short)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cheaper(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    a, b = cython.cast(cython.pointer[Step], first), cython.cast(cython.pointer[Step], second)
    return (a.cost > b.cost) - (a.cost < b.cost) or a.parent - b.parent or a.place - b.place


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _steps(
    scorer: Scorer,
    beam: cython.pointer[Hypothesis],
    live: cython.int,
    letters: BytesP,
    allowed: u64,
    steps: cython.pointer[Step],
) -> cython.int:
    """List, cheapest first, each parent with each distinct letter at an `allowed` place that it has not used."""
    count: cython.int = 0
    best: cython.float = 1e30
    for i in range(live):
        free: u64 = allowed & ~beam[i].used
        tried: u64 = 0
        place: cython.int = 0
        while free >> place:
            if free >> place & 1 and not tried >> letters[place] & 1:
                tried |= cython.cast(u64, 1) << letters[place]
                cost: cython.float = scorer.spelling.cost(beam[i].node, letters[place])
                cost += beam[i].cost - scorer.spelling.cost(0, letters[place])
                if cost < best + 12:
                    steps[count], best = Step(cost=cost, parent=i, place=place), min(best, cost)
                    count += 1
            place += 1
    qsort(steps, count, cython.sizeof(Step), _cheaper)
    return count


def arrangements(
    scorer: Scorer, first: bytes, middle: bytes, last: bytes, width: cython.int, deadline: Deadline
) -> list[bytes]:
    """Up to `width` orders of `middle` between a fixed opening and ending, best first."""
    word = first + middle + last
    scorer.check(word)
    if len(word) > LONGEST or not 0 < width < 1 << 15:
        raise ValueError("the word or the beam is too long")
    letters: BytesP = word
    length: cython.int = len(word)
    loose: u64 = ((cython.cast(u64, 1) << len(middle)) - 1) << len(first)
    arena: Arena = Arena()
    beam = cython.cast(cython.pointer[Hypothesis], arena.take(width, cython.sizeof(Hypothesis)))
    grown = cython.cast(cython.pointer[Hypothesis], arena.take(width, cython.sizeof(Hypothesis)))
    steps = cython.cast(cython.pointer[Step], arena.take(width * length + 1, cython.sizeof(Step)))
    live: cython.int = 1
    with cython.nogil:
        beam.node = scorer.opening.spelling_node
        for at in range(length):
            allowed: u64 = loose if loose >> at & 1 else cython.cast(u64, 1) << at
            live = min(_steps(scorer, beam, live, letters, allowed, steps), 1 if deadline.passed() else width)
            for i in range(live):
                grown[i] = beam[steps[i].parent]
                grown[i].cost, grown[i].letters[at] = steps[i].cost, letters[steps[i].place]
                grown[i].used |= cython.cast(u64, 1) << steps[i].place
                grown[i].node = scorer.spelling.follow(grown[i].node, grown[i].letters[at])
            beam, grown = grown, beam
        for i in range(live):
            steps[i] = Step(cost=beam[i].cost + scorer.spelling.cost(beam[i].node, scorer.space), parent=i, place=0)
        qsort(steps, live, cython.sizeof(Step), _cheaper)
    return [cython.cast(cython.p_char, beam[steps[i].parent].letters)[:length] for i in range(live)]
