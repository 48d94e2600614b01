"""The ciphers of Vigenère's kind: how each letter of the key turns a letter of the text into another."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple


def _porta(key: int, letter: int, size: int) -> int:
    half = size // 2
    if letter >= 2 * half:  # an odd alphabet has a letter left over
        return letter
    return (letter + key // 2) % half + half if letter < half else (letter - key // 2) % half


class Tableau(NamedTuple):
    undo: Callable[[int, int, int], int]  # from a key letter, a cipher letter and the alphabet's size
    cost: float  # in nats, for being this kind
    autokey: bool = False  # whether the plaintext follows the key, instead of the key again


TABLEAUX = {
    "vigenere": Tableau(lambda key, letter, size: (letter - key) % size, 3.0),
    "beaufort": Tableau(lambda key, letter, size: (key - letter) % size, 5.0),
    "variant": Tableau(lambda key, letter, size: (letter + key) % size, 5.5),
    "porta": Tableau(_porta, 5.5),
    "autokey": Tableau(lambda key, letter, size: (letter - key) % size, 5.0, autokey=True),
}
# These two are Vigenère's with a special key: one of digits, and the alphabet itself from some letter on.
GRONSFELD, TRITHEMIUS = "gronsfeld", "trithemius"
SPECIAL_COST = 5.5


def tableau_of(name: str) -> Tableau:
    return TABLEAUX.get(name, TABLEAUX["vigenere"])


@lru_cache(maxsize=32)
def table_of(name: str, size: int) -> bytes:
    """As `kernels.periodic` takes it."""
    return bytes(tableau_of(name).undo(key, letter, size) for key in range(size) for letter in range(size))
