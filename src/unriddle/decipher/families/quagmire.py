"""Quagmire I to IV: a periodic key that slides a keyed alphabet against a straight one, itself, or another."""

import heapq
import math
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle, takewhile
from typing import NamedTuple

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.alphabets import keyed_alphabet
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.families.periodic.key import key_letters, shortest
from unriddle.decipher.families.substitution.plausibility import lengths_implausibility
from unriddle.decipher.hypothesis import Hypothesis, typical_cost
from unriddle.decipher.keywords import invented_keyword, keyword_cost, word_lists
from unriddle.decipher.kind import Puzzle, Recipe
from unriddle.decipher.sample import Sample, worded
from unriddle.errors import InputError
from unriddle.kernels.dense import DenseTable
from unriddle.kernels.periodic import Columns
from unriddle.kernels.quagmire import MIXED, MOST_COLUMNS, SAME, STRAIGHT, Slides, similar_keywords
from unriddle.kernels.transcription import decipher
from unriddle.layouts import lettered_layout
from unriddle.layouts.layout import Layout
from unriddle.layouts.letters import transformed
from unriddle.lm.pack import Pack
from unriddle.parallel import parallel_map
from unriddle.results import Step

NAMES = ("quagmire-1", "quagmire-2", "quagmire-3", "quagmire-4")
KINDS = dict(zip(NAMES, (MIXED, STRAIGHT, SAME, MIXED), strict=True))
OPENING, FEWEST_LETTERS = 480, 80
KEYWORD_LENGTHS = range(3, 15)
SHORT_PERIOD = 10
RAREST = 17.5  # the cost of a keyword in the second pass; English has as many words up to here as common ones
SHORTLIST = 2000  # swept: keywords whose columns are lined up by bigrams too
AGAIN, RESTARTS = 4, 3  # swept: the best few keywords of type IV, and the further walks that each gets
TRIED, TRIED_MIXED = 8, 40  # cipher alphabets of types II and III, and of type IV
STEPS = 6000  # of annealing for each
MOVING_STEPS = 40_000  # the best of each type are annealed with the cipher alphabet moving too
HEAT, MOVING_HEAT = 0.035, 0.022  # the first temperature, for each letter of the text
SIMILAR = 12  # keywords that are tried in place of an alphabet that annealing has found
SLOWNESS_COST = 70.0  # by which it lets quicker searches go first
QUAGMIRE_COST, TYPICAL_KEY_COST = 8.0, 45.0


class Alphabets(NamedTuple):
    """As in `kernels.quagmire`."""

    plain: bytes
    cipher: bytes
    shifts: bytes

    def undo(self, layout: Layout) -> bytes:
        size = len(self.plain)
        table = bytes(
            self.plain[(self.cipher.index(rank) - shift) % size] for shift in range(size) for rank in range(size)
        )
        return bytes(Columns(layout.cipher, None, table, len(self.shifts), False).deciphered(self.shifts))


class Find(NamedTuple):
    cost: float  # in the dense table
    name: str
    keys: Alphabets
    words: tuple[bytes, bytes] = (b"", b"")  # that made the plain alphabet and the cipher alphabet, if any did


class QuagmireKey:
    changes = ()

    def __init__(self, sample: Sample, find: Find) -> None:
        pack, size, (_, cipher, shifts) = sample.pack, sample.cipher.span, find.keys
        keyed = {NAMES[0]: find.words[:1], NAMES[3]: find.words}.get(find.name, find.words[1:])
        self.cost = QUAGMIRE_COST + sum(keyword_cost(word, pack) if word else math.lgamma(size) for word in keyed)
        # The key is written under some letter of the plain alphabet, and is a word if that is the right one.
        indicators = [bytes(cipher[(shift + turn) % size] for shift in shifts) for turn in range(size)]
        costs = [keyword_cost(each, pack) + math.log(size) * bool(turn) for turn, each in enumerate(indicators)]
        self.turn = costs.index(min(costs)) if min(costs) < len(shifts) * math.log(size) else 0
        self.cost += min(*costs, (len(shifts) + 1) * math.log(size))
        self.sample, self.find, self.indicator, self.keywords = sample, find, indicators[self.turn], keyed

    def changes_in_whole(self) -> list[int]:
        return []

    def undo(self) -> bytes:
        return self.find.keys.undo(self.sample.layout)

    def step(self) -> Step:
        plain, cipher, _ = self.find.keys
        spelt = [
            self.sample.pack.alphabet.spell(ids).upper() for ids in (self.indicator, plain, cipher, *self.keywords)
        ]
        return {
            "cipher": self.find.name,
            "key": spelt[0],
            "under": spelt[1][self.turn],
            "plain_alphabet": spelt[1],
            "cipher_alphabet": spelt[2],
            **({"keyword": " ".join(filter(None, spelt[3:]))} if any(spelt[3:]) else {}),
            **self.sample.layout.settings,
        }


