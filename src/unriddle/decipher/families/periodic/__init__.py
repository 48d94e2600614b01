"""Periodic keys: Vigenère, Beaufort, variant Beaufort, Gronsfeld, Porta, autokey and Trithemius."""

from collections.abc import Sequence
from itertools import cycle

from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.periodic.key import Scheme, alphabet_setting, key_letters, progression
from unriddle.decipher.families.periodic.search import OuterKeySearch, PeriodicSearch
from unriddle.decipher.families.periodic.tableaux import GRONSFELD, TABLEAUX, TRITHEMIUS, table_of, tableau_of
from unriddle.decipher.keywords import invented_keyword
from unriddle.decipher.kind import Puzzle, Recipe
from unriddle.decipher.sample import Sample, worded
from unriddle.errors import InputError
from unriddle.layouts import lettered_layout
from unriddle.layouts.letters import transformed
from unriddle.lm.pack import Pack
from unriddle.results import Step

KEY_LENGTHS = range(4, 9)  # in a puzzle that is made


def _invented_key(name: str, recipe: Recipe) -> str:
    if name == TRITHEMIUS:
        return "0"
    word, digits = invented_keyword(recipe.pack, recipe.rng, KEY_LENGTHS), min(recipe.pack.alphabet.space, 10)
    return (
        "".join(str(recipe.rng.randrange(digits)) for _ in word)
        if name == GRONSFELD
        else recipe.pack.alphabet.spell(word)
    )


class Periodic:
    names = (*TABLEAUX, GRONSFELD, TRITHEMIUS)
    takes_hints, composes = True, True

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        layer = samples[0].layer
        if not request.allows(*self.names) or layer.keys == "none" or request.options.limits_key:
            return []
        if any(step["cipher"] in self.names for step in layer.steps):
            return []
        direct = [PeriodicSearch(sample, request) for sample in samples if sample.cipher.ranks]
        outer = [
            OuterKeySearch(each) for each in direct if not (layer.speculative or each.sample.is_long or request.cribs)
        ]
        return [*direct, *outer]

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        """Trithemius's key is the letter, or the number, that it starts from."""
        letters = key_letters(key.strip(), pack.alphabet)
        if name == TRITHEMIUS and len(letters) == 1:
            key = pack.alphabet.spell(progression(letters[0], 1, pack.alphabet.space))
        step: Step = {"cipher": name, "key": key.strip().upper(), "layout": "words", **alphabet_setting(pack.alphabet)}
        return [step, {**step, "every_character": True}][: 1 if tableau_of(name).autokey else 2]

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        alphabet, size = recipe.pack.alphabet, recipe.pack.alphabet.space
        step = self.keyed(name, recipe.key or _invented_key(name, recipe), recipe.pack)[0]
        key, table = key_letters(step["key"], alphabet), table_of(name, size)

        def enciphered(plain: bytes) -> bytes:
            stream = key + plain if tableau_of(name).autokey else cycle(key)
            return bytes(table.index(letter, k * size) - k * size for letter, k in zip(plain, stream, strict=False))

        return Puzzle(transformed(text, enciphered, recipe.layout, alphabet), {**step, "layout": recipe.layout.name})

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        if step.get("alphabet", pack.alphabet.letters) != pack.alphabet.letters:
            raise InputError(f"the step {step['cipher']!r} is for another alphabet; see --language and --model")
        layout, key = lettered_layout(step, text, pack.alphabet), key_letters(step["key"], pack.alphabet)
        scheme = Scheme(step["cipher"], len(key), step.get("every_character", False))
        plain = scheme.columns(layout, layout.cipher).deciphered(key)
        return layout.write(plain, worded(layout.cipher, plain, pack) if step.get("respaced", True) else plain)
