"""What the chances that a reading is solved, and that it is exact, are logistic functions of."""

import math
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher.answer import Answer
from unriddle.decipher.hypothesis import typical_cost
from unriddle.decipher.solving import Outcome
from unriddle.ranking.probability import log_odds
from unriddle.ranking.weights import Features


class Evidence(NamedTuple):
    solved: Features  # for `ranking.weights.SOLVED`
    exact: Features  # and for EXACT


def evidence(answer: Answer, share: float, outcome: Outcome) -> Evidence:
    """`share` is the answer's probability among all the readings that the search met."""
    best = answer.hypothesis
    sample, cipher = best.sample, best.sample.cipher
    typical = typical_cost(cipher, sample.pack, sample.fresh)
    # How hard the part that is taken as language reads: 0 for ordinary prose.
    explained = max(sample.fresh - sum(len(run) for run, _ in best.unexplained), 0)
    language_cost = best.text_cost - sum(cost for _, cost in best.unexplained)
    cost_ratio = min(language_cost / typical_cost(cipher, sample.pack, explained) - 1, 1.5) if explained else 1.5
    unexplained = sum(len(run) for run, _ in answer.unexplained)
    strays = sum(map(len, answer.strays))
    suspect_cost = best.suspect()[0]
    edges = [0, *best.key.changes, len(cipher)]
    shared = {
        "bias": 1,
        "log_odds": log_odds(share),
        "cost_ratio": cost_ratio,
        "disagreed": not outcome.agreed,
        "short_segment": len(edges) > 2 and min(map(int.__sub__, edges[1:], edges)) < tuning.FEW_WORDS,
        "homophonic": cipher.homophonic,
    }
    solved = {
        "margin": math.asinh((outcome.unknown_cost - best.cost) / 10),
        "high_cost_ratio": max(cost_ratio - 0.5, 0),
        "unexplained": unexplained / len(answer.plain),
        "tenth_unexplained": min(10 * unexplained / len(answer.plain), 2),
        "strays": strays / len(answer.plaintext),
        "suspect": min(suspect_cost / (typical + 50), 1),
        "rule_key": best.key.cost < tuning.RULE_COST,
        "plain": answer.plaintext == answer.layout.text,
    }
    exact = {
        "high_log_odds": max(log_odds(share) - 3, 0),
        # How loosely the text pins the key.
        "key_share": min(best.key.cost / typical, 2) * (not cipher.homophonic),
        "unexplained": math.log1p(unexplained / 4),
        "strays": math.log1p(strays),
        "suspect": math.log1p(suspect_cost / 20),
    }
    return Evidence(shared | solved, shared | exact)
