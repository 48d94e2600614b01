"""Answers that are a text with independent choices in it, as for shuffled words and gaps."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter

from unriddle import tuning
from unriddle.kernels.deadline import Deadline
from unriddle.lm.pack import Pack
from unriddle.ranking.probability import cost_of, probabilities
from unriddle.ranking.rescoring import CloseCall, Excerpt, Rescorer, rescore
from unriddle.results import SURE, Alternative, Result
from unriddle.text.orthography import no_features

MOST_RESCORED, MOST_OPTIONS = 40, 120  # choices in one text, and their likely options in all, each of which takes time
CLEAR = 0.995  # swept: a choice that is likelier than this is left alone
SEQUEL = 40  # characters after a choice that are read; each option pays for them again
SHARED = 400  # characters; excerpts start on multiples of this, so that those of near choices share their opening


@dataclass(slots=True)
class Choice:
    """The ways to write some places of a text, all of one length. The first is the one taken."""

    offsets: list[int]
    options: list[tuple[str, float]]

    @property
    def chance(self) -> float:
        return self.options[0][1]


def written(text: str, picks: Iterable[tuple[Choice, int]]) -> str:
    """The text with the numbered option of each of these choices."""
    pieces, done = [], 0
    placed = ((at, choice.options[pick][0]) for choice, pick in picks for at in choice.offsets)
    for offset, option in sorted((at, option) for at, option in placed if not text.startswith(option, at)):
        pieces += [text[done:offset], option]
        done = offset + len(option)
    return "".join([*pieces, text[done:]]) if pieces else text


class ChoiceCall(CloseCall):
    """A choice in a printed text, for the rescorers that read print."""

    job = "choice"

    def __init__(self, text: str, choice: Choice, pack: Pack) -> None:
        self.text, self.choice, self.pack = text, choice, pack
        self.costs = [cost_of(chance) for _, chance in choice.options]

    def lead(self, before: int) -> str:
        """At least so much of the text before the choice, from the start of a word."""
        start = max(self.choice.offsets[0] - before, 0) // SHARED * SHARED
        lead = self.text[start : self.choice.offsets[0]]
        return lead.partition(" ")[2] or lead if start else lead

    def excerpts(self, options: Sequence[int], before: int, after: int) -> Iterator[Excerpt]:
        first, lead, alphabet = self.choice.offsets[0], self.lead(before), self.pack.alphabet
        stop = first + len(self.choice.options[0][0])
        tail = self.text[stop : stop + min(after, SEQUEL)]
        if stop + len(tail) < len(self.text):
            tail = tail.rpartition(" ")[0] or tail
        start, stop = first - len(lead), stop + len(tail)
        within = Choice([at - start for at in self.choice.offsets if at < stop], self.choice.options)
        printed = [written(self.text[start:stop], [(within, option)]) for option in options]
        texts = [alphabet.ids(alphabet.reduce(text)) for text in printed]
        yield Excerpt(options, texts, no_features(max(map(len, texts))), lambda: printed)

    def adopt(self) -> None:
        """Give the choice these costs, and the same probability in all."""
        mass = sum(chance for _, chance in self.choice.options)
        shares = zip(self.choice.options, probabilities(self.costs), strict=True)
        self.choice.options = sorted(
            [(option, mass * share) for (option, _), share in shares], key=itemgetter(1), reverse=True
        )


def closest(choices: Sequence[Choice]) -> list[Choice]:
    """Those that are worth a slow rescorer's time, in the order of the text."""
    unclear = (each for each in choices if len(each.options) > 1 and each.chance < CLEAR)
    ranked = heapq.nsmallest(MOST_RESCORED, unclear, key=lambda each: each.chance)
    spent = accumulate((sum(chance > 1 - CLEAR for _, chance in each.options) for each in ranked), initial=0)
    kept = (each for each, before in zip(ranked, spent, strict=False) if before < MOST_OPTIONS)
    return sorted(kept, key=lambda each: each.offsets)


def rescore_choices(calls: Sequence[ChoiceCall], rescorer: Rescorer, pack: Pack, deadline: Deadline) -> None:
    """Reorder the options of the calls' choices."""
    rescore(calls, [rescorer], pack, deadline)
    for call in calls:
        call.adopt()


def _alternatives(text: str, choices: Sequence[Choice], sure: float, count: int) -> tuple[Alternative, ...]:
    def ratio_of(choice: Choice, pick: int) -> float:
        return min(choice.options[pick][1] / max(choice.chance, 1e-99), 1)

    combos: list[tuple[float, tuple[tuple[Choice, int], ...]]] = [(1.0, ())]
    for choice in heapq.nlargest(
        count, (each for each in choices if len(each.options) > 1), key=lambda c: ratio_of(c, 1)
    ):
        picks = range(1, min(len(choice.options), count + 1))
        combos += [
            (ratio * ratio_of(choice, pick), (*made, (choice, pick))) for ratio, made in combos for pick in picks
        ]
        combos = heapq.nlargest(count + 1, combos, key=lambda combo: combo[0])
    scale = min(sure, (1 - sure) / max(sum(ratio for ratio, _ in combos[1:]), 1e-12))
    return tuple(Alternative(written(text, made), round(scale * ratio, 6)) for ratio, made in combos[1:])


def result(text: str, choices: Sequence[Choice], unexplained: Sequence[int], sure: float, top: int) -> Result:
    """The `unexplained` offsets are doubtful, besides those at which a close choice's options differ."""
    plaintext = written(text, ((choice, 0) for choice in choices))
    bar = 1 - tuning.DOUBTFUL_CHANCE
    if sure < SURE:
        bar = max(bar, min((choice.chance for choice in choices), default=0))
    doubtful = set(unexplained)
    for choice in choices:
        if choice.chance <= bar:
            taken, *others = [option for option, _ in choice.options[:4]]
            differing = [at for at, char in enumerate(taken) if not others or any(o[at] != char for o in others)]
            doubtful |= {offset + at for offset in choice.offsets for at in differing}
    return Result(plaintext, round(sure, 6), tuple(sorted(doubtful)), _alternatives(plaintext, choices, sure, top - 1))
