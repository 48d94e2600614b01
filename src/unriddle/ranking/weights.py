"""The linear models that `unriddle train` fits for each pack, with the weights for a pack that lacks its own."""

from collections.abc import Mapping
from typing import NamedTuple

from unriddle.lm.pack import Pack
from unriddle.ranking.probability import logistic

Features = Mapping[str, float]


class LinearModel(NamedTuple):
    name: str  # in the manifest
    defaults: Features

    def weights(self, pack: Pack) -> dict[str, float]:
        fitted = pack.calibration.get(self.name, {})
        return {feature: fitted.get(feature, default) for feature, default in self.defaults.items()}

    def probability(self, pack: Pack, features: Features) -> float:
        """As a logistic regression."""
        return logistic(sum(weight * features[feature] for feature, weight in self.weights(pack).items()))


# N-gram costs overstate their differences, and are scaled before they are taken as probabilities.
CIPHER_SCALE = LinearModel("cipher", {"scale": 0.85})
GAP_SCALE = LinearModel("gaps", {"scale": 0.85})

# Whether a cipher's reading is nine-tenths right; then, given that, whether it is exact. See `decipher.confidence`.
SOLVED = LinearModel(
    "solved",
    {
        "bias": 0.0,
        "margin": 1.5,
        "cost_ratio": -2.0,
        "high_cost_ratio": -4.0,
        "unexplained": -8.0,
        "tenth_unexplained": -1.0,
        "strays": -8.0,
        "suspect": -4.0,
        "log_odds": 0.2,
        "rule_key": 1.0,
        "plain": 1.0,
        "disagreed": -1.0,
        "short_segment": -0.5,
        "homophonic": -0.5,
    },
)
EXACT = LinearModel(
    "exact",
    {
        "bias": 0.0,
        "log_odds": 0.9,
        "high_log_odds": -0.3,
        "cost_ratio": -2.0,
        "key_share": -0.5,
        "disagreed": -2.0,
        "short_segment": -0.5,
        "homophonic": -2.0,
        "unexplained": -1.0,
        "strays": -1.0,
        "suspect": -0.5,
    },
)
# Whether an unshuffled text is exact. See `unshuffling.unshuffle`.
UNSHUFFLED = LinearModel(
    "unshuffled", {"bias": -0.3, "log_odds": 0.9, "unlisted": -0.5, "unexplained": -1.0, "unexplained_share": -8.0}
)
