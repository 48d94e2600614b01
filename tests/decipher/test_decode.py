import codecs
import random
import string
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle
from unriddle.decipher.families.substitution import proposals

SYMBOLS = string.ascii_lowercase + " ."


def replayed(text, result):
    edges = [0, *result.breakpoints, len(text)]
    return "".join(key[char] for key, a, b in zip(result.keys, edges, edges[1:], strict=False) for char in text[a:b])


@given(st.integers(0, 1000), st.booleans())
def test_the_keys_reproduce_the_plaintext(paragraph, seed, breakpoint):
    text = unriddle.encode(paragraph, layout="course", breakpoint=breakpoint, seed=seed)
    result = unriddle.decode(text, layout="course", breakpoint=breakpoint, effort="fast")
    assert replayed(text, result) == result.plaintext
    assert all(len(set(key.values())) == len(key) for key in result.keys)


@given(st.permutations(SYMBOLS))
def test_renaming_the_symbols_changes_nothing(paragraph, clean, names):
    text = clean(paragraph).translate(str.maketrans(SYMBOLS, "".join(names)))
    result = unriddle.decode(text, layout="course", breakpoint=False)
    assert result.plaintext == clean(paragraph)
    assert result.confidence > 0.95


@pytest.mark.parametrize("split", [0, 5, 30, 200, -40, -5, None])
def test_breakpoints_anywhere(split, clean, paragraph):
    plain = clean(
        f"According to the driver of the first bus {paragraph} He later became president of the United States"
    )
    text = unriddle.encode(plain, layout="course", breakpoint=len(plain[:split]), seed=8)
    assert unriddle.course.decode(text, True) == plain


@pytest.mark.parametrize("text", ["", "q", " ", ".", "qq", "q ", "x" * 300])
@pytest.mark.parametrize("breakpoint", [False, True])
def test_degenerate_texts_keep_their_length(text, breakpoint):
    assert len(unriddle.course.decode(text, breakpoint)) == len(text)


def test_rare_letters_are_settled_by_words(clean):
    plain = clean("It was just after the quarrel that he began to see how lazy the next few weeks would be.")
    assert unriddle.course.decode(unriddle.encode(plain, layout="course"), False) == plain


@pytest.mark.parametrize(
    ("text", "plain"), [("Uryyb, jbeyq!", "Hello, world!"), ("Gsv vmw.", "The end."), ("8-9 20-8-5-18-5", "hi there")]
)
def test_alphabets_made_by_rule_need_little_text(text, plain):
    assert unriddle.decode(text).plaintext == plain


@pytest.mark.parametrize("layout", ["tokens", "unspaced"])
def test_homophones_are_implied(layout, story, clean):
    text = unriddle.encode(story[:700], layout=layout, homophonic=True)
    got, wanted = (
        clean(each).replace(" ", "").replace(".", "") for each in (unriddle.decode(text).plaintext, story[:700])
    )
    assert sum(a != b for a, b in zip(got, wanted, strict=True)) <= 2


def test_a_list_of_names_needs_no_second_key():
    plain = "Other towns of the region include Vashti, Khorog, Dzhizak, Qarshi, Nukus, Khujand, Urgut and Zhanaozen."
    result = unriddle.decode(unriddle.encode(plain), effort="fast")
    assert (result.plaintext[:33], result.breakpoints) == (plain[:33], ())


def test_a_pangram_is_not_taken_for_noise():
    text = "IBXJR OBUXA ROZFN HJIVE JVKJQ ROXBG FPATM PBUQN RWJDO FGRFX ZYATB UARFD YQSWN PATB"
    assert any(unriddle.decode(text, seed=seed).plaintext.startswith("MY LUCKY BLACK DOG") for seed in range(4))


def test_what_is_in_no_known_language_gets_no_confidence():
    noise = "".join(random.Random(0).choices(SYMBOLS, k=400))
    finnish = (
        "Aamulla ihmiset seisoivat taas rannalla ja odottivat lauttaa, joka ei koskaan tullut takaisin kaupungista."
    )
    for text in (noise, unriddle.encode(finnish)):
        result = unriddle.decode(text)
        assert result.confidence < 0.05
        assert len(result.doubtful) > len(text) / 2


