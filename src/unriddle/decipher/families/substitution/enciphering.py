"""Making substitution puzzles."""

import random
from collections import Counter

from unriddle.errors import InputError
from unriddle.layouts.layout import Layout
from unriddle.text.alphabet import Alphabet, capital

LETTERS_A_HOMOPHONE, FEWEST_EXTRA, MOST_HOMOPHONES = 8, 6, 90


def mapped(text: str, symbols: str, key: str) -> str:
    """The text with each of the symbols replaced by its character of the key. Capitals follow their small letters."""
    pairs = dict(zip(symbols, key, strict=True))
    return text.translate(str.maketrans({capital(a): capital(b) for a, b in pairs.items() if capital(a) != a} | pairs))


def substituted(text: str, symbols: str, rng: random.Random) -> str:
    """The text under a random key for these symbols."""
    return mapped(text, symbols, "".join(rng.sample(symbols, len(symbols))))


def _homophones(letters: str, rng: random.Random) -> list[int]:
    """A number for each letter; the commoner letters have more to choose from."""
    counts = Counter(letters)
    shares = Counter(counts.keys())
    wanted = min(max(len(letters) // LETTERS_A_HOMOPHONE, len(counts) + FEWEST_EXTRA), MOST_HOMOPHONES)
    for _ in range(wanted - len(counts) if counts else 0):
        shares[max(counts, key=lambda letter: counts[letter] / shares[letter])] += 1
    numbers = rng.sample(range(shares.total()), shares.total())
    owned = {letter: [numbers.pop() for _ in range(share)] for letter, share in shares.items()}
    return [rng.choice(owned[letter]) for letter in letters]


def encipher(
    text: str, alphabet: Alphabet, layout: type[Layout], rng: random.Random, change: bool | int, homophonic: bool
) -> str:
    plain = layout.plain_form(text, alphabet)
    if not alphabet.reduce(plain).strip(" ."):
        raise InputError("the text has no letters to encipher")
    at = rng.randint(0, len(plain)) if change is True else int(change)
    if at > len(plain):
        raise InputError(f"the breakpoint {at} is past the end of the {len(plain)} symbols")
    if homophonic:
        return layout.typeset_homophones(
            [number for side in (plain[:at], plain[at:]) for number in _homophones(side, rng)]
        )
    symbols = layout.enciphered_symbols(alphabet)
    return layout.typeset("".join(substituted(side, symbols, rng) for side in (plain[:at], plain[at:])), alphabet)
