"""A shuffled text as a row of words, each with its possible spellings, and the beam over any run of them."""

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, compress, count

from unriddle import tuning
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.lattice import Option, best_path
from unriddle.lm.pack import Pack
from unriddle.options import MAX_TOP
from unriddle.ranking.language import unexplained_words
from unriddle.text.alphabet import is_alphabetic
from unriddle.text.orthography import WORD, features_of, is_stop, no_features, split_words
from unriddle.unshuffling.candidates import WordCandidates
from unriddle.unshuffling.modes import FREE, NONE, SOME, ShuffleMode, likeliest_mode, orders

PASSAGE = 200  # words after which the beam starts again, at the next sentence
WITNESSES = 60  # words from which the mode is judged
RECENT = 1 << 15  # words as they are shown, whose options are at hand
EVERY_MARGIN = 40.0  # within which every listed word lies
ACRONYM_LENGTHS = range(3, 8)
UNREADABLE: list[Option] = [(b"", 0.0)]  # the options of a word that the pack cannot spell


def _favouring(options: list[Option], ids: bytes, gain: float) -> list[Option]:
    """The options with this spelling first, and cheaper by `gain`."""
    return [(ids, -gain), *(option for option in options if option[0] != ids)]


@dataclass
class Passage:
    """A run of words with, for each: its options, the number of the one taken, and the chance of each."""

    run: range
    options: list[list[Option]]
    picks: list[int]
    probabilities: list[list[float]]

    def taken(self) -> list[bytes]:
        return [own[pick][0] for own, pick in zip(self.options, self.picks, strict=True)]


