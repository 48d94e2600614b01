"""From a text to its hypotheses: lay it out, schedule every family's searches, and honour the hints."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher.families import FAMILIES
from unriddle.decipher.families.family import CribMisfit, FamilySearch, Request
from unriddle.decipher.hints import Hints
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.sample import LONGEST_WHOLE, Sample
from unriddle.decipher.scheduler import schedule
from unriddle.errors import InputError
from unriddle.layouts import parse
from unriddle.layouts.layout import Layout, Unfit
from unriddle.lm.pack import Pack
from unriddle.options import Options

EXCERPT, EXCERPTS = 2500, 5  # characters on which the layout of a long text is chosen, and how many such are compared


class Outcome(NamedTuple):
    """`hypotheses` are the n-best list of the best search, and then the best of each other search."""

    hypotheses: list[Hypothesis]
    with_proposals: Callable[[], list[Hypothesis]]  # the same with the gap network's; it loads PyTorch
    unknown_cost: float  # of "I don't know", in the layout where that is cheapest
    agreed: bool
    unhinted: Hypothesis | None = None  # the best reading without the hints, if it breaks some of them


def _searches(samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
    return [search for sample in samples for family in FAMILIES.values() for search in family.searches(sample, request)]


def _run(searches: Sequence[FamilySearch], unknown_cost: float, request: Request) -> list[FamilySearch]:
    work = tuning.DEEP_WORK if request.options.effort == "deep" else tuning.WORK
    return schedule(searches, unknown_cost, work, request.deadline)


def _likely(samples: Sequence[Sample], request: Request) -> list[Sample]:
    """Those that are not far-fetched by the look of the text, the likeliest first."""
    unasked = Request(Options(), request.deadline)
    costs = {sample: min(search.optimistic_cost(None) for search in _searches([sample], unasked)) for sample in samples}
    ranked = sorted(samples, key=costs.__getitem__)
    return [sample for sample in ranked if costs[sample] <= costs[ranked[0]] + tuning.FAR_FETCHED]


def _typical_excerpt(text: str) -> str:
    """Of some from all through a long text, the one with most letters, as its head may be a table or a title."""
    starts = ((len(text) - EXCERPT) * number // (EXCERPTS - 1) for number in range(EXCERPTS))
    excerpts = [re.sub(r"^\S{0,20}\s|\s\S{0,20}$", "", text[start : start + EXCERPT]) for start in starts]
    letters = {excerpt: sum(map(str.isalpha, excerpt)) for excerpt in excerpts}
    wordiest = max(excerpts, key=letters.__getitem__)
    return wordiest if letters[wordiest] > EXCERPT / 4 else excerpts[EXCERPTS // 2]


def _samples(text: str, kind: type[Layout] | None, pack: Pack, request: Request) -> tuple[list[Sample], float]:
    """The samples to search, and the cost of "I don't know". A long text gets the layout that suits an excerpt."""
    homophonic = request.options.homophonic
    if len(text) > LONGEST_WHOLE:
        with suppress(Unfit):
            parts, unknown_cost = _samples(_typical_excerpt(text), kind, pack, request)
            found = _run(_searches(parts, request), unknown_cost, request) if len(parts) > 1 else []
            for part in dict.fromkeys([*(search.best.sample for search in found), *parts]):
                with suppress(Unfit):
                    wholes = [Sample(layout, pack) for layout in part.layout.applied_to(text, homophonic)]
                    if wholes:
                        return wholes, min(each.unknown_cost for each in wholes) - (part.unknown_cost - unknown_cost)
    samples = [Sample(layout, pack) for layout in parse(text, pack.alphabet, kind, homophonic)]
    if len(text) > LONGEST_WHOLE:
        samples = samples[:1]
    return samples, min(sample.unknown_cost for sample in samples)


def _outcome(found: Sequence[FamilySearch], unknown_cost: float, count: int) -> Outcome:
    rivals = [search.best for search in found[1:]]
    agreed = any(search.agreed() for search in found if search.best is found[0].best)
    return Outcome(
        found[0].hypotheses(count) + rivals,
        lambda: found[0].hypotheses(count, proposals=True) + rivals,
        unknown_cost,
        agreed,
    )


def _unhinted(samples: list[Sample], unknown_cost: float, request: Request) -> Outcome:
    if request.options.breakpoint and all(sample.cipher.homophonic for sample in _likely(samples, request)):
        raise InputError("the text has more symbols than letters, and --breakpoint does not take homophones")
    found = _run(_searches(samples, request), unknown_cost, request)
    best = found[0].best
    if best.sample.is_long and best.key.changes:  # the sample shows neither the exact place nor all of each key
        closer = Sample(best.sample.layout, best.sample.pack, best.key.changes_in_whole())
        unknown_cost += closer.unknown_cost - best.sample.unknown_cost
        knowing = request._replace(options=replace(request.options, breakpoint=True))
        found = _run(_searches([closer], knowing), unknown_cost, request)
    return _outcome(found, unknown_cost, request.options.top)


def _constrained(samples: Sequence[Sample], hints: Hints) -> list[Sample]:
    """The samples under the clues. If none takes them, the first one's complaint is raised."""
    taken, complaints = [], []
    for sample in samples:
        try:
            taken.append(hints.constrain(sample))
        except InputError as complaint:
            complaints.append(complaint)
    if not taken:
        raise complaints[0]
    return taken


