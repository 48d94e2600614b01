"""The rescorers, and which of them a request gets. Each imports PyTorch only when it has something to judge."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from unriddle.kernels.deadline import Deadline
from unriddle.lm.pack import LSTM_TABLES, Pack
from unriddle.neural.extras import require, torch_at_hand
from unriddle.neural.hub import chosen_model
from unriddle.neural.word_lstm import WordLSTM
from unriddle.options import Options
from unriddle.ranking.probability import log_add
from unriddle.ranking.rescoring import Excerpt, Rescorer, Settings
from unriddle.ranking.weights import PRETRAINED

if TYPE_CHECKING:
    from unriddle.neural.pretrained import Pretrained, Session

TOGETHER = 3  # blanks; the leads of more would overflow the tree of tokens, and be run again at each step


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
        if not torch_at_hand(deadline):
            return []
        deadline.stage = "asking the gap network"
        from unriddle.neural.inference import difference_costs

        return difference_costs(self.pack, [each.texts for each in excerpts])


class PretrainedRescorer:
    """Its opinion is a pretrained causal model's cost for the texts as they would be printed."""

    settings = Settings(PRETRAINED, {"prior": 0.6, "opinion": 0.35}, before=150, after=96, margin=6.5, most=12)

    def __init__(self, pack: Pack, folder: Path) -> None:
        self.pack, self.folder = pack, folder

    @cached_property
    def _loaded(self) -> "tuple[Pretrained, Session]":
        """One session serves a request, so that the tokens which its calls share are run once."""
        from unriddle.neural.pretrained import pretrained

        return (model := pretrained(self.folder)), model.session()

    def costs(self, excerpts: Sequence[Excerpt], deadline: Deadline) -> list[Sequence[float]]:
        if not torch_at_hand(deadline):
            return []
        deadline.stage = "asking the pretrained model"
        from unriddle.neural.truecasing import truecased

        model, session = self._loaded
        groups = [truecased(each.printed(), self.pack) for each in excerpts]
        found = model.costs(session, [[way for ways in group for way in ways] for group in groups], deadline)
        return [
            [log_add([next(costs) for _ in ways]) for ways in group]
            for group, costs in zip(groups, map(iter, found), strict=False)
        ]

    def spell(self, blanks: Sequence[tuple[str, str, str]], width: int, deadline: Deadline) -> list[list[str]]:
        """The words that the model writes for each `restricted.Blank`; none at all if there is no time."""
        if not blanks or not torch_at_hand(deadline):
            return []
        from unriddle.neural.restricted import Blank, spell

        costs = dict(zip(self.pack.alphabet.letters, self.pack.unigram_costs, strict=False))
        groups = ([Blank(*each) for each in blanks[at : at + TOGETHER]] for at in range(0, len(blanks), TOGETHER))
        return [words for group in groups for words in spell(*self._loaded, group, costs, width, deadline)]


def own_rescorers(pack: Pack, options: Options) -> list[Rescorer]:
    """The pack's networks that this effort pays for, the cheapest first."""
    rescorers: list[Rescorer] = [LSTMRescorer(pack)] if "reader" in pack.networks else []
    if options.effort == "deep" and "gap" in pack.networks:
        require("--effort deep", "torch", "torch", "safetensors")
        rescorers.append(GapRescorer(pack))
    return rescorers


def pretrained_rescorer(pack: Pack, options: Options) -> PretrainedRescorer | None:
    """A wrong name fails here, on every text, but the model is loaded only for a close call."""
    folder = chosen_model(options, pack.language)
    return PretrainedRescorer(pack, folder) if folder else None
