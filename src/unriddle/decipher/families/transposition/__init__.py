"""Transpositions: rail fences, columns, permuted blocks, and routes through a grid."""

from collections.abc import Sequence

from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.transposition.key import MOVED, NAMES, RAILS, ROUTE, Order, offsets_of, rearranged
from unriddle.decipher.families.transposition.search import KeyedTranspositionSearch, TranspositionSearch
from unriddle.decipher.kind import Puzzle, Recipe
from unriddle.decipher.sample import Sample
from unriddle.errors import InputError
from unriddle.kernels.routes import COLUMNS, RAIL_FENCE, SKIP
from unriddle.layouts.unspaced import Unspaced
from unriddle.layouts.words import Words
from unriddle.lm.pack import Pack
from unriddle.options import MAX_TRANSPOSED
from unriddle.results import Step
from unriddle.text.files import tidy

FEWEST = 8  # characters
WIDTHS = range(3, 9)  # in a puzzle that is made


def _what_may_move(text: str) -> list[str]:
    """Blanks that part groups of one size have not moved."""
    groups = text.split()
    grouped = len({*map(len, groups[:-1])}) <= 1 and "  " not in text
    signs = not "".join(groups).isalpha()
    return [
        "letters",
        *["visible"] * (signs and grouped),
        *["all"] * (" " in text and (len(groups) < 4 or not grouped)),
    ]


class Transposition:
    names = NAMES
    takes_hints, composes = False, True

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        layer = samples[0].layer
        if not request.allows(*NAMES) or layer.keys == "none" or any(step["cipher"] in NAMES for step in layer.steps):
            return []
        usable = [each for each in samples if isinstance(each.layout, Words | Unspaced) and not each.layout.variant]
        if not usable or len(layer.text) > MAX_TRANSPOSED or len(usable[-1].cipher) < FEWEST:
            return []
        if len(offsets_of(layer.text, "letters")) < FEWEST:  # its symbols are pictographs
            return []
        sample = usable[-1]
        searches: list[FamilySearch] = [
            TranspositionSearch(sample, request, each) for each in _what_may_move(layer.text)
        ]
        return searches + [KeyedTranspositionSearch(sample, request, "letters")] * (not layer.speculative)

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        keyword = {"keyword": key.upper()} if key.isalpha() else {}
        return [order.step(moved) | keyword for order in Order.of_key(name, key) for moved in reversed(MOVED)]

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        """Every character moves, of those that the layout keeps."""
        rng, alphabet = recipe.rng, recipe.pack.alphabet
        plain = text if recipe.layout is Words else recipe.layout.plain_form(text, alphabet)
        offsets = offsets_of(plain, "all")
        if not FEWEST <= len(offsets) <= MAX_TRANSPOSED:
            raise InputError(f"{name} takes a text of {FEWEST} to {MAX_TRANSPOSED:,} characters")
        width = min(rng.choice(WIDTHS), len(offsets) // 2)
        ranks = rng.sample(range(width), width)
        order = Order(name, width=width, ranks=bytes(ranks if ranks != sorted(ranks) else ranks[::-1]))
        if name in (RAILS, ROUTE):
            order = Order.of_route(RAIL_FENCE if name == RAILS else rng.randrange(COLUMNS + 1, SKIP), width)
        order = Order.of_key(name, recipe.key)[0] if recipe.key else order
        moved = recipe.layout.typeset(rearranged(plain, offsets, order, undoing=False), alphabet)
        return Puzzle(moved, order.step("letters" if recipe.layout is Unspaced else "all"))

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        text = tidy(text)
        return rearranged(text, offsets_of(text, step["moved"]), Order.of_step(step), undoing=True)
