"""The n-best list of a text, as a close call for the rescorers."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from unriddle import tuning
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.sample import worded
from unriddle.kernels.transcription import differences
from unriddle.ranking.probability import probabilities
from unriddle.ranking.rescoring import CloseCall, Excerpt, Rescorer
from unriddle.ranking.weights import CIPHER_SCALE
from unriddle.text.orthography import MAY_OPEN, REPEATED, no_features

GRAIN = 16  # windows end on multiples of this, so that readings can share them
SHORT = 300  # symbols


def _windows(places: Sequence[int], length: int, before: int, after: int) -> Iterator[range]:
    """The runs that hold these positions, with their context."""
    window = range(0)
    for at in places:
        start, stop = max(at - before, 0) // GRAIN * GRAIN, min((at + after + GRAIN) // GRAIN * GRAIN, length)
        if window and start > window.stop:
            yield window
        elif window:
            start = window.start
        window = range(start, stop)
    if window:
        yield window


def _with_slips(hypothesis: Hypothesis, other: Hypothesis) -> float:
    """How much more than `other` it costs, if that has the text which was meant and the differences are slips."""
    if other.sample is not hypothesis.sample:
        return math.inf
    features, places = other.sample.cipher.features, differences(hypothesis.plain, other.plain)
    repeats = other.sample.fresh < len(other.plain)
    slips = sum(not features[at] & REPEATED for at in places) if repeats else len(places)
    return hypothesis.key.cost - other.key.cost + tuning.SLIP_COST * slips


def _content(hypothesis: Hypothesis) -> tuple[str, str]:
    """Its letters, those of any title included, and its digits."""
    sample, alphabet = hypothesis.sample, hypothesis.sample.pack.alphabet
    before, after = map(alphabet.reduce, (sample.layer.before, sample.layer.after))
    digits = "".join(filter(str.isdigit, sample.layer.before + sample.layout.digits + sample.layer.after))
    return (before + alphabet.spell(hypothesis.plain) + after).replace(" ", "").replace(".", ""), digits


def ranked_costs(hypotheses: Sequence[Hypothesis]) -> dict[Hypothesis, float]:
    """Those with distinct letters, best first. A long one is judged along its text only if the best needs that."""
    first = min(hypotheses, key=lambda each: each.literal_cost)
    costs = {
        each: each.cost if first.unexplained or len(each.plain) < SHORT else each.literal_cost for each in hypotheses
    }
    for each in hypotheses:
        if each.key.cost < tuning.RULE_COST:
            bar = costs[each] - each.key.cost - tuning.SLIP_COST  # no dearer text could make it cheaper
            slipped = (_with_slips(each, other) + cost for other, cost in costs.items() if cost - other.key.cost < bar)
            costs[each] = min([costs[each], *slipped])
    # Two layouts that read the same letters are not rivals.
    layouts: dict[tuple[str, str], Hypothesis] = {}
    distinct: dict[Hypothesis, float] = {}
    for each in sorted(costs, key=costs.__getitem__):
        twin = layouts.setdefault(_content(each), each)
        if twin is each or (
            twin.sample.layout is each.sample.layout and all(each.plain != other.plain for other in distinct)
        ):
            distinct[each] = costs[each]
    return distinct


class Readings(CloseCall):
    job = "cipher"

    def __init__(self, hypotheses: Sequence[Hypothesis]) -> None:
        ranked = ranked_costs(hypotheses)
        self.hypotheses = list(ranked)
        self.pack = self.hypotheses[0].sample.pack
        scale = CIPHER_SCALE.weights(self.pack)["scale"]
        self.costs = [scale * cost for cost in ranked.values()]

    def shortlist(self, rescorer: Rescorer) -> list[int]:
        """A rescorer compares texts place by place, so they must be in one layout and language."""
        close = super().shortlist(rescorer)
        kinds = [(each.sample.layout, each.sample.pack) for each in self.hypotheses]
        return [at for at in close if kinds[at] == kinds[close[0]]]

    def _printed(self, options: Sequence[int], window: range, texts: Sequence[bytes]) -> list[str]:
        sample = self.hypotheses[options[0]].sample
        run = range(sample.position(window.start), sample.position(window[-1]) + 1)
        if len(run) > len(window):  # it spans a cut of the sample
            return [sample.pack.alphabet.spell(text) for text in texts]
        plains = (self.hypotheses[option].plain[window.start : window.stop] for option in options)
        return [sample.layout.printed(run, plain, text) for plain, text in zip(plains, texts, strict=True)]

    def excerpts(self, options: Sequence[int], before: int, after: int) -> Iterator[Excerpt]:
        first = self.hypotheses[options[0]]
        cipher, pack = first.sample.cipher, first.sample.pack
        differing: dict[range, list[int]] = {}
        for option in options[1:]:
            places = [
                at
                for at in differences(first.plain, self.hypotheses[option].plain)
                if not cipher.features[at] & REPEATED
            ]
            for window in _windows(places, len(cipher), before, after):
                differing.setdefault(window, [options[0]]).append(option)
        for window, own in differing.items():
            # Only a text that shows its spaces is likely to end with a whole word.
            end = pack.alphabet.ids(" " * (cipher.spaced and window.stop == len(cipher)))
            texts = [worded(cipher, self.hypotheses[at].plain[window.start : window.stop], pack) + end for at in own]
            features = (
                cipher.features[window.start : window.stop + 1]
                if cipher.spaced
                else no_features(2 * len(window), MAY_OPEN)
            )
            yield Excerpt(own, texts, features, partial(self._printed, own, window, texts))

    def ranked(self) -> list[tuple[Hypothesis, float]]:
        """Best first, each with its probability among them."""
        shares = probabilities(self.costs)
        return [(self.hypotheses[at], shares[at]) for at in sorted(range(len(shares)), key=self.costs.__getitem__)]

    def worth_rescoring(self, unknown_cost: float) -> bool:
        return self.hypotheses[0].cost < unknown_cost + tuning.HOPELESS_SHORTFALL

    def is_close(self, rescorer: Rescorer, unknown_cost: float) -> bool:
        """Whether a slow rescorer could change the answer, or settle a doubt about one that may well be language."""
        close = self.shortlist(rescorer)
        doubt = 1 - probabilities([self.costs[at] for at in close])[0]
        return doubt > tuning.WORTH_LOADING and self.hypotheses[0].cost < unknown_cost + tuning.HOPELESS_SHORTFALL / 2
