import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle
from unriddle.ranking.choices import MOST_OPTIONS, Choice, closest


def test_the_opening_of_moby_dick():
    text = "lalC me maIlhse. oSem yaser ago- renev dmni ohw lgon irseepylc-"
    assert unriddle.unshuffle(text).plaintext == "Call me Ishmael. Some years ago- never mind how long precisely-"


@given(st.text("aetnsAETéÉßжİ ,'\u2019-1\n", max_size=50), st.sampled_from([1, 12]), st.sampled_from(["fast", "deep"]))
def test_each_word_is_a_permutation_and_all_else_stays(text, beam, effort):
    result = unriddle.unshuffle(text, beam=beam, effort=effort, top=3)
    for plain in (result.plaintext, *(other.plaintext for other in result.alternatives)):
        before, after = (re.split(r"([^\W\d_]+)", each) for each in (text, plain))
        assert before[::2] == after[::2]
        assert list(map(sorted, before[1::2])) == list(map(sorted, after[1::2]))


@pytest.mark.parametrize("keep", [None, "first", "ends"])
@pytest.mark.parametrize(
    "plain",
    [
        "Please fill in the form that came from the bank, and don't forget the well-known rule.",
        "Mr. McCormick's café was the first place in town where we saw a television.",
    ],
)
def test_context_capitals_and_contractions(plain, keep):
    assert unriddle.unshuffle(unriddle.shuffle(plain, keep=keep)).plaintext == plain


@pytest.mark.parametrize("apostrophe", "'\u2019\u02bc\u2018`\u00b4")
def test_any_apostrophe_stays_between_its_letters(apostrophe):
    plain = "I don't know what it's for.".replace("'", apostrophe)
    assert unriddle.unshuffle(unriddle.shuffle(plain)).plaintext == plain
    assert unriddle.decode(unriddle.encode(f"{plain} I really can't tell you.")).plaintext.startswith(plain[:7])
    moved = f"I tdo{apostrophe}n wnok whta s{apostrophe}it ofr."
    assert unriddle.unshuffle(moved).plaintext.split()[2:4] == ["know", "what"]


def test_fixed_ends_are_noticed_and_used(paragraph):
    plain = f"{paragraph} Dorvak saw Kelm."
    assert unriddle.unshuffle(unriddle.shuffle(plain, keep="ends")).plaintext.endswith(("Kelm.", "Klem."))
    assert unriddle.unshuffle(unriddle.shuffle(plain, keep="ends")).plaintext.split()[-3][-1] == "k"


def test_one_word_may_break_the_rule():
    text = "Ervey mnroing my nieghbor wklas her dog and fedes the ckihcesn."
    assert unriddle.unshuffle(text).plaintext == "Every morning my neighbor walks her dog and feeds the chickens."


def test_text_that_was_never_shuffled_is_left_alone(paragraph):
    plain = f"{paragraph} Then Xrthuqa and the tsar ate teh pares."
    assert unriddle.unshuffle(plain).plaintext == plain


def test_a_repeated_name_is_spelt_one_way():
    text = unriddle.shuffle("We met Varolinde at noon. Then Varolinde's brother came, and I told Varolinde to wait.")
    assert len(set(re.findall(r"V\w+", unriddle.unshuffle(text).plaintext))) == 1


@pytest.mark.parametrize("word", ["привет", "abcdefghij" * 20], ids=["another script", "200 letters"])
def test_what_cannot_be_read_passes_through_as_doubtful(word):
    result = unriddle.unshuffle(f"ehT dorw {word} si ereh")
    assert result.plaintext == f"The word {word} is here"
    assert set(range(9, 9 + len(word))) <= set(result.doubtful)
    assert result.confidence < 0.95


def test_a_long_text_is_read_in_stretches(story):
    plain = "\n".join([story] * 4)
    got = unriddle.unshuffle(unriddle.shuffle(plain), effort="fast").plaintext
    assert sum(a != b for a, b in zip(got.split(), plain.split(), strict=True)) < len(plain.split()) / 100


def test_a_plain_opening_does_not_hide_shuffled_words(story, paragraph):
    rest = story.split("\n")[2]
    assert unriddle.unshuffle(f"{paragraph} {unriddle.shuffle(rest)}").plaintext == f"{paragraph} {rest}"


@pytest.mark.parametrize("top", [1, 2])
def test_different_words_with_the_same_letters_stay_different(top):
    text = "The polt tnekcihs in the heotl knehctis of Pairs, as eevyrone konws."
    assert "thickens in the hotel kitchens" in unriddle.unshuffle(text, top=top).plaintext


@pytest.mark.parametrize(
    "plain",
    [
        "She joined the Northern Quarry Workers Union (NQWU).",
        "The International Organization for Standardization (ISO) published the rule.",
        "The clock is set to Coordinated Universal Time (UTC) every night.",
        "As United States officials said, the USA will not sign.",
    ],
)
def test_an_acronym_follows_its_words_unless_it_is_famous(plain):
    assert unriddle.unshuffle(unriddle.shuffle(plain, seed=1)).plaintext == plain


@pytest.mark.parametrize("name", ["René", "Léger"])
def test_an_accent_that_could_be_elsewhere_is_doubtful(name):
    result = unriddle.unshuffle(unriddle.shuffle(f"We talked to {name} about it."), top=2)
    assert f"We talked to {name} about it." in (result.plaintext, result.alternatives[0].plaintext)
    assert result.confidence < 0.7
    assert 13 + name.index("é") in result.doubtful


@pytest.mark.parametrize("keep", [None, "first", "ends"])
@pytest.mark.parametrize("case", [str.lower, str.capitalize])
def test_long_words_of_every_length(paragraph, case, keep):
    words = [case("donaudampfschifffahrtsgesellschaftskapitaen"[:length]) for length in range(29, 43)]
    got = unriddle.unshuffle(unriddle.shuffle(" ".join([paragraph, *words]), keep=keep)).plaintext
    assert list(map(sorted, got.split()[-len(words) :])) == list(map(sorted, words))


def test_emoji_keep_their_style():
    assert unriddle.unshuffle("I evol uoy \u2764\ufe0f").plaintext == "I love you \u2764\ufe0f"


@pytest.mark.parametrize("word", ["LEAST", "tlesa"])
def test_one_words_real_anagrams_come_first(word):
    result = unriddle.unshuffle(word, top=8)
    found = [each.plaintext.lower() for each in (result, *result.alternatives)]
    assert {"least", "steal", "slate", "stale", "tales"} <= {*found}
    assert result.plaintext.isupper() == word.isupper()


def test_a_word_with_no_other_anagram_is_unshuffled_too():
    assert unriddle.unshuffle("zlepuz", top=3).plaintext == "puzzle"


def test_a_slow_rescorer_gets_a_bounded_number_of_options():
    choices = [Choice([at], [(letter, 0.1) for letter in "abcdefghij"]) for at in range(MOST_OPTIONS)]
    assert sum(len(choice.options) for choice in closest(choices)) == MOST_OPTIONS
