import codecs

import pytest

import unriddle

FLAGS = ["zebraCTF{0p3n_th3_g4t3}", "flag{we_read_it_all_9c41e0fa}", "QXZ{thelightisunderthestairs}"]


@pytest.mark.parametrize("flag", FLAGS)
@pytest.mark.parametrize("cipher", ["rot13", "caesar", "atbash", "rot47"])
def test_a_bare_flag_is_read_with_its_prefix_and_tail(replayed, flag, cipher):
    text = unriddle.encode(flag, cipher=cipher, seed=2)
    result = unriddle.decode(text)
    if flag.startswith("QXZ") and cipher != "rot47":  # nothing can say whether such a prefix was enciphered
        assert (result.plaintext[3:], result.confidence < 0.95) == (flag[3:], True)
    else:
        assert result.plaintext == replayed(result, text) == flag


def test_a_clear_prefix_stays_and_a_random_tail_is_not_bent_into_words():
    body = "{runningdowntheroadqzvkwxjp}"
    assert unriddle.decode("picoCTF" + codecs.encode(body, "rot13")).plaintext == "picoCTF" + body


def test_a_flag_in_prose_takes_the_key_of_the_prose(paragraph):
    plain = f"{paragraph} The flag is newCTF{{fr3sh_w4t3r_ab12cd34}}"
    assert unriddle.decode(unriddle.encode(plain, seed=8)).plaintext == plain


@pytest.mark.parametrize("plain", ["flag{c4st13_0n_th3_h1ll}", "It was on the 21st of May in 1998, or in 2004."])
@pytest.mark.parametrize("ciphers", [["rot13"], ["rot13", "rot5"]])
def test_the_words_tell_rot13_from_rot18(replayed, plain, ciphers):
    result = unriddle.decode(text := unriddle.encode(plain, cipher=ciphers))
    assert result.plaintext == replayed(result, text) == plain


def test_digits_that_the_words_cannot_decide_are_doubtful():
    result = unriddle.decode(unriddle.encode("The code for the back door is 7284.", cipher="rot13"))
    assert (result.plaintext[:30], result.doubtful[-4:]) == ("The code for the back door is ", (30, 31, 32, 33))


def test_moving_the_braces_does_not_make_a_prefix_of_everything():
    assert (
        unriddle.decode(unriddle.encode("demoCTF{R3d_M00n_S3ts}", cipher="rot13")).plaintext == "demoCTF{R3d_M00n_S3ts}"
    )
