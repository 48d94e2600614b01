"""Set aside what only the neural models need: layers.py FROZEN_FOLDER.

In the full bundle it moves to `neural/`, which is unpacked when it is first wanted, and links are left in its place.
The slim bundle has no PyTorch, so its pack loses the networks that need it.
"""

import json
import os
import sys
from pathlib import Path

HEAVY = ("torch", "numpy", "numpy.libs", "safetensors", "tokenizers", "libstdc++.so.6", "pretrained/model.safetensors")


def set_aside(frozen: Path) -> None:
    for name in HEAVY:
        path, moved = frozen / "_internal" / name, frozen / "neural" / name
        if path.exists():
            moved.parent.mkdir(parents=True, exist_ok=True)
            path.rename(moved)
            path.symlink_to(os.path.relpath(moved, path.parent))


def drop_networks(pack: Path) -> None:
    manifest = json.loads((pack / "manifest.json").read_bytes())
    for path in pack.glob("*.safetensors"):
        path.unlink()
        manifest["files"].pop(path.name, None)
        manifest["networks"].pop(path.stem, None)
    (pack / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    if (folder / "_internal/torch").exists():
        set_aside(folder)
    else:
        drop_networks(folder / "_internal/unriddle/models/en")
