"""A periodic key: what it costs, what it is called, and carrying it out."""

import math
from string import ascii_lowercase
from typing import NamedTuple

from unriddle.decipher.families.periodic.tableaux import GRONSFELD, SPECIAL_COST, TRITHEMIUS, table_of, tableau_of
from unriddle.decipher.keywords import keyword_cost
from unriddle.decipher.sample import Sample
from unriddle.errors import InputError
from unriddle.kernels.cipher import Cipher
from unriddle.kernels.periodic import Columns
from unriddle.layouts.layout import Layout
from unriddle.lm.pack import Pack
from unriddle.results import Step
from unriddle.text.alphabet import Alphabet

EVERY_CHARACTER_COST = 2.5  # for a key that moves on at blanks and punctuation too
RANDOM_COST = 1.5  # for a key that is no word


class Scheme(NamedTuple):
    """All but the letters of a key."""

    name: str
    period: int
    every_character: bool = False

    def columns(self, layout: Layout, cipher: Cipher) -> Columns:
        """For the layout's cipher, or an opening of it."""
        ticks = layout.offsets if self.every_character else None
        return Columns(cipher, ticks, table_of(self.name, cipher.span), self.period, tableau_of(self.name).autokey)

    @property
    def cost(self) -> float:
        return tableau_of(self.name).cost + EVERY_CHARACTER_COST * self.every_character


def progression(start: int, step: int, size: int) -> bytes:
    return bytes((start + step * at) % size for at in range(size))


def shortest(letters: bytes) -> bytes:
    """A key without its repeats of itself."""
    return letters[: (letters * 2).index(letters, 1)]


def _namings(scheme: Scheme, letters: bytes, pack: Pack) -> list[tuple[float, str, bytes]]:
    """The ways to describe one key, each with its cost."""
    size, name = pack.alphabet.space, scheme.name
    length = math.log(len(letters) + 4)
    ways = [(name, letters)]
    if name in ("vigenere", "variant"):
        ways.append(({"vigenere": "variant", "variant": "vigenere"}[name], bytes(-each % size for each in letters)))
    found = []
    for name, letters in ways:
        random = RANDOM_COST + length + len(letters) * math.log(size / (1 + (name == "porta")))
        found.append((tableau_of(name).cost + min(random, keyword_cost(letters, pack)), name, letters))
        if name == "vigenere" and max(letters) < 10:
            found.append((SPECIAL_COST + length + len(letters) * math.log(10), GRONSFELD, letters))
        if name == "vigenere" and letters in (progression(letters[0], step, size) for step in (1, -1)):
            found.append((SPECIAL_COST + math.log(size) * bool(letters[0]), TRITHEMIUS, letters))
    return found


class PeriodicKey:
    changes = ()

    def __init__(self, sample: Sample, scheme: Scheme, letters: bytes, names: frozenset[str] | None) -> None:
        """It takes the cheapest description whose name is one of the `names`."""
        letters = letters if tableau_of(scheme.name).autokey else shortest(letters)
        ways = _namings(scheme, letters, sample.pack)
        cost, name, self.letters = min([way for way in ways if not names or way[1] in names] or ways)
        self.sample, self.scheme = sample, Scheme(name, len(letters), scheme.every_character)
        self.cost = cost + EVERY_CHARACTER_COST * scheme.every_character

    def changes_in_whole(self) -> list[int]:
        return []

    def undo(self) -> bytes:
        layout = self.sample.layout
        return bytes(self.scheme.columns(layout, layout.cipher).deciphered(self.letters))

    def step(self) -> Step:
        name, alphabet = self.scheme.name, self.sample.pack.alphabet
        key = "".join(map(str, self.letters)) if name == GRONSFELD else alphabet.spell(self.letters).upper()
        stepping = {"every_character": True} if self.scheme.every_character else {}
        return {"cipher": name, "key": key, **stepping, **self.sample.layout.settings, **alphabet_setting(alphabet)}


def alphabet_setting(alphabet: Alphabet) -> dict[str, str]:
    """A key's letters are counted in the alphabet, so a step names it unless it is the usual one."""
    return {} if alphabet.letters == ascii_lowercase else {"alphabet": alphabet.letters}


def key_letters(key: str, alphabet: Alphabet) -> bytes:
    """The inverse of a step's `key`."""
    letters = bytes(map(int, key)) if key.isdecimal() else alphabet.only_letters(alphabet.ids(alphabet.reduce(key)))
    if not letters or max(letters) >= alphabet.space:
        raise InputError(f"the key {key!r:.40} has no letters of the alphabet")
    return letters
