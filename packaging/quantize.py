"""Write a pretrained model with each row of its matrices rounded to 8 bits: quantize.py SOURCE OUT."""

import json
import shutil
import sys
from pathlib import Path

from safetensors.torch import save_file

from unriddle.neural.llama import is_plain_llama, rounded_weights


def quantize(source: Path, out: Path) -> None:
    if not is_plain_llama(json.loads((source / "config.json").read_bytes())):
        sys.exit("the bundle can carry only a model of the Llama family, such as SmolLM2")
    shutil.copytree(source, out, ignore=shutil.ignore_patterns("*.safetensors"))
    save_file(rounded_weights(source), out / "model.safetensors")


if __name__ == "__main__":
    quantize(Path(sys.argv[1]), Path(sys.argv[2]))
