"""The scorer against a model that is worked out here from the pack's files, as docs/model-packs.md describes them."""

import math
import struct
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import tuning
from unriddle.kernels.word_costs import word_costs
from unriddle.lm import tables
from unriddle.lm.pack import open_pack
from unriddle.text.orthography import REPEATED, no_features
from unriddle.train.words import RECORD, hashes_of

WORDS = ["the", "of", "a", "was", "river", "he", "said", "water", "glacier", "rivers", "zqx", "bridge", "in", "it"]


def contexts(pack, name):
    """Every context of an automaton, with the cost of each symbol after it."""
    data, size = bytes(pack.table(name)), pack.alphabet.size
    stride, found, waiting = tables.node_bytes(size), {}, [(b"", 0)]
    while waiting:
        context, node = waiting.pop()
        children, first = struct.unpack_from("<QI", data, node * stride)
        found[context] = [0.1 * step for step in data[node * stride + 16 :][:size]]
        extending = [symbol for symbol in range(size) if children >> symbol & 1]
        waiting += [(context + bytes([symbol]), first + rank) for rank, symbol in enumerate(extending)]
    return found


def either(*costs):
    return -math.log(sum(math.exp(-cost) for cost in costs))


class Reference:
    def __init__(self, pack):
        self.pack, self.facts = pack, pack.manifest["words"]
        self.chars, self.spelling = contexts(pack, "characters"), contexts(pack, "spelling")
        self.unknown, self.period = (
            np.frombuffer(bytes(self.facts[name]), RECORD)[0] for name in ("unknown", "period")
        )
        self.grams = np.frombuffer(pack.table("grams"), "<u4").reshape(-1, 8)
        self.classes = np.asarray(pack.table("groups")).reshape((pack.scorer.classes,) * 3) * 0.1

    def spelt(self, model, before, symbols):
        total = 0
        for symbol in symbols:
            total += next(model[before[at:]] for at in range(len(before) + 1) if before[at:] in model)[symbol]
            before += bytes([symbol])
        return total

    def record(self, word):
        (slot,) = tables.Lexicon(self.pack.table("lexicon")).slots(hashes_of([word], self.pack.alphabet.space))
        return np.frombuffer(self.pack.table("lexicon"), RECORD)[slot] if slot >= 0 else None

    def gram(self, *tokens):
        """A stored n-gram's cost and back-off."""
        hashed = tokens[0]
        for token in tokens[1:]:
            (hashed,) = tables.extend_all(np.array([hashed], np.uint64), np.array([token], np.uint64))
        for entry in self.grams[(hashed >> 32) * len(self.grams) >> 32].tolist():
            if entry >> 14 == max(hashed & 0x3FFFF, 1):
                return (entry >> 7 & 127) / 8, (entry & 127) / 8
        return None

    def by_trigrams(self, history, token, record):
        (*_, (second, _, _), (last, last_record, _)) = [(0, None, 0), *history]
        bigram, context = self.gram(last, token), self.gram(second, last) if second else None
        trigram = bigram and context and self.gram(second, last, token)
        shorter = bigram[0] if bigram else 0.1 * (int(last_record["backoff"]) + int(record["cost"]))
        return trigram[0] if trigram else shorter + (context[1] if context else 0)

    def token_cost(self, history, token, record, word_class):
        before = [self.unknown["word_class"], *(each[2] for each in history)][-2:]
        raised = self.classes[before[0], before[1], word_class] - 8
        cost = self.by_trigrams(history, token, record)
        cost += 0 if self.gram(history[-1][0], token) else tuning.CLASS_BACKOFF * raised
        history.append((token, record, word_class))
        by_classes = raised + 0.1 * record["share"] - math.log(tuning.CLASS_SHARE)
        return either(cost - math.log(1 - tuning.CLASS_SHARE), by_classes)

    def word_cost(self, history, word):
        record, space = self.record(word), bytes([self.pack.alphabet.space])
        if record is not None and record["backoff"] != 255:
            return self.token_cost(history, int(hashes_of([word], space[0])[0]), record, record["word_class"])
        junk = tuning.JUNK_COST + len(word) * math.log(space[0])
        ways = [self.facts["new_word"] + either(self.spelt(self.spelling, space, word + space), junk)]
        if record is not None:
            ways.append(0.1 * record["cost"])
        elif word[-1] == self.facts["suffix"] and len(word) > 3 and (stem := self.record(word[:-1])) is not None:
            ways.append(tuning.SUFFIX_COST + max(0.1 * stem["cost"], 10))
        word_class = (self.unknown if record is None else record)["word_class"]
        return either(*ways) + self.token_cost(history, tables.UNKNOWN_TOKEN, self.unknown, word_class)

    def cost(self, words):
        """Of a sentence's first words, each with its space."""
        ids, used, total = self.pack.alphabet.ids, Counter(), 0
        history, before = [(tables.PERIOD_TOKEN, self.period, self.period["word_class"])], ids(". ")
        for word in map(ids, words):
            by_chars, by_words = self.spelt(self.chars, before, word + ids(" ")), self.word_cost(history, word)
            record = self.record(word)
            if used[word] and (
                record is None or record["backoff"] == 255 or 0.1 * record["share"] > tuning.TOPICAL_COST
            ):
                by_words = either(by_words, -math.log(tuning.CACHE_SHARE * used[word] / (used.total() + 20)))
            total += tuning.WORD_WEIGHT * by_words + (1 - tuning.WORD_WEIGHT) * min(
                by_chars, by_words + tuning.JUNK_COST
            )
            used[word] += 1
            before += word + ids(" ")
        return total


