"""From costs to chances, under the weights that a pack was calibrated with."""

import math
from collections.abc import Sequence

from unriddle import tuning
from unriddle.errors import InputError
from unriddle.lm.pack import Pack


def chances(costs: Sequence[float]) -> list[float]:
    """Probabilities that add up to 1."""
    least = min(costs)
    odds = [math.exp(least - cost) for cost in costs]
    total = sum(odds)
    return [each / total for each in odds]


def cost_of(chance: float) -> float:
    """Finite even for a chance of 0."""
    return -math.log(max(chance, 1e-99))


def logistic(odds: float) -> float:
    return 1 / (1 + math.exp(-max(odds, -50)))


def log_odds(chance: float) -> float:
    """Bounded, because a search lists only the readings that come close."""
    return max(min(math.log(max(chance, 1e-9) / max(1 - chance, 1e-9)), tuning.MOST_LOG_ODDS), -tuning.MOST_LOG_ODDS)


def weights(pack: Pack, name: str) -> Sequence[float]:
    """The pack's own, or neutral ones if it had too little text to be calibrated on."""
    fitted = pack.weights.get(name, tuning.NEUTRAL_WEIGHTS[name])
    if len(fitted) != len(tuning.NEUTRAL_WEIGHTS[name]):
        raise InputError(f"the model pack {pack.folder} is damaged: it has the wrong number of weights for {name}")
    return fitted


def weighed(pack: Pack, name: str, features: Sequence[float]) -> float:
    return sum(weight * feature for weight, feature in zip(weights(pack, name), features, strict=True))
