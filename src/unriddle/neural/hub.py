"""Where a pretrained model's files are. Only this module can touch the network, and it imports no PyTorch."""

import os
import re
from functools import lru_cache
from pathlib import Path

from unriddle.errors import InputError
from unriddle.neural.extras import require
from unriddle.options import Folder, Options

DATA_FILES = ["*.json", "*.model", "*.safetensors", "*.txt", "README.md"]

_LANGUAGES = re.compile(r"\A---\n(?:.*\n)*?language:((?:.*\n)(?:\s*- .*\n)*)")


def refusal(name: Folder, error: Exception) -> InputError:
    return InputError(f"--lm cannot load {os.fspath(name)!r}: {str(error).strip().partition(chr(10))[0]}")


@lru_cache(maxsize=4)
def _fetched(name: str) -> Path:
    """Data only, and from here: given a name, transformers would ask the hub to convert weights of other kinds."""
    require("--lm with a name on the hub", "lm", "huggingface_hub")
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    try:
        return Path(str(snapshot_download(name, allow_patterns=DATA_FILES, ignore_patterns=["*/*"])))
    except Exception as error:  # the hub's client has many of its own
        raise refusal(name, error) from error


def model_folder(name: Folder) -> Path:
    """The folder of this name, or of the model of this name on the hub."""
    require("--lm", "lm", "torch", "tokenizers")
    folder = Path(name) if Path(name).is_dir() else _fetched(os.fspath(name))
    if not (folder / "config.json").is_file():
        raise refusal(name, ValueError("it has no config.json"))
    return folder


@lru_cache(maxsize=8)
def _reads(folder: Path, language: str) -> bool:
    """Whether a model's card lists this language, or lists none."""
    card = folder / "README.md"
    listed = _LANGUAGES.match(card.read_text(encoding="utf-8", errors="replace")) if card.is_file() else None
    return listed is None or language in re.findall(r"\w+", listed[1])


def chosen_model(options: Options, language: str) -> Path | None:
    """That of `--lm` or else, if it reads the pack's language, of UNRIDDLE_LM. An empty name means none."""
    if options.lm is not None:
        return model_folder(options.lm) if os.fspath(options.lm) else None
    if options.effort == "fast" or not (name := os.environ.get("UNRIDDLE_LM")):
        return None
    return folder if _reads(folder := model_folder(name), language) else None
