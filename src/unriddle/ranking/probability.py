"""Between costs, in nats, and probabilities."""

import math
from collections.abc import Sequence

MOST_LOG_ODDS = 9.0  # that a search can vouch for, as it lists only the readings that come close


def probabilities(costs: Sequence[float]) -> list[float]:
    """They add up to 1."""
    least = min(costs)
    weights = [math.exp(least - cost) for cost in costs]
    total = sum(weights)
    return [weight / total for weight in weights]


def log_add(costs: Sequence[float]) -> float:
    """The cost of an event that can come about in any of these ways."""
    least = min(costs)
    return least - math.log(sum(math.exp(least - cost) for cost in costs))


def cost_of(probability: float) -> float:
    """Finite even for a probability of 0."""
    return -math.log(max(probability, 1e-99))


def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -50)))


def log_odds(probability: float) -> float:
    return max(min(cost_of(1 - probability) - cost_of(probability), MOST_LOG_ODDS), -MOST_LOG_ODDS)
