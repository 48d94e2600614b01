"""The folder beside a pack's destination in which it is made, so that a pack appears whole or not at all."""

import fcntl
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unriddle.errors import InputError
from unriddle.lm.pack import MANIFEST

JOB = "job.json"


def _check_destination(out: Path, replace: bool) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not replace:
        raise InputError(f"{out} exists; --force replaces a pack")
    try:
        own = {MANIFEST, *json.loads((out / MANIFEST).read_bytes())["files"]}
        strays = sorted(path.name for path in out.iterdir() if path.name not in own)
    except (OSError, ValueError, LookupError, TypeError):
        raise InputError(f"{out} is not a model pack, and --force replaces nothing else") from None
    if strays:
        raise InputError(f"{out} also holds {strays[0]}, and --force replaces nothing but a pack")


@contextmanager
def workshop(out: Path, job: str, replace: bool) -> Iterator[tuple[Path, Path]]:
    """Yields a folder for checkpoints, kept from a run of the same `job` that was cut short, and one for the pack."""
    out = out.resolve()
    _check_destination(out, replace)
    bench = out.with_name(f"{out.name}.partial")
    if bench.exists() and not (bench / JOB).exists():
        raise InputError(f"{bench} is in the way; move it, or choose another --out")
    try:
        bench.mkdir(parents=True, exist_ok=True)
        note = (bench / JOB).open("a+", encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write beside {out}: {error.strerror}") from error
    with note:
        try:
            fcntl.flock(note, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is training {out}") from None
        note.seek(0)
        if note.read() != job and any(bench.glob("*.pt")):
            raise InputError(
                f"{bench} holds checkpoints for another corpus or base; delete it, or choose another --out"
            )
        note.truncate(0)
        note.write(job)
        note.flush()
        shutil.rmtree(bench / "pack", ignore_errors=True)
        (bench / "pack").mkdir()
        try:
            yield bench, bench / "pack"
        except BaseException:
            shutil.rmtree(bench / "pack" if any(bench.glob("*.pt")) else bench)
            raise
        _check_destination(out, replace)
        if out.exists():
            shutil.rmtree(bench / "old", ignore_errors=True)
            out.rename(bench / "old")
        (bench / "pack").rename(out)
        shutil.rmtree(bench)
