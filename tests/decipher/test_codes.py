import base64
import codecs
import random
import urllib.parse

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unriddle
from unriddle.decipher.codes import CODES, REKEYINGS, TURNS

BY_NAME = {code.name: code for code in (*CODES, *TURNS, *REKEYINGS)}
EXACT = [*(code.name for code in CODES if code.keeps_spaces), "backwards", "rot47"]
OF_LETTERS = [code.name for code in CODES if not code.keeps_spaces]
PLAIN = "Bring the blue lamp to the back door, Jo!"


def applied(steps, text):
    for step in reversed(steps):
        text = BY_NAME[step["cipher"]].apply(text, step)
    return text


@settings(max_examples=60)
@given(st.lists(st.sampled_from(EXACT), min_size=1, max_size=3, unique=True))
def test_a_stack_of_codes_goes_there_and_back(replayed, ciphers):
    text = unriddle.encode(PLAIN, cipher=ciphers)
    result = unriddle.decode(text)
    assert (result.plaintext, result.solved, result.keys) == (PLAIN, True, ())
    assert (replayed(result, text), applied(result.steps, PLAIN)) == (PLAIN, text)


@given(st.sampled_from(EXACT), st.text(st.characters(exclude_categories=["C", "Z", "M"]), min_size=2, max_size=30))
def test_any_text_survives_an_exact_code(name, text):
    code = BY_NAME[name]
    assert code.undo(code.apply(text, {}), {}) == text


@pytest.mark.parametrize("name", OF_LETTERS)
@pytest.mark.parametrize("key", [[], ["caesar"], ["substitution"]])
def test_a_code_of_letters_is_read_over_any_key(paragraph, letters, replayed, name, key):
    plain = paragraph[:200].replace("j", "g") if name == "polybius" else paragraph[:200]
    text = unriddle.encode(plain, cipher=[*key, name], seed=3)
    result = unriddle.decode(text)
    wrong = sum(a != b for a, b in zip(letters(result.plaintext), letters(plain), strict=True))
    assert wrong <= (20 if name == "polybius" and key else 0)  # its square joins two letters of the cipher
    assert letters(replayed(result, text)) == letters(result.plaintext)


@pytest.mark.parametrize("name", [code.name for code in REKEYINGS if code.name != "rot5"])
@pytest.mark.parametrize("seed", range(3))
def test_a_rule_key_needs_only_a_few_words(replayed, name, seed):
    text = unriddle.encode(PLAIN, cipher=name, seed=seed)
    result = unriddle.decode(text)
    assert result.plaintext == replayed(result, text) == PLAIN


def numbers(pattern, separator):
    return separator.join(pattern.format(byte) for byte in PLAIN.encode())


@pytest.mark.parametrize(
    "text",
    [
        base64.urlsafe_b64encode(PLAIN.encode()).decode().rstrip("="),
        "\r\n".join(base64.b64encode(PLAIN.encode()).decode()[at : at + 20] for at in (0, 20, 40)),
        base64.b64encode(PLAIN.encode("utf-16-le")).decode(),
        base64.b32encode(PLAIN.encode()).decode().lower(),
        base64.a85encode(PLAIN.encode(), adobe=True).decode(),
        base64.b85encode(PLAIN.encode()).decode(),
        numbers("0x{:02X}", ", "),
        numbers("0x{:02x}", ""),
        numbers("U+{:04X}", " "),
        numbers("\\x{:02x}", ""),
        numbers("\\u{:04x}", ""),
        numbers("\\{:o}", ""),
        numbers("&#x{:x};", ""),
        numbers("{}", ""),
        numbers("{:03}", ""),
        numbers("{:o}", " "),
        numbers("{:07b}", ""),
        numbers("0b{:b}", " "),
        str(list(PLAIN.encode())),
        PLAIN.encode().hex(" ", -2),
        urllib.parse.quote_plus(PLAIN),
        "".join(chr(ord(char) + 0xF000) for char in PLAIN),
        "".join(chr(ord(char) - 29) for char in PLAIN),
    ],
)
def test_codes_are_read_as_people_write_them(replayed, text):
    result = unriddle.decode(text)
    assert result.plaintext == replayed(result, text) == PLAIN


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("... . -. -.. / ..--- / -... --- .- - ... --..-- / -. --- .-- -.-.--", "send 2 boats, now!"),
        ("000 0 10 100   0000 0 0100 0110   10 111 011", "send help now"),
        ("\u00b7\u00b7\u00b7 \u00b7 \u2212\u00b7 \u2212\u00b7\u00b7 / \u2212 \u00b7 \u00b7\u2212", "send tea"),
        (
            "9 20 , 8 5 19 1 9 4 , 23 1 19 20 15 15 12 1 20 5 20 15 7 15 8 15 13 5 .",
            "it, he said, was too late to go home.",
        ),
        ("21 31 11 22 { 31 34 33 22 13 34 31 14 33 24 22 23 44 }", "flag{longcoldnight}"),
        ("ABABB AABAA AABAA BAABA  ABABB AABAA  AAAAA BAABA  ABBAA ABBAB ABBAB ABBAA", "meet me at noon"),
        ("DGGXGFGG FDAXAXGG FDAX AAGG GGDFAX GFGGAAGGDGFGFF", "just meet me at the station"),
        ("\u0435\u0440\u0443 \u0432\u0449\u0449\u043a \u0448\u044b \u0449\u0437\u0443\u0442", "the door is open"),
    ],
)
def test_tables_are_read_as_people_write_them(text, plain):
    assert unriddle.decode(text).plaintext == plain


