"""The kernels that work on the dense table alone, each against a slow reference."""

import random
from array import array
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import tuning
from unriddle.decipher.alphabets import keyed_alphabet
from unriddle.decipher.families.periodic.tableaux import TABLEAUX, table_of
from unriddle.decipher.keywords import word_lists
from unriddle.kernels.assignment import assign
from unriddle.kernels.bags import BagCipher, Bags
from unriddle.kernels.cipher import UNMAPPED
from unriddle.kernels.column_beam import best_ranks
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.dense import DenseTable, short_grams
from unriddle.kernels.periodic import Columns
from unriddle.kernels.quagmire import MIXED, SAME, STRAIGHT, Slides, similar_keywords
from unriddle.kernels.routes import ROUTES, key_places, route_places
from unriddle.kernels.transposition import Judge
from unriddle.layouts.unspaced import Unspaced
from unriddle.lm.word_list import commonest_in_order


@pytest.fixture(scope="module")
def plain(toy, prose):
    return toy.alphabet.only_letters(toy.alphabet.ids(toy.alphabet.clean(prose[:600])))


@pytest.fixture(scope="module")
def table(toy):
    return DenseTable(toy.grid(False))


@given(st.binary(max_size=40).map(lambda data: bytes(byte % 20 for byte in data)))
def test_the_table_sums_its_windows(table, window_costs, ids):
    assert table.cost(ids) == pytest.approx(sum(window_costs(ids, False)), abs=1e-2)


@given(st.lists(st.integers(1, 5), min_size=1, max_size=4))
def test_each_segment_goes_to_its_key(toy, table, plain, shifts):
    size, length = toy.alphabet.space, 80
    ids = array(
        "i", [(letter + shifts[at // length]) % size for at, letter in enumerate(plain[: length * len(shifts)])]
    )
    keys = [bytes((symbol - shift) % size for symbol in range(size)) for shift in range(6)]
    found = assign(table, ids, keys, bytes(len(ids)), (8.0, 8.0), 1e9)
    assert [key for _, key in found] == [shifts[0], *(b for a, b in pairwise(shifts) if a != b)]
    assert all(min(start % length, -start % length) <= 5 for start, _ in found)


@given(st.sampled_from(list(TABLEAUX)), st.integers(1, 9), st.integers(0, 99))
def test_a_periodic_walk_reports_the_cost_of_its_key(toy, table, plain, name, period, seed):
    size, autokey = toy.alphabet.space, TABLEAUX[name].autokey
    cipher = Unspaced(toy.alphabet.spell(plain[:70]), toy.alphabet, False, {}).cipher
    columns = Columns(cipher, None, table_of(name, size), period, autokey)
    cost, key = columns.anneal(table, columns.weigh(toy.letter_costs)[1], bytes([UNMAPPED]) * period, seed, 3, 2.0)
    stream = list(key)
    for at, letter in enumerate(plain[:70]):
        stream.append(TABLEAUX[name].undo(stream[at] if autokey else key[at % period], letter, size))
    assert (columns.deciphered(key), cost) == (
        bytes(stream[period:]),
        pytest.approx(table.cost(bytes(stream[period:]))),
    )
    for more, other in columns.neighbours(table, key, 5.0):
        assert table.cost(columns.deciphered(other)) == pytest.approx(cost + more, abs=1e-2)
    assert all(len(word) == period for _, word in columns.keywords(table, *word_lists(toy)[period], 0.5, 3))


@given(st.integers(1, 7), st.randoms(use_true_random=False))
def test_a_quagmire_fits_by_the_repeats_of_its_aligned_text(toy, table, plain, period, rng):
    size, slides = toy.alphabet.space, Slides(plain[:90], period, list(toy.letter_costs), table)
    _, cipher, shifts = slides.aligned(bytes(rng.sample(range(size), size)), MIXED)
    text = [(cipher.index(each) - shifts[at % period]) % size for at, each in enumerate(plain[:90])]
    letters, bigrams = (sum(count**2 for count in Counter(items).values()) for items in (text, pairwise(text)))
    assert slides.bigram_fit(cipher) == pytest.approx((letters + tuning.BIGRAM_WEIGHT * bigrams) * size / 180)


@given(st.sampled_from([STRAIGHT, SAME, MIXED]), st.integers(1, 7), st.booleans())
def test_a_quagmire_walk_reports_the_cost_of_its_alphabets(toy, table, plain, kind, period, moving):
    size, (words, costs) = toy.alphabet.space, word_lists(toy)[6]
    slides = Slides(plain[:90], period, list(toy.letter_costs), table)
    start = slides.aligned(keyed_alphabet(word := slides.keywords(words, costs, 6, kind, 1)[0][1], size), kind)
    cost, (letters, cipher, shifts) = slides.anneal(start, kind, moving, 1, 200, 3.0, Deadline())
    undone = bytes(letters[(cipher.index(each) - shifts[at % period]) % size] for at, each in enumerate(plain[:90]))
    assert cost == pytest.approx(table.cost(undone), abs=1e-2)
    assert keyed_alphabet(similar_keywords(words, 6, start[1], toy.letter_costs, 1)[0][1], size) == keyed_alphabet(
        word, size
    )


@given(st.permutations(range(7)), st.booleans(), st.integers(140, 150))
def test_the_beam_and_the_judge_find_the_order_of_columns(toy, table, plain, order, blocks, length):
    length -= length % 7 * blocks
    symbols = bytes(plain[place] for place in key_places(bytes(order), blocks, length))
    ranks = bytes(map(order.index, range(7)))
    assert ranks in best_ranks(symbols, 7, blocks, short_grams(toy.scorer, False), 300, 7)
    met = Judge(symbols, 400, table).anneal(ranks, blocks, 0, 50, 1.0, 5.0)
    assert met[ranks] == pytest.approx(table.cost(plain[:length]), abs=1e-2)
    assert min(met := Judge(symbols, 400, None).anneal(ranks, blocks, 0, 50, 1.0, 5.0).values()) < 0 < len(met)


@pytest.mark.parametrize("route", range(len(ROUTES)))
def test_the_judge_finds_a_routes_width(table, plain, route):
    symbols = bytes(plain[place] for place in route_places(route, 7, 0, 150))
    assert min(Judge(symbols, 400, table).routes(route, array("i", range(40)), False, 5.0))[1] == 7


def test_a_bag_costs_what_its_words_do(toy):
    words, size = [toy.alphabet.ids(word) for word in ("eht", "dna")], toy.alphabet.space
    cipher = BagCipher(Bags(word_lists(toy)), words, [1, 2], [50, 50], toy.letter_costs)
    met = cipher.anneal(bytes(range(size)), 0, 100, 1.0, 1.0, 1.0)
    wanted = toy.word_cost(toy.alphabet.ids("the")) + 2 * toy.word_cost(toy.alphabet.ids("and"))
    assert met[bytes(range(size))] == pytest.approx(wanted, abs=0.05)


def test_a_keyword_has_its_letters_in_the_order_asked_for(toy):
    order = bytes(random.Random(0).sample(range(4), 4))
    _, word = commonest_in_order(toy.scorer, toy.anagrams.words, order)
    assert bytes(sorted(range(4), key=word.__getitem__)) == order
