import pytest

import unriddle


def differences(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_nulls_are_dropped_and_unreadable_tokens_inferred(story, letters, replayed, seed):
    text = unriddle.encode(story[:900], cipher=["substitution", "damage"], layout="tokens", seed=seed)
    result = unriddle.decode(text)
    assert differences(letters(result.plaintext), letters(story[:900])) <= 8
    assert (list(result.keys[0].values()).count(""), len(result.doubtful) >= text.count("?")) == (2, True)
    assert replayed(result, text) == result.plaintext


@pytest.mark.parametrize("marker", ["?", "#", "_"])
def test_an_unreadable_letter_never_breaks_its_word(paragraph, replayed, marker):
    chars = list(unriddle.encode(paragraph))
    holes = [at for at in range(5, len(chars) - 1, 23) if "".join(chars[at - 1 : at + 2]).isalpha()]
    for at in holes:
        chars[at] = marker
    result = unriddle.decode(text := "".join(chars), unreadable=None if marker == "?" else marker)
    assert (differences(result.plaintext, paragraph) <= 1, set(holes) <= set(result.doubtful)) == (True, True)
    assert replayed(result, text) == result.plaintext


def test_a_real_question_mark_stays():
    plain = "Where were you? We waited by the bridge until it was dark, and then we went home. Why did you not come?"
    assert unriddle.decode(unriddle.encode(plain)).plaintext == plain


@pytest.mark.parametrize("layout", ["words", "unspaced"])
def test_a_misspelt_word_comes_back_as_written_and_doubtful(paragraph, letters, layout):
    plain = paragraph.replace("morning", "morntng", 1)
    result = unriddle.decode(unriddle.encode(plain, layout=layout))
    assert letters(result.plaintext) == letters(plain)
    assert result.plaintext.lower().index("tng") in result.doubtful
    assert len(result.doubtful) < 20


def test_the_course_cipher_never_loses_a_letter_as_a_null(story):
    text = unriddle.encode(story[:700].replace("q", "k").replace("th", "tqh"), layout="course")
    assert len(unriddle.decode(text, layout="course").plaintext) == len(text)


@pytest.mark.parametrize("seed", [0, 5, 21])
def test_a_letter_that_was_misread_at_first_is_not_lost_as_a_null(story, seed):
    made = unriddle.puzzle(story[60 * seed :][:500], cipher=["substitution", "damage"], layout="tokens", seed=seed)
    assert sorted(unriddle.decode(made.ciphertext).steps[0]["nulls"]) == made.steps[0]["nulls"]


@pytest.mark.parametrize("every", [19, 31])
def test_nulls_are_dropped_where_a_number_stands_for_the_space(every):
    truth = "it was the best of times for the little town and the people who lived there went about their work"
    truth += " with a light heart"
    numbers = (27 if char == " " else ord(char) - 96 for char in truth)
    text = " ".join(f"{number}{' 99' * (at % every == 3)}" for at, number in enumerate(numbers))
    assert unriddle.decode(text).plaintext == truth