class QuagmireSearch(ListingSearch):
    label = "a Quagmire's alphabets"

    _unmoved: Sequence[Find] = ()  # what the keywords have given in the passes before

    @cached_property
    def _letters(self) -> bytes:
        cipher = self.sample.layout.cipher
        return bytes(
            decipher(array("i", [each for each in cipher.ids[: 2 * OPENING] if each >= 0][:OPENING]), cipher.ranks)
        )

    @cached_property
    def _periods(self) -> list[int]:
        return [each for each in self.sample.periods if each <= MOST_COLUMNS and len(self._letters) >= FEWEST_LETTERS]

    def promise(self) -> float:
        sample = self.sample
        ordinary = typical_cost(sample.cipher, self.pack, sample.fresh) + TYPICAL_KEY_COST + SLOWNESS_COST
        return sample.cost + ordinary + lengths_implausibility(sample.cipher, self.pack) if self._periods else math.inf

    @cached_property
    def _passes(self) -> list[tuple[int, bool]]:
        """Each a period, and whether its keywords are common. A long period is slow, so it gets only the first."""
        later = [(period, True) for period in self._periods[1:2]] + [(self._periods[0], False)]
        deep = self.request.options.effort == "deep"
        return [(self._periods[0], True), *(each for each in later if deep or each[0] <= SHORT_PERIOD)]

    def work(self, budget: int) -> float:
        """The passes all go into one run, as nothing else explains a period. Most texts need only the first."""
        return 7e7 + 4e6 * self._periods[0] if self._periods else 0

    def _slides(self, period: int) -> Slides:
        return Slides(self._letters, period, list(self.pack.letter_costs), DenseTable(self.pack.grid(False)))

    def _annealed(self, find: Find, steps: int, *, moving: bool = False) -> Find:
        heat = (MOVING_HEAT if moving else HEAT) * len(self._letters) * (steps > 0)
        seed = (self.request.options.seed * 1009 + steps + len(self._unmoved)) % 2**64
        slides = self._slides(len(find.keys.shifts))
        cost, keys = slides.anneal(tuple(find.keys), KINDS[find.name], moving, seed, abs(steps), heat, self.deadline)
        words = (word * (old == new) for word, old, new in zip(find.words, find.keys, keys, strict=False))
        return Find(cost, find.name, Alphabets(*keys), (next(words), next(words)))

    def _from_word(self, name: str, period: int, word: bytes, steps: int) -> Find:
        keys = self._slides(period).aligned(keyed_alphabet(word, self.sample.cipher.span), KINDS[name])
        return self._annealed(Find(0, name, Alphabets(*keys), (b"", word)), steps if KINDS[name] == MIXED else -400)

    def _tried(self, name: str, period: int, words: Sequence[bytes], steps: int) -> list[Find]:
        """A walk from each keyword, a few at a time, until one gives language."""
        finds: list[Find] = []
        for first in range(0, len(words), AGAIN):
            if not any(map(self._is_language, finds)):
                numbers = range(first, min(first + AGAIN, len(words)))
                finds += parallel_map(lambda at: self._from_word(name, period, words[at], steps + at), numbers)
        return finds

    def _ranked(self, kind: int, period: int, common: bool) -> list[bytes]:
        """The keywords whose cipher alphabets line the columns up best, the best first."""
        lists = word_lists(self.pack, common, math.inf if self.request.options.effort == "deep" else RAREST)
        kept, size = SHORTLIST if kind == MIXED else 4 * TRIED, self.sample.cipher.span

        def fitting(length: int) -> list[tuple[float, bytes]]:
            return [] if self.deadline.expired else self._slides(period).keywords(*lists[length], length, kind, kept)

        words: dict[bytes, bytes] = {}
        for _, word in heapq.nlargest(kept, chain(*parallel_map(fitting, KEYWORD_LENGTHS))):
            words.setdefault(keyed_alphabet(word, size), word)
        if kind != MIXED:
            return [*words.values()]
        slides = self._slides(period)
        timely = takewhile(lambda _: not self.deadline.expired, words.items())
        costs = {word: self.pack.word_cost(word) - slides.bigram_fit(alphabet) for alphabet, word in timely}
        return sorted(costs, key=costs.__getitem__)

    def _scanned(self, name: str, period: int, common: bool) -> list[Find]:
        if name == NAMES[0]:
            return self._tried(name, period, [b""] * RESTARTS * (2 if common else 3), 2 * STEPS)
        ranked = self._ranked(KINDS[name], period, common)
        # With the plain alphabet to find, a walk from the right keyword fails one time in three.
        words = ranked[:AGAIN] * RESTARTS + ranked[:TRIED_MIXED] if KINDS[name] == MIXED else ranked[:TRIED]
        return self._tried(name, period, words, STEPS)

    def _with_keywords(self, find: Find, side: int, common: bool) -> Iterator[Find]:
        """With an alphabet that a word has made in place of one that annealing has left near it."""
        size, alphabet = self.sample.cipher.span, find.keys[side]
        counts = Counter(
            self._letters if side else self.pack.alphabet.only_letters(find.keys.undo(self.sample.layout)[:OPENING])
        )
        weights, lists = (
            array("f", [math.log1p(counts[letter]) for letter in range(size)]),
            word_lists(self.pack, common),
        )
        similar = (
            each
            for length in KEYWORD_LENGTHS
            for each in similar_keywords(lists[length][0], length, alphabet, weights, SIMILAR)
        )
        for _, word in heapq.nlargest(
            SIMILAR, similar, key=lambda each: each[0] - keyword_cost(each[1], self.pack) / 10
        ):
            keyed = keyed_alphabet(word, size)
            turn = Counter((keyed.index(each) - alphabet.index(each)) % size for each in counts.elements()).most_common(
                1
            )[0][0]
            turn = 0 if KINDS[find.name] == SAME else turn if side else -turn
            plain, cipher = (keyed if side == at or KINDS[find.name] == SAME else find.keys[at] for at in range(2))
            keys = Alphabets(plain, cipher, bytes((shift + turn) % size for shift in find.keys.shifts))
            words = (find.words[0], word) if side else (word, find.words[1])
            yield self._annealed(Find(0, find.name, keys, words), 0)

    def _named(self, find: Find) -> Iterator[Hypothesis]:
        def read(each: Find) -> Hypothesis:
            key = QuagmireKey(self.sample, each)
            return Hypothesis(self.sample, key, self.sample.part_of(key.undo()))

        yield (best := read(find))
        for side in {NAMES[0]: (0,), NAMES[3]: (1, 0)}.get(find.name, (1,)) if best.margin > -TYPICAL_KEY_COST else ():
            for common in (True, False):
                if (side and find.words[side] and common) or not find.words[side]:
                    for each in heapq.nsmallest(SIMILAR // 2, self._with_keywords(find, side, common)):
                        yield (other := read(each))
                        best, find = (other, each) if other.literal_cost < best.literal_cost else (best, find)

    def _is_language(self, find: Find) -> bool:
        return find.cost < tuning.DENSE_LANGUAGE * len(self._letters)

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis]:
        found: list[Hypothesis] = []
        for number, (period, common) in enumerate(self._passes if self._periods else ()):
            if not (any(each.reads for each in found) or self.deadline.expired):
                found += self._pass(period, common, 1 + number)
        return found

    def _pass(self, period: int, common: bool, moved: int) -> list[Hypothesis]:
        """Of each type, the best few are `moved`: annealed with their cipher alphabets free."""
        finds: list[Find] = []
        names = [name for name in NAMES if self.request.allows(name, "quagmire")]
        for name in names:
            if not any(map(self._is_language, finds)) and (common or name != NAMES[3]):
                finds += self._scanned(name, period, common)
        finds += self._unmoved
        self._unmoved = finds.copy()
        read = [find for find in finds if self._is_language(find)]
        movable = [min(read).name] if read else names
        starts = [
            each
            for name in movable
            if name != NAMES[0]
            for each in heapq.nsmallest(moved, (find for find in finds if find.name == name))
        ]
        finds += parallel_map(
            lambda find: self._annealed(find, MOVING_STEPS // (8 if read else 1), moving=True), starts
        )
        best = [find._replace(keys=find.keys._replace(shifts=shortest(find.keys.shifts))) for find in sorted(finds)[:1]]
        return [reading for find in best if len(find.keys.shifts) > 1 for reading in self._named(find)]


class Quagmire:
    names = ("quagmire", *NAMES)
    takes_hints, composes = False, False

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        usable = [sample for sample in samples if sample.cipher.ranks and sample.layer.keys != "none"]
        if not request.allows(*self.names) or not usable:
            return []
        # The search reads letters alone, so one layout will do: that whose words, if any, are likelier.
        return [
            min((QuagmireSearch(sample, request) for sample in usable), key=lambda each: each.optimistic_cost(None))
        ]

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        """The keyword of each keyed alphabet, and then the periodic key. That may stand under A or the first letter."""
        alphabet, name = pack.alphabet, NAMES[2] if name == "quagmire" else name
        *words, indicator = (key_letters(word, alphabet) for word in key.replace(",", " ").split() or [key])
        if len(words) != 1 + (name == NAMES[3]):
            example = "WORD,OTHER,KEY" if name == NAMES[3] else "WORD,KEY"
            raise InputError(f"{name} takes its keywords and then its periodic key for its --key, as in {example}")
        sides = {NAMES[0]: (words[0], b""), NAMES[1]: (b"", words[0]), NAMES[3]: words}.get(name, words * 2)
        plain, cipher = (alphabet.spell(keyed_alphabet(word, alphabet.space)).upper() for word in sides)
        step = {
            "cipher": name,
            "key": alphabet.spell(indicator).upper(),
            "plain_alphabet": plain,
            "cipher_alphabet": cipher,
            "keyword": " ".join(map(alphabet.spell, words)).upper(),
            "layout": "words",
        }
        return [{**step, "under": under} for under in dict.fromkeys([plain[0], alphabet.letters[0].upper()])]

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        pack, size = recipe.pack, recipe.pack.alphabet.space
        indicator, *words = (pack.alphabet.spell(invented_keyword(pack, recipe.rng, range(5, 9))) for _ in range(3))
        step = self.keyed(name, recipe.key or " ".join([*words[: 1 + (name == NAMES[3])], indicator]), pack)[0]
        key, plain, cipher = (
            key_letters(step[each], pack.alphabet) for each in ("key", "plain_alphabet", "cipher_alphabet")
        )

        def enciphered(letters: bytes) -> bytes:
            return bytes(cipher[(plain.index(each) + cipher.index(k)) % size] for each, k in zip(letters, cycle(key)))

        return Puzzle(
            transformed(text, enciphered, recipe.layout, pack.alphabet), {**step, "layout": recipe.layout.name}
        )

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        layout, fields = (
            lettered_layout(step, text, pack.alphabet),
            ("key", "under", "plain_alphabet", "cipher_alphabet"),
        )
        key, under, plain, cipher = (key_letters(step[field], pack.alphabet) for field in fields)
        shifts = bytes((cipher.index(letter) - plain.index(under)) % len(plain) for letter in key)
        undone = Alphabets(plain, cipher, shifts).undo(layout)
        return layout.write(undone, worded(layout.cipher, undone, pack))
