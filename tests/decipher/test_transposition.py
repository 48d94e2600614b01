import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle
from unriddle.kernels.routes import ROUTES, SKIP, route_places

KINDS = ["rail-fence", "columnar", "blocks", "route"]


def columnar(text, keyword):
    return "".join(text[column :: len(keyword)] for column in sorted(range(len(keyword)), key=keyword.__getitem__))


@given(st.sampled_from(KINDS), st.sampled_from(["words", "unspaced"]), st.integers(0, 99), st.integers(90, 250))
def test_each_kind_goes_there_and_back(paragraph, letters, replayed, kind, layout, seed, length):
    plain = paragraph[: paragraph.index(" ", length)]
    text = unriddle.encode(plain, cipher=kind, layout=layout, seed=seed)
    result = unriddle.decode(text)
    assert letters(result.plaintext) == letters(replayed(result, text)) == letters(plain)
    assert layout != "words" or result.plaintext == plain


@given(st.integers(0, SKIP - 1), st.integers(2, 12), st.integers(13, 60), st.integers(0, 3))
def test_every_route_takes_each_character_once(route, width, length, offset):
    assert sorted(route_places(route, width, offset, length)) == list(range(length)), ROUTES[route]


def test_a_keyword_is_reported_if_one_fits(story, letters):
    (step,) = unriddle.decode(columnar(letters(story)[:203], "wonderful")).steps
    assert (step["key"], step["keyword"]) == ([9, 6, 5, 1, 2, 7, 3, 8, 4], "WONDERFUL")


def test_twenty_columns_with_a_short_last_row(story, letters):
    plain = letters(story)[:467]
    assert letters(unriddle.decode(columnar(plain, "tgakqcmoesbjrhldpfni")).plaintext) == plain


def test_a_plain_grid_may_have_any_width(story, letters):
    plain = letters(story)[:1000]
    assert letters(unriddle.decode(columnar(plain, range(173))).plaintext) == plain


def test_a_grid_turned_twice(story, letters):
    def turned(text, width):
        return "".join(text[column::width][::-1] for column in range(width))

    plain = letters(story)[:240]
    assert letters(unriddle.decode(turned(turned(plain, 20), 8)).plaintext) == plain


def test_rows_that_read_but_are_out_of_order_are_not_called_solved(story, letters):
    rows = [letters(story)[at : at + 30] for at in range(0, 600, 30)]
    result = unriddle.decode(columnar("".join(rows[at * 7 % 20] for at in range(20)), range(30)), time_limit=2)
    assert (result.solved, "wrong order" in result.notes[0]) == (False, True)


@pytest.mark.parametrize(
    "ciphers",
    [
        ["columnar", "substitution"],
        ["substitution", "blocks"],
        ["rail-fence", "caesar"],
        ["substitution", "backwards"],
        ["vigenere", "backwards"],
        ["columnar", "vigenere"],
        ["vigenere", "rail-fence"],
        ["substitution", "columnar", "base64"],
    ],
    ids="+".join,
)
def test_two_steps_together(story, letters, replayed, ciphers):
    text = unriddle.encode(story[:1100], cipher=ciphers, layout="unspaced", seed=5)
    result = unriddle.decode(text)
    assert letters(result.plaintext) == letters(replayed(result, text)) == letters(story[:1100])


@pytest.mark.parametrize("key", [[], ["substitution"]])
@pytest.mark.parametrize("order", ["shuffled", "sorted"])
def test_words_whose_letters_were_moved_are_read_under_a_key(clean, story, names, replayed, key, order):
    plain = clean(story[:600]).replace(".", "")
    moved = (
        unriddle.shuffle(plain) if order == "shuffled" else " ".join("".join(sorted(word)) for word in plain.split())
    )
    result = unriddle.decode(text := unriddle.encode(moved, cipher=key) if key else moved)
    wrong = sum(a != b for a, b in zip(result.plaintext.split(), plain.split(), strict=True))
    assert (wrong <= 3, names(result), replayed(result, text)) == (True, [*key, "shuffled-words"], result.plaintext)
