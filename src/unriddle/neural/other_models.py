"""Causal models of any other kind, through transformers. Rivals' shared tokens are run again for each."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from unriddle.neural.llama import Tokens

SAFELY = {"local_files_only": True, "trust_remote_code": False}


class TransformersModel:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.model = transformers.AutoModelForCausalLM.from_pretrained(folder, use_safetensors=True, **SAFELY)
        self.model.to(torch.float32).eval()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **SAFELY).backend_tokenizer

    def session(self) -> "WholeTexts":
        return WholeTexts(self.model)


class WholeTexts:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.logits: dict[Tokens, Tensor] = {}

    def prepare(self, prefixes: Sequence[Tokens]) -> None:
        self.logits = {}
        for longest in sorted(prefixes, key=len, reverse=True):
            if longest not in self.logits:
                rows = self.model(torch.tensor([longest]), use_cache=False).logits[0]
                self.logits |= {own: rows[len(own) - 1].clone() for own in prefixes if own == longest[: len(own)]}

    def next_logits(self, prefixes: Sequence[Tokens]) -> Tensor:
        return torch.stack([self.logits[prefix] for prefix in prefixes])
