import pytest

import unriddle


@pytest.mark.parametrize(("flag", "breakpoint"), [("True", 200), ("tRUE", 200), ("False", False), ("1", False)])
def test_the_grader_gets_the_plaintext_and_silence(command, paragraph, clean, flag, breakpoint):
    text = unriddle.encode(paragraph, layout="course", breakpoint=breakpoint)
    assert command(text + "\n", flag, name="decode-cli") == (0, clean(paragraph) + "\n", "")


@pytest.mark.parametrize("text", ["", " ", " qxz ", "  "])
def test_every_symbol_is_answered_even_in_doubt(command, text):
    status, output, errors = command(text, "False", name="decode-cli")
    assert (status, len(output), errors) == (0, len(text) + 1, "")


@pytest.mark.parametrize(
    ("text", "cause"), [("abC", "'C' at position 2"), ("a\nb", "'\\n' at position 1"), ("--help", "'-'")]
)
def test_a_stray_symbol_is_named(command, text, cause):
    status, output, errors = command(text, "False", name="decode-cli")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors
