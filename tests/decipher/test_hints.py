from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle

PLAIN = "there is a letter on the table and the rest is in the jar"


def letters(text):
    return "".join(filter(str.isalpha, text.lower()))


@pytest.mark.parametrize("layout", ["course", "words", "unspaced", "tokens"])
def test_hints_settle_what_the_models_cannot(layout):
    text = unriddle.encode(PLAIN, layout=layout, seed=1)
    symbol = text.split()[-3] if layout == "tokens" else text.replace(" ", " " * (layout != "unspaced"))[-3]
    assert letters(unriddle.decode(text).plaintext) != letters(PLAIN)
    for hints in ({"clues": [f"{symbol}=j"]}, {"cribs": ["The JAR"]}, {"cribs": ["jar", "alet ter"]}):
        result = unriddle.decode(text, top=3, **hints)
        assert letters(result.plaintext) == letters(PLAIN)
        assert all("j" in other.plaintext.lower() for other in result.alternatives)


def test_hints_bind_homophones(story):
    text = unriddle.encode(story[:500], homophonic=True)
    assert unriddle.decode(text, clues=[f"{text.split()[0]}=z"]).plaintext[0] == "z"
    assert "onthequay" in letters(unriddle.decode(text, cribs=["on the quay"]).plaintext)


def test_a_crib_may_lie_under_the_second_key(paragraph, clean):
    plain = clean(f"{paragraph} and then a zebra came")
    text = unriddle.encode(plain, layout="course", breakpoint=len(plain) - 13)
    assert "zebra came" in unriddle.decode(text, layout="course", breakpoint=True, cribs=["zebra came"]).plaintext


def test_a_clue_for_an_absent_symbol_uses_up_its_letter():
    assert "h" not in unriddle.decode("Uryyb, jbeyq!", clues=["z=h"]).plaintext.lower()


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        ({"clues": ["U=h", "u=t"]}, "'U=h' and 'u=t' contradict"),
        ({"clues": ["U=h", "r=h"]}, "'U=h' and 'r=h' contradict"),
        ({"clues": ["Ur=h"]}, "'Ur=h' must have a letter for each"),
        ({"clues": ["U=7"]}, "not a letter"),
        ({"cribs": ["aaaa"]}, "'aaaa' fits nowhere"),
        ({"cribs": ["a much longer text than that"]}, "fits nowhere"),
        ({"cribs": ["123"]}, "no letters"),
    ],
)
def test_impossible_hints_are_named(hints, message):
    with pytest.raises(unriddle.InputError, match=message):
        unriddle.decode("Uryyb, jbeyq!", **hints)


def test_a_crib_may_quote_a_flag():
    result = unriddle.decode("Gur synt vf nopPGS{se3dh3apl_1f_x3l} naq gung vf nyy", cribs=["fr3qu3ncy_1s"])
    assert result.plaintext == "The flag is abcCTF{fr3qu3ncy_1s_k3y} and that is all"


def test_a_long_crib_on_homophones_ends(paragraph):
    text, crib = unriddle.encode(paragraph[:150], layout="course"), paragraph[:60]
    result = unriddle.decode(text, layout="course", homophonic=True, cribs=[crib], time_limit=0.5)
    assert letters(crib) in letters(result.plaintext)


def test_a_clue_may_name_a_token_far_into_the_text(story):
    plain = letters(" ".join(word for word in story.split() if "z" not in word)) * 3 + "lazy"
    text = " ".join(str(ord(char) - 96) for char in plain)
    assert letters(unriddle.decode(text, layout="tokens", clues=["26=z"]).plaintext) == plain


def test_a_crib_does_not_overrule_a_clue_where_the_key_changes():
    result = unriddle.decode("Uryyb, jbeyq! Jbeyq, uryyb!", breakpoint=True, clues=["U=z"], cribs=["hello"])
    assert (result.plaintext[0], "hello" in result.plaintext.lower()) == ("Z", True)
    with pytest.raises(unriddle.InputError, match="fits nowhere"):
        unriddle.decode("Uryyb", breakpoint=True, clues=["U=z"], cribs=["hello"])


@pytest.mark.parametrize("place", [4500, 10_700, 19_000])
def test_every_reading_of_a_long_text_holds_the_crib(prose, place):
    plain = prose + prose[:6000]
    plain = f"{plain[:place]} the joke of the quiz {plain[place:]}"
    result = unriddle.decode(unriddle.encode(plain), cribs=["joke of the quiz"], top=8)
    assert (result.plaintext, len(result.alternatives) > 0) == (plain, True)
    assert all("joke of the quiz" in other.plaintext for other in result.alternatives)


