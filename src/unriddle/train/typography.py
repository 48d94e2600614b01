"""Counting the table of `lm.typography`."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

from unriddle.lm.typography import EDGE, NUMBER, case_of, junctions, number_steps
from unriddle.text.orthography import PAUSE_AFTER, gap_features, is_stop

Outcome = TypeVar("Outcome", bound=Hashable)

FEWEST_WORDS = 50_000  # a smaller corpus shows too little, and its pack borrows the English table
MOST_TEXT = 24_000_000  # characters that are counted
LISTED = 3  # times that a gap must occur to have a cost of its own
MOST_AFFINITIES, COMMON_GAPS = 12_000, 40
AFFINITY_WEIGHT = 0.75  # as the features of one gap overlap
CASES = ("small", "title", "capitals", "mixed")


def sampled(blocks: Iterable[str], kept: list[str]) -> Iterator[str]:
    """The blocks as they are, while `kept` gets the same share of each: all of it, or enough to count."""
    size = MOST_TEXT
    for block in blocks:
        kept.append(block[:size])
        while sum(map(len, kept)) > MOST_TEXT:
            size = max(map(len, kept)) * 9 // 10
            kept[:] = [piece[:size] for piece in kept]
        yield block


def _costs(counts: Counter[Outcome], outcomes: Iterable[Outcome] = ()) -> dict[Outcome, float]:
    listed = {**dict.fromkeys(outcomes, 0), **counts}
    total = counts.total() + 0.2 * len(listed)
    return {outcome: round(math.log(total / (count + 0.2)), 1) for outcome, count in listed.items()}


def _kinds(gap: str) -> tuple[str, str]:
    """What the scorer has paid for, and what the lexicon's traits have."""
    stop = "stop" if is_stop(gap) else "none"
    return stop, "pause" if stop == "none" and gap_features(gap)[0] & PAUSE_AFTER else f"only {stop}"


def _affinities(pairs: Counter[tuple[str, str, str]], gaps: Counter[str]) -> dict[str, dict[str, float]]:
    """How much less each feature makes a gap cost among those of its kind, where the counts say most."""
    common: dict[str, list[str]] = defaultdict(list)
    totals: Counter[str] = Counter()
    for rank, (gap, count) in enumerate(gaps.most_common()):
        for kind in _kinds(gap):
            totals[kind] += count
            common[kind] += [gap] * (rank < COMMON_GAPS)
    occasions: Counter[tuple[str, str]] = Counter()
    for (feature, kind, _), count in pairs.items():
        occasions[feature, kind] += count

    def entries() -> Iterator[tuple[float, str, str, float]]:
        for (feature, kind), times in occasions.items():
            for gap in common[kind] if times >= LISTED else ():
                seen, expected = pairs[feature, kind, gap], times * gaps[gap] / totals[kind]
                ratio = math.log((seen + 0.5) / (expected + 0.5))
                if abs(ratio) > 0.4:
                    yield seen * ratio - seen + expected, feature, gap, round(-AFFINITY_WEIGHT * ratio, 1)

    table: dict[str, dict[str, float]] = defaultdict(dict)
    for evidence, feature, gap, cost in heapq.nlargest(MOST_AFFINITIES, entries()):
        if evidence > LISTED:
            table[feature][gap] = cost
    return table


def count(texts: Iterable[str]) -> dict[str, Any]:
    gaps: Counter[str] = Counter({" ": 1, ". ": 1})
    pairs: Counter[tuple[str, str, str]] = Counter()
    cases: dict[str, Counter[str]] = defaultdict(Counter, {f"{a}{EDGE}{b}": Counter() for a in "01" for b in "01"})
    numbers: dict[str, Counter[str]] = defaultdict(Counter)
    apostrophes = 1
    for text in texts:
        for junction in junctions(" ".join(text.split())):
            gap = junction.gap
            gaps[gap] += 1
            apostrophes += "'" in junction.after
            for features, kind in zip(junction.features(), _kinds(gap), strict=True):
                pairs.update((feature, kind, gap) for feature in features)
            for key in junction.case_contexts():
                cases[key][case_of(junction.after)] += 1
        for digits, ending in NUMBER.findall(text):
            for context, symbol in number_steps(digits, ending):
                numbers[context][symbol] += 1
    characters: dict[str, Counter[str]] = defaultdict(Counter)
    for gap, times in gaps.items():
        for first, second in pairwise(f"{EDGE}{gap}{EDGE}"):
            characters[first][first + second] += times.bit_length()
    by_stop = (Counter({gap: n for gap, n in gaps.items() if is_stop(gap) == stop}) for stop in (False, True))
    return {
        "gaps": {gap: cost for own in by_stop for gap, cost in _costs(own).items() if gaps[gap] >= LISTED},
        "new_gap": round(math.log(gaps.total() / (1 + sum(n for n in gaps.values() if n < LISTED))), 1),
        "gap_pairs": {pair: cost for own in characters.values() for pair, cost in _costs(own).items()},
        "affinities": _affinities(pairs, gaps),
        "cases": {key: _costs(own, CASES) for key, own in cases.items() if own.total() > 30 or EDGE in key},
        "numbers": {context: _costs(own, f"0123456789{EDGE}") for context, own in numbers.items()},
        "apostrophe": round(math.log(gaps.total() / apostrophes), 1),
    }
