"""Clues, cribs and denials: what they pin or ban, and which of them a reading honours."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.sample import Sample
from unriddle.errors import InputError
from unriddle.layouts.layout import Layout
from unriddle.options import Options
from unriddle.text.alphabet import Alphabet, small
from unriddle.text.files import tidy
from unriddle.text.flags import BRACES, spelt_out


def _pairs(clue: str, layout: Layout, flag: str = "clue") -> Iterator[tuple[str, int]]:
    """Each symbol's name, and its plain id."""
    alphabet, (symbols, equals, letters) = layout.alphabet, tidy(clue).rpartition("=")
    names, plain = layout.names_in(symbols), [char if char in " ." else alphabet.fold(char) for char in letters]
    names = names * len(plain) if flag == "not" and len(names) == 1 else names
    if not equals or not letters or len(names) != len(plain):
        kind, example = ("denial", "Q=e") if flag == "not" else (flag, "QZX=the")
        raise InputError(f"the {kind} {clue!r} must have a letter for each symbol, as in --{flag} {example}")
    for name, symbol in zip(names, plain, strict=True):
        if symbol == " " == name and layout.cipher.span == alphabet.space:
            continue
        if name not in layout.names and name not in alphabet.symbols and alphabet.fold(name) == symbol:
            continue  # an accented letter that was not enciphered
        if len(symbol) != 1 or alphabet.ids(symbol)[0] >= layout.cipher.span:
            raise InputError(f"the clue {clue!r} gives {name!r} something that is not a letter of the alphabet")
        yield name, alphabet.ids(symbol)[0]


def _clue_key(clues: Sequence[str], layout: Layout) -> dict[str, int]:
    """The part of the key that the clues give."""
    key: dict[str, int] = {}
    sources: dict[str | int, str] = {}
    for clue in clues:
        for name, plain in _pairs(clue, layout):
            if name not in key and plain in sources and not layout.cipher.homophonic:
                cause = f"two symbols cannot both be {layout.alphabet.symbols[plain]!r} without --homophonic"
                raise InputError(f"the clues {sources[plain]!r} and {clue!r} contradict each other: {cause}")
            if key.setdefault(name, plain) != plain:
                raise InputError(f"the clues {sources[name]!r} and {clue!r} contradict each other about {name!r}")
            sources[name] = sources[plain] = clue
    return key


def _constraints(clues: Sequence[str], sample: Sample) -> tuple[list[tuple[int, int]], frozenset[int]]:
    """A clue pins its symbol's first occurrence. One for a symbol outside the text bars its letter."""
    cipher, names, key = sample.cipher, sample.layout.names, _clue_key(clues, sample.layout)
    pins = [(cipher.ids.index(number), key[name]) for number, name in enumerate(names) if name in key]
    return pins, frozenset(plain for name, plain in key.items() if name not in names and not cipher.homophonic)


def _bans(nots: Sequence[str], no_self: bool, layout: Layout) -> list[int]:
    """For each symbol, the letters that it is not, as bits."""
    alphabet, bans = layout.alphabet, dict.fromkeys(layout.names, 0)
    pairs = [pair for denial in nots for pair in _pairs(denial, layout, "not")]
    if no_self:
        pairs += [
            (name, alphabet.symbols.index(small(name)))
            for name in bans
            if len(name) == 1 and small(name) in alphabet.symbols
        ]
    for name, plain in pairs:
        if name in bans:
            bans[name] |= 1 << plain
    return list(bans.values()) if any(bans.values()) else []


def _keeps(nots: Sequence[str], no_self: bool, hypothesis: Hypothesis) -> bool:
    try:
        bans = _bans(nots, no_self, hypothesis.sample.layout)
    except InputError:  # they are meant for another layout
        return False
    pairs = set(zip(hypothesis.sample.cipher.ids, hypothesis.plain, strict=False)) if bans else ()
    return not any(symbol >= 0 and bans[symbol] >> plain & 1 for symbol, plain in pairs)


