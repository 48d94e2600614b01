"""Turn a frozen folder into numbered parts, checksums and launchers: archive.py FOLDER OUT MEGABYTES GLIBC [ZIP].

Python writes every byte, so that none depends on the base image's tar or gzip.
"""

import gzip
import hashlib
import io
import sys
import tarfile
import zipfile
from pathlib import Path

COMMANDS = ("decode-cli", "unriddle")
NEURAL = "neural"
EPOCH, ZIP_DATE = 1700000000, (2023, 11, 14, 22, 13, 20)


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    member.mtime, member.uid, member.gid, member.uname, member.gname = EPOCH, 0, 0, "", ""
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return None if member.name == f"./{NEURAL}" else member


def write_parts(folder: Path, stem: Path, size: int) -> list[Path]:
    packed = io.BytesIO()
    with (
        gzip.GzipFile("", "wb", 6, packed, mtime=0) as stream,
        tarfile.open(None, "w", stream, format=tarfile.GNU_FORMAT) as tar,
    ):
        tar.add(folder, ".", filter=_anonymous)
    starts = range(0, packed.tell(), size)
    digits = max(2, len(str(len(starts))))
    parts = [stem.with_name(f"{stem.name}.tar.gz.{number:0{digits}}") for number in range(len(starts))]
    for part, start in zip(parts, starts, strict=True):
        part.write_bytes(packed.getbuffer()[start : start + size])
    return parts


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def listing(parts: list[Path]) -> str:
    return "\n".join(f"{digest(part)} {part.stat().st_size} {part.name}" for part in parts)


def kilobytes(folder: Path) -> str:
    return str(
        sum(
            4 + (0 if path.is_symlink() or path.is_dir() else path.stat().st_size // 1024) for path in folder.rglob("*")
        )
    )


def write_bundle(folder: Path, out: Path, size: int, glibc: str) -> None:
    core = listing(write_parts(folder, out / "unriddle", size))
    neural = listing(write_parts(folder / NEURAL, out / "unriddle-neural", size)) if (folder / NEURAL).exists() else ""
    values = {
        "@PARTS@": core,
        "@NEURAL_PARTS@": neural,
        "@RELEASE@": f"bundle-{hashlib.sha256((core + neural).encode()).hexdigest()[:20]}",
        "@KILOBYTES@": kilobytes(folder),
        "@NEURAL_KILOBYTES@": kilobytes(folder / NEURAL),
        "@GLIBC@": glibc,
    }
    for command in COMMANDS:
        script = Path(__file__).with_name("bootstrap.sh").read_text(encoding="utf-8")
        for blank, value in {**values, "@COMMAND@": command}.items():
            script = script.replace(blank, value)
        (out / command).write_text(script, encoding="utf-8")
        (out / command).chmod(0o755)
    sums = "".join(f"{digest(path)}  {path.name}\n" for path in sorted(out.iterdir()))
    (out / "SHA256SUMS").write_text(sums, encoding="utf-8")


def write_zip(bundle: Path, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(bundle.iterdir()):
            member = zipfile.ZipInfo(file.name, ZIP_DATE)
            member.external_attr = (0o100755 if file.name in COMMANDS else 0o100644) << 16
            archive.writestr(
                member, file.read_bytes(), zipfile.ZIP_STORED if ".tar.gz." in file.name else zipfile.ZIP_DEFLATED
            )


def main() -> None:
    folder, out, megabytes, glibc, *zipped = sys.argv[1:]
    Path(out).mkdir(parents=True, exist_ok=True)
    write_bundle(Path(folder), Path(out), round(float(megabytes) * 1e6), glibc)
    for path in zipped:
        write_zip(Path(out), Path(path))


if __name__ == "__main__":
    main()
