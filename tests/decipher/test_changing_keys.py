import codecs
import string

import pytest

import unriddle


def pieces(text, cuts, seeds, **options):
    runs = zip([0, *cuts], [*cuts, None], seeds, strict=True)
    return "".join(
        text[a:b] if seed is None else unriddle.encode(text[a:b], seed=seed, **options) for a, b, seed in runs
    )


@pytest.mark.parametrize("layout", ["words", "course", "unspaced", "tokens"])
def test_any_number_of_changes_is_found_in_every_layout(story, letters, replayed, layout):
    text = unriddle.encode(story[:1400], cipher="key-changes", layout=layout, seed=2)
    result = unriddle.decode(text)
    wrong = sum(a != b for a, b in zip(letters(result.plaintext), letters(story[:1400]), strict=True))
    assert (wrong <= 3, len(result.keys) > 2, len(result.keys) - len(result.breakpoints)) == (True, True, 1)
    assert replayed(result, text) == result.plaintext


def test_a_key_that_returns_is_known_from_a_few_words(story):
    cuts = [story.index(" ", at) + 1 for at in (600, 1000, 1025)]
    result = unriddle.decode(pieces(story[:1500], cuts, [1, 2, 1, 2]))
    assert (result.plaintext, result.breakpoints) == (story[:1500], tuple(cuts))


def test_two_rare_letters_may_change_places_midway(story):
    swapped = story[:1400] + story[1400:].translate(str.maketrans("vkVK", "kvKV"))
    assert unriddle.decode(unriddle.encode(swapped)).plaintext == story


def test_a_change_outside_the_sample_of_a_long_text_is_found(prose):
    plain = " ".join(prose.split())
    cuts = [plain.index(" ", at) + 1 for at in (len(plain) // 14, len(plain) // 14 + 300)]
    result = unriddle.decode(pieces(plain, cuts, [1, 2, 1]))
    assert (len(plain) > 8000, result.plaintext == plain, result.breakpoints) == (True, True, tuple(cuts))


def test_a_homophonic_key_may_change(story, letters):
    result = unriddle.decode(unriddle.encode(story, homophonic=True, breakpoint=1100), homophonic=True, breakpoint=True)
    wrong = sum(a != b for a, b in zip(letters(result.plaintext), letters(story), strict=True))
    assert (wrong < 30, len(result.breakpoints)) == (True, 1)


@pytest.mark.parametrize("seed", range(3))
def test_clear_passages_stay_clear(story, replayed, seed):
    result = unriddle.decode(text := unriddle.encode(story[:900], cipher="clear-passages", seed=seed))
    assert result.plaintext == replayed(result, text) == story[:900]
    assert any(all(name == plain for name, plain in key.items()) for key in result.keys)


def test_two_enciphered_words_are_found_in_clear_text():
    hidden = codecs.encode("her brother", "rot13")
    plain = "If you have not seen the film, look away now: {} was the thief all along."
    assert unriddle.decode(plain.format(hidden)).plaintext == plain.format("her brother")


def test_a_heading_and_an_address_stay_clear(paragraph):
    frame = "Dear Margaret,\n{}\nSee https://example.org/news for more."
    assert unriddle.decode(frame.format(unriddle.encode(paragraph))).plaintext == frame.format(paragraph)


def test_clear_words_among_numbers_stay(paragraph, letters):
    words = paragraph.split()
    tokens = unriddle.encode(paragraph, layout="tokens").split()
    start, length = len(letters("".join(words[:20]))), len(letters("".join(words[20:23])))
    clear = " ".join(words[20:23]).strip(string.punctuation)
    result = unriddle.decode(" ".join([*tokens[:start], clear, *tokens[start + length :]]))
    assert (letters(result.plaintext), clear in result.plaintext) == (letters(paragraph), True)
