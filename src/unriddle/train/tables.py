"""Every table of a pack that comes from counting, made new or adapted from another pack's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from unriddle.lm.pack import Pack
from unriddle.lm.tables import node_bytes
from unriddle.train import characters, words
from unriddle.train.characters import Ids
from unriddle.train.sizes import Sizes
from unriddle.train.word_counts import WordCounts

CHARACTER_ORDER, SPELLING_ORDER, SPACED_ORDER, UNSPACED_ORDER = 7, 6, 4, 5
SPELT_UP_TO = 30  # the spelling model learns from words seen at most this often, each once
STEPS = 4


def _rare_words(counted: WordCounts, space: int) -> Ids:
    rare = np.flatnonzero((counted.counts > 0) & (counted.counts <= SPELT_UP_TO))
    spelt = bytes([space]).join([b"", *(counted.words[at] for at in rare if at), b""])
    return np.frombuffer(spelt + bytes([space]) * SPELLING_ORDER, np.uint8)


def count(
    counted: WordCounts, text: Ids, size: int, step: Callable[[str], None], sizes: Sizes
) -> tuple[words.Tables, dict[str, Any]]:
    """The tables and the word model's facts. `step` is told of each of the `STEPS` as it starts."""
    space = size - 2
    step("word n-grams")
    parts, facts = words.word_model(counted, space, sizes)
    step("character n-grams")
    parts["characters"] = characters.automaton(text, size, CHARACTER_ORDER, sizes.character_bytes)
    step("spelling")
    parts["spelling"] = characters.automaton(
        _rare_words(counted, space), size, SPELLING_ORDER, sizes.spelling_bytes, space
    )
    step("dense n-grams")
    parts["spaced-grid"] = characters.grid(text, size, sizes.dense_order(size, SPACED_ORDER))
    parts["unspaced-grid"] = characters.grid(text[text < space], space, sizes.dense_order(space, UNSPACED_ORDER))
    return parts, facts


def adapt(
    base: Pack, counted: WordCounts, text: Ids, step: Callable[[str], None]
) -> tuple[words.Tables, dict[str, Any]]:
    """The same, from `base` and a new text."""
    size, space = base.alphabet.size, base.alphabet.space
    step("words")
    facts = {**base.manifest["words"], "topic_share": words.TOPIC_SHARE}
    parts = words.adapted_words(
        {name: base.table(name) for name in ("lexicon", "anagram-words")}, facts, counted, space
    )
    parts["grams"], parts["groups"] = np.frombuffer(base.table("grams"), "<u4"), np.asarray(base.table("groups"))
    for name, sample in (("characters", text), ("spelling", _rare_words(counted, space))):
        step(name)
        old = np.frombuffer(base.table(name), np.uint8).reshape(-1, node_bytes(size))
        parts[name] = characters.adapt_automaton(old, sample, size)
    step("dense n-grams")
    for name, sample in (("spaced-grid", text), ("unspaced-grid", text[text < space])):
        table, symbols, order = base.grid(name == "spaced-grid")
        parts[name] = characters.adapt_grid(np.frombuffer(table, np.uint8).reshape((symbols,) * order), sample)
    return parts, facts