def _hinted(samples: Sequence[Sample], free: Outcome, hints: Hints, request: Request) -> Outcome:
    guide, unknown_cost = min(free.hypotheses, key=lambda each: each.literal_cost), free.unknown_cost
    if guide.sample.is_long:
        changes = [guide.sample.position(at) for at in guide.key.changes]
        anchors = [place for place in hints.crib_places(guide) if place]
        samples = [Sample(guide.sample.layout, guide.sample.pack, changes, anchors)]
        unknown_cost += samples[0].unknown_cost - guide.sample.unknown_cost
    else:
        samples = list(dict.fromkeys([guide.sample, *samples]))
    request = request._replace(cribs=[crib.letters for crib in hints.cribs], guide=guide)
    request.deadline.stage = "placing the clues and cribs"
    searches, misfits = [], []
    for sample in _constrained(samples, hints):
        try:
            searches += _searches([sample], request)
        except CribMisfit as misfit:
            misfits.append(misfit.number)
    if not (found := _run(searches, unknown_cost, request)):
        named = f"the crib {hints.cribs[[*misfits, 0][0]].text!r}" if hints.cribs else f"the clue {hints.clues[0]!r}"
        others = " with the other clues and cribs" if len(hints.clues) + len(hints.cribs) > 1 else ""
        raise InputError(f"{named} fits nowhere in the text{others}")
    # Costs on two samples of a long text can be compared only by their margins.
    return _outcome(found, unknown_cost, request.options.top)._replace(unhinted=guide)


def solve(text: str, kind: type[Layout] | None, hints: Hints, pack: Pack, request: Request) -> Outcome:
    """Search a tidy text in one layout or in all. With hints it is first read without them, which tests them."""
    samples, unknown_cost = _samples(text, kind, pack, request)
    if not hints:
        return _unhinted(samples, unknown_cost, request)
    likely, deadline = _likely(samples, request), request.deadline
    _constrained(likely, hints)  # a far-fetched layout is no way round a complaint about the likely ones
    spared = deadline.remaining / 2 if deadline.remaining < math.inf else 0
    deadline.postpone(-spared)
    free = _unhinted(samples, unknown_cost, request)
    deadline.postpone(spared)
    best = min(free.hypotheses, key=lambda each: each.literal_cost)
    honest = [each for each in free.hypotheses if not hints.broken_by(each)]
    if best in honest and best.margin > tuning.CONVINCING_MARGIN and len(honest) >= request.options.top:
        return free._replace(hypotheses=honest, with_proposals=lambda: honest)
    return _hinted(likely, free, hints, request)
