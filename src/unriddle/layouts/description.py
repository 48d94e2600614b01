"""What it takes, in nats, to write down the parts of a text that no language model reads."""

import math
import re
from array import array
from collections.abc import Container, Hashable, Sequence

from unriddle.kernels.compression import adaptive_costs, find_repeats
from unriddle.ranking.language import shortest_repeat

LONGEST = 10_000  # items or characters that are looked at; layouts are compared only on texts shorter than this
CHARACTERS, CHARACTER_PRIOR = 100, 0.05  # about as many as a keyboard has, of which a text uses few

_USUAL_GAP = re.compile(r"""[,.!?;:]?["\u201d]?(?: |\r?\n)?["\u201c]?|-""")


def pointer_cost(repeat: range) -> float:
    """For saying where a run has occurred before, and how long it is."""
    return math.log(repeat.start) + math.log(len(repeat))


def _compressed_cost(ids: "array[int]", size: int, prior: float) -> float:
    costs = adaptive_costs(ids, size, prior)
    repeats = find_repeats(ids, shortest_repeat(len(ids)))
    return float(sum(costs) - sum(max(sum(costs[run.start : run.stop]) - pointer_cost(run), 0) for run in repeats))


def spelling_cost(text: str) -> float:
    """For any characters at all."""
    return _compressed_cost(array("i", map(ord, text[:LONGEST])), CHARACTERS, CHARACTER_PRIOR) if text else 0.0


def sequence_cost(items: Sequence[Hashable], usual: Container[Hashable] = ()) -> float:
    """For a sequence of gaps, lengths or the like: each kind is spelt out once, unless it is `usual`."""
    items = items[:LONGEST]
    kinds = {kind: number for number, kind in enumerate(dict.fromkeys(items))}
    order = _compressed_cost(array("i", map(kinds.__getitem__, items)), len(kinds), 0.5) if len(kinds) > 1 else 0.0
    return order + spelling_cost("\0".join([str(kind) for kind in kinds if kind not in usual]))


def gaps_cost(gaps: Sequence[str]) -> float:
    """For what stands between runs of letters. The commonest signs of print need no spelling."""
    return sequence_cost(gaps, {gap for gap in set(gaps[:LONGEST]) if _USUAL_GAP.fullmatch(gap)})


def case_cost(shapes: Sequence[str]) -> float:
    """For the case of some runs of letters, each written with `a` for a small one and `A` for a capital."""
    cases = {
        shape: "small" if shape.islower() else "title" if shape.istitle() else "capital" if shape.isupper() else shape
        for shape in set(shapes[:LONGEST])
    }
    if "small" not in cases.values() and all(map(str.isupper, cases)):
        return 0.0
    return sequence_cost([cases[shape] for shape in shapes[:LONGEST]], ("small", "title", "capital"))


def inventory_cost(names: Sequence[str]) -> float:
    """For saying which symbols a cipher uses, in no order."""
    if all(name.isdecimal() and len(name) < 9 for name in names) and max(map(len, names)) > 1:
        return math.log(math.comb(max(*map(int, names), len(names)) + 1, len(names)))
    spelt = ("" if max(map(len, names)) == 1 else "\0").join(names)
    return max(spelling_cost(spelt) - math.lgamma(len(names) + 1), 0)
