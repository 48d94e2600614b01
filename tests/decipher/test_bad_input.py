"""Whatever is done to a puzzle, and whatever options come with it, there is an answer or one line on why not."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unriddle
from unriddle.decipher.catalogue import kinds

JUNK = [
    "\r\n",
    " ",
    "?",
    "{",
    "}",
    "%4",
    "\\x",
    "&#",
    "\u00f1",
    "\u00df",
    "\U0001f600",
    "91",
    "-",
    "=",
    "\x1b",
    "\u00b2",
    "\u0301",
]
OPTIONS = [
    {},
    {"top": 3, "hint": 2},
    {"no_self": True},
    {"clues": ["-="]},
    {"cribs": ["the"]},
    {"unreadable": "5"},
    {"unreadable": "6", "layout": "characters"},
    {"key": "5,8"},
    {"homophonic": True, "breakpoint": True},
]


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(list(kinds())), min_size=1, max_size=2),
    st.integers(1, 60),
    st.lists(st.tuples(st.integers(0, 60), st.sampled_from(JUNK)), max_size=3),
    st.sampled_from(OPTIONS),
)
def test_a_spoilt_puzzle_gets_an_answer_or_a_reason(sentence, ciphers, length, insertions, options):
    with suppress(unriddle.InputError):
        text = unriddle.encode(sentence[:length], cipher=ciphers)
        for at, junk in insertions:
            text = text[:at] + junk + text[at:]
        result = unriddle.decode(text, time_limit=0.05, **options)
        assert 0 <= result.confidence <= 1
        assert all(0 <= at < len(result.plaintext) for at in result.doubtful)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("-- ---", {"clues": ["-="]}, "nothing but nulls"),
        ("15 15", {"unreadable": "5"}, "parts of symbols"),
        ("Uryyb", {"clues": ["z="]}, "not in the text"),
    ],
)
def test_damage_that_cannot_be_is_named(text, options, cause):
    with pytest.raises(unriddle.InputError, match=cause):
        unriddle.decode(text, **options)


def test_a_code_never_gives_control_characters():
    text = unriddle.encode("\x1b]0;owned\x07 and then the rest of the message", cipher="base64")
    assert "\x1b" not in unriddle.decode(text, time_limit=0.3).plaintext


def test_no_chain_of_codes_expands_without_bound():
    with pytest.raises(unriddle.InputError, match="longer than the limit"):
        unriddle.encode("a" * 1000, cipher=["binary"] * 12)
