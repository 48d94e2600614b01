"""Periodic keys: Vigenère, Beaufort, variant Beaufort, Gronsfeld, Porta, autokey and Trithemius."""

from collections.abc import Sequence
from itertools import cycle

from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.periodic.key import Scheme, key_letters, progression
from unriddle.decipher.families.periodic.search import OuterKeySearch, PeriodicSearch
from unriddle.decipher.families.periodic.tableaux import GRONSFELD, TABLEAUX, TRITHEMIUS, table_of, tableau_of
from unriddle.decipher.keywords import invented_keyword
from unriddle.decipher.kind import Recipe
from unriddle.decipher.sample import Sample, worded
from unriddle.layouts import lettered_layout
from unriddle.layouts.letters import transformed
from unriddle.lm.pack import Pack
from unriddle.results import Step

KEY_LENGTHS = range(4, 9)  # in a puzzle that is made


class Periodic:
    names = (*TABLEAUX, GRONSFELD, TRITHEMIUS)
    takes_hints, composes = True, True

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        layer = samples[0].layer
        if not request.allows(*self.names) or layer.keys == "none" or request.options.clues:
            return []
        if any(step["cipher"] in self.names for step in layer.steps):
            return []
        direct = [PeriodicSearch(sample, request) for sample in samples if sample.cipher.ranks]
        outer = [
            OuterKeySearch(each) for each in direct if not (layer.speculative or each.sample.is_long or request.cribs)
        ]
        return [*direct, *outer]

    def encipher(self, name: str, text: str, recipe: Recipe) -> str:
        rng, size, table = recipe.rng, recipe.pack.alphabet.space, table_of(name, recipe.pack.alphabet.space)
        key = progression(0, 1, size) if name == TRITHEMIUS else invented_keyword(recipe.pack, rng, KEY_LENGTHS)
        key = bytes(rng.randrange(min(size, 10)) for _ in key) if name == GRONSFELD else key

        def enciphered(plain: bytes) -> bytes:
            stream = key + plain if tableau_of(name).autokey else cycle(key)
            return bytes(table.index(letter, k * size) - k * size for letter, k in zip(plain, stream, strict=False))

        return transformed(text, enciphered, recipe.layout, recipe.pack.alphabet)

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        layout, key = lettered_layout(step, text, pack.alphabet), key_letters(step["key"], pack.alphabet)
        scheme = Scheme(step["cipher"], len(key), step.get("every_character", False))
        plain = scheme.columns(layout, layout.cipher).deciphered(key)
        return layout.write(plain, worded(layout.cipher, plain, pack) if step.get("respaced", True) else plain)
