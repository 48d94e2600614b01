"""The search for a periodic key: letters' frequencies choose the likely periods, and then n-grams the key."""

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import islice

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.families.periodic.key import PeriodicKey, Scheme, progression
from unriddle.decipher.families.periodic.tableaux import GRONSFELD, TABLEAUX, TRITHEMIUS, table_of, tableau_of
from unriddle.decipher.families.substitution.plausibility import lengths_implausibility
from unriddle.decipher.hypothesis import Hypothesis, typical_cost
from unriddle.decipher.keywords import CHOICE_COST, FREQUENCY_WEIGHT, word_lists
from unriddle.decipher.sample import Sample
from unriddle.decipher.searching import read_under
from unriddle.kernels.cipher import UNMAPPED, Cipher
from unriddle.kernels.dense import DenseTable
from unriddle.kernels.periodic import Columns
from unriddle.options import MAX_PERIOD

OPENING = 3000  # symbols on which the key is searched for
FEWEST_ROWS = 2.5  # times that the key must be used
SURE_ROWS, AMPLE_ROWS = 12, 22  # from so many, a key that gives language is right; and annealing surely finds it
SCHEMES, RESTARTS, SWEEPS, HOT = 5, 2, 6, 2.5  # of annealing, for a budget of 1
SCHEME_MARGIN = 40.0  # a scheme whose letters' frequencies are this far behind the best is not annealed
KEYWORDS, READ = 4, 10  # keys that are kept of each list, and that are read in full of all
TYPICAL_KEY_COST, INNER_STEP_COST = 14.0, 28.0
UNEVEN_COST = 30.0  # by which it waits if the counts are those of a single key
LANGUAGE_COUNTS = 3.05  # for each letter, under which a key and the letters that it gives cost less than noise would
CRIB_PLACES = 12

Candidate = tuple[float, Scheme, bytes]  # its cost in the dense table, with the key's


