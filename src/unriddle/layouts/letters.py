"""Which characters of a text are enciphered letters, for the layouts that leave the rest in place."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from unriddle.kernels.transcription import overwrite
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
