"""Making puzzles: ciphers in each layout, and shuffled words."""

import random
import re
import string
from collections import Counter
from typing import Literal

from unriddle.errors import InputError
from unriddle.text.alphabet import Alphabet, CharMap, capital
from unriddle.text.marks import LETTERS

Keep = Literal["first", "ends"]

GROUP = 5
LETTERS_A_HOMOPHONE, FEWEST_EXTRA, MOST_HOMOPHONES = 8, 6, 90
_VISIBLE = string.ascii_letters + string.digits + string.punctuation


def _shuffled(items: str, rng: random.Random) -> str:
    return "".join(rng.sample(items, len(items)))


def shuffle(text: str, rng: random.Random, keep: Keep | None) -> str:
    head, tail = keep is not None, keep == "ends"

    def mixed(match: re.Match[str]) -> str:
        word = match[0]
        stop = max(len(word) - tail, head)
        return word[:head] + _shuffled(word[head:stop], rng) + word[stop:]

    return re.sub(LETTERS, mixed, text)


def _substituted(text: str, symbols: str, rng: random.Random) -> str:
    key = dict(zip(symbols, _shuffled(symbols, rng), strict=True))
    return text.translate(str.maketrans({capital(a): capital(b) for a, b in key.items() if capital(a) != a} | key))


def _homophones(letters: str, rng: random.Random) -> list[int]:
    """A number for each letter; the commoner letters have more to choose from."""
    counts = Counter(letters)
    shares = Counter(counts.keys())
    wanted = min(max(len(letters) // LETTERS_A_HOMOPHONE, len(counts) + FEWEST_EXTRA), MOST_HOMOPHONES)
    for _ in range(wanted - len(counts)):
        shares[max(counts, key=lambda letter: counts[letter] / shares[letter])] += 1
    numbers = rng.sample(range(shares.total()), shares.total())
    owned = {letter: [numbers.pop() for _ in range(share)] for letter, share in shares.items()}
    return [rng.choice(owned[letter]) for letter in letters]


def _grouped(symbols: str) -> str:
    return " ".join(symbols[at : at + GROUP] for at in range(0, len(symbols), GROUP))


def plain_form(text: str, layout: str, alphabet: Alphabet) -> str:
    """What a cipher in this layout keeps of a text."""
    if layout == "words":

        def folded(char: str) -> str:
            letters = alphabet.fold(char)
            return "".join(map(capital, letters)) if letters and char.isupper() else letters or char

        return text.translate(CharMap(folded))
    return alphabet.clean(text) if layout == "course" else re.sub("[ .]", "", alphabet.clean(text))


def encode(text: str, alphabet: Alphabet, rng: random.Random, layout: str, change: bool | int, homophonic: bool) -> str:
    """`change` is the offset in the plain form where a second key starts, or True for a random one."""
    plain = plain_form(text, layout, alphabet)
    if not alphabet.reduce(plain).strip(" ."):
        raise InputError("the text has no letters to encipher")
    if homophonic:
        if layout not in ("tokens", "unspaced") or change is not False:
            raise InputError("--homophonic needs --layout tokens or unspaced, and no --breakpoint")
        numbers = _homophones(plain, rng)
        if layout == "tokens":
            return " ".join(str(number + 1) for number in numbers)
        return _grouped("".join(_VISIBLE[number] for number in numbers))
    split = rng.randint(0, len(plain)) if change is True else int(change)
    if split > len(plain):
        raise InputError(f"the breakpoint {split} is past the end of the {len(plain)} symbols")
    symbols = alphabet.symbols if layout == "course" else alphabet.letters
    cipher = "".join(_substituted(side, symbols, rng) for side in (plain[:split], plain[split:]))
    if layout == "tokens":
        return " ".join(str(number + 1) for number in alphabet.ids(cipher))
    return _grouped(cipher.translate(CharMap(capital))) if layout == "unspaced" else cipher