class PeriodicSearch(ListingSearch):
    label, rounds = "a periodic key", 3

    def __init__(self, sample: Sample, request: Request) -> None:
        super().__init__(sample, request)
        self._read: set[bytes] = set()
        self._length = min(len(sample.layout.cipher), OPENING)

    def promise(self) -> float:
        sample = self.sample
        ordinary = typical_cost(sample.cipher, self.pack, sample.fresh) + TYPICAL_KEY_COST
        ordinary += UNEVEN_COST * sample.is_uneven
        return sample.cost + ordinary + lengths_implausibility(sample.cipher, self.pack)

    def work(self, budget: int) -> float:
        return (1e6 + 3000 * min(self._length, 1000)) * budget**3

    @cached_property
    def _table(self) -> DenseTable:
        return DenseTable(self.pack.grid(self.sample.cipher.spaced))

    @cached_property
    def _opening(self) -> Cipher:
        return self.sample.layout.cipher.excerpt([range(self._length)])

    @cached_property
    def _letters(self) -> int:
        return sum(symbol >= 0 for symbol in self._opening.ids)

    @cached_property
    def _weighed(self) -> dict[Scheme, tuple[float, bytes, Columns]]:
        """Each scheme's cost and best key by the letters' frequencies, the best first."""
        layout, allows = self.sample.layout, self.request.allows
        opening = self._opening
        names = [name for name in TABLEAUX if allows(name, *[GRONSFELD, TRITHEMIUS] * (name == "vigenere"))]
        found = {}
        for name in names:
            for every_character in (False, True)[: 1 + (opening.spaced and not tableau_of(name).autokey)]:
                for period in range(1, min(MAX_PERIOD, int(self._letters / FEWEST_ROWS)) + 1):
                    columns = (scheme := Scheme(name, period, every_character)).columns(layout, opening)
                    cost, key = columns.weigh(self.pack.letter_costs)
                    found[scheme] = cost + scheme.cost, key, columns
        return dict(sorted(found.items(), key=lambda item: item[1][0]))

    def _annealed(self, scheme: Scheme, locked: bytes, budget: int) -> Iterator[Candidate]:
        _, start, columns = self._weighed[scheme]
        start = bytes(free if given == UNMAPPED else given for free, given in zip(start, locked, strict=True))
        few_rows = self._letters < AMPLE_ROWS * scheme.period
        for restart in range(RESTARTS * budget if few_rows else 1):
            seed = (self.request.options.seed * 1009 + 101 * budget + restart) % 2**64
            cost, key = columns.anneal(self._table, start, locked, seed, SWEEPS * budget if few_rows else 2, HOT)
            yield cost + scheme.cost + scheme.period * math.log(self.pack.alphabet.space), scheme, key

    def _keywords(self, scheme: Scheme, common: bool) -> Iterator[Candidate]:
        if scheme.period < len(lists := word_lists(self.pack, common)):
            found = self._weighed[scheme][2].keywords(self._table, *lists[scheme.period], FREQUENCY_WEIGHT, KEYWORDS)
            yield from ((cost + scheme.cost + CHOICE_COST, scheme, key) for cost, key in found)

    def _progressions(self) -> Iterator[Candidate]:
        layout, size = self.sample.layout, self.pack.alphabet.space
        opening = self._opening
        for every_character in (False, True)[: 1 + opening.spaced] if self.request.allows(TRITHEMIUS) else ():
            columns = (scheme := Scheme("vigenere", size, every_character)).columns(layout, opening)
            for key in (progression(start, step, size) for start in range(size) for step in (1, -1)):
                yield self._table.cost(columns.deciphered(key)) + scheme.cost + CHOICE_COST, scheme, key

    def _candidates(self, budget: int) -> Iterator[Candidate]:
        best = min((cost for cost, _, _ in self._weighed.values()), default=0)
        likely = [each for each, (cost, _, _) in self._weighed.items() if cost < best + SCHEME_MARGIN * budget]
        # Variant Beaufort gives what Vigenère does, and differs only in which keys are words.
        distinct = [each for each in likely if each.name != "variant" or not self.request.allows("vigenere")]
        for scheme in distinct[: SCHEMES * budget]:
            yield from (found := list(self._annealed(scheme, bytes([UNMAPPED]) * scheme.period, budget)))
            if self.deadline.expired:
                return
            if min(found)[0] < tuning.DENSE_LANGUAGE * self._length and self._letters >= SURE_ROWS * scheme.period:
                likely = [scheme] * (scheme.name == "porta")  # its keyword cannot be read off the key
                break
        for scheme in likely if budget <= 2 else ():
            if self._letters < AMPLE_ROWS * scheme.period or len(likely) == 1:
                yield from self._keywords(scheme, budget == 1)
        yield from self._progressions() if budget == 1 else ()

    def _locked_by(self, crib: bytes) -> Iterator[tuple[float, Scheme, bytes]]:
        """The letters of the key that a crib gives at each place where it fits, and how well the rest then reads."""
        cipher, size, offsets = self.sample.layout.cipher, self.pack.alphabet.space, self.sample.layout.offsets
        places = [at for at, symbol in enumerate(cipher.ids[:OPENING]) if symbol >= 0]
        for scheme, (_, _, columns) in self._weighed.items():
            table = table_of(scheme.name, size)
            keys_for = {(table[key * size + rank], rank): key for key in reversed(range(size)) for rank in range(size)}
            for first in range(
                0 if tableau_of(scheme.name).autokey or self.deadline.expired else len(places) - len(crib) + 1
            ):
                locked = bytearray([UNMAPPED]) * scheme.period
                for number, letter in enumerate(crib, first):
                    column = (offsets[places[number]] if scheme.every_character else number) % scheme.period
                    key = keys_for.get((letter, cipher.ranks[cipher.ids[places[number]]]))
                    if key is None or locked[column] not in (UNMAPPED, key):
                        break
                    locked[column] = key
                else:
                    yield columns.frequency_cost(locked) + scheme.cost, scheme, bytes(locked)

    def _with_cribs(self, budget: int) -> Iterator[Candidate]:
        for _, scheme, locked in heapq.nsmallest(
            CRIB_PLACES * budget, self._locked_by(max(self.request.cribs, key=len))
        ):
            yield from self._annealed(scheme, locked, 4 * budget)

    def _hypotheses(self, candidates: Iterable[Candidate], most: int) -> Iterator[Hypothesis]:
        ranked, alphabet = sorted(candidates), self.pack.alphabet
        for cost, scheme, letters in ranked:
            if most <= 0 or (cost > ranked[0][0] + tuning.FAR_FETCHED and not self.request.cribs):
                return
            key = PeriodicKey(self.sample, scheme, letters, self.request.options.ciphers)
            whole = key.undo()
            # A key of one letter is a substitution's.
            fits = all(crib in alphabet.only_letters(whole) for crib in self.request.cribs)
            if fits and (key.scheme.period > 1 or scheme.name == "autokey" or not self.request.allows("substitution")):
                identity = whole[:OPENING] + key.letters
                if identity not in self._read:
                    self._read.add(identity)
                    most -= 1
                    yield Hypothesis(self.sample, key, self.sample.part_of(whole))

    def _around(self, best: Hypothesis) -> Iterator[Hypothesis]:
        assert isinstance(best.key, PeriodicKey)
        scheme, layout = best.key.scheme, self.sample.layout
        columns = scheme.columns(layout, self._opening)
        near = columns.neighbours(self._table, best.key.letters, tuning.NBEST_MARGIN + tuning.SWAP_SLACK)
        return self._hypotheses([(more, scheme, key) for more, key in near], 2 * READ)

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis]:
        candidates = [*self._candidates(budget), *(self._with_cribs(budget) if self.request.cribs else ())]
        found = list(self._hypotheses(candidates, 2 if self.sample.is_long else READ * budget))
        last = None
        while found and (best := min(found, key=lambda each: each.literal_cost)) is not last:
            last = best
            found += self._around(best) if best.margin > -tuning.HOPELESS_SHORTFALL else ()
        return found

    def by_frequencies(self) -> PeriodicKey | None:
        """The key that gives the language's letter counts, if one does."""
        for scheme, (cost, letters, _) in islice(self._weighed.items(), 1):
            if scheme.period > 1 and cost < self._letters * LANGUAGE_COUNTS:
                return PeriodicKey(self.sample, scheme, letters, self.request.options.ciphers)
        return None


class OuterKeySearch(ListingSearch):
    """A key that gives the language's letters, but not its words, may lie over another step."""

    label = "a periodic key over another step"

    def __init__(self, direct: PeriodicSearch) -> None:
        super().__init__(direct.sample, direct.request)
        self._direct = direct

    def promise(self) -> float:
        return self._direct.promise() + INNER_STEP_COST

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis]:
        if not (key := self._direct.by_frequencies()):
            return []
        plain, step = key.undo(), {**key.step(), "respaced": False}
        layer = self.sample.layer.undone(step, self.sample.layout.write(plain, plain), 0, key.cost)
        return read_under(layer, self.pack, self.request)
