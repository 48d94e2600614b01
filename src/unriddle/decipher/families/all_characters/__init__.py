"""Substitutions over every character, as by a PDF's own font: first the letters and spaces, and then the print."""

import math
import string
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.all_characters.typesetting import typeset
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.families.substitution import Substitution
from unriddle.decipher.families.substitution.key import NAME, SubstitutionKey
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.families.substitution.one_key import OneKeySearch
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.kind import Puzzle, Recipe, keyless
from unriddle.decipher.orderliness import is_disorderly
from unriddle.decipher.plain import as_it_stands
from unriddle.decipher.sample import Sample
from unriddle.layouts.characters import Characters
from unriddle.layouts.layout import Unfit
from unriddle.layouts.tokens import Tokens
from unriddle.lm.pack import Pack
from unriddle.results import Step
from unriddle.text.alphabet import capital

PRINTABLE = string.printable[:95]
SPACE_SHARES = (0.09, 0.3)  # of a text that its commonest symbol must make up, if that is to be the space
FEWEST_SYMBOLS = 12  # different ones


class AllCharactersSearch(ListingSearch):
    label, rounds = "a key over every character", 3

    @cached_property
    def _letters(self) -> OneKeySearch:
        """With homophones, annealing could make a space of anything; but the commonest symbol surely is one."""
        sample, ids = self.sample, self.sample.cipher.ids
        if sample.cipher.homophonic and not sample.cipher.pins:
            commonest = max(range(sample.cipher.symbols), key=ids.count)
            sample = sample.constrained([(ids.index(commonest), self.pack.alphabet.space)])
        return OneKeySearch(NBest(sample, self.request))

    def promise(self) -> float:
        return self._letters.optimistic_cost(None)

    def is_wanted(self, leader: Hypothesis | None) -> bool:
        """A first round that has found nothing is enough, if the text reads well without a symbol for the space."""
        return not (self._runs and not self.found and leader and leader.reads and not leader.is_hard)

    def work(self, budget: int) -> float:
        return self._letters.work(budget)

    def _printed(self, letters: Hypothesis) -> Hypothesis | None:
        layout, layer = self.sample.layout, self.sample.layer
        assert isinstance(layout, Characters) and isinstance(letters.key, SubstitutionKey)
        setting = typeset(self.sample, letters.key.segments[0].key, self.deadline)
        key = dict(zip(layout.names, setting.chars, strict=True))
        step = {"cipher": NAME, **layout.settings, "keys": [key], "breakpoints": []}
        inner = layer.undone(step, layout.typed(key), layout.cost, setting.cost, keys="none")
        doubtful = tuple(at for at, symbol in enumerate(layout.cipher.ids) if symbol in setting.doubtful)
        return as_it_stands(replace(inner, doubtful=doubtful, chance=layer.chance * setting.chance), self.pack)

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis | None]:
        before = self._letters.nbest.best
        letters = self._letters.run(budget, None)
        if letters is None or self._letters.nbest.best == before:
            return []
        asked = self.request.options.layout == Characters.name or not self.request.allows(NAME)
        return [self._printed(letters)] if asked or letters.margin > -tuning.HOPELESS_SHORTFALL else []

    def reached_cost(self) -> float:
        """One run that finds nothing says little, and a rival that drops the space as a null reads nearly as well."""
        if not self.found and self._runs == 1:
            return self._promise
        return min(super().reached_cost(), self._letters.reached_cost())

    def agreed(self) -> bool:
        return bool(self.found) and self._letters.optimistic_cost(None) == math.inf


def _has_a_space(sample: Sample) -> bool:
    ids, (least, most) = sample.cipher.ids, SPACE_SHARES
    commonest = max(map(ids.count, range(sample.cipher.symbols)))
    return sample.cipher.symbols >= FEWEST_SYMBOLS and least < commonest / len(ids) < most


class AllCharacters:
    names = ("characters",)
    takes_hints, composes = True, False
    replay = Substitution().replay

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        layer, pack, options = samples[0].layer, samples[0].pack, request.options
        if isinstance(samples[0].layout, Characters):
            return [AllCharactersSearch(sample, request) for sample in samples]
        if not request.allows(NAME, *self.names) or options.layout != "auto" or layer.keys != "any" or request.guide:
            return []
        asked, searches = not request.allows(NAME), list[FamilySearch]()
        numbered = any(isinstance(sample.layout, Tokens) for sample in samples)
        for variant in Characters.variants(layer.text) if asked or is_disorderly(layer.text) else ():
            with suppress(Unfit):
                sample = Sample(Characters(layer.text, pack.alphabet, options.homophonic, variant), pack, layer)
                # With no more symbols than letters, space and period, tokens have a layout of their own.
                if asked or (_has_a_space(sample) and (sample.cipher.homophonic or not numbered)):
                    searches.append(AllCharactersSearch(sample, request))
        return searches if not options.breakpoint else []

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        letters = recipe.pack.alphabet.letters
        symbols = "".join(dict.fromkeys(PRINTABLE + letters + "".join(map(capital, letters))))
        key = dict(zip(symbols, recipe.rng.sample(symbols, len(symbols)), strict=True))
        shown = {key.get(char, char): char for char in dict.fromkeys(text) if char not in "\r\n"}
        step = {"cipher": NAME, "layout": Characters.name, "keys": [shown], "breakpoints": []}
        return Puzzle(text.translate(str.maketrans(key)), step)

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        raise keyless(name)
