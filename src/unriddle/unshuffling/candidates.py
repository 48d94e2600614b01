"""The words that a shuffled word could be, as ids, and the way back to its own characters."""

import math
import re
from functools import cache
from itertools import accumulate, combinations, islice, pairwise, product
from typing import NamedTuple

from unriddle import tuning
from unriddle.kernels.arrange import LONGEST, arrangements
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.lattice import Option
from unriddle.lm.pack import Pack
from unriddle.ranking.probability import probabilities
from unriddle.text.alphabet import APOSTROPHES, CharMap, is_alphabetic, small
from unriddle.unshuffling.modes import FREE, ShuffleMode

_APOSTROPHE = re.compile(f"([{APOSTROPHES}])")


class Spellings(NamedTuple):
    options: list[Option]
    rare: bool  # no common word has these letters


class WordCandidates:
    """Remembers what it has worked out, so it serves one text."""

    def __init__(self, pack: Pack, beam: int, deadline: Deadline) -> None:
        self.deadline = deadline
        self.pack, self.width = pack, 1 if beam == 1 else beam * tuning.LETTERS_A_BEAM
        self.letter = CharMap(lambda char: pack.alphabet.fold(char)[:1] or "?")
        self._id = CharMap(
            lambda char: "" if char in APOSTROPHES else pack.alphabet.ids(self.letter[ord(char)]).decode()
        )
        self._spelt = cache(pack.alphabet.spell)
        self.known: dict[str, Spellings | None] = {}
        self.every_anagram = False  # whether even the rarest listed words are wanted
        self.adopt(FREE)

    def adopt(self, mode: ShuffleMode) -> None:
        self.mode, self.head, self.tail = mode, mode.head, mode.tail
        if self.head or self.tail:
            self.known.clear()

    def ids(self, word: str) -> bytes:
        return word.translate(self._id).encode()

    def _capitals(self, run: str) -> set[int]:
        return set() if run.islower() else set(self.ids("".join(filter(str.isupper, run))))

    def _arranged(self, ids: bytes, capitals: set[int]) -> list[bytes]:
        """The likeliest orders of these letters, for each letter that may come first."""
        last = ids[-1:] * self.tail
        inner = ids[: len(ids) - len(last)]
        firsts = [ids[:1]] if self.head else [bytes([c]) for c in sorted(capitals) if c in inner][:4] or [b""]
        beams = (
            arrangements(self.pack.scorer, c, inner.replace(c, b"", 1), last, self.width, self.deadline) for c in firsts
        )
        return [word for beam in beams for word in beam[: tuning.SPELT_KEPT]]

    def _run(self, run: str) -> tuple[list[bytes], list[bytes], bool]:
        """The listed and the unlisted spellings of one run of letters, and whether it is rare."""
        ids, capitals = self.ids(run), self._capitals(run)
        costs = {word: self.pack.word_cost(word) for word in self.pack.anagrams.find(ids)}
        if self.head or self.tail:
            costs = {word: cost + self.mode.exception_cost(word, ids) for word, cost in costs.items()}
        ranked = sorted(costs, key=costs.__getitem__)
        likely = [word for word in ranked if not capitals or word[0] in capitals]
        least = costs[likely[0]] if likely else math.inf
        listed = likely[: tuning.LISTED_KEPT] + [word for word in ranked[:3] if word not in likely]
        if self.every_anagram:
            listed = likely + [word for word in ranked if word not in likely]
        elif not capitals:
            listed = listed[:2] + [word for word in listed[2:] if costs[word] < least + tuning.LISTED_MARGIN]
        rare = least > tuning.RARE_WORD_COST
        if not rare or len(ids) == 1 or least < tuning.SPELLING_FLOOR + len(ids):
            return listed or [ids], [], rare
        return listed, [word for word in self._arranged(ids, capitals) if word not in listed], rare

    def _with_apostrophes(self, runs: list[str]) -> tuple[list[bytes], list[bytes], bool]:
        """The same for a word whose runs were each shuffled alone."""
        found, own = [self._run(run) for run in runs], self.ids("".join(runs))
        edges = list(pairwise(accumulate(map(len, runs), initial=0)))
        listed = [
            whole
            for whole in self.pack.anagrams.find(own)
            if all(sorted(whole[a:b]) == sorted(own[a:b]) and self.mode.fits(whole[a:b], own[a:b]) for a, b in edges)
        ]
        rare = found[0][2] and min(map(self.pack.word_cost, listed), default=math.inf) > tuning.RARE_WORD_COST
        parts = [
            (known + spelt)[: 24 if len(run) > 2 else 2] for run, (known, spelt, _) in zip(runs, found, strict=True)
        ]
        return listed, [whole for whole in map(b"".join, islice(product(*parts), 48)) if whole not in listed], rare

    def _spellings(self, word: str) -> Spellings | None:
        runs = _APOSTROPHE.split(word)[::2]
        letters = "".join(runs)
        if len(word) > LONGEST or "?" in letters.translate(self.letter):
            return None
        listed, unlisted, rare = self._run(word) if len(runs) == 1 else self._with_apostrophes(runs)
        capitals, accented = self._capitals(runs[0]), letters.translate(self.letter) != letters.lower()
        options, shown = [], self.ids(word) if self.head or self.tail else b""
        for ids in listed + unlisted:
            extra = tuning.INNER_CAPITAL_COST * bool(capitals and ids[0] not in capitals)
            extra += self.mode.exception_cost(ids, shown) if shown else 0
            if self.pack.accents and accented:
                extra += min(map(self.pack.accents.cost, self.placings(ids, word)))
            elif accented:  # a word with a foreign accent is not a common one that happens to have its letters
                extra += 2 * max(tuning.RARE_WORD_COST - self.pack.word_cost(ids), 0)
            options.append((ids, extra))
        return Spellings(options, rare)

    def spellings(self, word: str) -> Spellings | None:
        """None for a word in a script that the pack lacks, or too long to be one."""
        same = word if self.head or self.tail or not is_alphabetic(word) else "".join(sorted(word))
        if same not in self.known:
            self.known[same] = self._spellings(same)
        return self.known[same]

    def _restore_run(self, ids: bytes, run: str) -> str:
        spare: dict[int, list[str]] = {}
        shown = self.ids(run)
        for char, letter in zip(run, shown, strict=True):
            spare.setdefault(letter, []).append(char)
        plain = self.pack.alphabet.spell(ids)
        chars = {0: run[0]} if self.head and ids[0] == shown[0] else {}
        if self.tail and ids[-1] == shown[-1]:
            chars[len(run) - 1] = run[-1]
        for at, char in chars.items():
            spare[ids[at]].remove(char)
        # A capital goes first if it can, else as early as the "C" of "McCormick"; so does an accent, but never first.
        for at in (at for at in [0, *range(2, len(ids)), 1][: len(ids)] if at not in chars):
            chars[at] = min(
                spare[ids[at]], key=lambda char: (not char.isupper(), (small(char) == plain[at]) == bool(at))
            )
            spare[ids[at]].remove(chars[at])
        return "".join(chars[at] for at in range(len(ids)))

    def placings(self, ids: bytes, word: str) -> dict[str, float]:
        """A spelling in the word's own characters, with each way to place its accents and that one's chance."""
        first, accents = self.restore_case(ids, word), self.pack.accents
        if first.isascii() or not (others := self._other_accents(first)):
            return {first: 1.0}
        chances = [tuning.ACCENT_CHANCE, *[(1 - tuning.ACCENT_CHANCE) / len(others)] * len(others)]
        if accents:
            costs = (sum(map(accents.cost, _APOSTROPHE.split(each)[::2])) for each in (first, *others))
            chances = probabilities([cost - math.log(chance) for cost, chance in zip(costs, chances, strict=True)])
        return dict(sorted(zip((first, *others), chances, strict=True), key=lambda way: -way[1]))

    def _other_accents(self, word: str) -> list[str]:
        """The word with an accent on another of the same letters. The lexicon cannot tell these apart."""
        letters, others = word.translate(self.letter), []
        for a, b in combinations(range(self.head, len(word) - self.tail), 2):
            if letters[a] == letters[b] != "?" and word[a] != word[b] and word[a].isupper() == word[b].isupper():
                others.append(word[:a] + word[b] + word[a + 1 : b] + word[a] + word[b + 1 :])
        # Letters do not cross an apostrophe.
        runs = [sorted(run) for run in _APOSTROPHE.split(word)]
        return [other for other in others if [sorted(run) for run in _APOSTROPHE.split(other)] == runs]

    def restore_case(self, ids: bytes, word: str) -> str:
        """A spelling in the word's own characters, with its capitals, accents and apostrophes."""
        plain = self._spelt(ids)
        if word.islower() and word.isascii() and word.isalpha():
            return plain
        for simple in (plain, plain.capitalize()):
            if sorted(simple) == sorted(word) and not (self.head and simple[0] != word[0]):
                return simple
        parts, done = _APOSTROPHE.split(word), 0
        for at in range(0, len(parts), 2):
            parts[at], done = self._restore_run(ids[done : done + len(parts[at])], parts[at]), done + len(parts[at])
        return "".join(parts)
