"""Words whose letters were shuffled or sorted, under a substitution or not. The key is solved on bags of letters."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.families.substitution.key import NAME, SubstitutionKey
from unriddle.decipher.families.substitution.plausibility import implausibility, random_key_cost
from unriddle.decipher.hypothesis import Hypothesis, typical_cost
from unriddle.decipher.keywords import word_lists
from unriddle.decipher.kind import Puzzle, Recipe, keyless
from unriddle.decipher.plain import as_it_stands
from unriddle.decipher.sample import Sample
from unriddle.kernels.bags import BagCipher, Bags
from unriddle.kernels.cipher import Segment
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.transcription import symbol_counts
from unriddle.layouts.words import Words
from unriddle.lm.pack import Pack
from unriddle.options import Options
from unriddle.parallel import parallel_map
from unriddle.ranking.probability import probabilities
from unriddle.results import Step
from unriddle.unshuffling.shuffling import shuffle

SHUFFLED = "shuffled-words"
SHUFFLED_COST = 6.0
UNLISTED_COST = 5.0  # needed: for a word that is not common, besides its letters
REPEAT_POWER = 0.7  # a word counts this power of the times that it occurs
MOST_WORDS = 300  # different ones, on which the key is solved
RESTARTS, STEPS = 4, 25_000  # for a budget of 1
HOT, COLD = 0.07, 0.02  # for each word
MOST_READ, MARGIN = 3, 6.0  # keys whose texts are unshuffled, and how close to the best those must be
LEAST_GAIN = 1.5  # for each word, of a key over one under which no word is listed, for it to be unshuffled


@lru_cache(maxsize=2)
def _bags(pack: Pack) -> Bags:
    return Bags(word_lists(pack))


def _orders_cost(word: bytes) -> float:
    """For saying in which order a word's letters were left."""
    return math.lgamma(len(word) + 1) - sum(math.lgamma(count + 1) for count in Counter(word).values())


class ShuffledSearch(ListingSearch):
    label, rounds = "a key under shuffled words", 3

    @cached_property
    def _words(self) -> Counter[bytes]:
        cipher, gap = self.sample.cipher, self.pack.alphabet.space
        return Counter(filter(None, bytes(gap if each < 0 else each for each in cipher.ids).split(bytes([gap]))))

    def _shuffling_cost(self, key: bytes) -> float:
        """Nothing, if every word is sorted."""
        for ranks in (self.sample.cipher.ranks, key):
            if ranks and all(list(each := word.translate(ranks.ljust(256))) == sorted(each) for word in self._words):
                return SHUFFLED_COST
        return SHUFFLED_COST + sum(_orders_cost(word) * count for word, count in self._words.items())

    def promise(self) -> float:
        sample, cipher = self.sample, self.sample.cipher
        ordinary = typical_cost(cipher, self.pack, sample.fresh) + implausibility(cipher, self.pack)
        return sample.cost + ordinary + self._shuffling_cost(b"") / 2

    def work(self, budget: int) -> float:
        return RESTARTS * STEPS * min(len(self._words), MOST_WORDS) * budget**2

    def _keys(self, budget: int) -> dict[bytes, float]:
        """The likeliest, each with its cost; none if even the best leaves most words unlisted."""
        cipher, costs, words = self.sample.cipher, self.pack.letter_costs, self._words.most_common(MOST_WORDS)
        weights = [count**REPEAT_POWER for _, count in words]
        unlisted = [UNLISTED_COST - _orders_cost(word) + math.log(len(word) + 3) for word, _ in words]
        bags = BagCipher(_bags(self.pack), [word for word, _ in words], weights, unlisted, costs)
        counts = symbol_counts(cipher.ids, cipher.span)
        symbols, letters = (
            sorted(range(cipher.span), key=counts.__getitem__),
            sorted(range(cipher.span), key=costs.__getitem__),
        )
        start = bytes(letter for _, letter in sorted(zip(symbols, reversed(letters), strict=True)))
        no_words = sum(
            w * (own + sum(costs[start[each]] for each in word))
            for (word, _), w, own in zip(words, weights, unlisted, strict=True)
        )
        found, free = dict[bytes, float](), random_key_cost(cipher, self.sample.fresh)
        if cipher.ranks:
            found[cipher.ranks] = bags.anneal(bytes(dict.fromkeys([*cipher.ranks, *letters])), 0, 0, 1, 1, 0).popitem()[
                1
            ]
        if self.request.allows(NAME) and not (found and found[cipher.ranks] < no_words - 2 * LEAST_GAIN * sum(weights)):

            def walk(restart: int) -> dict[bytes, float]:
                seed, heat = (self.request.options.seed * 1009 + 101 * budget + restart) % 2**64, sum(weights)
                hot = bags.anneal(start, seed, STEPS * budget * (not self.deadline.expired), HOT * heat, COLD * heat, 0)
                return bags.anneal(min(hot, key=hot.__getitem__), seed, 3000, 0.3, 0.3, MARGIN)

            for met in parallel_map(walk, range(RESTARTS * budget)):
                found |= {
                    key[: cipher.symbols]: cost + free
                    for key, cost in met.items()
                    if key[: cipher.symbols] != cipher.ranks
                }
        lowest = min(found.values(), default=math.inf)
        if (
            lowest > no_words - LEAST_GAIN * sum(weights) + free * (lowest != found.get(cipher.ranks))
            and not self.request.options.cipher
        ):
            return {}
        return {
            key: found[key]
            for key in heapq.nsmallest(tuning.READINGS, found, key=found.__getitem__)
            if found[key] < lowest + MARGIN
        }

    def _unshuffled(self, key: bytes, chance: float, options: Options) -> Hypothesis | None:
        from unriddle.unshuffling.unshuffle import unshuffle

        sample, layer = self.sample, self.sample.layer
        if key != sample.cipher.ranks:
            whole = SubstitutionKey(sample, (Segment(0, key),), 0)
            plain = whole.undo()
            cost = random_key_cost(sample.cipher, sample.fresh)
            layer = layer.undone(whole.step(), sample.layout.write(plain, plain), 0, cost)
        result = unshuffle(layer.text, options, self.deadline, self.pack)
        layer = layer.undone({"cipher": SHUFFLED}, result.plaintext, self._shuffling_cost(key), keys="none")
        return as_it_stands(
            replace(layer, doubtful=result.doubtful, chance=layer.chance * chance * result.confidence), self.pack
        )

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis | None]:
        keys, options = self._keys(budget), replace(self.request.options, top=1)
        shares = probabilities([tuning.WORDS_SCALE * cost for cost in keys.values()]) if keys else []
        # The keys that are read compete as hypotheses, and the others take their share from all of those.
        read = list(keys)[: 1 if self.sample.is_long else MOST_READ]
        return [self._unshuffled(key, sum(shares[: len(read)]), options) for key in read]


class ShuffledWords:
    names = (SHUFFLED,)
    takes_hints, composes = False, False

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        usable = [each for each in samples if isinstance(each.layout, Words) and not each.cipher.homophonic]
        wanted = request.allows(SHUFFLED) and samples[0].layer.keys != "none"
        return [ShuffledSearch(usable[0], request)] if usable and wanted else []

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        return Puzzle(shuffle(text, recipe.rng, None), {"cipher": SHUFFLED})

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        raise keyless(name)

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        """Each word's order was its own, so this step alone must search again."""
        from unriddle.unshuffling.unshuffle import unshuffle

        return unshuffle(text, Options(lm=""), Deadline(), pack).plaintext
