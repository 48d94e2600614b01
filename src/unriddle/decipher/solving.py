"""From a text to its hypotheses: schedule every family's searches, and honour the hints."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher.families import Need
from unriddle.decipher.families.family import CribMisfit, FamilySearch, Request
from unriddle.decipher.families.substitution.key import NAME, SubstitutionKey
from unriddle.decipher.hints import Hints, is_null
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.layer import Layer
from unriddle.decipher.polyglot import Polyglot
from unriddle.decipher.sample import Sample
from unriddle.decipher.searching import Agenda, allowance, run, searches_for
from unriddle.errors import InputError
from unriddle.layouts.layout import Layout
from unriddle.lm.languages import Languages
from unriddle.lm.pack import Pack
from unriddle.options import Options


class Outcome(NamedTuple):
    """`hypotheses` are the n-best list of the best search, and then the best of each other search."""

    hypotheses: list[Hypothesis]
    with_proposals: Callable[[], list[Hypothesis]]  # the same with the gap network's; it loads PyTorch
    unknown_cost: float  # of "I don't know", in the layout where that is cheapest
    agreed: bool
    unhinted: Hypothesis | None = None  # the best reading without the hints, if it breaks some of them
    broken: Sequence[str] = ()  # those, as a message would name them


def _likely(samples: Sequence[Sample], request: Request) -> list[Sample]:
    """Those that are not far-fetched by the look of the text, the likeliest first."""
    unasked = Request(Options(), request.deadline)
    costs = {
        sample: min((each.optimistic_cost(None) for each in searches_for([sample], Need.ALWAYS, unasked)), default=0)
        for sample in samples
    }
    ranked = sorted(samples, key=costs.__getitem__)
    return [sample for sample in ranked if costs[sample] <= costs[ranked[0]] + tuning.FAR_FETCHED]


def _is_rot13_with_digits(reading: Hypothesis) -> bool:
    return isinstance(reading.key, SubstitutionKey) and bool(reading.sample.layout.digits) and reading.key.is_rot13


def _outcome(found: Sequence[FamilySearch], unknown_cost: float, request: Request) -> Outcome:
    best, rivals, count = found[0].best, [search.best for search in found[1:]], request.options.top
    listed = found[0].hypotheses(count)
    if request.allows("rot5") and (rot13 := next(filter(_is_rot13_with_digits, [best, *listed, *rivals]), None)):
        from unriddle.decipher.rot18 import with_digits_rotated

        rivals += with_digits_rotated(rot13, request)
    agreed = any(search.agreed() for search in found if search.best is best)
    return Outcome(
        listed + rivals,
        lambda: found[0].hypotheses(count, proposals=True) + rivals,
        unknown_cost,
        agreed,
    )


def _unhinted(polyglot: Polyglot, request: Request) -> Outcome:
    found, unknown_cost = polyglot.run(allowance(request)), polyglot.home.unknown_cost
    if not found:
        raise InputError(f"the text cannot be read as {' or '.join(sorted(request.options.ciphers or ['a cipher']))}")
    best = found[0].best
    if best.sample.is_long and type(best.key) is SubstitutionKey and request.options.breakpoint is not False:
        from unriddle.decipher.long_texts import looked_at_closer

        found, unknown_cost = looked_at_closer(found, unknown_cost, request)
    return _outcome(found, unknown_cost, request)


def _with_holes_filled(layer: Layer, kind: type[Layout] | None, pack: Pack, request: Request) -> Layer:
    """The text with a symbol for each one that the user has said is unreadable, from a reading without them."""
    from unriddle.decipher.mending import mended, nulls_in

    marker = request.options.unreadable or ""
    options = replace(request.options, cipher=NAME, breakpoint=False, unreadable=None)
    agenda = Agenda(Layer(layer.text.replace(marker, "")), kind, pack, request._replace(options=options), Need.ALWAYS)
    holes = [at for at, char in enumerate(layer.text) if char == marker]
    guides = [search.best for search in agenda.run(allowance(request)) if isinstance(search.best.key, SubstitutionKey)]
    if not guides:
        raise InputError("--unreadable needs a substitution of letters or tokens")
    return mended(layer, holes, nulls_in(guides[0]), guides[0], request)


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
        samples = [guide.sample.refocused(changes, anchors)]
        unknown_cost += samples[0].unknown_cost - guide.sample.unknown_cost
    elif not guide.sample.layer.key_cost:
        samples = list(dict.fromkeys([guide.sample, *samples]))
    request = request._replace(cribs=[crib.letters for crib in hints.cribs], guide=guide)
    request.deadline.stage = "placing the clues and cribs"
    searches, misfits = [], []
    for sample in _constrained(samples, hints):
        try:
            searches += searches_for([sample], Need.ALWAYS, request)
        except CribMisfit as misfit:
            misfits.append(misfit.number)
        for need in (Need.FLAWED, Need.UNREAD)[: 1 if guide.reads and isinstance(guide.key, SubstitutionKey) else 2]:
            searches += searches_for([sample], need, request)
    if not (found := run(searches, unknown_cost, request)):
        if not (hints.cribs or hints.clues):
            raise InputError("no key is left by --not and --no-self")
        named = f"the crib {hints.cribs[[*misfits, 0][0]].text!r}" if hints.cribs else f"the clue {hints.clues[0]!r}"
        others = " with the other clues and cribs" if len(hints.clues) + len(hints.cribs) > 1 else ""
        raise InputError(f"{named} fits nowhere in the text{others}")
    # Costs on two samples of a long text can be compared only by their margins.
    return _outcome(found, unknown_cost, request)._replace(unhinted=guide, broken=hints.broken_by(guide))


def _likely_in(agenda: Agenda, request: Request) -> list[Sample]:
    return _likely([sample for samples in agenda.layers for sample in samples], request)


def without_nulls_of(layer: Layer, options: Options) -> Layer:
    if not (nulls := [clue[:-1] for clue in options.clues if is_null(clue)]):
        return layer
    if both := [clue for clue in options.clues if clue.rpartition("=")[0] in nulls and not is_null(clue)]:
        raise InputError(f"the clue {both[0]!r} contradicts the one that makes its symbol a null")
    from unriddle.decipher.mending import without_given_nulls

    return without_given_nulls(layer, nulls)


def _as_told(text: str, kind: type[Layout] | None, pack: Pack, request: Request) -> Layer:
    """The text without the damage that the user has named."""
    options, layer = request.options, without_nulls_of(Layer(text), request.options)
    if options.unreadable and options.unreadable in layer.text:
        layer = _with_holes_filled(layer, kind, pack, request)
    return layer


def solve(text: str, kind: type[Layout] | None, languages: Languages, request: Request) -> Outcome:
    """Search a tidy text in one layout or in all. With hints it is first read without them, which tests them."""
    pack, deadline = languages.first, request.deadline
    hints = Hints(request.options, text, pack.alphabet)
    polyglot = Polyglot(Agenda(_as_told(text, kind, pack, request), kind, pack, request), languages)
    if not hints:
        return _unhinted(polyglot, request)
    likely = _likely_in(polyglot.home, request)
    _constrained(likely, hints)  # a far-fetched layout is no way round a complaint about the likely ones
    spared = deadline.remaining / 2 if deadline.remaining < math.inf else 0
    deadline.postpone(-spared)
    free = _unhinted(polyglot, request)
    deadline.postpone(spared)
    best = min(free.hypotheses, key=lambda each: each.literal_cost)
    if best.sample.pack is not pack and (agenda := polyglot.agenda(best.sample.pack)):
        hints, likely = Hints(request.options, text, agenda.pack.alphabet), _likely_in(agenda, request)
    honest = [each for each in free.hypotheses if each.sample.pack is best.sample.pack and not hints.broken_by(each)]
    searched_out = best.margin > tuning.CONVINCING_MARGIN and len(honest) >= request.options.top
    if best in honest and (searched_out or type(best.key) is not SubstitutionKey):
        return free._replace(hypotheses=honest, with_proposals=lambda: honest)
    return _hinted(likely, free, hints, request)
