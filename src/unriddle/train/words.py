"""The word model's tables, from a counted corpus: the lexicon, its anagram index and the n-grams."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unriddle.lm import anagrams, tables
from unriddle.lm.pack import Pack
from unriddle.lm.scorer import ODDS_STEP
from unriddle.lm.tables import NO_TOPIC, RARE_BACKOFF, TRAIT_COUNT
from unriddle.train.characters import Floats, Ids, quantised
from unriddle.train.classes import class_table, find_classes
from unriddle.train.grams import ID_BITS, fit_trigrams, with_listed
from unriddle.train.sizes import Sizes
from unriddle.train.word_counts import PERIOD, WordCounts

Tables = dict[str, NDArray[Any]]

FIELDS = ("cost", "backoff", "word_class", "share", "topic", "place")
RECORD = np.dtype([("check", "u1", 3), *((name, "u1") for name in FIELDS), ("traits", "u1", TRAIT_COUNT)])
LONGEST_WORD = 30
LOAD = 0.82
RARE_DISCOUNT = 0.6
LISTED_WEIGHT = 0.4  # how far a word list is trusted for words that the corpus hardly has
NEW_WORDS = 1.3  # new words to expect for each that the corpus has once; other documents bring more than their share
TRAIT_PRIORS = (1.0, 10.0, 10.0, 10.0, 1.0)  # sightings that the rare words' average is worth
TOPIC_SHARE = 0.15


def fewest_for_token(counted: WordCounts) -> int:
    """A word seen less often than this is the unknown word to the n-grams."""
    return 4 if len(counted.stream) > 10_000_000 else 2


def hashes_of(words: Sequence[bytes], space: int) -> NDArray[np.uint64]:
    return np.asarray(tables.word_hashes(bytes([space]).join([*words, b""]), space), np.uint64)


def classes_of(words: Sequence[bytes], pack: Pack) -> NDArray[np.int64]:
    """The class that a pack has each word in."""
    slots = np.asarray(tables.Lexicon(pack.table("lexicon")).slots(hashes_of(words, pack.alphabet.space)))
    unknown = np.frombuffer(bytes(pack.manifest["words"]["unknown"]), RECORD)["word_class"]
    return np.where(slots >= 0, np.frombuffer(pack.table("lexicon"), RECORD)["word_class"][slots], unknown).astype(
        np.int64
    )


def _odds(probabilities: Floats) -> Ids:
    return np.clip(np.rint(128 + np.log(probabilities / (1 - probabilities)) / ODDS_STEP), 0, 255).astype(np.uint8)


def _rates(counted: WordCounts, chosen: NDArray[np.bool_]) -> Floats:
    rates: Floats = (counted.shown[chosen].sum(0) + 0.5) / (counted.asked[chosen].sum(0) + 1)
    return rates


def _described(counted: WordCounts, suffix: int) -> NDArray[np.void]:
    """A record for each word, as a rare one of no known frequency, with its traits."""
    records = np.zeros(len(counted.words), RECORD)
    records["cost"], records["backoff"], records["topic"] = 255, RARE_BACKOFF, NO_TOPIC
    suffixed = np.array([word[-1] == suffix for word in counted.words])
    priors = np.tile(_rates(counted, counted.counts < fewest_for_token(counted)), (len(records), 1))
    priors[:, -1] = np.where(suffixed, 0.1, 0.002)
    records["traits"] = _odds((counted.shown + priors * TRAIT_PRIORS) / (counted.asked + TRAIT_PRIORS))
    records["place"] = np.where(counted.places > 0, counted.places, suffixed)
    return records


def _lexicon(words: Sequence[bytes], records: NDArray[np.void], space: int) -> Tables:
    """The tables that hold these words, which come commonest first so that those are found soonest."""
    checks = np.zeros(int(len(words) / LOAD) + 8, "<u4")
    slots = np.asarray(tables.place_words(hashes_of(words, space), checks))
    lexicon = np.zeros(len(checks), RECORD)
    lexicon[slots[slots >= 0]] = records[slots >= 0]
    lexicon["check"] = checks[:, None].view(np.uint8)[:, :3]
    lengths = np.zeros(len(checks), np.uint8)
    lengths[slots[slots >= 0]] = np.array([len(word) for word in words])[slots >= 0]
    listing, starts = anagrams.index(words, space)
    return {
        "lexicon": lexicon[:, None].view(np.uint8),
        "lexicon-lengths": lengths,
        "anagram-words": np.frombuffer(listing, np.uint8),
        "anagram-starts": np.asarray(starts, "<u4"),
    }


def _ranked(counted: WordCounts, weights: Floats, sizes: Sizes) -> NDArray[np.intp]:
    """The words that the lexicon has room for, by falling weight."""
    fits = np.array([len(word) <= LONGEST_WORD for word in counted.words]) & (weights > 0)
    fits[PERIOD] = False
    ranked = np.argsort(-weights, kind="stable")
    return np.compress(fits[ranked], ranked)[: sizes.words]


def _classes(counted: WordCounts, token_of: NDArray[np.int32], named: NDArray[np.bool_], most: int) -> tuple[Ids, Ids]:
    """Each word's class, and the table of classes. Rare words go together, by their capital and last two letters."""
    endings = np.array([int.from_bytes(word[-2:]) for word in counted.words])
    _, likeness = np.unique(np.where(named, -1, endings), return_inverse=True)
    kind_of = np.where(token_of == 1, token_of.max() + 1 + likeness, token_of).astype(np.int32)
    classes = find_classes(kind_of[counted.stream], int(kind_of.max()) + 1, most)[kind_of]
    return classes, class_table(classes[counted.stream])


