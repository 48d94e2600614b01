"""Never sure and wrong: what `decode` says of texts that it cannot read, or can read only in part."""

import base64
import codecs
import random
import string

import pytest

import unriddle

LETTERS = string.ascii_lowercase


def wrong_places(result, truth):
    return {at for at, (got, wanted) in enumerate(zip(result.plaintext, truth, strict=True)) if got != wanted}


def in_pairs(text):
    letters = "".join(filter(str.isalpha, text.lower()))
    return "".join("".join(random.Random(letters[at : at + 2]).sample(LETTERS, 2)) for at in range(0, len(letters), 2))


def noise(_):
    return "".join(random.Random(0).choices(LETTERS, k=300))


UNREADABLE = {
    "base64, of bytes that are not text": lambda _: base64.b64encode(random.Random(0).randbytes(90)).decode(),
    "double transposition": lambda text: "".join(random.Random(0).sample(text.replace(" ", ""), 250)),
    "Playfair": in_pairs,
    "equally common": noise,
}


@pytest.mark.parametrize("looks", UNREADABLE)
def test_an_unread_text_gets_a_line_on_what_it_looks_like_and_no_prose(command, story, looks):
    status, output, errors = command("decode", "--", UNREADABLE[looks](story[:900]))
    assert (status, output, errors.count("\n"), looks in errors) == (3, "", 1, True)


@pytest.mark.parametrize("asking", [["--top", "1"], ["--json"]])
def test_the_best_guess_can_always_be_had(command, paragraph, asking):
    status, output, _ = command("decode", *asking, "--time-limit", 0.3, noise(paragraph))
    assert (status, len(output) > 200) == (0, True)


def test_a_short_cipher_gets_its_best_guess_and_a_warning(command):
    status, output, errors = command("decode", "xqvzk pw")
    assert (status, sum(map(str.isalpha, output)), "unsure" in errors) == (0, 7, True)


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


def test_what_no_key_reads_is_marked(story):
    text = unriddle.encode(story[:700]) + noise(story)[:90] + unriddle.encode(story[790:])
    result = unriddle.decode(text)
    assert (result.confidence < 0.5, len(result.doubtful) < 150) == (True, True)
    assert len(wrong_places(result, story) - set(result.doubtful)) < 10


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
def test_steps_replay(story, replayed, layout, breakpoint):
    text = "\ufeff" + unriddle.encode(story, layout=layout, breakpoint=breakpoint, seed=4) + " \t"
    result = unriddle.decode(text)
    (step,) = result.record()["steps"]
    assert (result.solved, result.language, len(step["keys"])) == (True, "en", 1 + bool(breakpoint))
    assert replayed(result, text) == result.plaintext


@pytest.mark.parametrize("text", ["xqzvkj wplrtn", codecs.encode("The ferry had been late every morning", "rot13")])
def test_unshuffle_doubts_what_is_not_language(text):
    result = unriddle.unshuffle(text)
    assert (result.confidence < 0.05, len(result.doubtful) > len(text) / 2) == (True, True)


def test_fill_doubts_a_gap_in_what_is_not_language():
    assert unriddle.fill("vkj xqzvw jkq_ wplrtn zzgh kqpx").confidence < 0.5


def test_plain_text_with_odd_counts_is_not_taken_for_a_transposition():
    text = "To look at cheap coats is as base as to crat to cheap kings."
    result = unriddle.decode(text)
    assert (result.plaintext, result.steps) == (text, ())
