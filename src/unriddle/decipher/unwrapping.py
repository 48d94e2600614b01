"""Undoing codes: a search through the tree of those that parse, which ends at whatever is not text."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher import frames
from unriddle.decipher.codes import BACKWARDS, CODES, TURNS
from unriddle.decipher.codes.code import Code, Guess, checked
from unriddle.decipher.codes.merged_letters import restored
from unriddle.decipher.families.family import Request
from unriddle.decipher.layer import Layer
from unriddle.decipher.orderliness import LOOKED_AT, is_disorderly, oddities
from unriddle.decipher.plain import as_it_stands
from unriddle.layouts.description import LONGEST, spelling_cost
from unriddle.lm.pack import Pack
from unriddle.options import MAX_CODES
from unriddle.results import Step

MOST_TEXTS, MOST_A_BRANCH = 300, 60  # that are looked into: in the whole tree, and under one outermost code
SHORT, LONG, LONGEST_CHECKED = 200, 20_000, 200_000  # characters
MOST_LEAVES, MOST_TURNED = 12, 2
SHORTEST_DECISIVE = 8  # characters; a shorter text may come out by chance
USUAL_SEPARATORS, LOST_COST = " \n,:-/|", 4.0
LEAF_MARGIN, LEAF_RATIO = 20.0, 1.15  # how much dearer to spell than the cheapest a leaf may be


class Child(NamedTuple):
    layer: Layer
    decisive: bool  # whether its parent can be nothing else
    whole: bool  # whether it is most of its parent, and long enough to be no accident


def _loss_cost(text: str, inner: str, code: Code, step: Step) -> float:
    """For what a step passes over: its separators, and whatever else it would not write again."""
    if code.in_place or len(inner) == len(text) or len(text) > LONGEST_CHECKED:
        return 0.0
    lost = Counter("".join(text.split())) - Counter(code.apply(inner, step) + inner)
    odd = set(step.get("separator", "") + step.get("word_separator", "")).difference(USUAL_SEPARATORS)
    return float(LOST_COST * (len(lost) + len(odd)) + lost.total())


def undone(layer: Layer, code: Code, guess: Guess) -> Layer | None:
    """The layer under a code; None if the text is not in it, or what it spells is not text."""
    text, step = layer.text.strip(), {"cipher": code.name, **guess.settings}
    try:
        inner = checked(code.undo(text, step))
        cost = tuning.CODE_COST + guess.cost + _loss_cost(text, inner, code, step)
    except ValueError:
        return None
    unspaced = layer.unspaced if code.keeps_spaces else " " not in inner
    return replace(layer.undone(step, inner, cost), unspaced=unspaced) if inner != text else None


def _rough_cost(layer: Layer, pack: Pack) -> float:
    """With no key. A short text teaches the model that learns from it little, but may read as it stands."""
    reading = as_it_stands(layer, pack) if len(layer.text) < SHORT else None
    spelt = layer.cost + spelling_cost(layer.text) * max(len(layer.text) / LONGEST, 1)
    return min(spelt, reading.cost) if reading else spelt


def _pattern(text: str) -> tuple[int, ...]:
    """What no substitution changes."""
    opening = text[:LOOKED_AT]
    return tuple(opening.index(char) if char.isalpha() else -ord(char) for char in opening)


def _likeliest(branches: Sequence[list[Layer]], pack: Pack) -> list[Layer]:
    """The leaves of the branches that come near the best, each text once."""
    costs = [min(_rough_cost(leaf, pack) for leaf in branch) if len(branches) > 1 else 0 for branch in branches]
    bar, kept = min(costs, default=0) * LEAF_RATIO + LEAF_MARGIN, dict[str, Layer]()
    for at in sorted(range(len(costs)), key=costs.__getitem__):
        for leaf in branches[at] if costs[at] <= bar else ():
            kept[leaf.text] = min(kept.get(leaf.text, leaf), leaf, key=lambda each: each.cost)
    return list(kept.values())[:MOST_LEAVES]


def _is_plain(layer: Layer, pack: Pack) -> bool:
    """Whether it is language from end to end, with nothing in it that could be a code. A long one is only sampled."""
    if len(layer.text) > LONG:
        return not any(is_disorderly(layer.text[at : at + LOOKED_AT]) for at in (0, len(layer.text) // 2))
    reading = as_it_stands(layer, pack) if len(layer.text) <= LOOKED_AT and not oddities(layer.text) else None
    return reading is not None and reading.reads and not reading.unexplained


class _Tree:
    def __init__(self, pack: Pack, request: Request) -> None:
        self.pack, self.request, self.opened, self.limit = pack, request, 0, MOST_TEXTS
        self.codes, self.turns = ([code for code in codes if request.allows(code.name)] for codes in (CODES, TURNS))

    def _turned(self, layer: Layer) -> Iterator[Layer]:
        for count in range(1, len(self.turns) + 1):
            for turns in combinations(self.turns, count):
                turned: Layer | None = layer
                for turn in turns:
                    turned = turned and undone(turned, turn, Guess({}))
                if turned:
                    yield turned

    def _decoded(self, layer: Layer, whole: bool) -> Iterator[Child]:
        for outer in (layer, *self._turned(layer)):
            text = outer.text.strip()
            for code in self.codes:
                for guess in (
                    () if (code.in_place and layer.span) or self.request.deadline.expired else code.guesses(text)
                ):
                    if not self.request.deadline.expired and (inner := undone(outer, code, guess)):
                        decisive = code.is_decisive(text, guess.settings, inner.text)
                        if decisive or outer is layer or not code.in_place:  # a turn makes a few escapes by chance
                            yield Child(inner, decisive, whole and len(inner.text) >= SHORTEST_DECISIVE)

    def _children(self, layer: Layer) -> list[Child]:
        """Under the codes that fit the whole text or, if none does, the longest part of it."""
        children = list(self._decoded(layer, True))
        for start, stop in (
            frames.parts(layer, self.pack) if not any(each.decisive and each.whole for each in children) else ()
        ):
            whole = 2 * (stop - start) >= len(layer.text)
            if any(self._decoded(layer.part(start, stop, 0), whole)):
                return children + list(self._decoded(frames.framed(layer, (start, stop), self.pack), whole))
        return children

    def leaves(self, layer: Layer) -> list[Layer]:
        """The layers under this one that are worth a search, and it too unless it is surely a code."""
        self.opened, is_root = self.opened + 1, not self.opened
        if self.opened > self.limit or len(layer.steps) >= MAX_CODES or self.request.deadline.expired:
            return [layer]
        if _is_plain(layer, self.pack):
            return [layer]
        branches: dict[str, list[Layer]] = {}
        settled = False
        for inner, decisive, whole in sorted(self._children(layer), key=lambda child: child.layer.cost):
            if inner.text not in branches:
                self.limit = min(self.opened + MOST_A_BRANCH, MOST_TEXTS) if is_root else self.limit
                branches[inner.text] = own = self.leaves(inner)
                settled |= whole and (decisive or inner not in own)
                if (
                    own[0] is inner
                    and not decisive
                    and len(inner.steps) == len(layer.steps) + 1
                    and inner.before == layer.before
                ):
                    own[0] = replace(inner, keys="rule")  # its parent stays in the running, and takes the free keys
        kept = _likeliest(list(branches.values()), self.pack)
        if settled:
            return kept
        tidier = [each for each in self._turned(layer) if 2 * oddities(each.text) < oddities(layer.text)]
        return [layer, *kept, *sorted(tidier, key=lambda each: oddities(each.text))[:1]]


def with_letters_restored(layer: Layer, pack: Pack) -> Layer:
    """As plain text, where its last code wrote two letters alike."""
    *outer, last = layer.steps
    text, chances = restored(layer.text, last["merged"], pack)
    doubtful = tuple(at for at, chance in chances.items() if chance < 1 - tuning.DOUBTFUL_CHANCE)
    steps, chance = (*outer, {**last, "restored": True}), math.prod(chances.values())
    return replace(layer, text=text, steps=steps, keys="none", doubtful=doubtful, chance=layer.chance * chance)


def unwrap(layer: Layer, pack: Pack, request: Request) -> list[Layer]:
    """What may be left of a text once its codes are undone. Of leaves that differ only by a key, one takes any key."""
    request.deadline.stage = "undoing codes"
    layers, patterns = [], set()
    for leaf in sorted(_Tree(pack, request).leaves(layer), key=lambda each: each.cost):
        twin = _pattern(leaf.text) in patterns
        patterns.add(_pattern(leaf.text))
        if leaf.steps and "merged" in leaf.steps[-1] and _reads_roughly(leaf.text, pack):
            layers.append(with_letters_restored(leaf, pack))
        elif not twin or _reads_roughly(leaf.text, pack):
            layers.append(replace(leaf, keys="none") if twin else leaf)
    return layers


def _reads_roughly(text: str, pack: Pack) -> bool:
    """Whether its opening may be plain text."""
    reading = as_it_stands(Layer(text[:200]), pack)
    return reading is not None and reading.margin > 0


def turned_round(layers: Sequence[Layer], pack: Pack, request: Request) -> Iterator[Layer]:
    """Other ways to take texts that nothing has read: without their titles, and backwards."""
    for layer in [layer for layer in layers if layer.keys != "none"][:MOST_TURNED]:
        if body := frames.without_title(layer, pack):
            yield (layer := body)
        if request.allows(BACKWARDS.name) and (backwards := undone(layer, BACKWARDS, Guess({}))):
            yield replace(backwards, speculative=True)