def word_model(counted: WordCounts, space: int, sizes: Sizes) -> tuple[Tables, dict[str, Any]]:
    """The tables, and the facts for the manifest."""
    total = len(counted.stream)
    weights = np.maximum(counted.counts - RARE_DISCOUNT, 0) / total + LISTED_WEIGHT * counted.listed
    ranked = _ranked(counted, weights, sizes)
    common = counted.counts[ranked] >= fewest_for_token(counted)
    tokens, rare = ranked[common][: (1 << ID_BITS) - 2], ranked[~common]
    token_of = np.ones(len(counted.words), np.int32)
    token_of[PERIOD], token_of[tokens] = 0, 2 + np.arange(len(tokens))
    special = np.array([tables.PERIOD_TOKEN, tables.UNKNOWN_TOKEN], np.uint64)
    hashes = np.concatenate([special, hashes_of([counted.words[at] for at in tokens], space)])
    listed = np.concatenate([[0, 0], counted.listed[tokens]])
    model = fit_trigrams(token_of[counted.stream], hashes, listed, sizes.gram_bytes)

    last_letters = np.array([word[-1] for word in counted.words])
    suffix = int(np.bincount(last_letters[rare], minlength=1).argmax())
    records = _described(counted, suffix)
    new = NEW_WORDS * max(int((counted.counts == 1).sum()), 1) / total
    new += np.delete(weights, [PERIOD, *ranked]).sum() * (len(ranked) == sizes.words)  # those that found no room
    unknown = weights[rare].sum() + new
    records["cost"][rare] = quantised(weights[rare] / unknown)
    costs, backoffs = quantised(model.unigrams), quantised(model.backoffs, most=RARE_BACKOFF - 1)
    records["cost"][tokens], records["backoff"][tokens] = costs[2:], backoffs[2:]
    records["word_class"], class_costs = _classes(counted, token_of, records["traits"][:, 0] > 128, sizes.classes)
    shares = quantised(with_listed(np.bincount(token_of, counted.counts, 2) / total, listed))
    records["share"][tokens] = shares[2:]

    # The period's record also carries the traits of the average word.
    specials = np.zeros(2, RECORD)
    specials["cost"], specials["backoff"], specials["topic"] = costs[:2], backoffs[:2], NO_TOPIC
    commonest = np.bincount(records["word_class"][counted.counts == 1], minlength=1).argmax()
    specials["share"], specials["word_class"] = shares[:2], [records["word_class"][PERIOD], commonest]
    specials["traits"] = _odds(np.stack([_rates(counted, counted.counts > 0), _rates(counted, counted.counts == 1)]))
    period, unknown_record = (list(record.tobytes()) for record in specials)
    facts = {"suffix": suffix, "new_word": round(-math.log(new / unknown), 3), "topic_share": 0.0}
    parts = _lexicon([counted.words[at] for at in ranked], records[ranked], space)
    return {**parts, "grams": model.table, "groups": class_costs}, {
        **facts,
        "unknown": unknown_record,
        "period": period,
    }


def adapted_words(old: Mapping[str, Any], facts: Mapping[str, Any], counted: WordCounts, space: int) -> Tables:
    """An old lexicon that also holds a new text's words, and how often that text uses each."""
    words = bytes(old["anagram-words"]).split(bytes([space]))[:-1]
    slots = np.asarray(tables.Lexicon(old["lexicon"]).slots(hashes_of(words, space)))
    records = np.frombuffer(old["lexicon"], RECORD)[slots[slots >= 0]]
    numbers = {word: at for at, word in enumerate(word for word, slot in zip(words, slots, strict=True) if slot >= 0)}
    ranked = _ranked(counted, counted.counts, Sizes())
    new = [at for at in ranked if counted.words[at] not in numbers]
    numbers.update({counted.words[at]: len(records) + offset for offset, at in enumerate(new)})
    added = _described(counted, facts["suffix"])[new]
    added["word_class"] = np.frombuffer(bytes(facts["unknown"]), RECORD)["word_class"]
    records = np.concatenate([records, added])

    topic = np.where(records["topic"] == NO_TOPIC, 0, np.exp(-tables.COST_STEP * records["topic"]))
    topic[[numbers[counted.words[at]] for at in ranked]] += counted.counts[ranked] / len(counted.stream)
    records["topic"] = np.where(topic > 0, quantised(topic / topic.sum(), most=NO_TOPIC - 1), NO_TOPIC)
    commonest = np.lexsort([records["cost"], records["backoff"] == RARE_BACKOFF, records["topic"] == NO_TOPIC])
    words = list(numbers)
    return _lexicon([words[at] for at in commonest], records[commonest], space)
