"""Restoring word spaces: a narrow Viterbi search over where the current word began."""

from array import array

import cython
from cython.cimports.libc.string import memmove
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.types import BytesP, State, u8

from unriddle import tuning
from unriddle.kernels.cipher import NEVER_CUT

_MARGIN = cython.declare(cython.float, tuning.SPACING_MARGIN)
_NEVER_CUT = cython.declare(cython.float, NEVER_CUT)
_CONTEXT = cython.declare(cython.int, 6)  # symbols, at least, on each side of a changed letter
_LIVE = cython.declare(cython.int, 10)
_RUNNER_UP = cython.declare(cython.float, 4)  # the second best way to end a word is kept if it is this close

# `link` is twice the position where the hypothesis's last word began, plus 1 if it got there as the runner-up.
Hypothesis = cython.struct(state=State, cost=cython.float, link=cython.int)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _open_words(
    scorer: Scorer, beam: cython.pointer[Hypothesis], live: cython.int, at: cython.int, links: cython.p_int
) -> cython.int:
    """Add the best one or two hypotheses that have a space before position `at`, and return the new count."""
    found: cython.pointer[Hypothesis] = beam + live
    found[0].cost = found[1].cost = _MARGIN
    for i in range(live):
        if beam[i].cost + scorer.chars.cost(beam[i].state.node, scorer.space) < found[1].cost + 4:
            ended: Hypothesis = beam[i]
            ended.cost += scorer.step(cython.address(ended.state), scorer.space, 0, cython.NULL)
            if ended.cost < found[0].cost:
                found[1] = found[0]
                found[0] = ended
            elif ended.cost < found[1].cost:
                found[1] = ended
    added: cython.int = (found[0].cost < _MARGIN) + (found[1].cost < min(_MARGIN, found[0].cost + _RUNNER_UP))
    for rank in range(added):
        links[2 * at + rank] = found[rank].link
        found[rank].link = 2 * at + rank
    return live + added


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _read(scorer: Scorer, beam: cython.pointer[Hypothesis], live: cython.int, letter: cython.int) -> cython.int:
    """Extend each hypothesis, keep the best `_LIVE` with costs counted from the very best, and return how many."""
    best: cython.float = 1e30
    for i in range(live):
        beam[i].cost += scorer.step(cython.address(beam[i].state), letter, 0, cython.NULL)
        best = min(best, beam[i].cost)
    for i in range(live):
        beam[i].cost -= best
    while live > 1:
        worst: cython.int = 0
        for i in range(live):
            if beam[i].cost > beam[worst].cost:
                worst = i
        if live <= _LIVE and beam[worst].cost <= _MARGIN:
            break
        live -= 1
        beam[worst] = beam[live]
    return live


def insert_spaces(
    scorer: Scorer,
    letters: BytesP,
    length: cython.Py_ssize_t,
    opening: cython.bint,
    cut_cost: cython.float,
    links: cython.p_int,
    spaced: cython.pointer[u8],
) -> cython.Py_ssize_t:
    """Write the letters with spaces into `spaced`, and return its length. Both buffers hold 2 * `length`."""
    beam = cython.declare(Hypothesis[12])
    scorer.begin(cython.address(beam[0].state), opening)
    beam[0].cost, beam[0].link = 0, 0
    live: cython.int = 1
    for at in range(length):
        if at:
            live = _open_words(scorer, beam, live, at, links)
        live = _read(scorer, beam, live, letters[at])
    best: cython.int = 0
    for i in range(live):
        beam[i].cost += scorer.finish(cython.address(beam[i].state), 0, cut_cost, cython.NULL)
        if beam[i].cost < beam[best].cost:
            best = i
    link: cython.int = beam[best].link
    first: cython.Py_ssize_t = 2 * length
    for at in range(length - 1, -1, -1):
        first -= 1
        spaced[first] = letters[at]
        if at and link >> 1 == at:
            first -= 1
            spaced[first], link = scorer.space, links[link]
    memmove(spaced, spaced + first, 2 * length - first)
    return 2 * length - first


def respace(
    scorer: Scorer,
    old: BytesP,
    length: cython.Py_ssize_t,
    letters: BytesP,
    cut_cost: cython.float,
    links: cython.p_int,
    spaced: cython.pointer[u8],
) -> cython.Py_ssize_t:
    """`insert_spaces` for letters that differ little from those of `old`, which has its spaces and this `length`.

    Only the words near a difference are searched again.
    """
    written: cython.Py_ssize_t = 0
    read: cython.Py_ssize_t = 0  # letters
    start: cython.Py_ssize_t = 0  # in `old`, of a word
    while start < length:
        at: cython.Py_ssize_t = start
        count: cython.Py_ssize_t = 0
        changed: cython.Py_ssize_t = -1
        stop: cython.Py_ssize_t = -1
        size: cython.Py_ssize_t = 0
        # Find the first word's end that has no difference within the context on either side.
        while at < length and (stop < 0 or at <= stop + _CONTEXT):
            if old[at] != scorer.space:
                if old[at] != letters[read + count]:
                    changed, stop = at, -1
                count += 1
            elif stop < 0 and (changed < 0 or at > changed + _CONTEXT):
                stop, size = at, count
            at += 1
        if stop < 0:
            stop, size = length, count
        if changed < 0:
            memmove(spaced + written, old + start, stop - start)
            written += stop - start
        else:
            cut: cython.float = cut_cost if stop == length else _NEVER_CUT
            written += insert_spaces(scorer, letters + read, size, True, cut, links, spaced + written)
        if stop < length:
            spaced[written] = scorer.space
            written += 1
        start, read = stop + 1, read + size
    return written


def restore_spaces(scorer: Scorer, plain: bytes, opening: cython.bint, cut_cost: cython.float) -> bytes:
    """Letters with a space between each two words."""
    scorer.check(plain)
    letters: BytesP = plain
    length: cython.Py_ssize_t = len(plain)
    links: cython.int[::1] = array("i", [0]) * (2 * length + 1)
    worded = bytearray(2 * length + 1)
    view: u8[::1] = worded
    with cython.nogil:
        length = insert_spaces(
            scorer, letters, length, opening, cut_cost, cython.address(links[0]), cython.address(view[0])
        )
    return bytes(worded[:length])
