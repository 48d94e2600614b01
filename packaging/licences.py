"""Print the licences of all that a bundle holds: licences.py FROZEN_FOLDER."""

import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

TOOLS = {"altgraph", "cython", "packaging", "pip", "pyinstaller-hooks-contrib", "setuptools", "wheel"}  # not shipped
LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice")


def of_wheels() -> Iterator[tuple[str, str]]:
    for wheel in sorted(distributions(), key=lambda each: each.name.lower()):
        if wheel.name.lower().replace("_", "-") not in TOOLS:
            files = sorted(
                file for file in wheel.files or () if ".dist-info" in str(file) and LICENCE.search(str(file))
            )
            texts = [Path(str(file.locate())).read_text(encoding="utf-8", errors="replace") for file in files]
            if not texts:
                sys.exit(f"{wheel.name} has no licence file")
            yield f"{wheel.name} {wheel.version}", "\n".join(texts)


def of_conda(frozen: Path) -> Iterator[tuple[str, str]]:
    """Python itself, and each package from which a shared library was taken."""
    shipped = {path.name for path in (frozen / "_internal").glob("*.so*")}
    for record in sorted(Path(sys.prefix, "conda-meta").glob("*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        if package["name"] == "python" or any(file == f"lib/{name}" for file in package["files"] for name in shipped):
            files = sorted(Path(package["extracted_package_dir"], "info/licenses").rglob("*"))
            texts = [file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()]
            yield f"{package['name']} {package['version']} ({package['license']})", "\n".join(texts)


def main() -> None:
    frozen = Path(sys.argv[1])
    card = (frozen / "_internal/unriddle/models/README.md").read_text(encoding="utf-8")
    for title, text in [("The model pack", card), *of_wheels(), *of_conda(frozen)]:
        print("=" * 100, title, "=" * 100, text, sep="\n")


if __name__ == "__main__":
    main()
