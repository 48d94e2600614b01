import json
import re
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle
from unriddle.decipher.catalogue import kinds

SECOND = "Bring the quiz to Jo."
KEYED = "KRYPTOSABCDEFGHIJLMNQUVWXZ"


def under(text, plain, cipher):
    return text.translate(str.maketrans(plain.lower() + plain.upper(), cipher.lower() + cipher.upper()))


@pytest.mark.parametrize(
    ("keyed", "plain", "cipher"),
    [
        ("K1", KEYED, ascii_lowercase[5:] + ascii_lowercase[:5]),
        ("K2", ascii_lowercase, KEYED[-3:] + KEYED[:-3]),
        ("K3", KEYED, KEYED[4:] + KEYED[:4]),
    ],
)
def test_a_keyword_is_named_and_fills_in_the_letters_that_never_occur(paragraph, keyed, plain, cipher):
    result = unriddle.decode(under(paragraph, plain, cipher))
    (step,) = result.steps
    assert (len(result.keys[0]) < 26, step["keyword"], step["keyed"]) == (True, "KRYPTOS", keyed)
    assert (step["plain_alphabet"], step["cipher_alphabet"]) == (
        ascii_lowercase,
        under(ascii_lowercase, plain, cipher).upper(),
    )
    assert unriddle.decode(under(SECOND, plain, cipher), steps=result.steps).plaintext == SECOND


def test_a_keyword_that_is_no_word_is_read_off_the_alphabet(paragraph):
    assert unriddle.decode(unriddle.encode(paragraph, key="big red fox")).steps[0]["keyword"] == "BIGREDFOX"


def test_a_random_key_has_gaps_and_no_keyword(sentence):
    (step,) = unriddle.decode(unriddle.encode(sentence)).steps
    assert ("keyword" in step, step["cipher_alphabet"][ascii_lowercase.index("z")]) == (False, "?")


@pytest.mark.parametrize("layout", ["words", "unspaced"])
@pytest.mark.parametrize(
    ("cipher", "key"),
    [
        ((), "zebras"),
        ((), "QWERTYUIOPASDFGHJKLZXCVBNM"),
        ((), 3),
        ("caesar", -4),
        ("affine", "5,8"),
        ("vigenere", "Lemon"),
        ("gronsfeld", 31415),
        ("autokey", "queen"),
        ("porta", "fort"),
        ("trithemius", "c"),
        ("quagmire-3", "kryptos,abscissa"),
        ("quagmire-4", "sensory percept extra"),
        ("rail-fence", 3),
        ("columnar", "zebra"),
        ("columnar", 4),
        ("blocks", "3,1,2"),
        ("route", 4),
        ("ascii-shift", 9),
        ("keyboard", "dvorak"),
    ],
)
def test_a_given_key_reads_a_text_however_short(cipher, key, layout, letters):
    text = unriddle.encode("Meet me at the bridge", cipher=cipher, key=key, layout=layout)
    result = unriddle.decode(text, cipher=cipher, key=key)
    assert (letters(text) != "meetmeatthebridge", letters(result.plaintext), result.solved) == (
        True,
        "meetmeatthebridge",
        True,
    )


@pytest.mark.parametrize(
    ("cipher", "key", "plain", "text"),
    [
        ("vigenere", "LEMON", "ATTACKATDAWN", "LXFOPVEFRNHR"),
        ("substitution", "zebras", "flee at once", "siaa zq lkba"),
        ("columnar", "ZEBRAS", "WEAREDISCOVEREDFLEEATONCE", "EVLNACDTESEAROFODEECWIREE"),
        ("rail-fence", 3, "WEAREDISCOVEREDRUNATONCE", "WECRUOERDSOEERNTNEAIVDAC"),
    ],
)
def test_keys_mean_what_they_do_in_the_textbooks(cipher, key, plain, text):
    assert unriddle.encode(plain, cipher=cipher, key=key) == text


def test_a_wrong_key_is_obeyed_and_doubted(sentence):
    result = unriddle.decode(unriddle.encode(sentence, key=3), cipher="caesar", key=4)
    assert (result.plaintext[:3], result.solved, result.unread, result.confidence < 0.05) == ("Sgd", False, False, True)