@pytest.mark.parametrize(
    "frame", ["A note for you\n\n{}", "Decode this: {}", "{}\nGood luck with it!", 'I found "{}" in the log.']
)
@pytest.mark.parametrize("name", ["base64", "hex"])
def test_a_title_or_a_note_stays_as_it_is(replayed, frame, name):
    text = frame.format(unriddle.encode(PLAIN, cipher=name))
    result = unriddle.decode(text)
    assert result.plaintext == replayed(result, text) == frame.format(PLAIN)


def test_bytes_that_are_not_text_are_reported_as_such():
    inner = random.Random(1).randbytes(30).hex()
    result = unriddle.decode(base64.b64encode(inner.encode()).decode())
    assert (result.unread, result.notes[0].startswith("under base64, it is hex, of bytes that are not")) == (True, True)


def test_control_codes_never_come_out_of_a_code():
    result = unriddle.decode(base64.b64encode(b"Clear the screen \x1b[2J and ring the bell \x07 twice").decode(), top=5)
    assert all(each.plaintext.isprintable() for each in (result, *result.alternatives))


def test_the_depth_is_bounded(names):
    assert names(unriddle.decode(unriddle.encode(PLAIN, cipher=["base64"] * 12))) == ["base64"] * 12
    assert not unriddle.decode(unriddle.encode(PLAIN, cipher=["base64"] * 14), time_limit=1).solved


def test_only_the_named_kinds_of_step_are_used(names):
    text = unriddle.encode(PLAIN, cipher=["rot13", "base64"])
    assert unriddle.decode(text, cipher="Base64").plaintext == codecs.encode(PLAIN, "rot13")
    assert unriddle.decode(text, cipher=["base64", "caesar"]).plaintext == PLAIN
    assert "base64" not in names(unriddle.decode(text, layout="unspaced", time_limit=0.2))
    with pytest.raises(unriddle.InputError, match="base64"):
        unriddle.decode(text, cipher="enigma")


@given(st.text("01aAfF=%\\x&#;.-/ {}?_\n", min_size=1, max_size=24))
def test_any_jumble_of_signs_gets_an_answer_that_replays(replayed, letters, text):
    result = unriddle.decode(text, time_limit=0.3)
    assert all(0 <= at < len(result.plaintext) for at in result.doubtful)
    assert letters(replayed(result, text)) == letters(result.plaintext)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("ehT ediug detniop ot a thgil", "The guide pointed to a light"),
        (
            "Qfter the fire; the forest looked qs though nothing zould",
            "After the fire, the forest looked as though nothing would",
        ),
    ],
)
def test_a_reading_of_the_right_words_does_not_hide_a_better_one(text, plain):
    assert unriddle.decode(text).plaintext == plain


def test_keys_at_the_end_of_a_row_come_back_as_they_were_meant():
    plain = '"Isn\'t the ferry late?" she asked; the answer was short: it always is.'
    assert unriddle.decode(unriddle.encode(plain, cipher="hands-moved", key="right")).plaintext == plain


@pytest.mark.parametrize("key", ["left", "up"])
@pytest.mark.parametrize(
    "plain",
    ["She was quite amazed at the well-made wax statue.", "We were not sure whether the boy would return."],
)
def test_what_moved_hands_type_alike_is_told_apart(replayed, key, plain):
    text = unriddle.encode(plain, cipher="hands-moved", key=key)
    result = unriddle.decode(text)
    assert result.plaintext == replayed(result, text) == plain


@pytest.mark.parametrize("name", ["backwards", "words-backwards"])
@pytest.mark.parametrize("start", range(0, 1200, 200))
def test_a_reversal_is_not_taken_for_a_route(story, name, start):
    plain = " ".join(story[start : start + 400].split()[1:-1])
    assert unriddle.decode(unriddle.encode(plain, cipher=name)).plaintext == plain


def test_a_shift_of_ascii_leaves_other_characters_alone():
    plain = "Zora left at 10\u00bd\u2014well before the ferry came in."
    assert unriddle.decode(unriddle.encode(plain, cipher="ascii-shift", key="60")).plaintext == plain


@pytest.mark.parametrize("codes", [["bacon", "binary", "octal"], ["morse", "hex", "rot47"]])
def test_codes_that_parse_by_chance_do_not_crowd_out_the_true_ones(story, letters, codes):
    for start in range(0, 800, 200):
        truth = " ".join(story[start : start + 100].split()[1:-1])
        found = letters(unriddle.decode(unriddle.encode(truth, cipher=codes, seed=start)).plaintext)
        assert found == letters(truth)
