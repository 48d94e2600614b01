"""The best reading of a run of shuffled words: the beam, a second pass with what it learnt, and the word LSTM."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from unriddle import tuning
from unriddle.lm.pack import Pack
from unriddle.neural.rescorers import LSTMRescorer
from unriddle.ranking.probability import cost_of, probabilities
from unriddle.ranking.rescoring import Excerpt, rescore
from unriddle.ranking.slots import SlotCall
from unriddle.unshuffling.shuffled import Passage, Shuffled

MOST_RESCORED = 24  # words of a passage; prose has about a third as many close calls
BEFORE, AFTER = 40, 24  # swept: the symbols of context that the word LSTM needs here
CLOSE = 0.96  # a word that is likelier than this is not rescored


class WordCall(SlotCall):
    job = "words"

    def excerpts(self, options: Sequence[int], before: int, after: int) -> Iterator[Excerpt]:
        return super().excerpts(options, min(before, BEFORE), min(after, AFTER))


def _recurring(passage: Passage, pack: Pack) -> list[bytes]:
    """The uncommon words that are clear in one place, and so likely in another where they are an option."""
    clear, open_ones = [], set[bytes]()
    for own, pick, row in zip(passage.options, passage.picks, passage.probabilities, strict=True):
        if row[pick] > tuning.CLEAR:
            clear.append(own[pick][0])
        else:
            open_ones.update(ids for ids, _ in own)
    return [ids for ids in clear if ids in open_ones and pack.word_cost(ids) > tuning.TOPICAL_COST]


def _close_calls(passage: Passage) -> list[int]:
    """The numbers, in the passage, of the words that are most in doubt."""
    sure = list(map(max, passage.probabilities))
    return sorted((at for at, chance in enumerate(sure) if chance < CLOSE), key=sure.__getitem__)[:MOST_RESCORED]


def _rescore(text: Shuffled, passage: Passage) -> None:
    """The closest calls go first, each with the other words as they then stand."""
    whole, features = text.joined(passage)
    starts, lstm = list(accumulate(map(len, text.pieces(passage)), initial=0)), LSTMRescorer(text.pack)
    for at in _close_calls(passage):
        spellings = [ids for ids, _ in passage.options[at]]
        if any(map(text.pack.scorer.describe, spellings)):  # to the LSTM, all words that the lexicon lacks are alike
            costs = list(map(cost_of, passage.probabilities[at]))
            run = range(starts[at], starts[at] + len(spellings[0]))
            rescore([WordCall(text.pack, whole, features, run, spellings, costs)], [lstm], text.pack, text.deadline)
            passage.probabilities[at], passage.picks[at] = probabilities(costs), costs.index(min(costs))
            whole = whole[: starts[at]] + spellings[passage.picks[at]] + whole[starts[at] + len(spellings[0]) :]


def best_passage(text: Shuffled, run: range) -> Passage:
    passage = text.read(run, text.options_in(run))
    if recurring := _recurring(passage, text.pack):
        passage = text.read(run, passage.options, recurring)
    if text.beam > 1 and "reader" in text.pack.networks:
        _rescore(text, passage)
    return passage
