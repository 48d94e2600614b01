"""The rescorers, and which of them a request gets. Each imports PyTorch only when it has something to judge."""

import sys
from collections.abc import Sequence
from functools import lru_cache

from unriddle.kernels.deadline import Deadline
from unriddle.lm.pack import LSTM_TABLES, Pack
from unriddle.neural.word_lstm import WordLSTM
from unriddle.options import Folder, Options
from unriddle.ranking.rescoring import Excerpt, Rescorer, Settings

IMPORT_SECONDS = 2.0


def torch_in_time(deadline: Deadline) -> bool:
    """Whether PyTorch can be had without overrunning the time limit."""
    return bool(deadline.remaining > IMPORT_SECONDS * ("torch" not in sys.modules))


@lru_cache(maxsize=8)
def word_lstm(pack: Pack) -> WordLSTM:
    with pack.reading():
        return WordLSTM(
            pack.scorer, {name: pack.table(name) for name in LSTM_TABLES}, **pack.networks["reader"]["shape"]
        )


class LSTMRescorer:
    """Its opinion is a correction to the n-grams' cost of each word."""

    settings = Settings("lstm", {"prior": 1.0, "opinion": 0.85}, before=96, after=48, margin=6.5, most=24)

    def __init__(self, pack: Pack) -> None:
        self.pack = pack

    def costs(self, excerpts: Sequence[Excerpt], deadline: Deadline) -> list[Sequence[float]]:
        lstm = word_lstm(self.pack)
        return [lstm.corrections(each.texts, each.features) for each in excerpts if not deadline.expired]


class GapRescorer:
    """Its opinion is the gap network's cost for each symbol at which the texts differ."""

    settings = Settings("gap", {"prior": 0.95, "opinion": 0.08}, before=16, after=16, margin=5.0, most=24)

    def __init__(self, pack: Pack) -> None:
        self.pack = pack

    def costs(self, excerpts: Sequence[Excerpt], deadline: Deadline) -> list[Sequence[float]]:
        if not torch_in_time(deadline):
            return []
        deadline.stage = "asking the gap network"
        from unriddle.neural.inference import difference_costs

        return difference_costs(self.pack, [each.texts for each in excerpts])


class SpellerRescorer:
    """Its opinion is by how much the speller's cost for a text's last word exceeds the spelling n-grams'."""

    settings = Settings("speller", {"prior": 1.0, "opinion": 0.35}, before=16, after=0, margin=5.0, most=24)

    def __init__(self, pack: Pack) -> None:
        self.pack = pack

    def costs(self, excerpts: Sequence[Excerpt], deadline: Deadline) -> list[Sequence[float]]:
        if not torch_in_time(deadline):
            return []
        from unriddle.neural.inference import spelling_corrections

        return [spelling_corrections(self.pack, each.texts) for each in excerpts]


class PretrainedRescorer:
    """Its opinion is a pretrained causal model's cost for the texts as they would be printed."""

    settings = Settings("pretrained", {"prior": 0.65, "opinion": 0.3}, before=150, after=40, margin=5.5, most=8)

    def __init__(self, pack: Pack, model: Folder) -> None:
        self.pack, self.model = pack, model

    def costs(self, excerpts: Sequence[Excerpt], deadline: Deadline) -> list[Sequence[float]]:
        deadline.stage = "asking the pretrained model"
        from unriddle.neural.pretrained import pretrained
        from unriddle.neural.truecasing import truecased

        model = pretrained(self.model)
        return [model.costs(truecased(each.printed(), self.pack)) for each in excerpts if not deadline.expired]


def own_rescorers(pack: Pack, options: Options) -> list[Rescorer]:
    """The pack's networks that this effort pays for, the cheapest first."""
    rescorers: list[Rescorer] = [LSTMRescorer(pack)] if "reader" in pack.networks else []
    if options.effort == "deep" and "gap" in pack.networks:
        rescorers.append(GapRescorer(pack))
    return rescorers


def pretrained_rescorers(pack: Pack, options: Options) -> list[Rescorer]:
    return [] if options.lm is None else [PretrainedRescorer(pack, options.lm)]
