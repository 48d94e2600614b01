"""The n-gram models as one machine that reads a text a symbol at a time and says what each costs, in nats.

A letter costs what the character model says. When a word ends, most of that is exchanged for the word
model's cost, so a search sees a cost at every step and ends with the better model's opinion.
"""

import math
from array import array
from collections import namedtuple
from collections.abc import Mapping
from typing import Any

import cython
from cython.cimports.libc.math import expf, log1pf, logf
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle.kernels.intrinsics import prefetch
from cython.cimports.unriddle.lm.tables import Automaton, Grams, Lexicon, extend
from cython.cimports.unriddle.lm.types import (
    BATCH,
    CACHE_SLOTS,
    NEVER,
    RARE,
    TRAITS,
    Bytes,
    BytesP,
    Cache,
    CacheP,
    History,
    HistoryP,
    State,
    StateP,
    Word,
    WordP,
    u32,
    u64,
)

from unriddle import tuning
from unriddle.lm import tables
from unriddle.text import orthography

# Of a listed word: its cost out of context, whether it mostly has a capital, and where its apostrophe goes.
Description = namedtuple("Description", ["cost", "capital", "apostrophe_place"])

ODDS_STEP = 0.1  # a trait's byte is 128 plus its log-odds in these units
CLASS_ZERO = 8.0  # nats that are added to the costs of classes, which may be negative

_STEP = cython.declare(cython.float, tables.COST_STEP)
_UNKNOWN = cython.declare(u64, tables.UNKNOWN_TOKEN)
_PERIOD = cython.declare(u64, tables.PERIOD_TOKEN)
_APOSTROPHE = cython.declare(cython.int, orthography.APOSTROPHE)
_CASED = cython.declare(cython.int, orthography.CASED)
_PUNCTUATED = cython.declare(cython.int, orthography.PUNCTUATED)
_MAY_OPEN = cython.declare(cython.int, orthography.MAY_OPEN)
_REPEATED = cython.declare(cython.int, orthography.REPEATED)
_MAX_PLACE = cython.declare(cython.int, orthography.MAX_PLACE)
_PLACE_SHIFT = cython.declare(cython.int, orthography.PLACE_SHIFT)
_WORD_WEIGHT = cython.declare(cython.float, tuning.WORD_WEIGHT)
_CLASS_COST = cython.declare(cython.float, -math.log(tuning.CLASS_SHARE) - CLASS_ZERO)
_CLASS_ZERO = cython.declare(cython.float, CLASS_ZERO)
_CLASS_BACKOFF = cython.declare(cython.float, tuning.CLASS_BACKOFF)
_TOPICAL = cython.declare(cython.float, tuning.TOPICAL_COST)
_GRAM_COST = cython.declare(cython.float, -math.log(1 - tuning.CLASS_SHARE))
_CACHE_SHARE = cython.declare(cython.float, tuning.CACHE_SHARE)
_JUNK = cython.declare(cython.float, tuning.JUNK_COST)
_SUFFIX = cython.declare(cython.float, tuning.SUFFIX_COST)
_STRAY_APOSTROPHE = cython.declare(cython.float, tuning.STRAY_APOSTROPHE_COST)
_GAINS_A_NAT = cython.declare(cython.float, 256)
_GAINS = cython.declare(cython.float[1537])  # of adding a second way, by how much dearer that is
for _cell in range(1537):
    _GAINS[_cell] = math.log1p(math.exp(-(_cell + 0.5) / _GAINS_A_NAT))


def log_add(first: cython.float, second: cython.float) -> cython.float:
    """The cost of an event that can come about in two ways."""
    gap: cython.float = abs(first - second)
    return min(first, second) - (_GAINS[cython.cast(cython.int, gap * _GAINS_A_NAT)] if gap < 6 else 0)


