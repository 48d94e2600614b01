"""The kernels that choose among paths, against trying every path."""

import math
from array import array
from itertools import combinations, groupby, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle.kernels.compression import adaptive_costs, find_repeats
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.lattice import best_path
from unriddle.kernels.spacing import restore_spaces
from unriddle.kernels.transcription import like_pairs
from unriddle.kernels.word_costs import costly_stretches, worst_stretch

# Common words, which the cache model passes over: neither the lattice nor the spacing search uses it.
WORDS = st.sampled_from(["to", "the", "he", "in", "it", "was", "a", "of", "at", "and", "that", "on"])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=3, unique=True), min_size=1, max_size=4))
def test_the_lattice_agrees_with_scoring_every_path(toy, rows):
    ids = toy.alphabet.ids
    slots = [([(ids(word), 0.0) for word in row], ids(" "), 0) for row in rows]
    path, chances = best_path(toy.scorer, slots, Deadline(), width=100, scale=1, margin=1000)
    weights = {words: math.exp(-toy.scorer.cost(ids(" ".join([*words, ""])))) for words in product(*rows)}
    assert weights[tuple(row[pick] for row, pick in zip(rows, path, strict=True))] == pytest.approx(
        max(weights.values())
    )
    for at, row in enumerate(rows):
        shares = [sum(weight for words, weight in weights.items() if words[at] == word) for word in row]
        assert chances[at] == pytest.approx([share / sum(shares) for share in shares], abs=1e-3)


@given(st.lists(WORDS, min_size=1, max_size=4))
def test_restored_spaces_are_the_best_of_all(toy, text_cost, words):
    letters, ids = "".join(words)[:11], toy.alphabet.ids
    ways = (
        "".join(map("".join, zip(letters, (*gaps, ""), strict=True)))
        for gaps in product(["", " "], repeat=len(letters) - 1)
    )
    restored = restore_spaces(toy.scorer, ids(letters), True, 1.5)
    assert toy.alphabet.only_letters(restored) == ids(letters)
    assert text_cost(restored, 1.5) == pytest.approx(min(text_cost(ids(way), 1.5) for way in ways), abs=0.01)


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=9))
def test_stretches_are_the_best_of_all(excess):
    def gain(inside):
        return sum(each for each, chosen in zip(excess, inside, strict=True) if chosen) - 3 * (
            len([*groupby(inside)]) - 1
        )

    stretches = costly_stretches(array("f", excess), 3)
    found = [any(at in stretch for stretch in stretches) for at in range(len(excess))]
    assert gain(found) == max(map(gain, product([False, True], repeat=len(excess))))
    worst, run = worst_stretch(array("f", excess))
    assert worst == sum(excess[run.start : run.stop]) == max(sum(excess[a:b]) for a in range(10) for b in range(10))


@given(st.lists(st.integers(0, 2), max_size=30))
def test_the_adaptive_model_sums_to_one_and_repeats_are_real(ids):
    assert sum(math.exp(-adaptive_costs(array("i", [*ids, last]), 3, 0.5)[-1]) for last in range(3)) == pytest.approx(1)
    repeats = find_repeats(array("i", ids), 4)
    assert all(len(run) >= 4 and bytes(ids[run.start : run.stop]) in bytes(ids[: run.stop - 1]) for run in repeats)
    assert bool(repeats) == any(bytes(ids[at : at + 4]) in bytes(ids[: at + 3]) for at in range(len(ids) - 3))


@given(st.lists(st.integers(-2, 3), max_size=30), st.integers(1, 5))
def test_like_pairs_are_counted_column_by_column(ids, period):
    symbols = [each for each in ids if each >= 0]
    pairs = [a == b for start in range(period) for a, b in combinations(symbols[start::period], 2)]
    assert like_pairs(array("i", ids), 4, period) == (sum(pairs), len(pairs))
