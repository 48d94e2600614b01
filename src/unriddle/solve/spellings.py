"""The words that a shuffled word could be, as ids, and the way back to its own characters."""

import math
import re
from collections import Counter
from itertools import islice, pairwise, product
from typing import Literal, NamedTuple

from unriddle import tuning
from unriddle.lm.pack import Pack
from unriddle.search.arrange import LONGEST, arrangements
from unriddle.search.lattice import Option
from unriddle.text.alphabet import APOSTROPHES, CharMap, small

Manner = Literal["free", "first", "last", "ends", "some", "none"]  # which letters, or words, were left in place

_APOSTROPHE = re.compile(f"([{APOSTROPHES}])")


class Spellings(NamedTuple):
    options: list[Option]
    rare: bool  # no common word has these letters


def orders(word: str) -> float:
    """In how many ways the characters can be arranged."""
    return math.factorial(len(word)) / math.prod(map(math.factorial, Counter(word).values()))


class Spellbook:
    """Remembers what it has worked out, so it serves one text."""

    def __init__(self, pack: Pack, manner: Manner, width: int) -> None:
        self.pack, self.manner, self.width = pack, manner, width
        self.head, self.tail = manner in ("first", "ends"), manner in ("last", "ends")
        self.letter = CharMap(lambda char: pack.alphabet.fold(char)[:1] or "?")
        self.known: dict[str, Spellings | None] = {}

    def ids(self, word: str) -> bytes:
        return self.pack.alphabet.ids(_APOSTROPHE.sub("", word).translate(self.letter))

    def _cost(self, word: bytes) -> float:
        return (self.pack.scorer.describe(word) or (99.0,))[0]

    def _fits(self, word: bytes, run: bytes) -> bool:
        return (not self.head or word[0] == run[0]) and (not self.tail or word[-1] == run[-1])

    def _run(self, run: str) -> tuple[list[bytes], list[bytes], bool]:
        """The listed and the unlisted spellings of one run of letters, and whether it is rare."""
        ids, capitals = self.ids(run), set(self.ids("".join(filter(str.isupper, run))))
        listed = sorted((word for word in self.pack.anagrams.find(ids) if self._fits(word, ids)), key=self._cost)
        likely = [word for word in listed if not capitals or word[0] in capitals]
        listed = likely[: tuning.LISTED_KEPT] + [word for word in listed[:3] if word not in likely]
        rare = not likely or self._cost(likely[0]) > tuning.RARE_WORD_COST
        if not rare or len(ids) == 1:
            return listed or [ids], [], rare
        last, found = ids[-1:] * self.tail, []
        inner = ids[: len(ids) - len(last)]
        for first in [ids[:1]] if self.head else [bytes([c]) for c in sorted(capitals) if c in inner][:4] or [b""]:
            found += arrangements(self.pack.scorer, first, inner.replace(first, b"", 1), last, self.width)[
                : tuning.SPELT_KEPT
            ]
        return listed, [word for word in found if word not in listed], rare

    def _spellings(self, word: str) -> Spellings | None:
        runs = _APOSTROPHE.split(word)[::2]
        if len(word) > LONGEST or "?" in "".join(runs).translate(self.letter):
            return None
        found = [self._run(run) for run in runs]
        listed, unlisted, rare = found[0]
        if len(runs) > 1:
            edges = list(pairwise([0, *(sum(map(len, runs[: n + 1])) for n in range(len(runs)))]))
            own = self.ids(word)
            listed = [
                whole
                for whole in self.pack.anagrams.find(own)
                if all(sorted(whole[a:b]) == sorted(own[a:b]) and self._fits(whole[a:b], own[a:b]) for a, b in edges)
            ]
            rare = rare and min(map(self._cost, listed), default=99) > tuning.RARE_WORD_COST
            parts = [
                (known + spelt)[: 24 if len(run) > 2 else 2] for run, (known, spelt, _) in zip(runs, found, strict=True)
            ]
            unlisted = [whole for whole in map(b"".join, islice(product(*parts), 48)) if whole not in listed]
        capitals = set(self.ids("".join(filter(str.isupper, runs[0]))))
        options = [
            (ids, tuning.INNER_CAPITAL_COST * bool(capitals and ids[0] not in capitals)) for ids in listed + unlisted
        ]
        if word.lower().translate(self.letter).replace("?", "") != _APOSTROPHE.sub("", word.lower()):
            # A word with a foreign accent is not a common one that happens to have its letters.
            options = [(ids, extra + max(tuning.RARE_WORD_COST - self._cost(ids), 0) * 2) for ids, extra in options]
        return Spellings(options, rare)

    def spellings(self, word: str) -> Spellings | None:
        """None for a word in a script that the pack lacks, or too long to be one."""
        if word not in self.known:
            same = word if self.head or self.tail or not word.isalpha() else "".join(sorted(word))
            if same not in self.known:
                self.known[same] = self._spellings(same)
            self.known[word] = self.known[same]
        return self.known[word]

    def _dressed(self, ids: bytes, run: str) -> str:
        spare: dict[int, list[str]] = {}
        for char, letter in zip(run, self.ids(run), strict=True):
            spare.setdefault(letter, []).append(char)
        plain = self.pack.alphabet.spell(ids)
        chars = {0: run[0]} if self.head else {}
        if self.tail:
            chars[len(run) - 1] = run[-1]
        for at, char in chars.items():
            spare[ids[at]].remove(char)
        # A capital goes first if it can, else as early as the "C" of "McCormick"; so does an accent, but never first.
        for at in [0, *range(2, len(ids)), 1][: len(ids)]:
            if at not in chars:
                chars[at] = min(
                    spare[ids[at]], key=lambda char: (not char.isupper(), (small(char) == plain[at]) == bool(at))
                )
                spare[ids[at]].remove(chars[at])
        return "".join(chars[at] for at in range(len(ids)))

    def dressed(self, ids: bytes, word: str) -> str:
        """A spelling in the word's own characters, with its capitals, accents and apostrophes."""
        plain = self.pack.alphabet.spell(ids)
        for simple in (plain, plain.capitalize()):
            if sorted(simple) == sorted(word) and not (self.head and simple[0] != word[0]):
                return simple
        parts, done = _APOSTROPHE.split(word), 0
        for at in range(0, len(parts), 2):
            parts[at], done = self._dressed(ids[done : done + len(parts[at])], parts[at]), done + len(parts[at])
        return "".join(parts)
