"""Laying a layer out, and running the searches of every family that it calls for."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families import Need, families
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.substitution.plausibility import lengths_implausibility, random_key_cost
from unriddle.decipher.hypothesis import Hypothesis, typical_cost
from unriddle.decipher.layer import Layer
from unriddle.decipher.orderliness import is_disorderly, oddities
from unriddle.decipher.sample import LONGEST_WHOLE, Sample
from unriddle.decipher.scheduler import AT_ONCE, Standing, schedule
from unriddle.layouts import parse
from unriddle.layouts.course import Course
from unriddle.layouts.layout import Layout, Unfit
from unriddle.layouts.unspaced import Unspaced
from unriddle.lm.pack import Pack

EXCERPT, EXCERPTS = 2500, 5  # characters on which the layout of a long text is chosen, and how many such are compared


def allowance(request: Request) -> float:
    return tuning.DEEP_WORK if request.options.effort == "deep" else tuning.WORK


def searches_for(samples: Sequence[Sample], need: Need, request: Request) -> list[FamilySearch]:
    """Of the families that this need calls on, for the samples of one layer."""
    known = families(need, not request.options.is_substitution)
    called = [family for family in known if family.takes_hints or not request.guide]
    called = [family for family in called if family.composes or not samples[0].layer.speculative]
    return [search for family in called for search in family.searches(samples, request)]


def run(searches: Sequence[FamilySearch], unknown_cost: float, request: Request) -> list[FamilySearch]:
    return schedule(lambda *_: searches, unknown_cost, allowance(request), request.deadline)


def _typical_excerpt(text: str) -> str:
    """Of some from all through a long text, the one with most letters, as its head may be a table or a title."""
    starts = ((len(text) - EXCERPT) * number // (EXCERPTS - 1) for number in range(EXCERPTS))
    excerpts = [re.sub(r"^\S{0,20}\s|\s\S{0,20}$", "", text[start : start + EXCERPT]) for start in starts]
    letters = {excerpt: sum(map(str.isalpha, excerpt)) for excerpt in excerpts}
    wordiest = max(excerpts, key=letters.__getitem__)
    return wordiest if letters[wordiest] > EXCERPT / 4 else excerpts[EXCERPTS // 2]


def _cost_if_read(sample: Sample) -> float:
    """Whatever the cipher is."""
    cipher, pack = sample.cipher, sample.pack
    key_cost = random_key_cost(cipher, sample.fresh)
    return sample.cost + typical_cost(cipher, pack, sample.fresh) + key_cost + lengths_implausibility(cipher, pack)


def samples_of(layer: Layer, kind: type[Layout] | None, pack: Pack, request: Request) -> tuple[list[Sample], float]:
    """The samples to search, and the cost of "I don't know". A long text gets the layout that suits an excerpt."""
    text, homophonic, kind = layer.text, request.options.homophonic, Unspaced if layer.unspaced else kind
    if len(text) > LONGEST_WHOLE:
        with suppress(Unfit):
            parts, unknown_cost = samples_of(Layer(_typical_excerpt(text)), kind, pack, request)
            searches = searches_for(parts, Need.ALWAYS, request) if len(parts) > 1 and not layer.speculative else []
            found = schedule(lambda *_: searches, unknown_cost, 2 * tuning.INNER_WORK, request.deadline)
            read = [search.best.sample for search in found if search.best.margin > 0 and search.best.sample in parts]
            for part in dict.fromkeys([*read, *sorted(parts, key=_cost_if_read)]):
                with suppress(Unfit):
                    wholes = [Sample(layout, pack, layer) for layout in part.layout.applied_to(text, homophonic)]
                    if wholes:
                        return wholes, min(each.unknown_cost for each in wholes) - (part.unknown_cost - unknown_cost)
    samples = [Sample(layout, pack, layer) for layout in parse(text, pack.alphabet, kind, homophonic)]
    if len(text) > LONGEST_WHOLE:
        samples = samples[:1]
    return samples, min(sample.unknown_cost for sample in samples)


def _is_odd(layout: Layout) -> bool:
    """Whether it has signs that a further step might explain. Enciphered spaces and periods fall anywhere."""
    return not isinstance(layout, Course) and oddities(layout.text) > 0


class Agenda:
    """The searches for one text. Those of a greater need are made when a leader first shows that need."""

    def __init__(
        self, layer: Layer, kind: type[Layout] | None, pack: Pack, request: Request, most: Need = Need.UNREAD
    ) -> None:
        """No greater need than `most` is met. Raises `Unfit` if the text is no code, and fits no layout."""
        self.root, self.kind, self.pack, self.request = layer, kind, pack, request
        self._searches: dict[Need, list[FamilySearch]] = {}
        # With a flag or under a code, a rule key or none is the likeliest; and a named cipher may be of any family.
        odd = not request.options.is_substitution and (is_disorderly(layer.text) or "{" in layer.text)
        self._most = most
        self._first = min(Need.UNREAD if request.options.cipher else Need.FLAWED if odd else Need.ALWAYS, most)
        self._unwrapped = self._first > Need.ALWAYS and not layer.speculative
        self.layers, costs, refusals = list[list[Sample]](), [], []
        for each in self._unwrap() if self._unwrapped else [layer]:
            try:
                samples, cost = samples_of(each, kind, pack, request)
            except Unfit as refusal:
                refusals.append(refusal)
            else:
                self.layers.append(samples)
                costs.append(cost)
        if not costs:
            raise refusals[0]
        self.unknown_cost, self._given = min(costs), len(self.layers)
        if kind and not kind.unasked:  # its family is one of the later ones
            self._first = max(self._first, Need.FLAWED)
        # Counts that are flat as a whole, but those of prose in each column, are no simple key's.
        self._has_period = not request.options.is_substitution and bool(self.layers[0][0].periods)
        if self._has_period:
            self._first = most

    def in_language(self, pack: Pack, cost: float) -> "Agenda":
        """The same text for another pack, whose hypotheses pay this much more. Raises `Unfit`."""
        root = replace(self.root, cost=self.root.cost + cost)
        if pack.alphabet.letters != self.pack.alphabet.letters:
            return Agenda(root, self.kind, pack, self.request, self._most)
        twin = copy(self)
        twin.root, twin.pack, twin._searches = root, pack, {}
        vars(twin).pop("principal", None)
        twin.layers = [[sample.in_language(pack, cost) for sample in samples] for samples in self.layers[: self._given]]
        return twin

    def _unwrap(self) -> list[Layer]:
        from unriddle.decipher.unwrapping import unwrap

        return unwrap(self.root, self.pack, self.request)

    def _later_layers(self, need: Need) -> Iterator[Layer]:
        if self.root.speculative or self.request.options.is_substitution:
            return
        if need is Need.FLAWED and not self._unwrapped:
            yield from (layer for layer in self._unwrap() if layer.steps)
        if need is Need.UNREAD:
            from unriddle.decipher.unwrapping import turned_round

            known = {samples[0].layer.text for samples in self.layers}
            for layer in turned_round([samples[0].layer for samples in self.layers], self.pack, self.request):
                yield from [layer] * (layer.text not in known)

    def made_for(self, need: Need) -> list[FamilySearch]:
        if need not in self._searches:
            made = [search for samples in self.layers for search in searches_for(samples, need, self.request)]
            for layer in list(self._later_layers(need)):
                with suppress(Unfit):
                    self.layers.append(samples := samples_of(layer, self.kind, self.pack, self.request)[0])
                    for each in (each for each in Need if each <= need):
                        made += searches_for(samples, each, self.request)
            self._searches[need] = made
        return self._searches[need]

    def _need(self, leader: Hypothesis) -> Need:
        if not leader.reads or leader.cost > tuning.READ_RATIO * self.unknown_cost:
            return Need.UNREAD
        changing = leader.key.changes and not self.request.options.breakpoint
        # Words that read backwards may each have been turned alone, and a key that keeps letters may be a keyboard's.
        turned = any(step["cipher"] == "backwards" for step in leader.sample.layer.steps[-1:])
        rivalled = turned or leader.is_nearly_clear or leader.keeps_some_letters
        flawed = leader.flaws or changing or rivalled or leader.is_hard or _is_odd(leader.sample.layout)
        return Need.FLAWED if flawed else Need.ALWAYS

    def need_met_by(self, search: FamilySearch) -> Need | None:
        """None if it is not one of these searches."""
        return next((need for need, searches in self._searches.items() if search in searches), None)

    def up_to(self, need: Need) -> list[FamilySearch]:
        return [search for each in Need if each <= need for search in self.made_for(each)]

    @cached_property
    def principal(self) -> FamilySearch | None:
        """The likeliest search for a substitution, which is what most texts are."""
        costs = {search: search.optimistic_cost(None) for search in self.made_for(Need.ALWAYS)}
        return min((search for search in costs if costs[search] < math.inf), key=costs.__getitem__, default=None)

    def has_precedence(self, standings: Sequence[Standing[FamilySearch]]) -> bool:
        """A first round often misses a short text's key, or a homophonic one. Another is quicker than all the rest."""
        for search, reading, runs in standings[:1]:
            sample = reading.sample
            if search is self.principal and search.optimistic_cost(reading) < math.inf:
                short = sample.cipher.spaced and sample.fresh < tuning.SURE_LENGTH
                rounds = tuning.FIRST_ROUNDS[sample.fresh >= tuning.FEW_WORDS] * (short or sample.cipher.homophonic)
                return runs < rounds and (reading.is_hard or not reading.reads)
        return False

    def in_play(self, standings: Sequence[Standing[FamilySearch]]) -> dict[FamilySearch, float]:
        """Once a family that was called on for an unread text has read it, the others of its rank can rest.

        The earlier ones cannot: a route through a grid may give most of what a reversal gives whole.
        """
        leading, leader, _ = standings[0] if standings else (None, None, 0)
        need = self._first if leader is None else min(self._need(leader), self._most)
        read_late = leading is not None and need < Need.UNREAD and leading in self._searches.get(Need.UNREAD, ())
        # A later family may read a simple cipher nearly as well, by a key that does next to nothing.
        rivalled = leader and read_late and (leader.is_hard or leader.flaws or not self._has_period)
        simple = rivalled or (leader and need is Need.UNREAD and leader.margin < 0 and leader.sample.is_uneven)
        if simple and self.principal and all(search is not self.principal for search, _, _ in standings):
            return {self.principal: AT_ONCE}
        if self.principal and need > Need.ALWAYS and not read_late and self.has_precedence(standings):
            return {self.principal: AT_ONCE}
        if leader and leading and read_late:
            rivals = self.made_for(Need.UNREAD) if leader.is_hard else [leading]
            return dict.fromkeys([*self.made_for(Need.FLAWED), *rivals], 0.0)
        return dict.fromkeys([*self.up_to(need), *filter(None, [leading])], 0.0)

    def run(self, work: float) -> list[FamilySearch]:
        return schedule(self.in_play, self.unknown_cost, work, self.request.deadline, self.principal)


def read_under(layer: Layer, pack: Pack, request: Request) -> list[Hypothesis]:
    """The n-best list for what one family has left of a text, from a short run of those that compose with it."""
    try:
        agenda = Agenda(replace(layer, speculative=True), None, pack, request)
    except Unfit:
        return []
    found = agenda.run(tuning.INNER_WORK)
    return found[0].hypotheses(request.options.top) if found and found[0].best.margin > 0 else []