def clear(cache: CacheP) -> cython.void:
    memset(cache.counts, 0, cython.sizeof(cache.counts))
    cache.total = cache.distinct = 0
    cache.learning = True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cached(cache: CacheP, word: u64, cost: cython.float) -> cython.float:
    """A word's cost given that texts repeat themselves."""
    slot: u64 = (word >> 32) % CACHE_SLOTS
    while cache.counts[slot] and cache.words[slot] != word:
        slot = (slot + 1) % CACHE_SLOTS
    count: cython.int = cache.counts[slot]
    if count:
        cost = log_add(cost, -logf(_CACHE_SHARE * count / (cache.total + 20)))
    if cache.learning and (count or cache.distinct < CACHE_SLOTS * 3 // 4):
        cache.words[slot], cache.counts[slot] = word, min(count + 1, 0xFFFF)
        cache.total += 1
        cache.distinct += count == 0
    return cost


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _hashed(word: Bytes) -> u64:
    hashed: u64 = 0
    for i in range(word.shape[0]):
        hashed = extend(hashed, word[i])
    return hashed


class Scorer:
    """The character, spelling and word models of one pack. It keeps no state, so threads can share it."""

    def __init__(self, size: int, parts: Mapping[str, Any], facts: Mapping[str, Any], expected: Any = ()) -> None:
        """The `expected` words are likely in the text, as the user says."""
        self.size, self.space = size, size - 2
        self.chars, self.spelling = Automaton(parts["characters"], size), Automaton(parts["spelling"], size)
        self.lexicon, self.grams = Lexicon(parts["lexicon"], parts.get("lexicon-lengths", b"")), Grams(parts["grams"])
        self.class_costs, self.classes = parts["groups"], round(len(parts["groups"]) ** (1.0 / 3))
        self.suffix, self.new_word, self.topic_share = facts["suffix"], facts["new_word"], facts["topic_share"]
        self.log_letters = math.log(self.space)
        hashes = tables.word_hashes(bytes([self.space]).join([*expected, b""]), self.space)
        self.expected = array("Q", [0, *sorted(hashes)])
        self.expected_cost = tuning.EXPECTED_COST + math.log(len(self.expected))
        records: bytes = bytes(facts["unknown"]) + bytes(facts["period"])
        cells: cython.Py_ssize_t = self.classes * self.classes * self.classes
        if len(records) != 2 * cython.sizeof(Word) or not 0 < cells == len(self.class_costs):
            raise ValueError("a table has the wrong size")
        memcpy(cython.address(self.unknown), cython.cast(BytesP, records), cython.sizeof(Word))
        memcpy(cython.address(self.period), cython.cast(BytesP, records) + cython.sizeof(Word), cython.sizeof(Word))
        # A trait counts by how much likelier it is for this word than for any word, so it adds no cost on average.
        for trait in range(TRAITS):
            weight: cython.float = tuning.TRAIT_WEIGHTS[orthography.TRAIT_NAMES[trait]]
            for present in range(2):
                scale: cython.float = (1 - 2 * present) * ODDS_STEP
                usual: cython.float = log1pf(expf(scale * (self.period.traits[trait] - 128)))
                for odds in range(256):
                    self.trait_costs[trait][present][odds] = weight * (log1pf(expf(scale * (odds - 128))) - usual)
        self.begin(cython.address(self.opening), False)
        self.period_cost(cython.address(self.opening.history))
        self.opening.node = self.chars.follow(self.chars.follow(0, self.space + 1), self.space)
        self.opening.headless = False

    def begin(self, state: StateP, opening: cython.bint) -> cython.void:
        """Start at the opening of a sentence, or else anywhere, perhaps inside a word."""
        if opening:
            state[0] = self.opening
            return
        memset(state, 0, cython.sizeof(State))
        state.spelling_node = self.spelling.follow(0, self.space)
        state.symbol, state.headless = self.space, True

    def token_cost(self, history: HistoryP, token: u64, record: WordP, word_class: cython.int) -> cython.float:
        """The cost of a token under the trigrams of words and of classes, which joins the history."""
        cost: cython.float = history.last_backoff + record.cost * _STEP
        backoff: cython.float = 0
        unused: cython.float = 0
        pair: u64 = extend(history.last, token)
        if not (history.last and self.grams.find(pair, cython.address(cost), cython.address(backoff))):
            pair = 0
        cost += history.pair_backoff
        if pair and history.pair:
            self.grams.find(extend(history.pair, token), cython.address(cost), cython.address(unused))
        history.last, history.last_backoff = token, record.backoff * _STEP
        history.pair, history.pair_backoff = pair, backoff
        word_class = min(word_class, self.classes - 1)
        if history.known:
            before: cython.int = (
                history.classes[1] if history.known > 1 else min(self.unknown.word_class, self.classes - 1)
            )
            in_class: cython.int = self.class_costs[
                (before * self.classes + history.classes[0]) * self.classes + word_class
            ]
            if not pair:
                cost += _CLASS_BACKOFF * (in_class * _STEP - _CLASS_ZERO)
            cost = log_add(_GRAM_COST + cost, _CLASS_COST + (in_class + record.share) * _STEP)
        history.classes[1], history.classes[0], history.known = (
            history.classes[0],
            word_class,
            min(history.known + 1, 2),
        )
        return cost

    def period_cost(self, history: HistoryP) -> cython.float:
        return self.token_cost(history, _PERIOD, cython.address(self.period), self.period.word_class)

    def context_cost(
        self, history: HistoryP, token: u64, record: WordP, word_class: cython.int, features: cython.int
    ) -> cython.float:
        """`token_cost`, allowing for a sentence's end that the text does not show."""
        if not features & _MAY_OPEN or history.last == _PERIOD or history.last == 0:
            return self.token_cost(history, token, record, word_class)
        stopped: History = history[0]
        through: cython.float = self.token_cost(history, token, record, word_class)
        anew: cython.float = self.period_cost(cython.address(stopped))
        if anew > through + 3:
            return through
        anew += self.token_cost(cython.address(stopped), token, record, word_class)
        if anew < through:
            history[0] = stopped
        return log_add(through, anew)

    def features_cost(self, state: StateP, record: WordP, features: cython.int) -> cython.float:
        cost: cython.float = 0
        if features & _CASED:
            cost += self.trait_costs[0][features & 1][record.traits[0]]
        if features & _PUNCTUATED:
            for trait in range(1, TRAITS - 1):
                cost += self.trait_costs[trait][features >> trait & 1][record.traits[trait]]
            place: cython.int = features >> _PLACE_SHIFT & _MAX_PLACE
            if not features & _APOSTROPHE:
                cost += self.trait_costs[TRAITS - 1][0][record.traits[TRAITS - 1]]
            elif place == record.apostrophe_place:
                cost += self.trait_costs[TRAITS - 1][1][record.traits[TRAITS - 1]]
            elif place != 1 or state.symbol != self.suffix:
                cost += _STRAY_APOSTROPHE
        return cost

    def expects(self, word: u64) -> cython.bint:
        low: cython.Py_ssize_t = 1
        high: cython.Py_ssize_t = self.expected.shape[0]
        while low < high:
            middle: cython.Py_ssize_t = (low + high) // 2
            if self.expected[middle] == word:
                return True
            if self.expected[middle] < word:
                low = middle + 1
            else:
                high = middle
        return False

    def word_cost(self, state: StateP, features: cython.int, cache: CacheP) -> cython.float:
        """The word model's cost for the word that ends here."""
        history: HistoryP = cython.address(state.history)
        record: WordP = self.lexicon.find_spelt(state.word, state.length)
        cost: cython.float
        if record and record.backoff != RARE:
            cost = self.context_cost(history, state.word, record, record.word_class, features)
        else:
            spelled: cython.float = state.by_spelling + self.spelling.cost(state.spelling_node, self.space)
            cost = self.new_word + log_add(spelled, _JUNK + state.length * self.log_letters)
            if record:
                cost = log_add(cost, record.cost * _STEP)
            elif state.symbol == self.suffix and state.length > 3:
                stem: WordP = self.lexicon.find_spelt(state.stem, state.length - 1)
                if stem:
                    cost = log_add(cost, _SUFFIX + max(stem.cost * _STEP, 10))
            cost += self.context_cost(
                history,
                _UNKNOWN,
                cython.address(self.unknown),
                record.word_class if record else self.unknown.word_class,
                features,
            )
        if self.topic_share > 0:
            cost -= log1pf(-self.topic_share)
            if record and record.topic != NEVER:
                cost = log_add(cost, record.topic * _STEP - logf(self.topic_share))
        if self.expects(state.word):
            cost = log_add(cost, self.expected_cost)
        if cache:
            cached: cython.float = _cached(cache, state.word, cost)
            if not record or record.backoff == RARE or record.share * _STEP > _TOPICAL:
                cost = cached
        return cost + self.features_cost(state, record if record else cython.address(self.unknown), features)

    def step_to(
        self, state: StateP, symbol: cython.int, node: u32, spelling_node: u32, features: cython.int, cache: CacheP
    ) -> cython.float:
        """`step`, given where the symbol leads in the character model and, if it is a letter, in the spelling model."""
        repeated: cython.bint = features & _REPEATED != 0
        cost: cython.float = 0 if repeated else self.chars.cost(state.node, symbol)
        state.node = node
        if symbol < self.space:
            if state.symbol <= self.space:  # a letter straight after a period is no concern of the word model
                state.by_chars += cost
            state.by_spelling += self.spelling.cost(state.spelling_node, symbol)
            state.spelling_node = spelling_node
            state.stem, state.word = state.word, extend(state.word, symbol)
            state.length = min(state.length + 1, 0xFFFF)
        else:
            if state.length and not state.headless:
                by_chars: cython.float = state.by_chars + cost
                by_words: cython.float = self.word_cost(state, features, cython.NULL if repeated else cache)
                if symbol > self.space:
                    by_words += self.period_cost(cython.address(state.history))
                cost += _WORD_WEIGHT * by_words + (1 - _WORD_WEIGHT) * min(by_chars, by_words + _JUNK) - by_chars
            state.word = state.stem = state.length = state.headless = 0
            state.by_chars = state.by_spelling = 0
            state.spelling_node = self.opening.spelling_node
        state.symbol = symbol
        return 0 if repeated else cost

    def step(self, state: StateP, symbol: cython.int, features: cython.int, cache: CacheP) -> cython.float:
        """Read one symbol. Its `features` but REPEATED count only if it ends a word, and `cache` may be NULL."""
        spelling_node: u32 = self.spelling.follow(state.spelling_node, symbol) if symbol < self.space else 0
        return self.step_to(state, symbol, self.chars.follow(state.node, symbol), spelling_node, features, cache)

    def fetch_word(self, state: StateP) -> cython.void:
        """Start to load what `word_cost` will most likely read."""
        self.lexicon.fetch(state.word)
        prefetch(self.grams.bucket(extend(state.history.last, state.word)))
        if state.history.pair:
            prefetch(self.grams.bucket(extend(state.history.pair, state.word)))

    def step_all(
        self,
        states: cython.pointer[StateP],
        symbols: BytesP,
        count: cython.int,
        features: cython.int,
        costs: cython.p_float,
    ) -> cython.void:
        """`step` without a cache for up to BATCH states, which is quicker than for each in turn."""
        nodes, spelling_nodes = cython.declare(u32[BATCH]), cython.declare(u32[BATCH])
        for i in range(count):
            nodes[i], spelling_nodes[i] = states[i].node, states[i].spelling_node * (symbols[i] < self.space)
            if symbols[i] >= self.space:
                self.fetch_word(states[i])
        self.spelling.follow_all(spelling_nodes, symbols, count)
        self.chars.follow_all(nodes, symbols, count)
        for i in range(count):
            costs[i] = self.step_to(states[i], symbols[i], nodes[i], spelling_nodes[i], features, cython.NULL)

    def finish(self, state: StateP, features: cython.int, cut_cost: cython.float, cache: CacheP) -> cython.float:
        """End the text: with a whole word or, for `cut_cost`, inside one or after a space."""
        if state.length == 0:
            return cut_cost if state.symbol == self.space and cut_cost < 20 else 0
        if features & _REPEATED:
            return 0
        stopped: State = state[0]
        learning: cython.bint = cache != cython.NULL and cache.learning
        if learning:
            cache.learning = False
        full_stop: cython.float = self.step(cython.address(stopped), self.space + 1, features, cache)
        return log_add(log_add(self.step(state, self.space, features, cache), full_stop), cut_cost)

    def read(self, state: StateP, text: BytesP, length: cython.Py_ssize_t, cache: CacheP) -> cython.double:
        total: cython.double = 0
        for i in range(length):
            total += self.step(state, text[i], 0, cache)
        return total

    def check(self, text: bytes) -> None:
        """Refuse ids that would take a kernel outside a table."""
        if text.translate(None, bytes(range(self.size))):
            raise ValueError("a symbol is outside the alphabet")

    def cost(self, text: bytes) -> float:
        """The cost of a text that opens a sentence."""
        self.check(text)
        state = cython.declare(State)
        cache = cython.declare(Cache)
        self.begin(cython.address(state), True)
        clear(cython.address(cache))
        return self.read(cython.address(state), text, len(text), cython.address(cache))

    def unigram_costs(self) -> list[float]:
        """What each symbol costs out of context."""
        return [self.chars.cost(0, symbol) for symbol in range(self.size)]

    def record(self, word: Bytes) -> WordP:
        return self.lexicon.find_spelt(_hashed(word), len(word))

    def traits_cost(self, word: Bytes, features: cython.int) -> float:
        """By how much a word's orthographic features cost more than they would on any word."""
        state = cython.declare(State)
        state.symbol = word[len(word) - 1] if len(word) else self.space
        record: WordP = self.record(word)
        return self.features_cost(cython.address(state), record if record else cython.address(self.unknown), features)

    def listed_cost(self, word: Bytes) -> float:
        """A word's cost out of context; infinite if it is neither listed nor expected."""
        record: WordP = self.record(word)
        expected = self.expected_cost if self.expects(_hashed(word)) else math.inf
        if not record:
            return expected
        return min((record.cost + self.unknown.share if record.backoff == RARE else record.share) * _STEP, expected)

    def describe(self, word: Bytes) -> "Description | None":
        record: WordP = self.record(word)
        if not record:
            return Description(self.expected_cost, True, 0) if self.expects(_hashed(word)) else None
        apostrophe = record.apostrophe_place if record.traits[TRAITS - 1] > 128 else 0
        return Description(self.listed_cost(word), record.traits[0] > 128, apostrophe)
