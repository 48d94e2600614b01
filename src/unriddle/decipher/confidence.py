"""What the chances that a reading is solved, and that it is exact, are logistic functions of."""

import math
from array import array
from operator import sub
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher.answer import Answer
from unriddle.decipher.hypothesis import Hypothesis, typical_cost
from unriddle.decipher.solving import Outcome
from unriddle.kernels.word_costs import worst_stretch
from unriddle.layouts.strays import LONGEST_GAP
from unriddle.ranking.probability import log_odds
from unriddle.ranking.weights import PARTIAL, WHOLE, Confidence, Features
from unriddle.text.flags import BRACES

FEW = 15  # positions; about as many as a name, or the tail of a flag, leaves unexplained


class Evidence(NamedTuple):
    models: Confidence
    solved: Features
    exact: Features


def _cost_ratio(hypothesis: Hypothesis) -> float:
    """How hard the part that is taken as language reads: 0 for ordinary prose."""
    sample = hypothesis.sample
    length = sample.fresh - sum(len(run) for run, _ in hypothesis.unexplained)
    cost = hypothesis.text_cost - sum(cost for _, cost in hypothesis.unexplained)
    return min(cost / typical_cost(sample.cipher, sample.pack, length) - 1, 1) if length > 0 else 1


def _reads_in_clear(hypothesis: Hypothesis) -> bool:
    """Whether some words read far better as they stand than deciphered."""
    clear = hypothesis.sample.clear_profile
    losses = array("f", map(sub, hypothesis.profile.costs, clear.costs if clear else ()))
    return bool(worst_stretch(losses)[0] > 2 * tuning.SWITCH_COST)


def evidence(answer: Answer, share: float, outcome: Outcome) -> Evidence:
    """`share` is the answer's probability among all the readings that the search met."""
    best = answer.hypothesis
    sample, cipher = best.sample, best.sample.cipher
    typical, margin = typical_cost(cipher, sample.pack, sample.fresh), outcome.unknown_cost - best.cost
    unexplained = sum(len(run) for run, _ in answer.unexplained)
    signs = sum(len(run) for run in answer.strays if len(run) <= LONGEST_GAP)  # inside words, or in a symbol's place
    long_gaps = sum(map(len, answer.strays)) - signs
    suspect, edges = best.suspect()[0], [0, *best.key.changes, len(cipher)]
    key_cost = best.key.cost + sample.layer.key_cost
    by_rule = key_cost < tuning.RULE_COST
    shared = {
        "bias": 1,
        "log_odds": log_odds(share),
        "cost_ratio": _cost_ratio(best),
        "disagreed": not (outcome.agreed or by_rule),
        "short_segment": len(edges) > 2 and min(map(sub, edges[1:], edges)) < tuning.FEW_WORDS,
        "homophonic": cipher.homophonic,
        "unchanged": answer.written == answer.layout.text and not sample.layer.key_cost,
        "flag": bool(sample.asides),
        "in_clear": _reads_in_clear(best),
    }
    solved = {
        "margin": math.asinh(margin / 10),
        "margin_share": max(min(margin / typical, 1.5), -1),
        "unexplained": unexplained / len(answer.plain),
        "much_unexplained": min(max(unexplained - FEW, 0) / len(answer.plain), 0.3),
        "mostly_unexplained": max((unexplained - FEW) / len(answer.plain) - 0.5, 0),
        "mostly_gaps": max(long_gaps / len(answer.written) - 0.6, 0),
        "signs": min(signs / len(answer.written), 0.3),
        "long_gaps": long_gaps / len(answer.written),
        "suspect": min(suspect / (typical + 50), 1),
        "rule_key": by_rule,
    }
    exact = {
        "high_log_odds": max(log_odds(share) - 3, 0),
        "key_share": min(key_cost / typical, 2) * (not cipher.homophonic),  # how loosely the text pins the key
        "unexplained": math.log1p(unexplained / 4),
        "signs": math.log1p(signs),
        "suspect": math.log1p(max(suspect - 2 * tuning.SWITCH_COST, 0) / 20),
    }
    partial = unexplained > FEW or answer.strays or shared["in_clear"] or BRACES.search(answer.written)
    return Evidence(PARTIAL if partial else WHOLE, shared | solved, shared | exact)
