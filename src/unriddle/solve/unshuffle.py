"""Putting the letters of each word back in order, with one beam that runs across the words."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from unriddle import tuning
from unriddle.lm.pack import Pack, open_pack
from unriddle.search.arrange import spelling_cost
from unriddle.search.lattice import Option, best_path
from unriddle.solve.choices import Choice, referee, result
from unriddle.solve.manner import manner_of
from unriddle.solve.odds import chances, log_odds, logistic, weighed
from unriddle.solve.options import DEFAULT_BEAM, Options
from unriddle.solve.results import Result
from unriddle.solve.spellings import Manner, Spellbook, orders
from unriddle.solve.work import Clock, spread
from unriddle.text.files import tidy
from unriddle.text.marks import WORD, is_stop, marks_of

STRETCH = 200  # words after which the beam starts again, at the next sentence
WITNESSES = 60  # words from which the manner is judged
SETTLED = 0.9999


class _Text:
    """A text's words and what stands between them, and the beam over any run of them."""

    def __init__(self, text: str, pack: Pack, options: Options) -> None:
        self.pack, self.options, self.parts = pack, options, WORD.split(text)
        self.words, gaps = self.parts[1::2], self.parts[::2]
        self.marks = marks_of(self.words, gaps, [not word.islower() for word in self.words])
        tails = {gap: pack.alphabet.ids(". " if is_stop(gap) else " ") for gap in set(gaps)}
        self.tails = [tails[gap] for gap in gaps[1:]]
        self.book = self.book_for("free")

    def book_for(self, manner: Manner) -> Spellbook:
        beam = self.options.beam
        return Spellbook(self.pack, manner, 1 if beam == 1 else beam * tuning.LETTER_BEAM // DEFAULT_BEAM)

    def stretches(self) -> Iterator[range]:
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
            return [(b"", 0.0)]
        if as_shown is None:
            return spellings.options
        shown = self.book.ids(word)
        bonus = math.log1p(as_shown * orders(word))
        return [(shown, -bonus), *(option for option in spellings.options if option[0] != shown)]

    def read(
        self, run: range, options: Sequence[list[Option]], remembered: bytes = b""
    ) -> tuple[list[int], list[list[float]]]:
        slots = [
            (own, self.tails[at] if own[0][0] else b"", self.marks[at]) for at, own in zip(run, options, strict=True)
        ]
        return best_path(
            self.pack.scorer, slots, width=self.options.beam, scale=tuning.WORDS_SCALE, margin=10, remembered=remembered
        )

    def manner(self) -> tuple[Manner, float]:
        """A manner that binds the answer must hold all through the text."""
        count = len(self.words)
        runs = (
            range(max(min(at, count - WITNESSES), 0), min(at + WITNESSES, count)) for at in range(0, count, WITNESSES)
        )
        manner, sure = self._manner_in(next(runs))
        if manner not in ("free", "some") and any(self._manner_in(run)[0] != manner for run in runs):
            return "some", sure
        return manner, sure

    def _manner_in(self, run: range) -> tuple[Manner, float]:
        options = [self.options_of(self.words[at], 0) for at in run]
        _, odds = self.read(run, options)
        return manner_of(
            (own[0][0], [(ids, chance) for (ids, _), chance in zip(own, row, strict=True)])
            for at, own, row in zip(run, options, odds, strict=True)
            if self.words[at].isalpha()
        )


def _respelt(text: _Text, run: range, options: list[list[Option]], path: list[int], unsure: list[int]) -> None:
    """Let the neural speller share out anew what the unlisted spellings of some words have between them."""
    from unriddle.lm.neural import spell, spelling_costs

    pack, befores, groups = text.pack, [], []
    for at in unsure:
        befores.append(b"".join(options[i][path[i]][0] + text.tails[run[i]] for i in range(max(at - 4, 0), at)))
        groups.append([ids for ids, _ in options[at] if pack.scorer.describe(ids) is None])
    if text.book.manner == "free":
        words = [text.words[run[at]] for at in unsure]
        openings = [group[0][: word != word.lower()] for word, group in zip(words, groups, strict=True)]
        jobs = [
            (before, own, group[0][len(own) :]) for before, own, group in zip(befores, openings, groups, strict=True)
        ]
        for at, word, group, spelt in zip(unsure, words, groups, spell(pack, jobs, text.options.beam), strict=True):
            new = [ids for ids in spelt if word.isalpha() and ids not in dict(options[at])]
            options[at], group[:] = options[at] + [(ids, 0.0) for ids in new], group + new
    neural = iter(
        spelling_costs(pack, [(before, ids) for before, group in zip(befores, groups, strict=True) for ids in group])
    )
    for at, group in zip(unsure, groups, strict=True):
        old = [spelling_cost(pack.scorer, ids) for ids in group]
        mixed = [(1 - tuning.SPELLER_WEIGHT) * cost + tuning.SPELLER_WEIGHT * next(neural) for cost in old]
        ratios = zip(group, chances(old), chances(mixed), strict=True)
        shifts = {ids: math.log(max(was, 1e-99) / max(now, 1e-99)) for ids, was, now in ratios}
        options[at] = [(ids, extra + shifts.get(ids, 0)) for ids, extra in options[at]]


def _solve(text: _Text, run: range, clock: Clock) -> list[tuple[int, list[tuple[str, float]]]]:
    """Write the best words of a run into the text. Returns those in any doubt, with their options, best first."""
    book, pack = text.book, text.pack
    if clock.expired and run.start:
        return [(at, [(text.words[at], 0.0)]) for at in run]
    options = [text.options_of(text.words[at], 1 if book.manner == "some" else None) for at in run]
    path, odds = text.read(run, options)
    unsure = [
        at
        for at, (own, pick, row) in enumerate(zip(options, path, odds, strict=True))
        if row[pick] < 1 - tuning.DOUBT and pack.scorer.describe(own[pick][0]) is None
    ]
    respell = unsure and text.options.effort == "deep" and "speller" in pack.networks and not clock.too_late_to_load
    if respell:
        _respelt(text, run, options, path, unsure)
    # A word that is clear in one place is likely in another.
    picks = [(own[pick][0], row[pick] > tuning.CLEAR) for own, pick, row in zip(options, path, odds, strict=True)]
    open_ones = {ids for own, (_, clear) in zip(options, picks, strict=True) if not clear for ids, _ in own}
    recurring = [ids + pack.alphabet.ids(" ") for ids, clear in picks if clear and ids in open_ones]
    if respell or recurring:
        path, odds = text.read(run, options, b"".join(recurring))
    doubts = []
    for at, own, pick, row in zip(run, options, path, odds, strict=True):
        word = text.words[at]
        if not own[0][0]:
            doubts.append((at, [(word, 0.5 if len(word) > 1 else 1.0)]))
            continue
        text.parts[2 * at + 1] = book.dressed(own[pick][0], word)
        if row[pick] < SETTLED or (text.options.top > 1 and len(own) > 1):
            count = max(text.options.top, 2, min(sum(chance > 1e-3 for chance in row), 8))
            order = sorted(range(len(own)), key=lambda i: (i != pick, -row[i]))[:count]
            doubts.append((at, [(book.dressed(own[i][0], word), row[i]) for i in order]))
    return doubts


def _choices(text: _Text, doubts: Sequence[tuple[int, list[tuple[str, float]]]]) -> list[Choice]:
    """A choice for each word in doubt, but one for all the places of a rare word, so that it is spelt one way."""
    offsets = list(accumulate(map(len, text.parts)))
    choices, names = [], dict[tuple[str, str], list[Choice]]()
    for at, options in doubts:
        choice, spellings = Choice([offsets[2 * at]], options), text.book.spellings(text.words[at])
        stem = options[0][0]
        length = next((i for i, char in enumerate(stem) if not char.isalpha()), len(stem))
        name = stem[0].isupper() or text.pack.scorer.describe(_ids(choice, text.pack)) is None
        if name and spellings and spellings.rare and length > 3 and len(options) > 1 and choice.chance < SETTLED:
            kept = stem[: text.book.head] + stem[length - text.book.tail : length]
            names.setdefault(("".join(sorted(stem[:length])), kept), []).append(choice)
        else:
            choices.append(choice)
    for (letters, _), places in names.items():
        if len(places) == 1:
            choices += places
            continue
        tables = [{option[: len(letters)]: chance for option, chance in reversed(each.options)} for each in places]
        stems = list(dict.fromkeys(stem for table in tables for stem in table))
        costs = [-sum(math.log(table.get(stem, 0) + 1e-6) for table in tables) / len(tables) for stem in stems]
        options = sorted(zip(stems, chances(costs), strict=True), key=lambda option: -option[1])
        choices.append(Choice([each.offsets[0] for each in places], options))
    return choices


def draft(text: str, options: Options, pack: Pack, clock: Clock) -> tuple[str, list[Choice], list[float]]:
    """A tidy text unshuffled, its choices, and what its confidence is a logistic function of."""
    shuffled = _Text(text, pack, options)
    manner, sure = shuffled.manner() if shuffled.words else ("none", 1.0)
    if manner == "none":
        run = [at for at, word in enumerate(shuffled.words) if len(word) > 1 and not pack.alphabet.reduce(word)]
        choices = _choices(shuffled, [(at, [(shuffled.words[at], 0.5)]) for at in run])
    else:
        if manner not in ("free", "some"):
            shuffled.book = shuffled.book_for(manner)
        shuffled.book.manner, sure, clock.stage = manner, 1.0, "unshuffling"
        found = spread(lambda run: _solve(shuffled, run, clock), shuffled.stretches())
        choices = _choices(shuffled, [doubt for doubts in found for doubt in doubts])
    plaintext = "".join(shuffled.parts)
    if options.lm is not None:
        referee(plaintext, choices, options.lm, pack, clock)
    unlisted = sum(choice.chance < SETTLED and pack.scorer.describe(_ids(choice, pack)) is None for choice in choices)
    return plaintext, choices, [1, log_odds(sure * math.prod(choice.chance for choice in choices)), min(unlisted, 5)]


def _ids(choice: Choice, pack: Pack) -> bytes:
    return pack.alphabet.ids(pack.alphabet.reduce(choice.options[0][0]))


def unshuffle(text: str, options: Options, clock: Clock) -> Result:
    pack = open_pack(options.model)
    plaintext, choices, features = draft(tidy(text), options, pack, clock)
    sure = logistic(weighed(pack, "unshuffled", features))
    return result(plaintext, choices, min([sure, *(choice.chance + 0.05 for choice in choices)]), options.top)
