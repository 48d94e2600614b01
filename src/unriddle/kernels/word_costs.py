"""What a plaintext costs word by word, and the stretches in which it costs too much."""

from array import array

import cython
from cython.cimports.unriddle.lm.scorer import Scorer, clear
from cython.cimports.unriddle.lm.types import BytesP, Cache, FeaturesP, State, u8, u16

from unriddle.text.orthography import MAY_OPEN, REPEATED

_MAY_OPEN = cython.declare(cython.int, MAY_OPEN)
_REPEATED = cython.declare(cython.int, REPEATED)


def read_words(
    scorer: Scorer,
    worded: BytesP,
    length: cython.Py_ssize_t,
    features: FeaturesP,
    spaced: cython.bint,
    opening: cython.bint,
    cut_cost: cython.float,
    ends: cython.p_int,
    costs: cython.p_float,
) -> cython.double:
    """The cost of a text with its word spaces. Unless it is `spaced`, they were restored, and have no position.

    `ends` and `costs`, unless NULL, have room for one word more than there are spaces. They get the position after
    each word and its space, and the cost of both.
    """
    state, cache = cython.declare(State), cython.declare(Cache)
    scorer.begin(cython.address(state), opening)
    clear(cython.address(cache))
    unmarked: cython.int = 0 if spaced else _MAY_OPEN  # without spaces, a sentence may end anywhere
    total: cython.double = 0
    counted: cython.double = 0
    at: cython.int = 0
    for i in range(length):
        total += scorer.step(cython.address(state), worded[i], features[at] | unmarked, cython.address(cache))
        at += spaced or worded[i] != scorer.space
        if ends and worded[i] == scorer.space:
            ends[0], costs[0], counted = at, total - counted, total
            ends, costs = ends + 1, costs + 1
    total += scorer.finish(cython.address(state), features[at] | unmarked, cut_cost, cython.address(cache))
    if ends:
        ends[0], costs[0] = at, total - counted
    return total


def word_costs(
    scorer: Scorer, worded: bytes, features: u16[::1], spaced: cython.bint, opening: cython.bint, cut_cost: cython.float
) -> tuple[array, array]:
    """The `ends` and `costs` of `read_words`."""
    scorer.check(worded)
    spaces = worded.count(scorer.space)
    if len(features) != len(worded) + 1 - (0 if spaced else spaces):
        raise ValueError("the features do not fit the text")
    ends, costs = array("i", [0]) * (spaces + 1), array("f", [0]) * (spaces + 1)
    end_view: cython.int[::1] = ends
    cost_view: cython.float[::1] = costs
    text: BytesP = worded
    length: cython.Py_ssize_t = len(worded)
    first: FeaturesP = cython.address(features[0])
    with cython.nogil:
        read_words(
            scorer,
            text,
            length,
            first,
            spaced,
            opening,
            cut_cost,
            cython.address(end_view[0]),
            cython.address(cost_view[0]),
        )
    return ends, costs


def excesses(ends: cython.int[::1], costs: cython.float[::1], features: u16[::1], rate: cython.float) -> array:
    """By how much each word costs more than `rate` for each of its positions that is not a repeat."""
    found = array("f", costs)
    view: cython.float[::1] = found
    at: cython.int = 0
    for word in range(min(ends.shape[0], costs.shape[0])):
        while at < min(ends[word], features.shape[0]):
            view[word] -= 0 if features[at] & _REPEATED else rate
            at += 1
    return found


def costly_stretches(excess: cython.float[::1], switch_cost: cython.float) -> list[range]:
    """The runs of words with the greatest excess in all, less `switch_cost` for each edge inside the text (Viterbi)."""
    switched: u8[::1] = bytearray(excess.shape[0])  # bit 0: into a stretch before this word; bit 1: out of one
    lead: cython.double = 0  # of the best path that is inside a stretch over the best that is outside
    for word in range(excess.shape[0]):
        switched[word] = (lead < -switch_cost) + 2 * (lead > switch_cost)
        lead = max(min(lead, switch_cost), -switch_cost) + excess[word]
    stretches = []
    inside: cython.bint = lead > 0
    stop: cython.Py_ssize_t = excess.shape[0]
    for word in range(excess.shape[0] - 1, -1, -1):
        if inside and (switched[word] == 1 or word == 0):
            stretches.append(range(word, stop))
            inside = False
        elif not inside and switched[word] == 2:
            inside, stop = True, word
    return stretches[::-1]


def worst_stretch(excess: cython.float[::1]) -> tuple[float, range]:
    """The run of words with the greatest excess, which may be empty, and that excess."""
    running: cython.double = 0
    worst: cython.double = 0
    start: cython.Py_ssize_t = 0
    first: cython.Py_ssize_t = 0
    last: cython.Py_ssize_t = 0
    for word in range(excess.shape[0]):
        if running <= 0:
            running, start = 0, word
        running += excess[word]
        if running > worst:
            worst, first, last = running, start, word + 1
    return worst, range(first, last)
