"""A pretrained causal language model: what it charges for rival texts. Importing this module imports PyTorch."""

import json
import threading
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Protocol

from tokenizers import Tokenizer
from torch import Tensor

from unriddle.kernels.deadline import Deadline
from unriddle.neural.extras import require
from unriddle.neural.hub import refusal
from unriddle.neural.inference import one_thread
from unriddle.neural.llama import Llama, Tokens, is_plain_llama
from unriddle.text.sequences import shared_opening

LONGEST = 400  # tokens of one text
PASS = 160  # predictions that make a pass worth its while; it bounds the memory and the wait for a deadline
ROWS = 24  # of logits at a time, as each has the size of the vocabulary

Step = tuple[Tokens, int]  # a prefix and the token after it

_lock = threading.Lock()


class Session(Protocol):
    def prepare(self, prefixes: Sequence[Tokens]) -> None:
        """Run the model on these."""

    def next_logits(self, prefixes: Sequence[Tokens]) -> Tensor:
        """For each of some prefixes that were last prepared, a logit for every token that could come next."""


def step_costs(session: Session, steps: Iterable[Step]) -> dict[Step, float]:
    """What each token costs after its prefix, in one pass."""
    wanted: dict[Tokens, list[int]] = {}
    for prefix, token in dict.fromkeys(steps):
        wanted.setdefault(prefix, []).append(token)
    prefixes, costs = list(wanted), dict[Step, float]()
    with one_thread():
        session.prepare(prefixes)
        for start in range(0, len(prefixes), ROWS):
            some = prefixes[start : start + ROWS]
            for prefix, row in zip(some, session.next_logits(some).log_softmax(1).numpy(), strict=True):
                costs |= {(prefix, token): -float(row[token]) for token in wanted[prefix]}
    return costs


class Pretrained:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.model: Any
        if is_plain_llama(config) and (folder / "tokenizer.json").is_file():
            self.model, self.tokenizer = Llama(folder, config), Tokenizer.from_file(str(folder / "tokenizer.json"))
        else:
            require("a model that is not of the Llama family", "lm", "transformers")
            from unriddle.neural.other_models import TransformersModel

            self.model = TransformersModel(folder)
            self.tokenizer = self.model.tokenizer
        start = config.get("bos_token_id")
        self.opening: Tokens = (start,) if isinstance(start, int) else self._encoded("\n")

    def _encoded(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def tokens(self, text: str) -> Tokens:
        """Of a text at the start of a document."""
        return (self.opening + self._encoded(text))[:LONGEST]

    def session(self) -> Session:
        session: Session = self.model.session()
        return session

    @cached_property
    def pieces(self) -> dict[str, int]:
        """The tokens that are letters, with or without a space before them, by their text."""
        texts = self.tokenizer.decode_batch(
            [[*self.opening, token] for token in range(self.tokenizer.get_vocab_size())], False
        )
        lead = self.tokenizer.decode(list(self.opening), False)
        own = (text.removeprefix(lead) for text in texts)
        return {text: token for token, text in enumerate(own) if text.removeprefix(" ").isalpha()}

    def _steps(self, rivals: Sequence[str]) -> list[list[Step]]:
        """Those of each text, after the opening that they share."""
        rows = list(map(self.tokens, rivals))
        shared = shared_opening(rows)
        return [[(row[:at], row[at]) for at in range(shared, len(row))] for row in rows]

    def costs(self, session: Session, groups: Sequence[Sequence[str]], deadline: Deadline) -> list[Sequence[float]]:
        """For each group of rival texts, what each costs, give or take a constant. It stops at the deadline."""
        found: list[Sequence[float]] = []
        waiting: list[list[list[Step]]] = []
        for number, rivals in enumerate(groups, 1):
            if deadline.expired:
                break
            waiting.append(self._steps(rivals))
            steps = dict.fromkeys(step for group in waiting for text in group for step in text)
            if len(steps) >= PASS or number == len(groups):
                costs = step_costs(session, steps)
                found += [[sum(map(costs.__getitem__, text)) for text in group] for group in waiting]
                waiting = []
        return found


@lru_cache(maxsize=1)
def _cached(folder: Path) -> Pretrained:
    try:
        with one_thread():
            return Pretrained(folder)
    except Exception as error:  # each kind of model and file has its own
        raise refusal(folder, error) from error


def pretrained(folder: Path) -> Pretrained:
    """The model in this folder, loaded once."""
    with _lock:
        return _cached(folder)
