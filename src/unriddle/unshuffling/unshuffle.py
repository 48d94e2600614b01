"""Putting the letters of each word back in order, with one beam that runs across the words."""

import math
from array import array
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from unriddle.kernels.deadline import Deadline
from unriddle.kernels.lattice import Option
from unriddle.lm.languages import Languages
from unriddle.lm.pack import Pack
from unriddle.neural.rescorers import pretrained_rescorer
from unriddle.options import Options
from unriddle.parallel import parallel_map
from unriddle.ranking.choices import CLEAR, rescore_choices, result, written
from unriddle.ranking.probability import log_odds
from unriddle.ranking.weights import UNSHUFFLED, Features
from unriddle.results import SURE, Alternative, Result
from unriddle.text.files import tidy
from unriddle.tuning import RARE_WORD_COST, SETTLED
from unriddle.unshuffling.language import language_of
from unriddle.unshuffling.modes import NONE
from unriddle.unshuffling.names import Doubt, Ways, choices_of
from unriddle.unshuffling.passages import best_passage
from unriddle.unshuffling.respelling import calls_for
from unriddle.unshuffling.shuffled import UNREADABLE, Passage, Shuffled

MOST_SPELLINGS = 10  # of one word that are kept, unless more readings are asked for
UNREADABLE_CHANCE = 0.5  # that a word which the pack cannot spell is right as it stands


class Finding(NamedTuple):
    """What is uncertain in a run of words."""

    doubts: list[Doubt]
    unexplained: list[int]  # the numbers of the words that do not read as language, or that there was no time for
    chance: float = 1.0  # that the words which are in no doubt worth listing are all right


def _ways(text: Shuffled, word: str, options: list[Option], pick: int, row: list[float], top: int) -> Ways:
    """The spelling that was taken, and then the others that have any chance."""
    first, *rest = [(way, share * row[pick]) for way, share in text.candidates.placings(options[pick][0], word).items()]
    count = max(top, 2, min(sum([chance > 1e-4 for chance in row]), MOST_SPELLINGS))
    others = [at for at in sorted(range(len(row)), key=row.__getitem__, reverse=True) if at != pick][: count - 1]
    rest += [(next(iter(text.candidates.placings(options[at][0], word))), row[at]) for at in others]
    return [first, *sorted(rest, key=itemgetter(1), reverse=True)]


def _written(text: Shuffled, passage: Passage, top: int) -> tuple[list[Doubt], float]:
    """Write a passage's words into the text. Returns those that are in doubt, and the chance of all the others."""
    doubts, clear, restore_case, word_cost = [], 1.0, text.candidates.restore_case, text.pack.word_cost
    for at, own, pick, row in zip(passage.run, passage.options, passage.picks, passage.probabilities, strict=True):
        word, ids, chance = text.words[at], own[pick][0], row[pick]
        if own is UNREADABLE:
            doubts.append((at, [(word, UNREADABLE_CHANCE if len(word) > 1 else 1.0)]))
        elif top == 1 and word.isascii() and chance >= CLEAR and (chance >= SETTLED or word_cost(ids) < RARE_WORD_COST):
            text.parts[2 * at + 1] = restore_case(ids, word)
            clear *= chance if chance < SETTLED else 1
        else:
            ways = _ways(text, word, own, pick, row, top)
            text.parts[2 * at + 1] = ways[0][0]
            if ways[0][1] < SETTLED or (top > 1 and len(own) > 1):
                doubts.append((at, ways))
    return doubts, clear


def _solve(text: Shuffled, run: range, options: Options) -> Finding:
    if text.deadline.expired and run.start:
        return Finding([], list(run))
    if text.mode is NONE:
        doubts, chance = text.foreign(passage := text.as_shown(run), UNREADABLE_CHANCE), 1.0
    else:
        doubts, chance = _written(text, passage := best_passage(text, run), options.top)
    return Finding(doubts, list(run) if text.deadline.expired else text.unexplained(passage), chance)


class Unshuffled:
    """A tidy text with its words in order under the pack's own models. A rescorer may still change its `choices`."""

    def __init__(self, text: str, options: Options, pack: Pack, deadline: Deadline) -> None:
        self.shuffled = shuffled = Shuffled(text, pack, options.beam, deadline)
        # Whoever asks for several readings of one word wants its anagrams, though it is a word as it stands.
        shuffled.candidates.every_anagram = len(shuffled.words) == 1 and options.top > 1
        mode_chance = 1.0 if shuffled.candidates.every_anagram else shuffled.find_mode()
        deadline.stage = "unshuffling"
        found = parallel_map(lambda run: _solve(shuffled, run, options), shuffled.runs())
        self._chance = math.prod(each.chance for each in found) * (mode_chance if shuffled.mode is NONE else 1)
        self.choices = choices_of(shuffled, (doubt for each in found for doubt in each.doubts))
        self.text = written("".join(shuffled.parts), ((choice, 0) for choice in self.choices))
        self._unexplained = [at for each in found for at in each.unexplained]

    def unexplained(self) -> list[int]:
        """The offsets of the words that do not read as language."""
        edges = array("i", accumulate(map(len, self.shuffled.parts)) if self._unexplained else ())
        return [offset for at in self._unexplained for offset in range(edges[2 * at], edges[2 * at + 1])]

    def features(self) -> Features:
        """For `ranking.weights.UNSHUFFLED`."""
        describe = self.shuffled.pack.describe
        unlisted = sum(each.chance < SETTLED and describe(each.options[0][0]) is None for each in self.choices)
        return {
            "bias": 1,
            "log_odds": log_odds(self._chance * math.prod(choice.chance for choice in self.choices)),
            "unlisted": min(unlisted, 5),
            "unexplained": math.log1p(len(self._unexplained)),
            "unexplained_share": len(self._unexplained) / max(len(self.shuffled.words), 1),
        }


def _anagrams_first(found: Unshuffled, top: int) -> Result:
    """For a single word: its listed spellings come before any that the models made up, however likely."""
    describe = found.shuffled.pack.describe
    options = [option for choice in found.choices for option in choice.options] or [(found.shuffled.parts[1], 1.0)]
    (best, chance), *others = sorted(options, key=lambda option: describe(option[0]) is None)[:top]
    before, _, after = found.shuffled.parts
    chance = min(chance, UNSHUFFLED.probability(found.shuffled.pack, found.features()))
    doubtful = range(len(before), len(before) + len(best)) if chance < SURE else ()
    alternatives = (Alternative(before + word + after, round(own, 6)) for word, own in others)
    return Result(before + best + after, round(chance, 6), tuple(doubtful), tuple(alternatives))


def unshuffle(text: str, options: Options, deadline: Deadline, pack: Pack | None = None) -> Result:
    """Without a `pack`, the options or the words choose one."""
    text, model = tidy(text), UNSHUFFLED
    pack = pack or language_of(text, Languages(options))
    pretrained = pretrained_rescorer(pack, options)
    found = Unshuffled(text, options, pack, deadline)
    if pretrained and (calls := calls_for(found.shuffled, found.text, found.choices, pretrained)):
        rescore_choices(calls, pretrained, pack, deadline)
        model = UNSHUFFLED.after({judge for call in calls for judge in call.judges}, pack)
    if found.shuffled.candidates.every_anagram:
        return _anagrams_first(found, options.top)
    sure = min([model.probability(pack, found.features()), *(choice.chance + 0.05 for choice in found.choices)])
    return result(found.text, found.choices, found.unexplained(), sure, options.top)
