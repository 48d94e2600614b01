"""Substitution: each symbol stands for one letter, under one key or two, with or without homophones."""

from bisect import bisect_left
from collections.abc import Sequence

from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.substitution.borrowing import BorrowingSearch
from unriddle.decipher.families.substitution.key import NAME, plain_of
from unriddle.decipher.families.substitution.key_change import KeyChangeSearch
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.families.substitution.one_key import OneKeySearch
from unriddle.decipher.kind import Puzzle, Recipe
from unriddle.decipher.sample import Sample, worded
from unriddle.errors import InputError
from unriddle.kernels.cipher import UNMAPPED, Segment
from unriddle.layouts import layout_of
from unriddle.layouts.characters import Characters
from unriddle.lm.pack import Pack
from unriddle.results import Step
from unriddle.text.files import tidy


class Substitution:
    names = (NAME,)
    takes_hints, composes = True, True

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        keys = samples[0].layer.keys if request.allows(NAME) else "none"
        if keys == "none" and not request.guide:
            from unriddle.decipher.families.listing import PlainSearch

            return [PlainSearch(samples[0], request)]
        usable = [each for each in samples if not isinstance(each.layout, Characters) and request.allows(NAME)]
        wanted = usable if keys == "any" or request.guide else []
        return [search for sample in wanted for search in self._searches(sample, request)]

    def _searches(self, sample: Sample, request: Request) -> list[FamilySearch]:
        changes, guide = request.options.breakpoint, request.guide
        # Hints never buy a change of key that the text does not show without them.
        if changes is None and guide and guide.margin > 0 and not guide.key.changes and not guide.unexplained:
            changes = False
        changes = False if sample.layer.speculative else changes
        variants = [sample]
        if request.cribs:
            from unriddle.decipher.families.substitution.cribs import with_cribs

            variants = with_cribs(sample, request)
        searches: list[FamilySearch] = []
        for variant in variants:
            nbest = NBest(variant, request)
            if not changes or sample.cipher.homophonic:  # whose changes are for the patchwork to find
                searches.append(OneKeySearch(nbest))
            if changes is not False and not sample.cipher.homophonic:
                searches.append(KeyChangeSearch(nbest))
            searches.append(BorrowingSearch(nbest))
        return searches

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        from unriddle.decipher.families.substitution.enciphering import encipher

        return encipher(text, recipe)

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        from unriddle.decipher.families.substitution.enciphering import steps_for_key

        return steps_for_key(key, pack.alphabet)

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        layout, symbols = layout_of(step, tidy(text), pack.alphabet), pack.alphabet.symbols
        if isinstance(layout, Characters):
            if lacking := [name for name in layout.names if name not in step["keys"][0]]:
                raise InputError(f"the key lacks the symbol {lacking[0]!r}")
            return layout.typed(step["keys"][0])
        starts = [0, *(bisect_left(layout.offsets, len(tidy(text[:offset]))) for offset in step["breakpoints"])]
        keys = [
            bytes(symbols.index(key[name]) if name in key else UNMAPPED for name in layout.names)
            for key in step["keys"]
        ]
        plain = plain_of(layout.cipher, tuple(map(Segment, starts, keys)))
        if UNMAPPED in plain:
            raise InputError(f"the key lacks the symbol {layout.names[layout.cipher.ids[plain.index(UNMAPPED)]]!r}")
        return layout.write(plain, worded(layout.cipher, plain, pack))
