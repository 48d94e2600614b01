"""Turn a frozen folder into numbered parts, checksums and launchers: archive.py FOLDER OUT MEGABYTES."""

import hashlib
import subprocess
import sys
from pathlib import Path

COMMANDS = ("decode-cli", "unriddle")
TAR = "tar --sort=name --format=gnu --mtime=@1700000000 --owner=0 --group=0 --numeric-owner --mode=u+rw,go=rX -cf - ."


def write_parts(folder: Path, out: Path, size: int) -> list[Path]:
    with subprocess.Popen(TAR.split(), cwd=folder, stdout=subprocess.PIPE) as tar:
        packed = subprocess.run(["gzip", "-n"], stdin=tar.stdout, stdout=subprocess.PIPE, check=True).stdout
    if tar.returncode:
        sys.exit("tar failed")
    starts = range(0, len(packed), size)
    parts = [out / f"unriddle.tar.gz.{number:0{max(2, len(str(len(starts))))}}" for number in range(len(starts))]
    for part, start in zip(parts, starts, strict=True):
        part.write_bytes(packed[start : start + size])
    return parts


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def write_launchers(folder: Path, out: Path, parts: list[Path]) -> None:
    listing = "\n".join(f"{digest(part)} {part.stat().st_size} {part.name}" for part in parts)
    values = {
        "@PARTS@": listing,
        "@RELEASE@": f"bundle-{hashlib.sha256(listing.encode()).hexdigest()[:20]}",
        "@KILOBYTES@": str(sum(path.lstat().st_size // 1024 + 4 for path in folder.rglob("*"))),
    }
    for command in COMMANDS:
        script = Path(__file__).with_name("bootstrap.sh").read_text(encoding="utf-8")
        for blank, value in {**values, "@COMMAND@": command}.items():
            script = script.replace(blank, value)
        (out / command).write_text(script, encoding="utf-8")
        (out / command).chmod(0o755)


def main() -> None:
    folder, out = Path(sys.argv[1]), Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    write_launchers(folder, out, write_parts(folder, out, round(float(sys.argv[3]) * 1e6)))
    sums = "".join(f"{digest(path)}  {path.name}\n" for path in sorted(out.iterdir()))
    (out / "SHA256SUMS").write_text(sums, encoding="utf-8")


if __name__ == "__main__":
    main()
