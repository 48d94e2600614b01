import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("a monad is _ust a monoid in", "a monad is just a monoid in"),
        ("Yes. _he train to _ondon was late, and _ missed it.", "Yes. The train to London was late, and I missed it."),
        ("PLEASE CL_SE THE DOO_", "PLEASE CLOSE THE DOOR"),
        ("we went home._then it began to r__n", "we went home. then it began to rain"),
        ('"Well,_that is all," she sa_d.', '"Well, that is all," she said.'),
        ("Meanwhile_ the boat had left, and we didn_t know.", "Meanwhile, the boat had left, and we didn't know."),
        ("He works for the UN_SCO in London.", "He works for the UNESCO in London."),
        ("\u201cIt isn_t far,_ she said.", "\u201cIt isn\u2019t far,\u201d she said."),
        (
            "It is a well_known fact (or so they say_ that it rains.",
            "It is a well-known fact (or so they say) that it rains.",
        ),
    ],
)
def test_gaps_are_filled_in_place(text, plain):
    assert unriddle.fill(text).plaintext == plain


@given(st.text("abT ._,'é1\n", max_size=20).map(lambda text: text + "_"), st.sampled_from(["fast", "deep"]))
def test_each_gap_gets_a_distribution_and_the_rest_stays(text, effort):
    result = unriddle.fill(text, effort=effort, top=3)
    assert all(old in ("_", new) for old, new in zip(text, result.plaintext, strict=True))
    assert len(result.gaps) == text.count("_")
    assert all(
        set("az .,7") < set(odds) and "A" not in odds and sum(odds.values()) == pytest.approx(1, abs=1e-3)
        for odds in result.gaps
    )
    assert len(result.alternatives) == 2


def test_an_open_gap_is_doubtful():
    result = unriddle.fill("the _at")
    assert (result.confidence < 0.9, result.doubtful) == (True, (4,))


@pytest.mark.parametrize("text", ["no gap", "_" * 10_001], ids=["none", "too many"])
def test_the_number_of_gaps_is_checked(text):
    with pytest.raises(unriddle.InputError, match="gaps"):
        unriddle.fill(text)


def test_a_digit_is_a_digit_and_doubtful():
    result = unriddle.fill("She was born in 19_5, in Leeds.")
    assert (result.plaintext[18].isdigit(), result.doubtful, result.confidence < 0.5) == (True, (18,), True)


def test_another_marker_leaves_underscores_alone():
    assert unriddle.fill("the kitchen wind*w of my_house", gap="*").plaintext == "the kitchen window of my_house"


@pytest.mark.parametrize("plain", ["Good. I'm here now.", "Stop! What's the time?", "Yes. We\u2019ve booked it."])
def test_a_letter_after_an_apostrophe_is_small(plain):
    at = max(plain.find("'"), plain.find("\u2019")) + 1
    assert unriddle.fill(f"{plain[:at]}_{plain[at + 1 :]}").plaintext == plain


def test_a_name_keeps_its_capital_where_a_sentence_may_go_on():
    text = 'He asked, "Why did you choose to keep it?" _ulia thought it was a fair question.'
    assert unriddle.fill(text).plaintext == text.replace("_", "J")
