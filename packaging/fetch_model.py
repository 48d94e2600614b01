"""Copy a pretrained model into the build's context: fetch_model.py OUT [NAME_OR_DIR].

It runs on the host, with nothing but Python. The default model is the one that build/bundle-model.txt locks.
"""

import hashlib
import os
import shutil
import sys
from pathlib import Path
from urllib.request import urlopen

LOCK = Path(__file__).parents[1] / "build/bundle-model.txt"


def fetch(out: Path, wanted: str) -> None:
    lines = LOCK.read_text(encoding="utf-8").splitlines()
    (name, revision), *files = (line.split() for line in lines if not line.startswith("#"))
    out.mkdir(parents=True)
    if wanted and Path(wanted).is_dir():
        for path in Path(wanted).iterdir():
            if path.name in dict(files) or path.suffix == ".safetensors" or path.name.startswith(("LICEN", "NOTICE")):
                shutil.copyfile(path, out / path.name)
        return
    locked = wanted in ("", name)
    source = f"{name}/resolve/{revision}" if locked else f"{wanted}/resolve/main"
    for file, checksum in files:
        with urlopen(
            f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co')}/{source}/{file}", timeout=300
        ) as reply:
            data = reply.read()
        if locked and hashlib.sha256(data).hexdigest() != checksum:
            sys.exit(f"{file} of {name} does not match its locked checksum")
        (out / file).write_bytes(data)


if __name__ == "__main__":
    try:
        fetch(Path(sys.argv[1]), "".join(sys.argv[2:]))
    except OSError as error:
        sys.exit(f"cannot fetch the pretrained model: {error}")
