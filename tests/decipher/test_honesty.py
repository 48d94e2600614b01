"""Never sure and wrong: what `decode` says of texts that it cannot read, or can read only in part."""

import base64
import codecs
import random
import string

import pytest

import unriddle
from unriddle.decipher.families import FAMILIES
from unriddle.lm.pack import open_pack

LETTERS = string.ascii_lowercase


def wrong_places(result, truth):
    return {at for at, (got, wanted) in enumerate(zip(result.plaintext, truth, strict=True)) if got != wanted}


def vigenere(text, key):
    letters = [char for char in text.lower() if char.isalpha()]
    return "".join(LETTERS[(ord(char) + ord(key[at % len(key)])) % 26] for at, char in enumerate(letters))


UNREADABLE = {
    "glyph numbers": lambda text: "".join(f"(cid:{ord(char) * 5 % 97})" for char in text[:80]),
    "HTML entities": lambda text: "".join(f"&#{ord(char)};" for char in text[:80]),
    "base64": lambda text: base64.b64encode(text.encode()).decode(),
    "hexadecimal": lambda text: text[:60].encode().hex(),
    "Morse": lambda text: "A note for you\n" + " ".join(f"{ord(c) % 29:b}" for c in text).translate({48: ".", 49: "-"}),
    "transposition": lambda text: "".join(text.replace(" ", "")[start::7] for start in range(7)),
    "every 5 places": lambda text: vigenere(text, "lemon"),
    "equally common": lambda text: "".join(random.Random(0).choices(LETTERS, k=300)),
}


@pytest.mark.parametrize("looks", UNREADABLE)
def test_an_unread_text_gets_a_line_on_what_it_looks_like_and_no_prose(command, paragraph, looks):
    text = UNREADABLE[looks](paragraph)
    status, output, errors = command("decode", "--", text)
    assert (status, output, errors.count("\n"), looks in errors) == (3, "", 1, True)


@pytest.mark.parametrize("asking", [["--top", "1"], ["--json"]])
def test_the_best_guess_can_always_be_had(command, paragraph, asking):
    status, output, _ = command("decode", *asking, vigenere(paragraph, "lemon"))
    assert (status, len(output) > 200) == (0, True)


def test_a_short_cipher_gets_its_best_guess_and_a_warning(command):
    status, output, errors = command("decode", "xqvzk pw")
    assert (status, sum(map(str.isalpha, output)), "unsure" in errors) == (0, 7, True)


def test_a_flag_is_right_or_unsure():
    result = unriddle.decode("grfgPGS{O1h3_Z00a_E1f3}")
    assert result.plaintext == "testCTF{B1u3_M00n_R1s3}" or result.confidence < 0.5


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(["Happy birthday to you."] * 30),
        "It doesn't mvtter how much money you offer",
        "It was heard in every soqnd, and seen in every face.",
        "The ferry was late again this morning. https://example.org/kJ8qzX2vPwm",
        "Write to me at k.oyelaran@example.org or to 14 Wrzesnia Street.",
    ],
)
def test_plain_text_comes_back_unchanged_with_nothing_undone(text):
    result = unriddle.decode(text)
    assert (result.plaintext, result.solved, result.steps) == (text, True, ())


def test_a_repeat_is_no_new_evidence():
    line = unriddle.encode("there is a letter on the table and the rest is in the jar", seed=1)
    once, often = unriddle.decode(line), unriddle.decode("\n".join([line] * 30))
    assert often.plaintext.split("\n")[0] == once.plaintext
    assert max(often.confidence, once.confidence) < 0.9


@pytest.mark.parametrize("pair", ["dt", "ls"])
def test_two_letters_that_change_places_midway_are_followed(story, pair):
    text = unriddle.encode(
        story[:1400] + story[1400:].translate(str.maketrans(pair + pair.upper(), (pair.upper() + pair)[::-1]))
    )
    assert unriddle.decode(text).plaintext == story