def test_every_placement_of_the_cribs_gets_its_turn():
    result = unriddle.decode("Kvx wbq", cribs=["fox", "the"], breakpoint=True, top=2)
    assert {result.plaintext, result.alternatives[0].plaintext} == {"The fox", "Fox the"}


@pytest.mark.parametrize("hints", [{"clues": ["pnsé=café"]}, {"cribs": ["Straße"]}])
def test_a_hint_may_quote_letters_that_were_not_enciphered(hints):
    result = unriddle.decode("Gur pnsé freirq n anïir lbhat zna sebz Fgenßr ahzore avar.", **hints)
    assert (result.plaintext, result.notes) == ("The café served a naïve young man from Straße number nine.", ())


@pytest.mark.parametrize("layout", ["course", "words", "unspaced", "tokens"])
def test_every_reading_keeps_a_denial(layout):
    text = unriddle.encode(PLAIN, layout=layout, seed=1)
    symbol = text.split()[-3] if layout == "tokens" else text.replace(" ", " " * (layout != "unspaced"))[-3]
    favourite = letters(unriddle.decode(text).plaintext)[-3]
    result = unriddle.decode(text, nots=[f"{symbol}={favourite}"], top=4)
    assert favourite not in [letters(each.plaintext)[-3] for each in (result, *result.alternatives)]
    assert letters(result.plaintext)[:-3] == letters(PLAIN)[:-3]


@given(st.sampled_from([PLAIN, "the quick brown fox jumps over the lazy dog", "hello"]), st.integers(0, 99))
def test_no_letter_stands_for_itself_if_that_is_the_rule(text, seed):
    text = unriddle.encode(text, seed=seed) if seed % 3 else text
    result = unriddle.decode(text, no_self=True, top=3, time_limit=0.2)
    for reading in (result, *result.alternatives):
        assert not any(map(str.__eq__, letters(reading.plaintext), letters(text)))


def test_a_clue_may_not_contradict_a_denial():
    with pytest.raises(unriddle.InputError, match="contradicts nots or no_self"):
        unriddle.decode("Uryyb, jbeyq!", clues=["U=h"], nots=["U=h"])


def test_a_clue_may_name_a_null():
    numbers = unriddle.encode(PLAIN.replace("jar", "box"), layout="tokens").split()
    result = unriddle.decode(" ".join([*numbers[:7], "91", *numbers[7:]]), clues=["91="])
    assert (letters(result.plaintext)[:-3], result.keys[0]["91"]) == (letters(PLAIN)[:-3], "")
    assert unriddle.decode("Uryzyb, jbezyq!", clues=["Z="]).plaintext == "Hello, world!"


def test_expected_words_help_every_job():
    text = "Then we asked Xzorqiu whether the boat had left the harbour in the morning."
    puzzles = {
        unriddle.decode: unriddle.encode(text),
        unriddle.unshuffle: unriddle.shuffle(text),
        unriddle.fill: text.replace("q", "_"),
    }
    for job, puzzle in puzzles.items():
        assert job(puzzle, words=["Xzorqiu", "New York"]).plaintext == text != job(puzzle).plaintext


@pytest.mark.parametrize(
    "making",
    [{}, {"layout": "course"}, {"layout": "tokens"}, {"cipher": "vigenere"}, {"cipher": "hex"}, {"key": "river"}],
)
def test_a_hint_shows_so_many_letters_and_the_answer_nowhere(paragraph, making):
    result = unriddle.decode(unriddle.encode(paragraph, **making), hint=2, top=3)
    shown = {*result.plaintext.lower()} & {*ascii_lowercase, *" " * (making == {"layout": "course"})}
    assert (len(shown), "e" in shown, result.alternatives) == (2, True, ())
    assert all({*key.values()} == shown for key in result.keys)
    assert all(step.keys() == {"cipher"} for step in result.steps)


def test_hints_are_clues_and_go_beyond_those_given(paragraph):
    text = unriddle.encode(paragraph)
    first = unriddle.decode(text, hint=2).hints
    assert unriddle.decode(text, clues=first).plaintext == paragraph
    assert first + unriddle.decode(text, clues=first, hint=1).hints == unriddle.decode(text, hint=3).hints


def test_hints_pass_over_a_clear_passage_and_can_be_followed():
    text = "Spoiler: gur ohgyre did it"
    hints = unriddle.decode(text, hint=3).hints
    assert not [hint for hint in hints if hint[0].lower() == hint[-1]]
    assert unriddle.decode(text, clues=[*hints, "E=e"]).plaintext == "Spoiler: the butler did it"
