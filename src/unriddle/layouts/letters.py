"""Which characters of a text are enciphered letters, for the layouts that leave the rest in place."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from unriddle.errors import InputError
from unriddle.kernels.transcription import overwrite, transcribe
from unriddle.layouts.layout import Layout
from unriddle.text.alphabet import Alphabet, capital, is_alphabetic, small
from unriddle.text.flags import STAND_INS

VISITORS = 0.2  # letters outside the alphabet that are rarer than this were not enciphered
PICTOGRAPHS = 0.2  # and pictographs that are commoner than this were


def cipher_letters(counts: Counter[str], alphabet: Alphabet) -> dict[str, str]:
    """The characters that stand for letters, in order of appearance, each with its symbol's name."""
    letters = [char for char in counts if is_alphabetic(char)]
    visitors = {char for char in letters if small(char) not in alphabet.letters}
    share = sum(counts[char] for char in visitors) / max(sum(counts[char] for char in letters), 1)
    fits = len({*map(small, letters)}) <= alphabet.space and len(visitors) > 2
    if share < (VISITORS if fits else 0.5):
        letters = [char for char in letters if char not in visitors]
    pictographs = [char for char in counts if unicodedata.category(char) in ("So", "Co") and char != "\ufffd"]
    if sum(counts[char] for char in pictographs) > PICTOGRAPHS * counts.total():
        letters += pictographs
    chosen = set(letters)
    return {char: small(char) for char in counts if char in chosen}


def ids_of(text: str, letters: Mapping[str, str], names: Sequence[str], alphabet: Alphabet) -> dict[str, int]:
    """For each character that is read: its cipher symbol's number, or `~id` of the plain letter that it shows."""
    numbers = {name: number for number, name in enumerate(names)}
    shown = {} if text.isascii() else {char: alphabet.fold(STAND_INS.get(char, char)) for char in set(text)}
    clear = {char: ~alphabet.ids(folded)[0] for char, folded in shown.items() if folded}
    return clear | {char: numbers[name] for char, name in letters.items()}


def ranks_of(names: Sequence[str], alphabet: Alphabet) -> bytes:
    """Each symbol's place in the alphabet, if they are all its letters."""
    return alphabet.ids("".join(names)) if set(names) <= set(alphabet.letters) else b""


def in_place(layout: Layout, plain: bytes, *, cased: bool = True) -> str:
    """The text with each cipher symbol deciphered, as a capital where it was one if the layout is `cased`."""
    symbols = layout.alphabet.symbols
    capitals = "".join(map(capital, symbols)) if cased else symbols
    return overwrite(layout.text, layout.cipher.ids, layout.offsets, plain, symbols, capitals)


def transformed(text: str, change: Callable[[bytes], bytes], kind: type[Layout], alphabet: Alphabet) -> str:
    """A puzzle in which the ids of a text's letters have been changed all together, and all else stays in place."""
    plain = kind.plain_form(text, alphabet)
    ids, offsets = transcribe(
        plain, {form: at for at, each in enumerate(alphabet.letters) for form in (capital(each), each)}
    )
    if not ids:
        raise InputError("the text has no letters to encipher")
    capitals = "".join(map(capital, alphabet.letters))
    return kind.typeset(
        overwrite(plain, ids, offsets, change(bytes(ids.tolist())), alphabet.letters, capitals), alphabet
    )