@pytest.fixture(scope="module")
def reference(toy):
    return Reference(toy)


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8))
def test_the_scorer_agrees_with_the_reference(toy, reference, words):
    assert toy.scorer.cost(toy.alphabet.ids(" ".join([*words, ""]))) == pytest.approx(reference.cost(words), abs=0.03)


def test_the_scorer_agrees_on_the_text_that_it_knows(toy, reference, prose):
    words = toy.alphabet.clean(prose).split(".")[0].split()
    assert toy.scorer.cost(toy.alphabet.ids(" ".join([*words, ""]))) == pytest.approx(reference.cost(words), abs=0.05)


def test_every_context_of_the_character_models_sums_to_one(reference):
    for model in (reference.chars, reference.spelling):
        totals = [sum(math.exp(-cost) for cost in costs) for costs in model.values()]
        assert (len(totals) > 100, min(totals), max(totals)) == (
            True,
            pytest.approx(1, abs=0.06),
            pytest.approx(1, abs=0.06),
        )


@pytest.mark.parametrize("before", ["", "of the ", "it was a ", "zqx "])
def test_the_words_that_may_come_next_have_most_of_the_probability_and_no_more(toy, prose, before):
    ids = toy.alphabet.ids
    strings = ("".join(letters) for length in (1, 2) for letters in product(toy.alphabet.letters, repeat=length))
    words = {*toy.alphabet.clean(prose).replace(".", "").split(), *strings}
    start = toy.scorer.cost(ids(before))
    assert 0.3 < sum(math.exp(start - toy.scorer.cost(ids(f"{before}{word} "))) for word in words) < 1.06


def test_words_add_up_to_the_text_and_a_repeat_costs_nothing(toy):
    text = toy.alphabet.ids("the river was in the valley ")
    features = no_features(len(text))
    ends, costs = word_costs(toy.scorer, text, features, True, True, 30)
    assert (list(ends[:3]), sum(costs)) == ([4, 10, 14], pytest.approx(toy.scorer.cost(text), abs=1e-3))
    features[10:17] = no_features(6, REPEATED)
    assert list(word_costs(toy.scorer, text, features, True, True, 30)[1]) == pytest.approx(
        [*costs[:2], 0, 0, *costs[4:]]
    )


def test_nonsense_that_shares_a_words_check_is_no_word():
    pack = open_pack(None)
    strings = np.random.default_rng(0).integers(0, 26, (3_000_000, 21), np.uint8)
    strings[:, -1] = pack.alphabet.space
    hashes = tables.word_hashes(strings.tobytes(), pack.alphabet.space)
    alike = strings[np.asarray(tables.Lexicon(pack.table("lexicon")).slots(hashes)) >= 0, :-1]
    assert len(alike) > 0
    assert [pack.describe(pack.alphabet.spell(each.tobytes())) for each in alike] == [None] * len(alike)