def is_null(clue: str) -> bool:
    """Whether a clue says that its symbols stand for nothing."""
    return len(clue) > 1 and clue.endswith("=")


class Crib(NamedTuple):
    text: str
    letters: bytes
    pattern: re.Pattern[bytes]  # finds it among plain ids, with any spacing


def _crib(text: str, ciphertext: str, alphabet: Alphabet) -> Crib:
    """It may quote the digits of a flag. A ligature that stands in the ciphertext is read there as its first letter."""
    chars = tidy(spelt_out(text) if BRACES.search(ciphertext) else text)
    letters = alphabet.ids("".join(alphabet.fold(char)[: 1 if char in ciphertext else None] for char in chars))
    if not letters:
        raise InputError(f"the crib {text!r} has no letters of the alphabet")
    between = b"[" + re.escape(alphabet.ids(" .")) + b"]*"
    return Crib(text, letters, re.compile(between.join(re.escape(bytes([letter])) for letter in letters)))


class Hints:
    def __init__(self, options: Options, text: str, alphabet: Alphabet) -> None:
        self.clues = [clue for clue in options.clues if not is_null(clue)]
        self.nots, self.no_self = options.nots, options.no_self
        self.cribs = [_crib(crib, text, alphabet) for crib in options.cribs]

    def __bool__(self) -> bool:
        return bool(self.clues or self.cribs or self.nots or self.no_self)

    def constrain(self, sample: Sample) -> Sample:
        """The sample under the clues and denials. Raises `InputError` if they make no sense in its layout."""
        if not (self.clues or self.nots or self.no_self):
            return sample
        (pins, barred), bans = _constraints(self.clues, sample), _bans(self.nots, self.no_self, sample.layout)
        if self.clues and not pins and sample.layout.open_ended:
            raise InputError(f"the clue {self.clues[0]!r} names no token of the text")
        if barred and sample.cipher.symbols + len(barred) > sample.cipher.span:
            raise InputError(
                f"the clues {', '.join(map(repr, self.clues))} leave too few letters for the text's symbols"
            )
        for at, plain in pins if bans else ():
            if bans[symbol := sample.cipher.ids[at]] >> plain & 1:
                raise InputError(f"a clue for {sample.layout.names[symbol]!r} contradicts --not or --no-self")
        return sample.constrained(pins, barred, bans)

    def crib_places(self, hypothesis: Hypothesis) -> list[range | None]:
        """Where each crib first occurs in the whole text, if it does."""
        plain = hypothesis.key.undo() if self.cribs else b""
        return [match and range(*match.span()) for match in (crib.pattern.search(plain) for crib in self.cribs)]

    def broken_by(self, hypothesis: Hypothesis) -> list[str]:
        """The hints that a reading does not honour, as a message would name them."""
        plain, broken = hypothesis.plain, []
        first_key = (
            {
                letter
                for letter, symbol in zip(
                    plain[: min(hypothesis.key.changes, default=None)], hypothesis.sample.cipher.ids, strict=False
                )
                if symbol >= 0
            }
            if self.clues
            else set()
        )
        for clue in self.clues:
            try:
                pins, barred = _constraints([clue], hypothesis.sample)
                holds = all(plain[at] == letter for at, letter in pins) and barred.isdisjoint(first_key)
            except InputError:  # it is meant for another layout
                holds = False
            broken += [f"the clue {clue!r}"] * (not holds)
        denials = {f"the denial {each!r}": ([each], False) for each in self.nots}
        denials |= {"the rule that no letter stands for itself": ([], True)} if self.no_self else {}
        broken += [name for name, denial in denials.items() if not _keeps(*denial, hypothesis)]
        places = zip(self.cribs, self.crib_places(hypothesis), strict=True)
        return broken + [f"the crib {crib.text!r}" for crib, place in places if place is None]
