import random
import string
import textwrap
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle

LAYOUTS = ["auto", "course", "words", "unspaced", "tokens"]


def letters(text):
    return "".join(filter(str.isalpha, text.lower()))


@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_auto_finds_the_layout_and_invents_no_change(layout, paragraph):
    result = unriddle.decode(unriddle.encode(paragraph, layout=layout, seed=3))
    assert (result.layout, result.breakpoints) == (layout, ())
    assert letters(result.plaintext) == letters(paragraph)


@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_a_change_of_key_is_found_unasked(layout, story):
    result = unriddle.decode(unriddle.encode(story, layout=layout, breakpoint=700, seed=4))
    assert (result.layout, len(result.keys), len(result.breakpoints)) == (layout, 2, 1)
    assert letters(result.plaintext) == letters(story)


@pytest.mark.parametrize(
    "text",
    [
        "\u201cIt isn\u2019t the first time,\u201d she said\u2014and she didn\u2019t think it would be the last.",
        "The sign on the door of the little shop said Добро пожаловать, and we went in to ask what it meant.",
        "THE LETTER FROM *LONDON CERTAIN- LY CAME TOO LATE TO CHANGE WHAT THE FAMILY HAD ALREADY DECIDED TO DO.",
        "We had been walk-\r\ning for 3 hours when the road ended,\r\n\r\nand nobody wanted to go back the same way.",
        "Teh best part of the morning was over before anyone thought of opening the kitchen window. - Maria Okafor",
        "If you are able to read this you have found the key, and the flag is abcCTF{fr3qu3ncy_1s_k3y}",
    ],
)
def test_cryptograms_come_back_as_they_were_printed(text):
    assert unriddle.decode(unriddle.encode(text, seed=5)).plaintext == text


@pytest.mark.parametrize("first", [0x3B1, 0x430, 0x1F600])
def test_cipher_letters_of_any_script(first, paragraph):
    symbols = [chr(code) for code in range(first, first + 40) if code != 0x3C2 and not chr(code).isupper()][:26]
    text = paragraph.lower().translate(str.maketrans(string.ascii_lowercase, "".join(symbols)))
    assert unriddle.decode(text).plaintext == paragraph.lower()


def test_false_spaces_among_real_punctuation(story):
    packed = unriddle.encode(story.upper()).replace(" ", "")
    cuts = sorted(random.Random(0).sample(range(len(packed)), len(packed) // 5))
    result = unriddle.decode(" ".join(packed[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)))
    assert "".join(result.plaintext.split()) == "".join(story.upper().split())


def test_signs_as_symbols_and_spaces_restored():
    plain = "the boat will leave the island on the first day of the month and you must bring all the money with you"
    text = plain.replace(" ", "").translate(str.maketrans(string.ascii_lowercase, "52-†81346,709*‡.$();?¶]%:["))
    result = unriddle.decode(text)
    assert (result.plaintext, result.layout) == (plain, "unspaced")


@pytest.mark.parametrize(("between", "words"), [(" ", " / "), ("-", " "), (",", "\n"), (", ", ", "), ("\n", "\n")])
def test_separators_of_tokens(between, words, paragraph, clean):
    plain = clean(paragraph).replace(".", "")
    text = words.join(between.join(str(ord(char) * 7 % 101) for char in word) for word in plain.split())
    result = unriddle.decode(text)
    assert (result.plaintext, result.layout) == (plain, "tokens")


@pytest.mark.parametrize("text", ["Hello", "Nothing here is hidden, is it?", "the cat sat on the mat.", "I AM HERE"])
def test_plain_text_comes_back_unchanged(text):
    assert unriddle.decode(text).plaintext == text


def test_a_wrapped_course_cipher_reads_like_a_whole_one(paragraph, clean):
    text = unriddle.encode(paragraph, layout="course")
    folded = "\r\n".join(text[at : at + 60] for at in range(0, len(text), 60)) + "\r\n"
    for variant in (folded, text.upper(), text.replace(" ", "\u00a0")):
        assert unriddle.decode(variant).plaintext == clean(paragraph)
    lines = textwrap.wrap(text, 150, break_long_words=False)
    assert " ".join(lines) == text
    assert unriddle.decode("\n".join(lines)).plaintext == clean(paragraph)


@pytest.mark.parametrize("layout", ["auto", "course"])
@pytest.mark.parametrize(("lead", "trail"), [("  ", ""), ("", "  "), ("", "\t"), (" \t", " \t\n"), ("    ", "   ")])
@pytest.mark.parametrize("width", [1000, 70])
def test_stray_blanks_around_a_course_cipher_are_not_letters(paragraph, clean, layout, lead, trail, width):
    text = unriddle.encode(paragraph, layout="course")
    lines = [lead + text[at : at + width] + trail for at in range(0, len(text), width)]
    assert unriddle.decode("\n".join(lines), layout=layout).plaintext == clean(paragraph)


@pytest.mark.parametrize("stray", ["", "  "])
def test_blanks_at_the_ends_are_letters_where_they_read_well(stray):
    plain = "the old man told his wife about it while she was making supper that night"
    text = plain.translate(str.maketrans("t q", " qt"))
    assert unriddle.decode(stray + text + stray).plaintext == plain
    assert len(unriddle.course.decode(stray + text + stray, False)) == len(stray + text + stray)


def test_signs_between_tokens_stay():
    assert unriddle.decode("13-5-5-20 / 13-5! / 20-15-14-9-7-8-20.").plaintext == "meet me! tonight."


def test_signs_keep_to_their_side():
    result = unriddle.decode("9 4-15-14'20 11-14-15-23 (23-8-1-20) ? 25-15-21 4-15")
    assert result.plaintext == "i don't know (what)? you do"


def test_a_question_mark_in_a_numbers_place_is_a_doubtful_letter():
    result = unriddle.decode("13-5-5-20 13-5 1-20 20-8-5 19-20-1-?-9-15-14 20-15-14-9-7-8-20")
    assert (result.plaintext, 18 in result.doubtful) == ("meet me at the station tonight", True)


@pytest.mark.parametrize("head", ["=" * 2600, "12 345 6, " * 300], ids=["a rule", "a table"])
def test_a_long_text_is_not_judged_by_its_head(prose, head):
    assert unriddle.decode(f"{head}\n{unriddle.encode(prose[:9000])}").plaintext == f"{head}\n{prose[:9000]}"


def test_offsets_count_the_text_as_given(story):
    text = "Café. " + unriddle.encode(story, breakpoint=700, seed=4)
    composed, decomposed = (unriddle.decode(unicodedata.normalize(form, text)) for form in ("NFC", "NFD"))
    assert composed.plaintext == decomposed.plaintext
    assert decomposed.breakpoints == (composed.breakpoints[0] + 1,)


@given(
    st.text(max_size=12) | st.text("abAB1 2.,-'/{}\n\r\u0301ßİ😀_", max_size=16),
    st.sampled_from(LAYOUTS),
    st.sampled_from([None, True]),
)
def test_any_text_is_answered_or_refused(text, layout, breakpoint):
    with suppress(unriddle.InputError):
        result = unriddle.decode(text, layout=layout, breakpoint=breakpoint, effort="fast", top=2, time_limit=0.05)
        assert 0 <= result.confidence <= 1
        assert all(0 <= at < len(result.plaintext) for at in result.doubtful)