def test_what_a_third_key_hides_is_marked(story):
    text = "".join(unriddle.encode(story[a:b], seed=a) for a, b in ((0, 700), (700, 790), (790, None)))
    result = unriddle.decode(text)
    wrong = wrong_places(result, story)
    assert (result.confidence < 0.5, 0 < len(wrong) < 120, len(result.doubtful) < 150) == (True, True, True)
    assert len(wrong - set(result.doubtful)) < len(wrong) / 10


def test_words_left_in_clear_are_marked(paragraph):
    text = unriddle.encode(paragraph)
    start = paragraph.index("the same places")
    result = unriddle.decode(text[:start] + "the same places" + text[start + 15 :])
    assert (result.solved, result.confidence < 0.95) == (True, True)
    assert wrong_places(result, paragraph) <= set(result.doubtful) <= set(range(start - 10, start + 25))


def test_an_unreadable_symbol_stays_and_is_marked(paragraph):
    tokens = unriddle.encode(paragraph, layout="tokens").split()
    tokens[20::40] = ["?"] * len(tokens[20::40])
    result = unriddle.decode(" ".join(tokens))
    places = [at for at, char in enumerate(result.plaintext) if char == "?"]
    assert (len(places), set(places) <= set(result.doubtful), result.confidence < 0.5) == (
        tokens.count("?"),
        True,
        True,
    )


@pytest.mark.parametrize(
    "plain",
    [
        "And when the knyght had tolde his tale, the kyng was verie glad, and bad them all goe in to the halle, "
        "for the feaste was readie and the night was come, and there they did eate and drinke untill the morowe.",
        "If you are able to read this you have found the key, and the flag is abcCTF{fr3qu3ncy_1s_k3y_e9fa02bc}",
    ],
)
def test_an_odd_but_exact_answer_is_not_all_doubtful(plain):
    result = unriddle.decode(unriddle.encode(plain, seed=5))
    assert (result.plaintext, result.solved) == (plain, True)
    assert len(result.doubtful) < len(plain) / 2


@pytest.mark.parametrize("kind", ["clue", "crib"])
def test_a_wrong_hint_is_honoured_named_and_doubted(paragraph, kind):
    text = unriddle.encode(paragraph)
    hint = {"clue": f"{text[4]}=p", "crib": "perry"}[kind]
    result = unriddle.decode(text, **{f"{kind}s": [hint]})
    assert (result.plaintext[:9], result.breakpoints, result.confidence < 0.1) == ("The perry", (), True)
    assert result.notes == (f"the text reads far better without the {kind} {hint!r}",)


def test_a_wrong_clue_buys_no_change_of_key(paragraph):
    text = unriddle.encode(paragraph)
    result = unriddle.decode(text, clues=[f"{text[0]}=s", f"{text[1]}=h"])
    assert (result.breakpoints, result.confidence < 0.1) == ((), True)
    assert result.notes == (f"the text reads far better without the clue '{text[0]}=s'",)


@pytest.mark.parametrize("breakpoint", [False, 700])
@pytest.mark.parametrize("layout", ["words", "course", "unspaced", "tokens"])
def test_steps_replay(story, layout, breakpoint):
    text = "\ufeff" + unriddle.encode(story, layout=layout, breakpoint=breakpoint, seed=4) + " \t"
    result = unriddle.decode(text)
    (step,) = result.record()["steps"]
    assert (result.solved, result.language, len(step["keys"])) == (True, "en", 1 + bool(breakpoint))
    assert FAMILIES[step["cipher"]].replay(step, text, open_pack(None)) == result.plaintext


@pytest.mark.parametrize("text", ["xqzvkj wplrtn", codecs.encode("The ferry had been late every morning", "rot13")])
def test_unshuffle_doubts_what_is_not_language(text):
    result = unriddle.unshuffle(text)
    assert (result.confidence < 0.05, len(result.doubtful) > len(text) / 2) == (True, True)


def test_fill_doubts_a_gap_in_what_is_not_language():
    assert unriddle.fill("vkj xqzvw jkq_ wplrtn zzgh kqpx").confidence < 0.5
