import random
import re
import string

import pytest

import unriddle

SYMBOLS = {
    "ASCII": lambda number: chr(32 + number),
    "glyph numbers": "(cid:{})".format,
    "private use": lambda number: chr(0xE000 + number),
    "emoji": lambda number: chr(0x1F400 + number),
    "numbers": "{} ".format,
}


def enciphered(text, symbols, spell):
    numbers = random.Random(4).sample(range(len(symbols)), len(symbols))
    return text.translate({ord(char): spell(number) for char, number in zip(symbols, numbers, strict=True)})


@pytest.mark.parametrize("kind", SYMBOLS)
def test_a_key_over_every_character_gives_case_and_punctuation(story, replayed, kind):
    plain = story[:1500]
    result = unriddle.decode(text := enciphered(" ".join(plain.split()), string.printable[:95], SYMBOLS[kind]))
    wrong = sum(a != b for a, b in zip(result.plaintext, " ".join(plain.split()), strict=True))
    assert (result.layout, wrong <= 8, replayed(result, text)) == ("characters", True, result.plaintext)


def test_a_key_of_52_letters_leaves_the_rest_in_place(story):
    letters = string.ascii_letters
    result = unriddle.decode(enciphered(story[:1500], letters, letters.__getitem__))
    assert sum(a != b for a, b in zip(result.plaintext, story[:1500], strict=True)) <= 8


def test_digits_under_a_free_key_are_digits_and_doubtful(paragraph):
    plain = f"{paragraph} It was built in 1987, and sold in 1998 to a man who was born in 1978."
    result = unriddle.decode(unriddle.encode(plain, cipher="characters"))
    places = [match.start() for match in re.finditer(r"\d", plain)]
    assert all(result.plaintext[at].isdigit() and at in result.doubtful for at in places)


def test_a_short_emoji_cipher_may_have_a_symbol_for_the_space():
    plain = "we walked along the shore until the light was gone and then we went home"
    assert unriddle.decode(enciphered(plain, string.ascii_lowercase + " ", SYMBOLS["emoji"])).plaintext == plain


def test_marks_attached_to_tokens_stay_in_the_answer():
    plain = "we leave at noon. tell no one at all, and wait at the old well!"
    tokens = ["".join(random.Random(at).choices("@#$&", k=3)) + "*+="[at % 3] + "~^"[at % 2] for at in range(26)]
    words = (
        " ".join(tokens[ord(char) - 97] for char in word if char.isalpha()) + word.strip(string.ascii_letters)
        for word in plain.split()
    )
    assert unriddle.decode(" / ".join(words)).plaintext == plain
