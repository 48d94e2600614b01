"""A substitution of which the user gives most of the key. Only the symbols that it lacks are searched for."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from unriddle.decipher.alphabets import whole_key
from unriddle.decipher.families.all_characters.typesetting import typeset
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.substitution.key import SubstitutionKey
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.families.substitution.starts import search_round
from unriddle.decipher.hints import Hints
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.layer import Layer
from unriddle.decipher.sample import Sample
from unriddle.decipher.searching import samples_of
from unriddle.errors import InputError
from unriddle.kernels.cipher import Segment
from unriddle.layouts import LAYOUTS, layout_of
from unriddle.layouts.characters import Characters
from unriddle.layouts.layout import Layout, Unfit
from unriddle.lm.pack import Pack
from unriddle.results import Step

GUESS_CHANCE = 0.7  # of being right, for a symbol that was searched for under a further step
KEPT = ("plain_alphabet", "cipher_alphabet", "keyword", "keyed", "rule", "key")  # what a step says of the whole key


class GivenKey(SubstitutionKey):
    """It pays only for the symbols that were not given, and keeps the alphabets of the step that gave the others."""

    def __init__(self, found: SubstitutionKey, cost: float, given: Step) -> None:
        super().__init__(found.sample, found.segments, cost)
        self._given = given

    def step(self) -> Step:
        step = super().step()
        known = whole_key(self._given, 0)
        if step["keys"][0].keys() <= known.keys():
            return {**step, **{name: self._given[name] for name in KEPT if name in self._given}}
        return step


def _pinned(sample: Sample, key: Mapping[str, str]) -> Sample | None:
    """None if the key is not for this layout."""
    cipher, alphabet, names = sample.cipher, sample.pack.alphabet, sample.layout.names
    if cipher.ranks and not key.keys() & {*names}:  # numbers that stand for the key's letters
        names = list(alphabet.spell(cipher.ranks))
    plains = {name: alphabet.ids(alphabet.reduce(plain)[:1] or alphabet.letters[0])[0] for name, plain in key.items()}
    own = {number: plains[name] for number, name in enumerate(names) if name in plains and number in cipher.ids}
    if 2 * len(own) < cipher.symbols or max(own.values()) >= cipher.span:
        return None
    if len({*own.values()}) < len(own) and not cipher.homophonic:
        return None
    barred = frozenset(plain for plain in plains.values() if plain < cipher.span) - {*own.values()}
    fits = not cipher.homophonic and cipher.symbols + len(barred) <= cipher.span and len(barred) < cipher.span
    return sample.constrained(
        [(cipher.ids.index(number), plain) for number, plain in own.items()], barred if fits else frozenset()
    )


def _searched(sample: Sample, request: Request) -> list[Hypothesis]:
    nbest = NBest(sample, request)
    nbest.add(nbest.scored([(Segment(0, sample.cipher.empty_key),)]))
    for budget in (1, 2) if len(sample.cipher.pins) < sample.cipher.symbols else ():
        search_round(nbest, budget)
    return nbest.hypotheses(request.options.top) if nbest.best else []


def _laid_out(layer: Layer, step: Step, kind: type[Layout] | None, pack: Pack, request: Request) -> list[Sample]:
    key = step["keys"][0]
    homophonic = len({*key.values()}) < len(key)
    with suppress(Unfit):
        return samples_of(layer, kind, pack, request._replace(options=replace(request.options, homophonic=homophonic)))[
            0
        ]
    return []


def readings_under(
    layer: Layer, step: Step, kind: type[Layout] | None, pack: Pack, request: Request
) -> list[Hypothesis]:
    """The n-best list of each layout that a step's one key suits."""
    samples = _laid_out(layer, step, kind, pack, request)
    if not kind and all(sample.layout.name != step["layout"] for sample in samples):  # a short text may not look it
        samples += _laid_out(layer, step, LAYOUTS[step["layout"]], pack, request)
    found = []
    hints = Hints(request.options, layer.text, pack.alphabet)
    for sample in filter(None, (_pinned(each, whole_key(step, 0)) for each in samples)):
        lacking = sample.cipher.symbols - len(sample.cipher.pins)
        with suppress(InputError):  # hints that contradict the key are named once it has been tried
            hinted = hints.constrain(sample)
            pins = hinted.cipher.pins
            sample = hinted if hints and len({*pins}) == len(dict(pins)) and _searched(hinted, request) else sample
        cost = lacking * math.log(max(sample.cipher.span - len(step["keys"][0]) * (not sample.cipher.homophonic), 2))
        for each in _searched(sample, request):
            assert isinstance(each.key, SubstitutionKey)
            found.append(Hypothesis(sample, GivenKey(each.key, cost, step), each.plain, each.text_cost))
    return found


def completed(layer: Layer, step: Step, pack: Pack, request: Request) -> tuple[Layer, Step]:
    """A step whose one key has every symbol of the text, and the layer with those that were guessed as doubtful."""
    layout, key = layout_of(step, layer.text, pack.alphabet), whole_key(step, 0)
    if len(step["keys"]) > 1 or not (lacking := {at for at, name in enumerate(layout.names) if name not in key}):
        return layer, step if len(step["keys"]) > 1 else {**step, "keys": [key]}
    printed = isinstance(layout, Characters)
    sample = _pinned(Sample(type(layout)(layer.text, pack.alphabet, printed, layout.variant), pack, layer), key)
    if not sample or not (found := _searched(sample, request)):
        raise InputError(f"the key lacks the symbol {layout.names[min(lacking)]!r}, and too many others")
    best = found[0].key
    assert isinstance(best, SubstitutionKey)
    guessed = (
        dict(zip(layout.names, typeset(sample, best.segments[0].key, request.deadline).chars, strict=True))
        if printed
        else best.step()["keys"][0]
    )
    places = (at if printed else layout.offsets[at] for at, symbol in enumerate(layout.cipher.ids) if symbol in lacking)
    layer = replace(layer, doubtful=tuple(places), chance=layer.chance * GUESS_CHANCE ** len(lacking))
    return layer, {**step, "keys": [guessed | key]}
