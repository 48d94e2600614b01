"""Restoring word spaces: a narrow Viterbi search over where the current word began."""

import cython
from cython.cimports.libc.string import memmove
from cython.cimports.unriddle.lm.scorer import Scorer
from cython.cimports.unriddle.lm.types import BytesP, State, u8

from unriddle import tuning

_MARGIN = cython.declare(cython.float, tuning.SPACING_MARGIN)
_LIVE = cython.declare(cython.int, 10)
_RUNNER_UP = cython.declare(cython.float, 4)  # the second best way to end a word is kept if it is this close

# `link` is twice the position where the path's last word began, plus 1 if it got there as the runner-up.
Path = cython.struct(state=State, cost=cython.float, link=cython.int)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _open_words(
    scorer: Scorer, paths: cython.pointer[Path], live: cython.int, at: cython.int, links: cython.p_int
) -> cython.int:
    """Add the best one or two paths that have a space before position `at`, and return the new count."""
    found: cython.pointer[Path] = paths + live
    found[0].cost = found[1].cost = _MARGIN
    for i in range(live):
        if paths[i].cost + scorer.chars.cost(paths[i].state.node, scorer.space) < found[1].cost + 4:
            ended: Path = paths[i]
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
def _read(scorer: Scorer, paths: cython.pointer[Path], live: cython.int, letter: cython.int) -> cython.int:
    """Extend each path, keep the best `_LIVE` with costs counted from the very best, and return how many."""
    best: cython.float = 1e30
    for i in range(live):
        paths[i].cost += scorer.step(cython.address(paths[i].state), letter, 0, cython.NULL)
        best = min(best, paths[i].cost)
    for i in range(live):
        paths[i].cost -= best
    while live > 1:
        worst: cython.int = 0
        for i in range(live):
            if paths[i].cost > paths[worst].cost:
                worst = i
        if live <= _LIVE and paths[worst].cost <= _MARGIN:
            break
        live -= 1
        paths[worst] = paths[live]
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
    paths = cython.declare(Path[12])
    scorer.begin(cython.address(paths[0].state), opening)
    paths[0].cost, paths[0].link = 0, 0
    live: cython.int = 1
    for at in range(length):
        if at:
            live = _open_words(scorer, paths, live, at, links)
        live = _read(scorer, paths, live, letters[at])
    best: cython.int = 0
    for i in range(live):
        paths[i].cost += scorer.finish(cython.address(paths[i].state), 0, cut_cost, cython.NULL)
        if paths[i].cost < paths[best].cost:
            best = i
    link: cython.int = paths[best].link
    first: cython.Py_ssize_t = 2 * length
    for at in range(length - 1, -1, -1):
        first -= 1
        spaced[first] = letters[at]
        if at and link >> 1 == at:
            first -= 1
            spaced[first], link = scorer.space, links[link]
    memmove(spaced, spaced + first, 2 * length - first)
    return 2 * length - first
