import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle.lm.pack import open_pack
from unriddle.neural.rescorers import word_lstm
from unriddle.text.orthography import MAY_OPEN, no_features

ENGLISH = open_pack(None)
WORDS = st.lists(st.sampled_from(["the", "dog", "was", "barking", "home.", "zqx", ""]), max_size=6).map(" ".join)


def corrections(*texts, mark=0):
    return word_lstm(ENGLISH).corrections(
        [ENGLISH.alphabet.ids(text) for text in texts], no_features(max(map(len, texts)), mark)
    )


@pytest.mark.parametrize(("subject", "right", "wrong"), [("she", "herself", "himself"), ("he", "himself", "herself")])
def test_it_sees_further_than_a_trigram(subject, right, wrong):
    lead = f"{subject} sat down by the fire and said to"
    first, second = corrections(f"{lead} {right} ", f"{lead} {wrong} ")
    assert first < second


@given(WORDS, WORDS, WORDS, st.sampled_from([0, MAY_OPEN]))
def test_sharing_an_opening_changes_no_difference(opening, one, other, mark):
    texts = f"a {opening} {one} ", f"a {opening} {other} "
    shared, apart = corrections(*texts, mark=mark), corrections(*texts, "b ", mark=mark)
    assert shared[0] - shared[1] == pytest.approx(apart[0] - apart[1], abs=1e-3)


def test_nothing_out_of_range_reaches_it():
    with pytest.raises(ValueError, match="outside the alphabet"):
        word_lstm(ENGLISH).corrections([b"\x40"], no_features(1))
    with pytest.raises(ValueError, match="features"):
        word_lstm(ENGLISH).corrections([bytes(9)], no_features(1))
