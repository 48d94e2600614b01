import string
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle

KINDS = ["vigenere", "beaufort", "variant", "gronsfeld", "porta", "autokey", "trithemius"]


def vigenere(text, key, *, every_character=False):
    shifts, chars = cycle(ord(letter) - 97 for letter in key), []
    for char in text:
        shift = next(shifts) if char.isalpha() or every_character else 0
        first = 65 if char.isupper() else 97
        chars.append(chr(first + (ord(char) - first + shift) % 26) if char.isalpha() else char)
    return "".join(chars)


@given(st.sampled_from(KINDS), st.sampled_from(["words", "unspaced"]), st.integers(0, 99))
def test_each_kind_goes_there_and_back(paragraph, letters, replayed, names, kind, layout, seed):
    text = unriddle.encode(paragraph, cipher=kind, layout=layout, seed=seed)
    result = unriddle.decode(text)
    assert (letters(result.plaintext), result.keys, result.layout) == (letters(paragraph), (), layout)
    assert (names(result), replayed(result, text)) == ([kind], result.plaintext)


@pytest.mark.parametrize("every_character", [False, True])
def test_the_shortest_key_is_reported_as_a_word(sentence, every_character):
    result = unriddle.decode(vigenere(sentence, "harbourharbour", every_character=every_character))
    (step,) = result.steps
    assert (result.plaintext, step["key"], "every_character" in step) == (sentence, "HARBOUR", every_character)


def test_thirty_letters_do_when_the_key_is_a_word():
    plain = "leave the money under the old bridge"
    assert unriddle.decode(vigenere(plain, "candle")).plaintext == plain


def test_a_period_may_be_forty(story):
    key = (string.ascii_lowercase[::-3] + string.ascii_lowercase[::5] + string.ascii_lowercase[3:] * 2)[:40]
    assert unriddle.decode(vigenere(story[:900], key)).plaintext == story[:900]


def test_a_crib_finds_a_key_that_the_text_alone_does_not():
    plain = "attack the northern gate at dawn"
    assert unriddle.decode(vigenere(plain, "qzxvkjwpy"), cribs=["northern gate"]).plaintext == plain


def test_a_long_text_is_solved_on_its_opening(prose):
    assert unriddle.decode(vigenere(plain := prose.encode("ascii", "ignore").decode(), "lantern")).plaintext == plain


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_a_quagmire_comes_with_its_keywords(story, letters, replayed, number):
    text = unriddle.encode(story[:420], cipher=f"quagmire-{number}", layout="unspaced", seed=number)
    result = unriddle.decode(text)
    (step,) = result.steps
    assert (letters(result.plaintext), step["cipher"]) == (letters(story[:420]), f"quagmire-{number}")
    assert (len(step["keyword"].split()), replayed(result, text)) == (1 + (number == 4), result.plaintext)