@pytest.mark.parametrize("start", range(0, 1500, 300))
def test_the_network_proposes_only_true_keys(story, clean, start, monkeypatch):
    proposed, propose = [], proposals.proposals
    monkeypatch.setattr(proposals, "proposals", lambda *given: proposed.extend(found := propose(*given)) or found)
    text = unriddle.encode(clean(story[start : start + 40]) + " in the jar", layout="course").strip()
    result = unriddle.decode(text, layout="course", breakpoint=False, top=8, effort="deep")
    assert proposed
    assert all(len(set(key)) == len(key) for ((_, key),) in proposed)
    for plain in (result.plaintext, *(other.plaintext for other in result.alternatives)):
        assert len(set(zip(text, plain, strict=True))) == len(set(text)) == len(set(plain))


@pytest.mark.parametrize(
    "plain",
    [
        "winners never quit and quitters never win but those who never win and never quit",
        "for want of a nail the shoe was lost for want of a shoe the horse was lost",
        "peter piper picked a peck of pickled peppers a peck of pickled peppers",
        "he who knows not and knows not that he knows not is a fool he who knows not",
    ],
)
def test_sayings_that_repeat_themselves_need_no_spaces(plain):
    assert unriddle.decode(unriddle.encode(plain, layout="unspaced")).plaintext == plain.upper()


def test_a_close_call_is_marked_and_listed():
    result = unriddle.decode(unriddle.encode("she told them that she had lost her hat on the hill", seed=1), top=4)
    assert len({result.plaintext, *(other.plaintext for other in result.alternatives)}) == 4
    chances = [result.confidence, *(other.confidence for other in result.alternatives)]
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1 + 1e-5
    result = unriddle.decode(unriddle.encode("there is a letter on the table and the rest is in the jar", seed=1))
    assert result.confidence < 0.95
    assert result.plaintext.rindex(" ") + 1 in result.doubtful


@pytest.mark.parametrize("layout", ["course", "words", "unspaced"])
def test_a_long_text_is_right_beyond_its_sample(layout, story, clean):
    common = " ".join(word for word in story.split() if "z" not in word)
    plain = f"{common} " * 13 + "It was a lazy afternoon at the zoo. " + f"{common} " * 12 + common
    result = unriddle.decode(unriddle.encode(plain, layout=layout, breakpoint=9001), effort="fast")
    assert [c for c in result.plaintext.lower() if c.isalpha()] == [c for c in clean(plain) if c.isalpha()]


def test_any_amount_of_punctuation_leaves_a_layout_in_the_running(story):
    plain = f"{story} " * 2 + "1,-" * 100_000
    assert unriddle.decode(unriddle.encode(plain), effort="fast").plaintext == plain


def test_threads_get_the_answers_that_one_gets(story):
    texts = [unriddle.encode(story[at : at + 70], seed=at) for at in range(0, 800, 100)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(unriddle.decode, texts)) == list(map(unriddle.decode, texts))


def test_a_time_limit_still_gives_an_answer(paragraph):
    assert unriddle.decode(codecs.encode(paragraph, "rot13"), time_limit=1e-6).plaintext == paragraph


@pytest.mark.parametrize(
    "options",
    [
        {"top": 0},
        {"top": 101},
        {"top": True},
        {"effort": "max"},
        {"clues": "a=b"},
        {"time_limit": 0},
        {"breakpoint": 1},
    ],
)
def test_bad_options_raise_the_one_exception(options):
    with pytest.raises(unriddle.InputError):
        unriddle.decode("abc", **options)


@pytest.mark.parametrize(
    "text",
    [None, b"abc", "a" * 10_000_001, "\ud800", "".join(map(chr, range(0x4E00, 0x5000))), "e" + "\u0301\u0323" * 51],
    ids=range(6),
)
def test_bad_texts_raise_the_one_exception(text):
    with pytest.raises(unriddle.InputError):
        unriddle.decode(text)
