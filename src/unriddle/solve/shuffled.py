"""A shuffled text as a row of words, each with its possible spellings, and the beam over any run of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from unriddle import tuning
from unriddle.lm.pack import Pack
from unriddle.search.lattice import Option, best_path
from unriddle.solve.manner import manner_of
from unriddle.solve.spellings import Manner, Spellbook, orders
from unriddle.text.marks import WORD, is_stop, marks_of

STRETCH = 200  # words after which the beam starts again, at the next sentence
WITNESSES = 60  # words from which the manner is judged
ACRONYM_LENGTHS = range(3, 8)
UNREADABLE: list[Option] = [(b"", 0.0)]  # the options of a word that the pack cannot spell


def _favouring(options: list[Option], ids: bytes, gain: float) -> list[Option]:
    """The options with this spelling first, and cheaper by `gain`."""
    return [(ids, -gain), *(option for option in options if option[0] != ids)]


@dataclass
class Stretch:
    """A run of words with, for each: its options, the number of the one taken, and the chance of each."""

    run: range
    options: list[list[Option]]
    picks: list[int]
    odds: list[list[float]]

    def taken(self) -> list[bytes]:
        return [own[pick][0] for own, pick in zip(self.options, self.picks, strict=True)]


class Shuffled:
    """`parts` has the words at its odd places, and what stands between them at its even ones."""

    def __init__(self, text: str, pack: Pack, beam: int) -> None:
        self.pack, self.beam, self.parts = pack, beam, WORD.split(text)
        self.words, gaps = self.parts[1::2], self.parts[::2]
        self.marks = marks_of(self.words, gaps, [not word.islower() for word in self.words])
        tails = {gap: pack.alphabet.ids(". " if is_stop(gap) else " ") for gap in set(gaps)}
        self.tails = [tails[gap] for gap in gaps[1:]]
        self.book = Spellbook(pack, beam)

    def runs(self) -> Iterator[range]:
        start = 0
        while start < len(self.words):
            ends = (at + 1 for at in range(start + STRETCH, start + 2 * STRETCH) if len(self.tails[at]) > 1)
            stop = len(self.words) if start + 2 * STRETCH >= len(self.words) else next(ends, start + STRETCH)
            yield range(start, stop)
            start = stop

    def options_of(self, word: str, as_shown: float | None) -> list[Option]:
        """`as_shown` adds the word as it stands, with that many times its due as an accident of the shuffle."""
        spellings = self.book.spellings(word)
        if spellings is None:
            return UNREADABLE
        if as_shown is None:
            return spellings.options
        return _favouring(spellings.options, self.book.ids(word), math.log1p(as_shown * orders(word)))

    def _initials(self, at: int) -> bytes | None:
        """The spelling of a bracketed acronym that the capitals before it give, if they are its letters."""
        word = self.words[at]
        if not (word.isupper() and len(word) in ACRONYM_LENGTHS and self.parts[2 * at].endswith("(")):
            return None
        before = "".join(each for each in self.words[max(at - 2 * len(word), 0) : at] if not each.isupper())
        initials = "".join(filter(str.isupper, before))[-len(word) :]
        if sorted(initials) != sorted(word) or self.book.spellings(word) is None:
            return None
        return ids if self.book.fits(ids := self.book.ids(initials), self.book.ids(word)) else None

    def options_at(self, at: int) -> list[Option]:
        options = self.options_of(self.words[at], 1 if self.book.manner == "some" else None)
        if (initials := self._initials(at)) is None:
            return options
        # A famous acronym, such as UTC, need not follow its words.
        known = filter(None, (self.pack.scorer.describe(ids) for ids, _ in options))
        if any(each.capital and each.cost < tuning.FAMOUS_COST for each in known):
            return options
        return _favouring(options, initials, tuning.ACRONYM_GAIN)

    def pieces(self, stretch: Stretch) -> list[bytes]:
        """Each word as it is taken, with the space or period after it; nothing for an unreadable one."""
        return [ids and ids + self.tails[at] for at, ids in zip(stretch.run, stretch.taken(), strict=True)]

    def read(self, run: range, options: list[list[Option]], remembered: Sequence[bytes] = ()) -> Stretch:
        """The `remembered` words count as likely to recur."""
        slots = [
            (own, b"" if own is UNREADABLE else self.tails[at], self.marks[at])
            for at, own in zip(run, options, strict=True)
        ]
        picks, odds = best_path(
            self.pack.scorer,
            slots,
            width=self.beam,
            scale=tuning.WORDS_SCALE,
            margin=tuning.WORDS_MARGIN,
            remembered=bytes([self.pack.alphabet.space]).join([*remembered, b""]),
        )
        return Stretch(run, options, picks, odds)

    def manner(self) -> tuple[Manner, float]:
        """How it was shuffled, and the chance of that. A manner that binds the answer must hold all through it."""
        count = len(self.words)
        if not count:
            return "none", 1.0
        starts = (max(min(at, count - WITNESSES), 0) for at in range(0, count, WITNESSES))
        verdicts = (self._manner_in(range(start, min(start + WITNESSES, count))) for start in starts)
        manner, sure = next(verdicts)
        if manner not in ("free", "some") and any(other != manner for other, _ in verdicts):
            return "some", sure
        return manner, sure

    def _manner_in(self, run: range) -> tuple[Manner, float]:
        stretch = self.read(run, [self.options_of(self.words[at], 0) for at in run])
        return manner_of(
            (own[0][0], [(ids, chance) for (ids, _), chance in zip(own, row, strict=True)])
            for at, own, row in zip(run, stretch.options, stretch.odds, strict=True)
            if self.words[at].isalpha()
        )
