"""A pretrained model's part in unshuffling: it writes the words that the lexicon lacks or doubts."""

import heapq
import math
from collections.abc import Sequence

from unriddle import tuning
from unriddle.neural.rescorers import PretrainedRescorer
from unriddle.ranking.choices import Choice, ChoiceCall, closest
from unriddle.ranking.probability import cost_of
from unriddle.text.alphabet import is_alphabetic
from unriddle.unshuffling.shuffled import Shuffled

MOST_RESPELT = 12  # words of a text
LENGTHS = range(4, 24)
WIDTH = 12  # of the beam over tokens, unless --beam is narrower
DOUBT = 0.9  # a rare word that is likelier than this is not written again


class RareWordCall(ChoiceCall):
    """The n-grams know little of these words, so the model's opinion gets a weight of its own."""

    job = "rare-word"


def _is_rare(text: Shuffled, choice: Choice) -> bool:
    known = text.pack.describe(choice.options[0][0])
    return known is None or known.cost > tuning.RARE_WORD_COST


def _add_spellings(text: Shuffled, choice: Choice, spelt: Sequence[str]) -> None:
    """Each new spelling gets the chance that the n-grams give it against the best, but enough to be judged."""
    candidates, scorer, space = text.candidates, text.pack.scorer, text.pack.alphabet.ids(" ")
    best, chance = choice.options[0]
    chances, shown = dict(choice.options), candidates.ids(best)
    for word in spelt:
        if text.mode.fits(ids := candidates.ids(word), shown):
            behind = tuning.WORDS_SCALE * (scorer.cost(ids + space) - scorer.cost(shown + space))
            behind = cost_of(chances[word] / chance) if word in chances else max(behind, 0)
            chances[word] = chance * math.exp(-min(behind, tuning.RESPELT_COST))
    scale = sum(share for _, share in choice.options) / sum(chances.values())
    choice.options = [(word, share * scale) for word, share in chances.items()]


def calls_for(
    text: Shuffled, plaintext: str, choices: Sequence[Choice], rescorer: PretrainedRescorer
) -> list[ChoiceCall]:
    """The close calls of a text, once the model has added its own spellings to those of rare words."""
    calls = [
        (RareWordCall if _is_rare(text, each) else ChoiceCall)(plaintext, each, text.pack) for each in closest(choices)
    ]
    unsure = [
        call
        for call in calls
        if isinstance(call, RareWordCall) and call.choice.chance < DOUBT
        for word in [call.choice.options[0][0]]
        if len(word) in LENGTHS and is_alphabetic(word)
    ]
    unsure = heapq.nsmallest(MOST_RESPELT, unsure, key=lambda call: call.choice.chance)
    blanks = []
    for call in unsure:
        word = call.choice.options[0][0]
        fixed = int(word.istitle() or text.mode.head)
        blanks.append((call.lead(rescorer.settings.before), word[:fixed], word[fixed:]))
    for call, spelt in zip(unsure, rescorer.spell(blanks, min(text.beam, WIDTH), text.deadline), strict=False):
        _add_spellings(text, call.choice, spelt)
    return [type(call)(plaintext, call.choice, text.pack) for call in calls]
