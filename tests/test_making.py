import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle


@given(st.text("abcDEéжß ,'1\n", max_size=60), st.integers(0, 99), st.sampled_from([None, "first", "ends"]))
def test_shuffle_moves_letters_only_within_their_word(text, seed, keep):
    before, after = (re.split(r"([^\W\d_]+)", each) for each in (text, unriddle.shuffle(text, seed=seed, keep=keep)))
    assert before[::2] == after[::2]
    for word, shuffled in zip(before[1::2], after[1::2], strict=True):
        assert sorted(word) == sorted(shuffled)
        assert keep is None or word[0] == shuffled[0]
        assert keep != "ends" or word[-1] == shuffled[-1]


def test_the_seed_decides_the_puzzle(paragraph):
    for make in (unriddle.encode, unriddle.shuffle):
        assert make(paragraph, seed=1) == make(paragraph, seed=1) != make(paragraph, seed=2)


@pytest.mark.parametrize(
    ("layout", "shape"),
    [
        ("words", r"[A-Z]\w\w\w \w\w, \w\w 9!"),
        ("course", r"[a-z .]{11}"),
        ("unspaced", r"[A-Z]{5} [A-Z]{3}"),
        ("tokens", r"(\d+ ){7}\d+"),
    ],
)
def test_each_layout_has_its_shape(layout, shape):
    assert re.fullmatch(shape, unriddle.encode("Meet me, at 9!", layout=layout))


@pytest.mark.parametrize("options", [{"homophonic": True, "layout": "words"}, {"cipher": "enigma"}, {"breakpoint": 99}])
def test_impossible_puzzles_are_refused(options):
    with pytest.raises(unriddle.InputError):
        unriddle.encode("Meet me at noon", **options)
