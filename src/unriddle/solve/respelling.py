"""The neural speller's part in unshuffling: it proposes and ranks spellings of words that the lexicon lacks."""

from unriddle import tuning
from unriddle.lm.neural import spell, spelling_costs
from unriddle.search.arrange import spelling_cost
from unriddle.search.lattice import Option
from unriddle.solve.odds import chances, cost_of
from unriddle.solve.shuffled import Shuffled, Stretch

WORDS_BEFORE = 4


def respelt(text: Shuffled, stretch: Stretch, unsure: list[int]) -> list[list[Option]]:
    """The stretch's options, after the speller has shared out anew what the unlisted ones have between them."""
    pack, options = text.pack, stretch.options.copy()
    pieces = text.pieces(stretch)
    befores = [b"".join(pieces[max(at - WORDS_BEFORE, 0) : at]) for at in unsure]
    groups = [[ids for ids, _ in options[at] if pack.scorer.describe(ids) is None] for at in unsure]
    if text.book.manner == "free":
        words = [text.words[stretch.run[at]] for at in unsure]
        jobs = []
        for before, word, (ids, *_) in zip(befores, words, groups, strict=True):
            capitals = int(word != word.lower())
            jobs.append((before, ids[:capitals], ids[capitals:]))
        for at, word, group, spelt in zip(unsure, words, groups, spell(pack, jobs, text.beam), strict=True):
            new = [ids for ids in spelt if word.isalpha() and ids not in dict(options[at])]
            options[at] = options[at] + [(ids, 0.0) for ids in new]
            group += new
    pairs = [(before, ids) for before, group in zip(befores, groups, strict=True) for ids in group]
    neural = iter(spelling_costs(pack, pairs))
    for at, group in zip(unsure, groups, strict=True):
        old = [spelling_cost(pack.scorer, ids) for ids in group]
        mixed = [(1 - tuning.SPELLER_WEIGHT) * cost + tuning.SPELLER_WEIGHT * next(neural) for cost in old]
        ratios = zip(group, chances(old), chances(mixed), strict=True)
        shifts = {ids: cost_of(now) - cost_of(was) for ids, was, now in ratios}
        options[at] = [(ids, extra + shifts.get(ids, 0)) for ids, extra in options[at]]
    return options
