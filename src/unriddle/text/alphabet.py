"""The symbols that a model knows, and how prose is reduced to them."""

import re
import unicodedata
from collections.abc import Callable

from unriddle.errors import InputError

MAX_LETTERS = 62  # with space and period, a set of symbols fits one 64-bit word
APOSTROPHES = "'\u2019\u02bc\u2018`\u00b4"
STOPS = ".?!\u2026"
PAUSES = ',;:()[]"\u201c\u201d\u201e\u00ab\u00bb\u2013\u2014'

# Letters that Unicode does not decompose.
_LIGATURES = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}


class CharMap(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self.rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = self.rule(chr(code))
        return self[code]


def is_accent(char: str) -> bool:
    """Whether this is a mark that belongs to the character before it."""
    return unicodedata.category(char)[0] == "M"


def is_alphabetic(text: str) -> bool:
    """`str.isalpha`, except that Unicode counts one of the apostrophes as a letter."""
    return text.isalpha() and "\u02bc" not in text


def unaccented(char: str) -> str:
    """The small letters that are left of a character without its accents."""
    bare = "".join(part for part in unicodedata.normalize("NFKD", char).lower() if not is_accent(part))
    return _LIGATURES.get(bare, bare)


def small(char: str) -> str:
    """The lower case of a character, always one character."""
    return char.lower()[0]


def capital(char: str) -> str:
    """The upper case of a character, or the character itself where that would be two."""
    return char.upper() if len(char.upper()) == 1 else char


class Alphabet:
    """Letters with ids from 0, followed by space and period."""

    def __init__(self, letters: str) -> None:
        if not 2 <= len(letters) <= MAX_LETTERS:
            raise InputError(f"an alphabet has 2 to {MAX_LETTERS} letters, not {len(letters)}")
        if len(set(letters)) < len(letters) or not letters.isalpha() or letters != letters.lower():
            raise InputError(f"an alphabet lists small letters, each once, which {letters!r} does not")
        self.letters = letters
        self.symbols = letters + " ."
        self.space = len(letters)
        self.period = self.space + 1
        self.size = len(self.symbols)
        self._to_ids = {ord(symbol): at for at, symbol in enumerate(self.symbols)}
        self._to_symbols = dict(enumerate(self.symbols))
        self._reduced = CharMap(self._reduce)

    def ids(self, symbols: str) -> bytes:
        """One byte for each of these symbols, which must all be in the alphabet."""
        return symbols.translate(self._to_ids).encode("ascii")

    def spell(self, ids: bytes) -> str:
        """The inverse of `ids`."""
        return ids.decode("ascii").translate(self._to_symbols)

    def only_letters(self, ids: bytes) -> bytes:
        return ids.translate(None, bytes([self.space, self.period]))

    def fold(self, char: str) -> str:
        """The letters that a character is read as; none if it is not a letter of this language."""
        if small(char) in self.letters:
            return small(char)
        bare = unaccented(char) if char.isalpha() else ""
        return bare if all(part in self.letters for part in bare) else ""

    def _reduce(self, char: str) -> str:
        if char in STOPS:
            return "."
        if char in APOSTROPHES or char.isalnum() or is_accent(char):
            return self.fold(char)
        return " "

    def reduce(self, text: str) -> str:
        """Each character as the symbols that it is read as, whatever stands beside it."""
        return text.translate(self._reduced)

    def _spaced(self, text: str) -> str:
        spaced = " ".join(self.reduce(unicodedata.normalize("NFC", text)).replace(".", ". ").split())
        return re.sub(r"\.{2,}", ".", spaced.replace(" .", "."))

    def clean(self, text: str) -> str:
        """Prose as small letters, single spaces, and periods that end a word."""
        return self._spaced(text).lstrip(". ")
