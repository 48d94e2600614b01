"""Rule keys beyond the letters, over plain text: ROT47, shifts of ASCII, keyboards, and writing backwards."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from unriddle import tuning
from unriddle.decipher import frames
from unriddle.decipher.codes import BACKWARDS, REKEYINGS, ROT5, TURNS
from unriddle.decipher.codes.code import Code, Guess
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.kind import Puzzle, Recipe
from unriddle.decipher.layer import Layer
from unriddle.decipher.orderliness import oddities
from unriddle.decipher.plain import as_it_stands
from unriddle.decipher.sample import Sample
from unriddle.decipher.unwrapping import undone, with_letters_restored
from unriddle.lm.pack import Pack
from unriddle.results import Step
from unriddle.text.flags import STAND_INS, Flags

EXCERPT = 120  # characters on which the keys are compared
MOST_READ = 3  # keys that are read in full
ODD_COST = 4.5  # for a character that is no small letter or space, or a capital inside a word
LEAST_GAIN = 0.1  # of the cost of the text as it stands
TIDY = ("backwards", "words-backwards", "keyboard", "hands-moved")  # these may leave no oddity

_CODES = {code.name: code for code in (*TURNS, *REKEYINGS)}
_ODD = re.compile(r"[^A-Za-z ]|[a-z][A-Z]|  ")
_LETTERS_FOR_DIGITS = str.maketrans(STAND_INS)


def _rough_cost(text: str, pack: Pack) -> float:
    """Quick, and good enough to tell language from the rest."""
    spelt = Flags(text, {}).text.translate(_LETTERS_FOR_DIGITS)
    return float(pack.scorer.cost(pack.alphabet.ids(pack.alphabet.clean(spelt))) + ODD_COST * len(_ODD.findall(spelt)))


class RekeyingSearch(ListingSearch):
    label = "a shift of every character"

    def __init__(self, samples: Sequence[Sample], request: Request) -> None:
        super().__init__(samples[0], request)
        self._unknown_cost = min(sample.unknown_cost for sample in samples)

    def promise(self) -> float:
        layer, length = self.sample.layer, min(len(self.sample.layer.text), len(self.sample.cipher) * 2)
        return layer.cost + self.pack.typical_cost * length + tuning.EDGE_COST + tuning.CODE_COST

    def _candidates(self, text: str) -> Iterator[tuple[float, Code, Guess]]:
        excerpt = text[len(text) // 2 * (len(text) > 4 * EXCERPT) :][:EXCERPT]
        bar = (1 - LEAST_GAIN) * _rough_cost(excerpt, self.pack)
        # Whatever moves letters among other characters leaves oddities, unless the text is very short.
        odd = oddities(text) or len(text) < tuning.FEW_WORDS or self.request.options.cipher
        for code in _CODES.values() if odd else map(_CODES.__getitem__, TIDY):
            if self.request.allows(code.name) and code is not ROT5:
                for guess in code.guesses(excerpt):
                    with suppress(ValueError):
                        if (cost := _rough_cost(code.undo(excerpt, guess.settings), self.pack)) < bar:
                            yield cost + guess.cost, code, guess

    def _read(self, layer: Layer) -> Iterator[Hypothesis]:
        ranked = heapq.nsmallest(MOST_READ, self._candidates(layer.text), key=lambda each: each[0])
        # An excerpt cannot show in which order long runs of letters go, so the one reversal brings in the other.
        if any(code.name == "words-backwards" for _, code, _ in ranked) and self.request.allows(BACKWARDS.name):
            ranked.append((ranked[0][0], BACKWARDS, Guess({})))
        for cost, code, guess in takewhile(lambda _: not self.deadline.expired, ranked):
            back_again = code is BACKWARDS and layer.steps and layer.steps[-1]["cipher"] == BACKWARDS.name
            if cost < ranked[0][0] + tuning.FAR_FETCHED and not back_again and (inner := undone(layer, code, guess)):
                inner = replace(inner, key_cost=inner.key_cost + guess.cost)
                inner = with_letters_restored(inner, self.pack) if "merged" in guess.settings else inner
                yield from filter(None, [as_it_stands(inner, self.pack)])

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis]:
        layer = self.sample.layer
        found = list(self._read(layer))
        if not any(each.reads and not each.unexplained for each in found):
            found += self._read(body) if (body := frames.without_title(layer, self.pack)) else ()
        return [
            each for each in found if each.cost < self._unknown_cost + tuning.SWITCH_COST or self.request.options.cipher
        ]


class Rekeying:
    """Each of its steps is a code."""

    names = tuple(_CODES)
    takes_hints, composes = False, True

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        return _CODES[name].encipher(name, text, recipe)

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        return _CODES[name].keyed(name, key, pack)

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        return _CODES[step["cipher"]].replay(step, text, pack)

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        wanted = request.allows(*self.names) and samples[0].layer.keys != "none"
        return [RekeyingSearch(samples, request)] if wanted else []