class Shuffled:
    """`parts` has the words at its odd places, and what stands between them at its even ones."""

    def __init__(self, text: str, pack: Pack, beam: int, deadline: Deadline) -> None:
        self.pack, self.beam, self.parts = pack, beam, split_words(WORD, text)
        self.words, gaps = self.parts[1::2], self.parts[::2]
        self.features = features_of(self.words, gaps, [not word.islower() for word in self.words])
        self.stops = bytes(map(cache(is_stop), gaps[1:]))  # whether each word ends a sentence
        self.tails = pack.alphabet.ids(" "), pack.alphabet.ids(". ")
        self.mode, self.deadline, self.candidates = FREE, deadline, WordCandidates(pack, beam, deadline)
        self._options_of = lru_cache(RECENT)(lambda word: self.options_of(word, 1 if self.mode is SOME else None))

    def runs(self) -> Iterator[range]:
        start = 0
        while start < len(self.words):
            ends = (at + 1 for at in range(start + PASSAGE, start + 2 * PASSAGE) if self.stops[at])
            stop = len(self.words) if start + 2 * PASSAGE >= len(self.words) else next(ends, start + PASSAGE)
            yield range(start, stop)
            start = stop

    def options_of(self, word: str, as_shown: float | None) -> list[Option]:
        """`as_shown` adds the word as it stands, with that many times its due as an accident of the shuffle."""
        spellings = self.candidates.spellings(word)
        if spellings is None:
            return UNREADABLE
        if as_shown is None:
            return spellings.options
        return _favouring(spellings.options, self.candidates.ids(word), math.log1p(as_shown * orders(word)))

    def _initials(self, at: int) -> bytes | None:
        """The spelling of a bracketed acronym that the capitals before it give, if they are its letters."""
        word = self.words[at]
        if not (word.isupper() and len(word) in ACRONYM_LENGTHS and self.parts[2 * at].endswith("(")):
            return None
        before = "".join(each for each in self.words[max(at - 2 * len(word), 0) : at] if not each.isupper())
        initials = "".join(filter(str.isupper, before))[-len(word) :]
        if sorted(initials) != sorted(word) or self.candidates.spellings(word) is None:
            return None
        return ids if self.mode.fits(ids := self.candidates.ids(initials), self.candidates.ids(word)) else None

    def _as_acronym(self, at: int, options: list[Option]) -> list[Option]:
        if (initials := self._initials(at)) is None:
            return options
        # A famous acronym, such as UTC, need not follow its words.
        known = filter(None, (self.pack.scorer.describe(ids) for ids, _ in options))
        if any(each.capital and each.cost < tuning.FAMOUS_COST for each in known):
            return options
        return _favouring(options, initials, tuning.ACRONYM_GAIN)

    def options_in(self, run: range) -> list[list[Option]]:
        """Of each word, once the mode is found."""
        words = self.words[run.start : run.stop]
        options = list(map(self._options_of, words))
        for number in compress(count(), map(str.isupper, words)):
            options[number] = self._as_acronym(run[number], options[number])
        return options

    def pieces(self, passage: Passage) -> list[bytes]:
        """Each word as it is taken, with the space or period after it; nothing for an unreadable one."""
        return [ids and ids + self.tails[self.stops[at]] for at, ids in zip(passage.run, passage.taken(), strict=True)]

    def read(self, run: range, options: list[list[Option]], remembered: Sequence[bytes] = ()) -> Passage:
        """The `remembered` words count as likely to recur."""
        slots = [
            (own, b"" if own is UNREADABLE else self.tails[self.stops[at]], self.features[at])
            for at, own in zip(run, options, strict=True)
        ]
        picks, probabilities = best_path(
            self.pack.scorer,
            slots,
            self.deadline,
            width=max(self.beam, MAX_TOP * self.candidates.every_anagram),
            scale=tuning.WORDS_SCALE,
            margin=EVERY_MARGIN if self.candidates.every_anagram else tuning.WORDS_MARGIN,
            remembered=bytes([self.pack.alphabet.space]).join([*remembered, b""]),
        )
        return Passage(run, options, picks, probabilities)

    def joined(self, passage: Passage) -> tuple[bytes, "array[int]"]:
        """The ids of the pieces, and their orthographic features."""
        pieces = self.pieces(passage)
        features = no_features(sum(map(len, pieces)))
        for at, start, ids in zip(passage.run, accumulate(map(len, pieces), initial=0), passage.taken(), strict=False):
            features[start + len(ids)] = self.features[at]
        return b"".join(pieces), features

    def unexplained(self, passage: Passage) -> list[int]:
        """The words that do not read as language."""
        readable = [at for at, ids in zip(passage.run, passage.taken(), strict=True) if ids]
        return [
            at
            for words in unexplained_words(*self.joined(passage), self.pack)
            for at in readable[words.start : words.stop]
        ]

    def as_shown(self, run: range) -> Passage:
        """The words as they stand."""
        shown = (self.pack.alphabet.ids(self.pack.alphabet.reduce(self.words[at])) for at in run)
        return Passage(run, [[(ids, 0.0)] if ids else UNREADABLE for ids in shown], [0] * len(run), [[1.0]] * len(run))

    def foreign(self, passage: Passage, chance: float) -> list[tuple[int, list[tuple[str, float]]]]:
        """The words in a script that the pack lacks, each with this chance of being right."""
        unreadable = (at for at, own in zip(passage.run, passage.options, strict=True) if own is UNREADABLE)
        return [(at, [(self.words[at], chance)]) for at in unreadable if len(self.words[at]) > 1]

    def find_mode(self) -> float:
        """Set `mode`, and return its probability. A mode that binds the answer must hold all through the text."""
        total = len(self.words)
        starts = (max(min(at, total - WITNESSES), 0) for at in range(0, total, WITNESSES))
        verdicts = (self._mode_in(range(start, min(start + WITNESSES, total))) for start in starts)
        self.mode, chance = next(verdicts, (NONE, 1.0))
        if self.mode not in (FREE, SOME) and any(mode != self.mode or self.deadline.expired for mode, _ in verdicts):
            self.mode = SOME
        self.candidates.adopt(self.mode)
        return chance

    def _mode_in(self, run: range) -> tuple[ShuffleMode, float]:
        passage = self.read(run, [self.options_of(self.words[at], 0) for at in run])
        return likeliest_mode(
            {
                own[0][0]: [(ids, chance) for (ids, _), chance in zip(own, row, strict=True)]
                for at, own, row in zip(run, passage.options, passage.probabilities, strict=True)
                if is_alphabetic(self.words[at])
            }
        )
