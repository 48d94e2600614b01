"""Print the licences of all that a bundle holds: licences.py FROZEN_FOLDER."""

import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

TOOLS = {"altgraph", "cython", "packaging", "pip", "pyinstaller-hooks-contrib", "setuptools", "wheel"}  # not shipped
NEURAL = {"numpy", "onemkl-license", "safetensors", "tokenizers", "torch"}  # in the full bundle only
LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice")


def _licence_files(wheel: Distribution) -> list[str]:
    files = sorted(
        file for file in wheel.files or () if LICENCE.search(str(file)) and re.search("dist-info|share/doc", str(file))
    )
    return [Path(str(file.locate())).read_text(encoding="utf-8", errors="replace") for file in files]


def _apache() -> list[str]:
    """The text of Apache 2.0, for what names that licence without holding it."""
    return _licence_files(distribution("safetensors"))


def of_wheels(left_out: set[str]) -> Iterator[tuple[str, str]]:
    for wheel in sorted(distributions(), key=lambda each: each.name.lower()):
        if wheel.name.lower().replace("_", "-") not in left_out:
            apache = any("Apache" in line for line in wheel.metadata.get_all("Classifier", []))
            if not (texts := _licence_files(wheel) or _apache() * apache):
                sys.exit(f"{wheel.name} has no licence file")
            yield f"{wheel.name} {wheel.version}", "\n".join(texts)


def of_conda(frozen: Path) -> Iterator[tuple[str, str]]:
    """Python itself, and each package from which a shared library was taken. PyTorch has a copy of libgomp."""
    shipped = {path.name.partition(".so")[0] for path in (frozen / "_internal").rglob("*.so*")}
    for record in sorted(Path(sys.prefix, "conda-meta").glob("*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        libraries = {file.removeprefix("lib/").partition(".so")[0] for file in package["files"] if ".so" in file}
        if package["name"] == "python" or libraries & shipped:
            files = sorted(Path(package["extracted_package_dir"], "info/licenses").rglob("*"))
            files += [Path(sys.prefix, file) for file in package["files"] if file.startswith("share/licenses/")]
            texts = [file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()]
            yield f"{package['name']} {package['version']} ({package['license']})", "\n".join(texts)


def of_model(folder: Path) -> Iterator[tuple[str, str]]:
    """Its card, which names its licence, and that licence's text."""
    if folder.exists():
        files = sorted(path for path in folder.iterdir() if path.name == "README.md" or LICENCE.search(path.name))
        texts = [path.read_text(encoding="utf-8", errors="replace") for path in files]
        if any("license: apache-2.0" in text for text in texts):
            texts += _apache()
        yield "The pretrained model, changed by rounding its weights to 8 bits", "\n".join(texts)


def main() -> None:
    frozen = Path(sys.argv[1])
    card = (frozen / "_internal/unriddle/models/README.md").read_text(encoding="utf-8")
    wheels = of_wheels(TOOLS if (frozen / "_internal/torch").exists() else TOOLS | NEURAL)
    for title, text in [
        ("The model packs", card),
        *of_model(frozen / "_internal/pretrained"),
        *wheels,
        *of_conda(frozen),
    ]:
        print("=" * 100, title, "=" * 100, text, sep="\n")


if __name__ == "__main__":
    main()
