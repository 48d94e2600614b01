"""Writing a pack's files and the manifest that lists them."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from unriddle.lm.pack import FORMAT, MANIFEST, Pack


class PackWriter:
    """A pack being written into `folder`. It opens as a pack after each `save`."""

    def __init__(self, folder: Path, **facts: Any) -> None:
        self.folder = folder
        self.manifest: dict[str, Any] = {"format": FORMAT, **facts, "weights": {}, "networks": {}, "files": {}}

    def add_file(self, name: str, data: bytes, offset: int = 0) -> None:
        (self.folder / name).write_bytes(data)
        self.manifest["files"][name] = {"bytes": len(data), "offset": offset, "xxh3": xxh3_64_hexdigest(data)}

    def add_table(self, name: str, table: NDArray[Any]) -> None:
        data = io.BytesIO()  # NumPy would not say that the disk is full
        np.save(data, np.ascontiguousarray(table), allow_pickle=False)
        self.add_file(f"{name}.npy", data.getvalue(), data.tell() - table.nbytes)

    def add_json(self, name: str, data: Any) -> None:
        self.add_file(name, json.dumps(data, separators=(",", ":"), sort_keys=True, ensure_ascii=False).encode())

    def add_network_of(self, pack: Pack, kind: str) -> None:
        """Take a network from another pack as it is."""
        self.manifest["networks"][kind] = pack.networks[kind]
        for name, entry in pack.manifest["files"].items():
            if name.startswith(kind):
                pack.file(name)  # or damage would get a fresh checksum
                self.add_file(name, (pack.folder / name).read_bytes(), entry["offset"])

    def save(self) -> None:
        (self.folder / MANIFEST).write_text(json.dumps(self.manifest, indent=1) + "\n", encoding="utf-8")
