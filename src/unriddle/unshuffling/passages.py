"""The best reading of a run of shuffled words: the beam, a second pass with what it learnt, and the rescorers."""

from collections.abc import Sequence
from itertools import accumulate

from unriddle import tuning
from unriddle.kernels.lattice import Option
from unriddle.lm.pack import Pack
from unriddle.neural.rescorers import LSTMRescorer, SpellerRescorer, torch_in_time
from unriddle.options import Options
from unriddle.ranking.probability import cost_of, probabilities
from unriddle.ranking.rescoring import Rescorer, SlotCall, rescore
from unriddle.unshuffling.modes import FREE
from unriddle.unshuffling.shuffled import Passage, Shuffled

MOST_RESCORED = 24  # words of a passage; prose has about a third as many close calls
CLOSE = 0.96  # a word that is likelier than this is not rescored
WORDS_BEFORE = 4  # that the speller is shown


class WordCall(SlotCall):
    job = "words"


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
    sure = [max(row) for row in passage.probabilities]
    return sorted((at for at, chance in enumerate(sure) if chance < CLOSE), key=sure.__getitem__)[:MOST_RESCORED]


def _with_spellers_words(text: Shuffled, passage: Passage) -> list[list[Option]]:
    """The passage's options, and the speller's for each doubtful word that the lexicon lacks."""
    taken, options = passage.taken(), passage.options
    unlisted = [
        at
        for at in _close_calls(passage)
        if text.pack.scorer.describe(taken[at]) is None and len(taken[at]) == len(text.words[passage.run[at]])
    ]
    if not unlisted or text.mode is not FREE:
        return options
    from unriddle.neural.inference import spell

    pieces, jobs, options = text.pieces(passage), [], options.copy()
    for at in unlisted:
        capitals = int(not text.words[passage.run[at]].islower())
        jobs.append((b"".join(pieces[max(at - WORDS_BEFORE, 0) : at]), taken[at][:capitals], taken[at][capitals:]))
    for at, spelt in zip(unlisted, spell(text.pack, jobs, text.beam), strict=True):
        options[at] = options[at] + [(ids, 0.0) for ids in spelt if ids not in dict(options[at])]
    return options


def _rescore(
    text: Shuffled, passage: Passage, for_listed: Sequence[Rescorer], for_unlisted: Sequence[Rescorer]
) -> None:
    """The closest calls go first, each with the other words as they then stand. The LSTM knows only listed words."""
    whole, features = text.joined(passage)
    starts = list(accumulate(map(len, text.pieces(passage)), initial=0))
    for at in _close_calls(passage):
        spellings = [ids for ids, _ in passage.options[at]]
        rescorers = for_listed if any(map(text.pack.scorer.describe, spellings)) else for_unlisted
        if rescorers:
            call = WordCall(
                text.pack, whole, features, starts[at], spellings, list(map(cost_of, passage.probabilities[at]))
            )
            rescore([call], rescorers, text.pack, text.deadline)
            passage.probabilities[at], passage.picks[at] = probabilities(call.costs), call.costs.index(min(call.costs))
            whole = whole[: starts[at]] + spellings[passage.picks[at]] + whole[starts[at] + len(spellings[0]) :]


def best_passage(text: Shuffled, run: range, options: Options) -> Passage:
    pack = text.pack
    passage = text.read(run, [text.options_at(at) for at in run])
    spelling = options.effort == "deep" and "speller" in pack.networks and torch_in_time(text.deadline)
    spellings, recurring = (
        _with_spellers_words(text, passage) if spelling else passage.options,
        _recurring(passage, pack),
    )
    if recurring or spellings is not passage.options:
        passage = text.read(run, spellings, recurring)
    lstm = text.beam > 1 and "reader" in pack.networks
    _rescore(text, passage, [LSTMRescorer(pack)] * lstm, [SpellerRescorer(pack)] * spelling)
    return passage
