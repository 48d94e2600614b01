"""A pack's fitted weights, each under the name of its model and of its feature."""

from collections.abc import Mapping
from typing import Any

Calibration = dict[str, dict[str, float]]

# Packs from before 0.3.0 have rows of numbers under "weights". These are the model and the features of each row.
_ROWS = {
    "ngrams": ("cipher", ["scale"]),
    "gap-ngrams": ("gaps", ["scale"]),
    "readings": ("cipher/gap", ["prior", "opinion"]),
    "gap": ("gaps/gap", ["prior", "opinion"]),
    "unshuffled": ("unshuffled", ["bias", "log_odds", "unlisted"]),
    "confidence": (
        "exact",
        ["bias", "log_odds", "high_log_odds", "cost_ratio", "key_share", "disagreed", "short_segment", "homophonic"],
    ),
}


def read_calibration(manifest: Mapping[str, Any]) -> Calibration:
    found: Calibration = {}
    for row, weights in manifest["weights"].items():
        model, features = _ROWS[row]
        found[model] = dict(zip(features, map(float, weights), strict=True))
    for job in ("cipher", "gaps"):
        if f"{job}/gap" in found and job in found:  # these weighed costs that had not been scaled
            found[f"{job}/gap"]["prior"] /= found[job]["scale"]
    for model, weights in manifest.get("calibration", {}).items():
        found[model] = {feature: float(weight) for feature, weight in weights.items()}
    return found
