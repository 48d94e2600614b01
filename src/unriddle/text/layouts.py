"""The layouts by name, each with the variants that a text must be tried in."""

from collections.abc import Callable
from functools import partial

from unriddle.errors import InputError
from unriddle.text.alphabet import Alphabet
from unriddle.text.cipher import MAX_HOMOPHONES
from unriddle.text.puzzle import Puzzle
from unriddle.text.spaced import course, outside_course, words
from unriddle.text.tokens import tokens
from unriddle.text.unspaced import unspaced

Parser = Callable[[str, Alphabet, bool], Puzzle | None]

LAYOUTS: dict[str, list[Parser]] = {
    "words": [partial(words, rejoin=True), words],
    "course": [course, partial(course, line_end=" ")],
    "unspaced": [unspaced, partial(unspaced, visible=True)],
    "tokens": [partial(tokens, spaces="separator"), tokens, partial(tokens, spaces="token")],
}


def parsers(layout: str) -> list[Parser]:
    return [parser for name, variants in LAYOUTS.items() if layout in (name, "auto") for parser in variants]


def refusal(text: str, layout: str, alphabet: Alphabet) -> InputError:
    """Why no variant of a layout takes a text."""
    if layout == "course":
        at = outside_course(text, alphabet)
        return InputError(f"{text[at]!r} at offset {at} is not a letter, space or period of --layout course")
    if layout == "words" and not any(map(str.isalpha, set(text))):
        return InputError("the text has no letters for --layout words to decipher; try --layout auto")
    if layout == "tokens" and not any(map(str.isalnum, set(text))):
        return InputError("the text has no tokens for --layout tokens to decipher; try --layout auto")
    return InputError(f"the text has more than {MAX_HOMOPHONES} different symbols, which is the limit")
