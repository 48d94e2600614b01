"""What it takes to write a sequence down with no knowledge but that of the sequence itself."""

from array import array

import cython
from cython.cimports.libc.math import log
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import u64

_ORDERS = cython.declare(cython.int, 3)
_DISCOUNT = cython.declare(cython.double, 0.7)  # Pitman-Yor's, with a concentration of 1
_SWITCHING = cython.declare(cython.double, 0.001)  # at each symbol, the chance that another order takes over


@cython.final
@cython.cclass
class _Numbering:
    """Gives each hash a slot of its own in a table that is never more than half full."""

    hashes: u64[::1]

    def __init__(self, most: int) -> None:
        self.hashes = array("Q", [0]) * (2 * most + 2)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, hashed: u64) -> cython.Py_ssize_t:
        size: u64 = self.hashes.shape[0]
        at: u64 = (hashed >> 32) * size >> 32
        while self.hashes[at] and self.hashes[at] != hashed | 1:
            at = at + 1 if at + 1 < size else 0
        self.hashes[at] = hashed | 1
        return at


def adaptive_costs(ids: cython.int[::1], size: cython.int, prior: cython.double) -> array:
    """What each id costs, in nats, under a mixture of models that learn as they read.

    One has all `size` ids equally likely, one adds `prior` to their counts, and the others look one to three ids back.
    """
    costs = array("f", [0]) * ids.shape[0]
    view: cython.float[::1] = costs
    table: _Numbering = _Numbering((2 * _ORDERS + 1) * ids.shape[0])
    counts: cython.int[::1] = array("i", [0]) * table.hashes.shape[0]
    followers: cython.int[::1] = array("i", [0]) * table.hashes.shape[0]
    weights, predicted = cython.declare(cython.double[5]), cython.declare(cython.double[5])
    models: cython.int = _ORDERS + 2
    for model in range(models):
        weights[model] = 1.0 / models
    with cython.nogil:
        for at in range(ids.shape[0]):
            alone = table.slot(extend(1, ids[at]))
            predicted[0], predicted[1] = 1.0 / size, (counts[alone] + prior) / (at + prior * size)
            counts[alone] += 1
            hashed: u64 = 2
            for order in range(1, _ORDERS + 1):
                hashed = extend(hashed, ids[at - order] if at >= order else 1 << 30)
                context, gram = table.slot(hashed), table.slot(extend(~hashed, ids[at]))
                lent: cython.double = (1 + _DISCOUNT * followers[context]) * predicted[order]
                predicted[order + 1] = (max(counts[gram] - _DISCOUNT, 0) + lent) / (counts[context] + 1)
                followers[context] += counts[gram] == 0
                counts[context] += 1
                counts[gram] += 1
            mixed: cython.double = 0
            for model in range(models):
                mixed += weights[model] * predicted[model]
            for model in range(models):
                weights[model] = (1 - _SWITCHING) * weights[model] * predicted[model] / mixed + _SWITCHING / models
            view[at] = -log(mixed)
    return costs


def find_repeats(ids: cython.int[::1], shortest: cython.int) -> list[range]:
    """The runs of at least `shortest` ids that have occurred before, in order. A run may overlap its source."""
    length: cython.int = ids.shape[0]
    table: _Numbering = _Numbering(length)
    firsts: cython.int[::1] = array("i", [-1]) * table.hashes.shape[0]
    repeats = []
    covered: cython.int = 0
    for start in range(length - shortest + 1):
        hashed: u64 = 0
        for at in range(start, start + shortest):
            hashed = extend(hashed, ids[at])
        slot = table.slot(hashed)
        if firsts[slot] < 0:
            firsts[slot] = start
        elif start >= covered:
            covered = start
            while covered < length and ids[covered] == ids[covered - start + firsts[slot]]:
                covered += 1
            repeats.append(range(start, covered))
    return repeats
