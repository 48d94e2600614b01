"""The searches for a transposition: of plain text, and of a text that another family has enciphered."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.families.substitution.key import SubstitutionKey
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.families.substitution.plausibility import random_key_cost, surprise
from unriddle.decipher.families.transposition.key import Order, offsets_of, rearranged
from unriddle.decipher.families.transposition.orders import (
    MARGIN,
    READ,
    Candidates,
    by_language,
    by_repeats,
    rows_in_order,
    turns_of,
)
from unriddle.decipher.hypothesis import Hypothesis, typical_cost
from unriddle.decipher.keywords import COMMON
from unriddle.decipher.layer import Layer
from unriddle.decipher.plain import as_it_stands
from unriddle.decipher.sample import Sample
from unriddle.decipher.searching import read_under
from unriddle.lm.word_list import commonest_in_order
from unriddle.text.alphabet import PAUSES, CharMap, small

TYPICAL_KEY_COST = 18.0
MOST_READ = 10  # orders that are read in full, besides the turns of the best
OTHER_SIGNS_COST = 5.0  # for moving more than the letters
FEWEST_UNDER_A_KEY = 120  # letters
LEAST_EVIDENCE, MOST_TRIED = 6.0, 3  # in spreads of the repeats of random orders; and the orders that are solved
PERIODS = range(3, 11)  # of keys that are looked for under a transposition


class _Search(ListingSearch):
    """Its sample is in the unspaced layout, and `moved` says which characters move."""

    def __init__(self, sample: Sample, request: Request, moved: str) -> None:
        super().__init__(sample, request)
        self.moved, self.text = moved, sample.layer.text
        self._seen = {self.text}

    @cached_property
    def offsets(self) -> list[int]:
        return offsets_of(self.text, self.moved)

    def ordinary_cost(self) -> float:
        cost = self.sample.cost if self.moved == "letters" else self.sample.layer.cost + OTHER_SIGNS_COST
        return cost + typical_cost(self.sample.cipher, self.pack, self.sample.fresh) + TYPICAL_KEY_COST

    def layers(self, orders: Iterable[Order]) -> Iterator[Layer]:
        """For each order that gives a new text."""
        for order in orders:
            if (text := rearranged(self.text, self.offsets, order, undoing=True)) not in self._seen:
                self._seen.add(text)
                yield self.sample.layer.undone(order.step(self.moved), text, 0, order.cost)

    def with_rows_checked(self, layer: Layer, plain: bytes) -> Layer:
        order = Order.of_step(layer.steps[len(self.sample.layer.steps)])
        return replace(layer, whole=rows_in_order(plain, self.moved != "letters", order, self.pack))

    def likeliest(self, found: Candidates) -> list[Order]:
        ranked = heapq.nsmallest(MOST_READ, found, key=found.__getitem__)
        close = [order for order in ranked if found[order] < found[ranked[0]] + MARGIN]
        return sorted([*close, *turns_of(ranked[0])], key=lambda order: order.cost) if ranked else []

    def hypotheses(self, count: int, *, proposals: bool = False) -> list[Hypothesis]:
        """Only now that it has won is the lexicon searched for a keyword."""
        step = self.best.sample.layer.steps[len(self.sample.layer.steps)]
        if isinstance(step, dict) and (columns := Order.of_step(step).columns):
            cost, word = commonest_in_order(self.pack.scorer, self.pack.anagrams.words, columns)
            step |= {"keyword": self.pack.alphabet.spell(word).upper()} if cost < COMMON else {}
        return super().hypotheses(count)


class TranspositionSearch(_Search):
    label, rounds = "an order of the letters", 3

    def promise(self) -> float:
        counts = Counter(self.pack.alphabet.reduce(self.text))
        own = [counts[letter] for letter in self.pack.alphabet.letters]
        return float(self.ordinary_cost() + tuning.COUNTS_WEIGHT * surprise(own, self.pack.letter_costs))

    def work(self, budget: int) -> float:
        return (1e4 * min(len(self.text), READ) + 1000 * len(self.text)) * math.pow(budget, 2.5)

    def _symbols_of(self, text: str) -> bytes:
        """A pause reads as a period, and any other sign as a space."""
        alphabet = self.pack.alphabet

        def symbol(char: str) -> str:
            letter = alphabet.fold(char)[:1] or (alphabet.letters[0] if self.moved == "letters" else "")
            return letter or ("." if char in PAUSES[:3] else alphabet.reduce(char) or alphabet.letters[0])

        return alphabet.ids("".join(map(text.__getitem__, self.offsets)).translate(CharMap(symbol)))

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis | None]:
        found = by_language(self._symbols_of(self.text), self.moved != "letters", self.pack, budget, self.request)
        orders = self.likeliest(found)
        if found and min(found.values()) > tuning.NEUTRAL_COST * len(self.offsets) + tuning.CONVINCING_MARGIN:
            orders = [min(found, key=found.__getitem__)]
        layers = list(self.layers(orders))
        return [as_it_stands(self.with_rows_checked(each, self._symbols_of(each.text)), self.pack) for each in layers]


class KeyedTranspositionSearch(_Search):
    """No key changes how often pairs of letters repeat. So that finds the order, and the other families the key."""

    label, rounds = "an order of enciphered letters", 2

    def promise(self) -> float:
        cipher = self.sample.cipher
        if (
            len(self.offsets) < FEWEST_UNDER_A_KEY
            or len(self.offsets) != len(self.sample.layout.cipher)
            or cipher.homophonic
        ):
            return math.inf
        return self.ordinary_cost() + random_key_cost(cipher, self.sample.fresh) + self._is_flat * tuning.RUN_CHARGE

    def work(self, budget: int) -> float:
        return 2e7 * budget**2 * (1 + self._is_flat) + 1e4 * len(self.text)  # the rest is for the families under it

    @cached_property
    def _is_flat(self) -> bool:
        """Whether the letters are too evenly spread for one key, so that it must be a periodic one."""
        return not self.sample.is_uneven

    def _by_repeats(self, budget: int) -> list[Order]:
        symbols = bytes(max(symbol, 0) for symbol in self.sample.layout.cipher.ids)
        found: Candidates = {}
        for period in (PERIODS if budget == 1 else ()) if self._is_flat else (1,):
            own = by_repeats(symbols, period, budget, self.request)
            found = own if max(own.values(), default=0) > max(found.values(), default=0) else found
        ranked = heapq.nlargest(MOST_TRIED, found, key=lambda order: found[order] - order.cost / 10)
        return [order for order in ranked if found[order] > max(LEAST_EVIDENCE, 0.9 * found[ranked[0]])]

    def _with_key_known(self, reading: Hypothesis) -> list[Order]:
        """Orders that repeats cannot tell apart are easy to, once the letters are known."""
        order = Order.of_step(reading.sample.layer.steps[len(self.sample.layer.steps)])
        if not isinstance(reading.key, SubstitutionKey) or reading.key.changes:
            return list(turns_of(order))
        key = dict(zip(reading.sample.layout.names, reading.key.segments[0].key, strict=True))
        symbols = bytes(min(key.get(small(self.text[at]), 0), self.pack.alphabet.space - 1) for at in self.offsets)
        return self.likeliest(by_language(symbols, False, self.pack, 1, self.request))

    def _read(self, layer: Layer) -> list[Hypothesis]:
        readings = read_under(layer, self.pack, self.request)
        for reading in readings[:1]:
            reading.sample.layer = self.with_rows_checked(reading.sample.layer, reading.key.undo())
        return readings

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis]:
        found: list[Hypothesis] = []
        for layer in self.layers(self._by_repeats(budget)):
            found += self._read(replace(layer, unspaced=True))
            if found and (best := min(found, key=lambda each: each.cost)).margin > tuning.CONVINCING_MARGIN:
                others = [replace(each, unspaced=True) for each in self.layers(self._with_key_known(best))]
                if isinstance(best.key, SubstitutionKey):
                    others = sorted(others, key=lambda each: _cost_under_key(each, best, self.request))[:2]
                return found + [reading for each in others for reading in self._read(each)]
        return found


def _cost_under_key(layer: Layer, reading: Hypothesis, request: Request) -> float:
    """What a layer would cost under the key of a reading of another."""
    nbest = NBest(reading.sample.of_layer(layer), request)
    return nbest.sample.cost + borrowed.cost if (borrowed := nbest.borrowed(reading)) else math.inf
