"""A second look at a long text, whose sample shows neither the exact place of a change of key nor every change."""

import heapq
from collections.abc import Sequence
from dataclasses import replace

from unriddle import tuning
from unriddle.decipher.families import Need
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.patchwork import PatchworkSearch
from unriddle.decipher.families.patchwork.patches import Patches
from unriddle.decipher.families.patchwork.piecing import assigned
from unriddle.decipher.families.substitution.key import SubstitutionKey
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.sample import BLOCK, BLOCKS
from unriddle.decipher.searching import run, searches_for
from unriddle.kernels.assignment import UNKNOWN

LEAST_LEFT = 12  # symbols; a shorter stretch that the keys leave is taken for a name


def _left_over(best: Hypothesis) -> list[range]:
    """The openings of the longest stretches of the whole text that a reading's keys do not explain."""
    assert isinstance(best.key, SubstitutionKey)
    cipher, keys = best.sample.layout.cipher, [key for _, key in best.key.segments]
    patches = Patches(cipher, (), assigned(cipher, keys, best.sample.pack, 1.25 * tuning.NEUTRAL_COST))
    left = [run[:BLOCK] for run, key in patches.runs() if key == UNKNOWN and len(run) >= LEAST_LEFT]
    return heapq.nlargest(BLOCKS, left, key=len)


def looked_at_closer(
    found: Sequence[FamilySearch], unknown_cost: float, request: Request
) -> tuple[list[FamilySearch], float]:
    """The searches, and the cost of "I don't know", on a sample that shows what the first one missed."""
    best = found[0].best
    left = _left_over(best) if best.reads and not request.options.breakpoint else []
    if not left and not best.key.changes:
        return list(found), unknown_cost
    closer = best.sample.refocused(best.key.changes_in_whole(), left)
    unknown_cost += closer.unknown_cost - best.sample.unknown_cost
    knowing = request._replace(options=replace(request.options, breakpoint=bool(best.key.changes)), guide=None)
    again = run(searches_for([closer], Need.ALWAYS, knowing), unknown_cost, request)
    if left and (patchwork := PatchworkSearch(closer, request)).run(1, again[0].best):
        again = sorted([*again, patchwork], key=lambda search: search.best.cost)
    return again, unknown_cost
