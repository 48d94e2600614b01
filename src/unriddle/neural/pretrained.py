"""A pretrained causal language model as the judge of close calls. Only this module can touch the network."""

import os
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from unriddle.errors import InputError

LONGEST = 512  # tokens
DATA_FILES = ["*.json", "*.model", "*.safetensors", "*.txt"]

_lock = threading.Lock()


def _folder(name: str) -> str:
    """Fetch data only, and here: given a name, transformers would ask the hub to convert weights of other kinds."""
    if Path(name).is_dir():
        return name
    import huggingface_hub

    return str(huggingface_hub.snapshot_download(name, allow_patterns=DATA_FILES, ignore_patterns=["*/*"]))


class Pretrained:
    def __init__(self, name: str) -> None:
        try:
            import torch
            import transformers
        except ImportError as error:
            raise InputError(
                '--lm needs the extra "lm", which the bundle lacks: in a checkout, run pip install ".[lm]"'
            ) from error
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            folder, safely = _folder(name), {"local_files_only": True, "trust_remote_code": False}
            self.model = transformers.AutoModelForCausalLM.from_pretrained(folder, use_safetensors=True, **safely)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        except Exception as error:  # the hub's client and each kind of model have their own
            raise InputError(f"--lm cannot load {name!r}: {str(error).strip().partition(chr(10))[0]}") from error
        self.model.to(torch.float32).eval()

    def costs(self, texts: Sequence[str]) -> list[float]:
        """What each text costs, in nats, at the start of a document."""
        import torch

        with _lock:
            lead = self.tokenizer.bos_token_id
            opening = self.tokenizer.encode("\n") if lead is None else [lead]
            rows = [(opening + self.tokenizer.encode(text, add_special_tokens=False))[:LONGEST] for text in texts]
        costs = []
        with torch.inference_mode():
            for start in range(0, len(rows), 8):
                group = rows[start : start + 8]
                tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in group], batch_first=True)
                logits = self.model(tokens, use_cache=False).logits
                for row, own, predicted in zip(group, tokens, logits, strict=True):
                    loss = torch.nn.functional.cross_entropy(
                        predicted[: len(row) - 1], own[1 : len(row)], reduction="sum"
                    )
                    costs.append(loss.item())
        return costs


@lru_cache(maxsize=1)
def _cached(name: str) -> Pretrained:
    return Pretrained(name)


def pretrained(name: str | os.PathLike[str]) -> Pretrained:
    """The model of this name on the hub, or in this folder, loaded once."""
    with _lock:
        return _cached(os.fspath(name))
