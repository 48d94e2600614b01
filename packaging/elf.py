"""Strip a frozen folder's ELF files, and fail if any needs more of the system than this glibc: elf.py FOLDER 2.28."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|util|resolv))\.so\.\d")


def elf_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if file.read(4) == b"\x7fELF":
                    yield path


def faults(folder: Path, newest: tuple[int, ...]) -> Iterator[str]:
    bundled = {path.name for path in folder.rglob("*")}
    for path in elf_files(folder):
        headers = subprocess.run(["objdump", "-p", path], check=True, capture_output=True, text=True).stdout
        for library in re.findall(r"NEEDED\s+(\S+)", headers):
            if library not in bundled and not GLIBC.fullmatch(library):
                yield f"{path.name} needs {library}, which is neither glibc's nor bundled"
        for version in sorted(set(re.findall(r"\bGLIBC_(\S+)", headers))):
            if not re.fullmatch(r"[\d.]+", version) or tuple(map(int, version.split(".")))[:2] > newest:
                yield f"{path.name} needs glibc {version}"


def main() -> None:
    folder = Path(sys.argv[1])
    for path in elf_files(folder):
        # Stripping breaks OpenBLAS, and would cut the archive off the end of the program.
        if ".so" in path.name and "numpy.libs" not in path.parts:
            subprocess.run(["strip", "--strip-unneeded", path], check=True)
    sys.exit("\n".join(faults(folder, tuple(map(int, sys.argv[2].split("."))))) or None)


if __name__ == "__main__":
    main()
