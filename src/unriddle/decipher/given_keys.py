"""Reading a text under a key that the user gives, or under the steps of an earlier result.

A key seldom says everything: whether blanks moved, say, or where a title ends. The reading settles that.
"""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from unriddle import tuning
from unriddle.decipher import frames
from unriddle.decipher.alphabets import whole_key
from unriddle.decipher.catalogue import kinds, known_name, received
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.substitution.key import NAME
from unriddle.decipher.hints import Hints
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.known_symbols import completed, readings_under
from unriddle.decipher.layer import Layer
from unriddle.decipher.plain import as_it_stands
from unriddle.decipher.solving import Outcome, without_nulls_of
from unriddle.errors import InputError
from unriddle.layouts.characters import Characters
from unriddle.layouts.description import spelling_cost
from unriddle.layouts.layout import Layout
from unriddle.lm.languages import Languages
from unriddle.lm.pack import ENGLISH, Pack
from unriddle.options import cipher_names
from unriddle.results import Step

GIVEN_COST = 0.5  # for a key that took no search
MOST_LAYERS, MOST_KEYS = 12, 3  # that are kept after each step; and the substitutions that are read in full
JUDGED = 400  # characters on which those are chosen
ITS_OWN_TEXT = ("span", "variant", "breakpoints", "restored")  # what a step knows only of the text that it was made for


@contextmanager
def _checked(step: Step) -> Iterator[None]:
    """A step comes from a file that anyone may have edited."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "it is not as --json writes it"
        cause = (
            "a result with --hint hides its key" if step.keys() == {"cipher"} and isinstance(error, KeyError) else cause
        )
        raise InputError(f"the step {step.get('cipher')!r:.40} cannot be replayed: {cause:.80}") from error


def _for_any_text(step: Step) -> list[Step]:
    """A step as it would be for another message."""
    general = {name: value for name, value in step.items() if name not in ITS_OWN_TEXT}
    if "keys" in step:
        ends = dict.fromkeys([len(step["keys"]) - 1, 0])
        return [{**general, "keys": [whole_key(step, number)], "breakpoints": []} for number in ends]
    general |= {"restored": [] if "nulls" in step else step["restored"]} if "restored" in step else {}
    return [general | ({"layout": "words"} if step.get("layout") == "unspaced" else {})]


def _meanings(request: Request, pack: Pack) -> list[list[Step]]:
    """For each step, outermost first, the forms that it may take."""
    options, meanings = request.options, []
    if options.key is not None:
        (name,) = cipher_names(options.cipher) or [NAME]
        return [list(kinds()[name].keyed(name, str(options.key), pack))]
    for step in options.steps or ():
        with _checked(step):
            known_name(step["cipher"])
            meanings.append([step, *(each for each in _for_any_text(step) if each != step)])
    return meanings


def _parts(layer: Layer, step: Step, pack: Pack) -> list[Layer]:
    """Where a step may apply: where it did before; or else to all the text, or all but a title or a note."""
    if "span" in step:
        with _checked(step):
            return [frames.framed(layer, received(layer, step).span or (0, 0), pack)]
    return [layer, *(frames.framed(layer, span, pack) for span in frames.parts(layer, pack)[:2])]


def _undone(layer: Layer, step: Step, rank: int, pack: Pack, request: Request) -> Layer:
    layer, step = completed(layer, step, pack, request) if "keys" in step else (layer, step)
    text = kinds()[known_name(step["cipher"])].replay(step, layer.text, pack)
    return replace(layer.undone(step, text, math.log1p(rank), GIVEN_COST), doubtful=layer.doubtful)


def _rough_cost(layer: Layer, pack: Pack) -> float:
    """Of a layer's opening, be it language or not yet."""
    reading = as_it_stands(Layer(layer.text[:JUDGED]), pack)
    spelt = spelling_cost(layer.text[:JUDGED])
    return layer.cost + min(spelt, reading.cost if reading else spelt) * max(len(layer.text) / JUDGED, 1)


