"""The linear models that `unriddle train` fits for each pack, with the weights for a pack that lacks its own."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from unriddle.lm.pack import Pack
from unriddle.ranking.probability import logistic

Features = Mapping[str, float]

PRETRAINED = "pretrained"  # the name of that rescorer


class LinearModel(NamedTuple):
    name: str  # in the manifest
    defaults: Features

    def weights(self, pack: Pack) -> dict[str, float]:
        fitted = pack.calibration.get(self.name, {})
        return {feature: fitted.get(feature, default) for feature, default in self.defaults.items()}

    def after(self, judges: Container[str], pack: Pack) -> "LinearModel":
        """The model for an answer that these rescorers have judged: with a pretrained one, it has other weights."""
        return LinearModel(f"{self.name}/{PRETRAINED}", self.weights(pack)) if PRETRAINED in judges else self

    def probability(self, pack: Pack, features: Features) -> float:
        """As a logistic regression."""
        return logistic(sum(weight * features[feature] for feature, weight in self.weights(pack).items()))


# N-gram costs overstate their differences, and are scaled before they are taken as probabilities.
CIPHER_SCALE = LinearModel("cipher", {"scale": 0.85})
GAP_SCALE = LinearModel("gaps", {"scale": 0.85})


class Confidence(NamedTuple):
    """Whether a cipher's reading is nine-tenths right; and then, given that, whether it is exact."""

    solved: LinearModel
    exact: LinearModel


# The features are those of `decipher.confidence`. A reading that is language from end to end goes wrong in other ways
# than one with a part that is not, so each kind has its own models.
WHOLE = Confidence(
    LinearModel(
        "solved",
        {
            "bias": 0.0,
            "log_odds": 0.5,
            "cost_ratio": -1.0,
            "disagreed": -0.5,
            "short_segment": -0.5,
            "homophonic": -1.0,
            "unchanged": 2.0,
            "margin": 1.5,
            "margin_share": 1.0,
            "rule_key": 1.0,
        },
    ),
    LinearModel(
        "exact",
        {
            "bias": 0.0,
            "log_odds": 0.9,
            "cost_ratio": -1.0,
            "disagreed": -1.0,
            "short_segment": -0.5,
            "homophonic": -1.0,
            "unchanged": 2.0,
            "high_log_odds": -0.4,
            "key_share": 0.0,
            "unexplained": -0.7,
            "suspect": -1.0,
        },
    ),
)
PARTIAL = Confidence(
    LinearModel(
        "partly-solved",
        {
            "bias": 0.0,
            "log_odds": 0.2,
            "cost_ratio": -1.0,
            "disagreed": -0.5,
            "homophonic": -1.0,
            "unchanged": 2.0,
            "in_clear": -1.0,
            "flag": 1.0,
            "margin": 0.8,
            "margin_share": 1.0,
            "unexplained": -3.0,
            "much_unexplained": -10.0,
            "mostly_unexplained": -12.0,
            "mostly_gaps": -15.0,
            "signs": -15.0,
            "long_gaps": -4.0,
            "suspect": -2.0,
            "rule_key": 0.0,
        },
    ),
    LinearModel(
        "partly-exact",
        {
            "bias": 0.0,
            "log_odds": 0.5,
            "cost_ratio": -1.0,
            "homophonic": -1.0,
            "unchanged": 2.0,
            "in_clear": -4.0,
            "flag": 1.0,
            "high_log_odds": -0.3,
            "unexplained": -0.7,
            "signs": -1.0,
            "suspect": -1.0,
        },
    ),
)
# Whether an unshuffled text is exact. See `unshuffling.unshuffle`.
UNSHUFFLED = LinearModel(
    "unshuffled", {"bias": -0.3, "log_odds": 0.9, "unlisted": -0.5, "unexplained": -1.0, "unexplained_share": -8.0}
)