@pytest.mark.parametrize("name", [name for name in kinds() if name != "shuffled-words"])  # whose step has no key
@pytest.mark.parametrize("layout", ["words", "unspaced"])
def test_a_puzzles_own_steps_undo_it(name, layout, paragraph, letters):
    made = unriddle.puzzle(paragraph, cipher=name, layout=layout, seed=3)
    found = letters(unriddle.decode(made.ciphertext, steps=json.loads(json.dumps(made.record()))["steps"]).plaintext)
    assert found.replace("j", "i") == letters(paragraph).replace("j", "i")


@pytest.mark.parametrize("layout", ["words", "course", "unspaced", "tokens"])
def test_a_puzzle_has_the_keys_that_decode_finds(layout, story):
    made = unriddle.puzzle(story[:900], layout=layout, breakpoint=401, seed=1)
    result = unriddle.decode(made.ciphertext)
    assert (result.keys, result.breakpoints) == (made.keys, made.breakpoints)


@pytest.mark.parametrize("layout", ["words", "course", "unspaced", "tokens", "characters"])
def test_symbols_that_the_steps_lack_are_searched_for(layout, story, letters):
    first = unriddle.puzzle(re.sub("[gG]", "", story), layout=layout, seed=5)
    second = unriddle.encode("we are going to the big house tonight", layout=layout, seed=5)
    assert letters(unriddle.decode(second, steps=first.steps).plaintext) == "wearegoingtothebighousetonight"


def test_steps_read_the_next_message_under_other_titles_and_codes(sentence):
    def sent(title, text):
        return f"{title}\n\n{unriddle.encode(unriddle.encode(text, cipher='vigenere', key='river'), cipher='base64')}"

    steps = unriddle.decode(sent("The first message", sentence)).steps
    assert (
        unriddle.decode(sent("And here is one more", "Come at once"), steps=steps).plaintext
        == "And here is one more\n\nCome at once"
    )


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"key": "a", "cipher": "base64"}, "base64 takes no key"),
        ({"key": "a", "cipher": ["caesar", "hex"]}, "key is for one cipher"),
        ({"key": "!"}, "no letters"),
        ({"key": "2,3", "cipher": "affine"}, "prime to 26"),
        ({"key": 99, "cipher": "rail-fence"}, "does not fit"),
        ({"steps": [{"cipher": "vigenere", "key": "A"}]}, "it lacks 'layout'"),
        ({"steps": [{"cipher": "vigenere"}]}, "hides its key"),
        ({"steps": [{"cipher": "base64"}]}, "not base64"),
        ({"steps": "base64"}, "steps takes"),
    ],
)
def test_a_key_that_cannot_be_used_is_named(keywords, cause):
    with pytest.raises(unriddle.InputError, match=cause):
        unriddle.decode("Uryyb, jbeyq!", **keywords)


VALUES = st.recursive(
    st.none() | st.integers(-3, 10**10) | st.text("ab1?", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("u"), inner),
    max_leaves=3,
)


@pytest.mark.parametrize(
    "name",
    [
        "substitution",
        "key-changes",
        "vigenere",
        "quagmire-2",
        "columnar",
        "route",
        "hex",
        "polybius",
        "ascii-shift",
        "damage",
    ],
)
@given(data=st.data())
def test_an_edited_step_gives_an_answer_or_a_reason(name, data):
    made = unriddle.puzzle("Meet me at the old bridge", cipher=name)
    step = dict(made.steps[0])
    step[data.draw(st.sampled_from([*step, "span", "variant", "width"]))] = data.draw(VALUES)
    try:
        assert isinstance(unriddle.decode(made.ciphertext, steps=[step], language="en").plaintext, str)
    except unriddle.InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("hints", [{"nots": ["S=f"]}, {"clues": ["S=x"]}, {"cribs": ["hello"]}])
def test_hints_that_a_key_contradicts_are_named(hints):
    with pytest.raises(unriddle.InputError, match="the key contradicts"):
        unriddle.decode("Siaa zq lkba", key="zebras", **hints)


def test_a_clue_gives_what_the_steps_lack():
    step = {
        "cipher": "substitution",
        "layout": "words",
        "keys": [dict(zip("uifbs", "thear", strict=True))],
        "breakpoints": [],
    }
    assert unriddle.decode("uif kbs", steps=[step], clues=["k=j"]).plaintext == "the jar"
