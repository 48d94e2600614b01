"""Putting the letters of each word back in order, with one beam that runs across the words."""

import math
from itertools import accumulate

from unriddle import tuning
from unriddle.lm.pack import Pack, open_pack
from unriddle.solve.choices import Choice, referee, result
from unriddle.solve.names import Doubt, choices_of
from unriddle.solve.odds import log_odds, logistic, weighed
from unriddle.solve.options import Options
from unriddle.solve.rereading import reread_slot
from unriddle.solve.results import Result
from unriddle.solve.shuffled import UNREADABLE, Shuffled, Stretch
from unriddle.solve.work import Clock, spread
from unriddle.text.files import tidy
from unriddle.text.puzzle import no_marks

MOST_REREAD = 24  # words of a stretch; prose has about a third as many close calls
MOST_SPELLINGS = 8  # of one word that are kept, unless more readings are asked for
UNREADABLE_CHANCE = 0.5  # that a word which the pack cannot spell is right as it stands


def _recurring(stretch: Stretch, pack: Pack) -> list[bytes]:
    """The uncommon words that are clear in one place, and so likely in another where they are an option."""
    clear, open_ones = [], set[bytes]()
    for own, pick, row in zip(stretch.options, stretch.picks, stretch.odds, strict=True):
        if row[pick] > tuning.CLEAR:
            clear.append(own[pick][0])
        else:
            open_ones.update(ids for ids, _ in own)
    return [ids for ids in clear if ids in open_ones and pack.word_cost(ids) > tuning.TOPICAL_COST]


def _reread(text: Shuffled, stretch: Stretch, clock: Clock) -> None:
    """Let the reader judge the close calls, the closest first, each with the other words as they then stand."""
    pieces = text.pieces(stretch)
    whole, starts = b"".join(pieces), list(accumulate(map(len, pieces), initial=0))
    marks = no_marks(len(whole))
    for at, start, ids in zip(stretch.run, starts, stretch.taken(), strict=False):
        marks[start + len(ids)] = text.marks[at]
    sure = [max(row) for row in stretch.odds]
    close = sorted((at for at, chance in enumerate(sure) if chance < 1 - tuning.REREAD_CHANCE), key=sure.__getitem__)
    for at in close[:MOST_REREAD]:
        spellings = [ids for ids, _ in stretch.options[at]]
        # To the reader, all words that the lexicon lacks are alike.
        if clock.expired or not any(map(text.pack.scorer.describe, spellings)):
            continue
        odds = reread_slot(text.pack, whole, marks, starts[at], spellings, stretch.odds[at], tuning.WORDS_SCALE)
        stretch.odds[at], stretch.picks[at] = odds, odds.index(max(odds))
        whole = whole[: starts[at]] + spellings[stretch.picks[at]] + whole[starts[at] + len(spellings[0]) :]


def _best_reading(text: Shuffled, run: range, options: Options, clock: Clock) -> Stretch:
    pack = text.pack
    stretch = text.read(run, [text.options_at(at) for at in run])
    spellings, recurring = stretch.options, _recurring(stretch, pack)
    if options.effort == "deep" and "speller" in pack.networks and not clock.too_late_to_load:
        unsure = [
            at
            for at, (ids, row) in enumerate(zip(stretch.taken(), stretch.odds, strict=True))
            if max(row) < 1 - tuning.SPELLER_DOUBT and pack.scorer.describe(ids) is None
        ]
        if unsure:
            from unriddle.solve.respelling import respelt

            spellings = respelt(text, stretch, unsure)
    if recurring or spellings is not stretch.options:
        stretch = text.read(run, spellings, recurring)
    if text.beam > 1 and pack.reader:
        _reread(text, stretch, clock)
    return stretch


def _solve(text: Shuffled, run: range, options: Options, clock: Clock) -> list[Doubt]:
    """Write the best words of a run into the text, and return those that are in any doubt."""
    if clock.expired and run.start:
        return [(at, [(text.words[at], 0.0)]) for at in run]
    stretch, doubts = _best_reading(text, run, options, clock), []
    for at, own, pick, row in zip(run, stretch.options, stretch.picks, stretch.odds, strict=True):
        word = text.words[at]
        if own is UNREADABLE:
            doubts.append((at, [(word, UNREADABLE_CHANCE if len(word) > 1 else 1.0)]))
            continue
        text.parts[2 * at + 1] = best = text.book.dressed(own[pick][0], word)
        ways = [(best, row[pick])]
        if accents := text.book.other_accents(best):
            ways = [(best, tuning.ACCENT_CHANCE * row[pick])]
            ways += [(other, (1 - tuning.ACCENT_CHANCE) * row[pick] / len(accents)) for other in accents]
        if ways[0][1] < tuning.SETTLED or (options.top > 1 and len(own) > 1):
            count = max(options.top, 2, min(sum(chance > 1e-3 for chance in row), MOST_SPELLINGS))
            others = sorted((i for i in range(len(own)) if i != pick), key=lambda i: -row[i])[: count - 1]
            rest = ways[1:] + [(text.book.dressed(own[i][0], word), row[i]) for i in others]
            doubts.append((at, [ways[0], *sorted(rest, key=lambda way: -way[1])]))
    return doubts


def draft(text: str, options: Options, pack: Pack, clock: Clock) -> tuple[str, list[Choice], list[float]]:
    """A tidy text unshuffled, its choices, and what its confidence is a logistic function of."""
    shuffled = Shuffled(text, pack, options.beam)
    manner, sure = shuffled.manner()
    if manner == "none":
        foreign = (at for at, word in enumerate(shuffled.words) if len(word) > 1 and not pack.alphabet.reduce(word))
        doubts = [(at, [(shuffled.words[at], UNREADABLE_CHANCE)]) for at in foreign]
    else:
        shuffled.book.adopt(manner)
        sure, clock.stage = 1.0, "unshuffling"
        found = spread(lambda run: _solve(shuffled, run, options, clock), shuffled.runs())
        doubts = [doubt for own in found for doubt in own]
    plaintext, choices = "".join(shuffled.parts), choices_of(shuffled, doubts)
    if options.lm is not None:
        referee(plaintext, choices, options.lm, pack, clock)
    unlisted = sum(each.chance < tuning.SETTLED and pack.describe(each.options[0][0]) is None for each in choices)
    return plaintext, choices, [1, log_odds(sure * math.prod(choice.chance for choice in choices)), min(unlisted, 5)]


def unshuffle(text: str, options: Options, clock: Clock) -> Result:
    pack = open_pack(options.model)
    plaintext, choices, features = draft(tidy(text), options, pack, clock)
    sure = logistic(weighed(pack, "unshuffled", features))
    return result(plaintext, choices, min([sure, *(choice.chance + 0.05 for choice in choices)]), options.top)