def _under(layers: Sequence[Layer], forms: Sequence[Step], pack: Pack, request: Request) -> list[Layer]:
    """If no form of the step fits any layer, the first complaint is raised."""
    found, complaints = dict[tuple[str, str], Layer](), []
    for layer in layers:
        for rank, step in enumerate(forms):
            for part in _parts(layer, step, pack) if not (found and request.deadline.expired) else ():
                try:
                    with _checked(step):
                        inner = _undone(part, step, rank, pack, request)
                    found.setdefault((inner.before, inner.text), inner)
                except InputError as complaint:
                    complaints.append(complaint)
    if not found:
        raise complaints[0]
    return heapq.nsmallest(MOST_LAYERS, found.values(), key=lambda each: _rough_cost(each, pack))


def _likeliest_keys(text: str, forms: Sequence[Step], pack: Pack) -> list[Step]:
    def cost(key: Mapping[str, str]) -> float:
        table = {ord(name): plain for name, plain in key.items() if len(name) == 1}
        return _rough_cost(Layer(text[:JUDGED].lower().translate(table)), pack)

    if len(forms) <= MOST_KEYS:
        return list(forms)
    costs = [cost(step["keys"][0]) + math.log1p(rank) for rank, step in enumerate(forms)]
    return [forms[at] for at in heapq.nsmallest(MOST_KEYS, range(len(forms)), key=costs.__getitem__)]


def _under_single_keys(
    layers: Sequence[Layer], forms: Sequence[Step], kind: type[Layout] | None, pack: Pack, request: Request
) -> Iterator[Hypothesis]:
    """Each key is laid on the text in every layout, so that what it lacks can be searched for."""
    for layer in layers[:MOST_KEYS]:
        for rank, step in enumerate(_likeliest_keys(layer.text, forms, pack)):
            for part in filter(None, [layer, frames.without_title(layer, pack)]):
                with _checked(step):
                    yield from readings_under(replace(part, cost=part.cost + rank), step, kind, pack, request)


def _is_single_key(step: Step) -> bool:
    return len(step.get("keys", ())) == 1 and "span" not in step and step.get("layout") != Characters.name


def _readings(root: Layer, kind: type[Layout] | None, pack: Pack, request: Request) -> list[Hypothesis]:
    *outer, last = _meanings(request, pack) or [[]]
    layers = [root]
    for forms in outer:
        layers = _under(layers, forms, pack, request)
    found = list(_under_single_keys(layers, [*filter(_is_single_key, last)], kind, pack, request))
    if last:
        others = [step for step in last if not _is_single_key(step)]
        try:
            layers = _under(layers, others, pack, request) if others else []
        except InputError:
            if not found:
                raise
            layers = []
    return found + [reading for layer in layers[:MOST_KEYS] if (reading := as_it_stands(layer, pack))]


def _in_any_language(
    root: Layer, kind: type[Layout] | None, languages: Languages, request: Request
) -> list[Hypothesis]:
    found, complaints = list[Hypothesis](), list[InputError]()

    def read_with(pack: Pack) -> None:
        try:
            found.extend(_readings(replace(root, cost=languages.cost(pack)), kind, pack, request))
        except InputError as complaint:
            complaints.append(complaint)

    read_with(languages.first)
    if not found or min(found, key=lambda each: each.cost).is_hard or languages.first.language != ENGLISH:
        for pack in languages.rivals(f"{root.text[:JUDGED]}{request.options.key}{request.options.steps}"):
            read_with(pack)
    if not found:
        raise complaints[0] if complaints else InputError("the key gives no letters of the text")
    return sorted(found, key=lambda each: each.cost)


def under_given_key(text: str, kind: type[Layout] | None, languages: Languages, request: Request) -> Outcome:
    options = request.options
    found = _in_any_language(without_nulls_of(Layer(text), options), kind, languages, request)
    hints = Hints(options, text, found[0].sample.pack.alphabet)
    kept = [each for each in found if not hints.broken_by(each)][: max(options.top, tuning.READINGS)]
    if not kept or kept[0].sample is not found[0].sample:  # another meaning of the key is no way round a hint
        raise InputError(f"the key contradicts {hints.broken_by(found[0])[0]}")
    return Outcome(kept, lambda: kept, kept[0].sample.unknown_cost, True)
