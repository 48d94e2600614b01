"""Fitting a linear model to choices among options (conditional logit)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unriddle.ranking.weights import Features, LinearModel

FIRMNESS = 0.5  # of the pull towards the default weights


class Question(NamedTuple):
    """An option's cost is the weighted sum of its features."""

    options: Sequence[Features]
    right: int


def yes_or_no(features: Features, yes: bool) -> Question:
    """For a logistic regression, in which the weighted sum is the log-odds of yes."""
    return Question([features, dict.fromkeys(features, 0.0)], int(yes))


def fit(model: LinearModel, questions: Sequence[Question]) -> dict[str, float]:
    """The weights under which the right options are likeliest, by Newton's method."""
    defaults = np.array(list(model.defaults.values()), float)
    fitted, tables = defaults.copy(), []
    for options, right in questions:
        rows = np.array([[option[feature] for feature in model.defaults] for option in options], float)
        tables.append(rows - rows[right])
    for _ in range(40):
        slope, curve = FIRMNESS * (fitted - defaults), FIRMNESS * np.eye(len(defaults))
        for table in tables:
            shares = np.exp((costs := table @ fitted).min() - costs)
            shares /= shares.sum()
            mean = shares @ table
            slope -= mean
            curve += (table - mean).T * shares @ (table - mean)
        step = np.linalg.solve(curve, slope)
        fitted -= step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-4:
            break
    return {feature: round(float(weight), 4) for feature, weight in zip(model.defaults, fitted, strict=True)}
