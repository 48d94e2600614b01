"""The staging folder beside a pack's destination, so that a pack appears whole or not at all.

Nothing is removed here but files whose names training writes, from folders that hold nothing else.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from unriddle.errors import InputError
from unriddle.lm.pack import FILES, MANIFEST, NETWORKS

JOB, LOCK, NEW, OLD = "unriddle-job.json", "unriddle.lock", "pack", "old"
CHECKPOINTS = frozenset(f"{kind}{suffix}" for kind in NETWORKS for suffix in (".pt", ".new"))


def _strays(folder: Path, own: frozenset[str]) -> list[str]:
    """What a folder holds besides plain files with these names."""
    return sorted(path.name for path in folder.iterdir() if path.name not in own or not path.is_file())


def _listed(folder: Path) -> frozenset[str] | None:
    """The files of the pack in a folder, or None if its manifest is not a pack's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        names = frozenset(name for name, entry in manifest["files"].items() if entry["xxh3"])
        return names | {MANIFEST} if manifest["format"] and manifest["letters"] and names <= FILES else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _check_destination(out: Path, replace: bool) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not replace:
        raise InputError(f"{out} exists; --force replaces a pack")
    if (own := _listed(out)) is None:
        raise InputError(f"{out} is not a model pack, and --force replaces nothing else")
    if strays := _strays(out, own):
        raise InputError(f"{out} also holds {strays[0]}, and --force replaces nothing but a pack")


def _is_ours(stage: Path) -> bool:
    if stage.is_symlink() or not stage.is_dir():
        return False
    packs = [stage / name for name in _strays(stage, CHECKPOINTS | {JOB, LOCK})]
    return ((stage / JOB).exists() or not _strays(stage, frozenset([LOCK]))) and all(
        pack.name in (NEW, OLD) and pack.is_dir() and not pack.is_symlink() and not _strays(pack, FILES)
        for pack in packs
    )


def _remove(folder: Path, own: frozenset[str]) -> None:
    """Remove these files, and then the folder unless someone has put more in it."""
    if folder.is_dir():
        for name in own:
            (folder / name).unlink(missing_ok=True)
        if not any(folder.iterdir()):
            folder.rmdir()


def _move(source: Path, target: Path, names: list[str]) -> None:
    for name in names:
        if (source / name).exists():
            shutil.move(source / name, target / name)


def _restore(stage: Path, out: Path) -> None:
    """Put back the old pack, if its replacement was cut short."""
    if (own := _listed(stage / OLD)) and out.is_dir() and not (out / MANIFEST).exists():
        for name in FILES - own:
            (out / name).unlink(missing_ok=True)
        _move(stage / OLD, out, [*sorted(own - {MANIFEST}), MANIFEST])


def _install(stage: Path, out: Path) -> None:
    """A folder that exists is kept, as a shell may stand in it. It has a manifest only while it holds a whole pack."""
    if not out.exists():
        (stage / NEW).rename(out)
        return
    tables = sorted(FILES - {MANIFEST})
    (stage / OLD).mkdir()
    _move(out, stage / OLD, [MANIFEST, *tables])
    _move(stage / NEW, out, [*tables, MANIFEST])


def _clear(stage: Path, out: Path) -> None:
    _restore(stage, out)
    _remove(stage / NEW, FILES)
    _remove(stage / OLD, FILES)


@contextmanager
def _claimed(stage: Path, out: Path) -> Iterator[None]:
    """Make and lock the staging folder. Afterwards it stays only if it holds checkpoints."""
    if (stage.exists() or stage.is_symlink()) and not _is_ours(stage):
        raise InputError(f"{stage} is in the way; move it, or choose another --out")
    try:
        stage.mkdir(parents=True, exist_ok=True)
        lock = FileLock(stage / LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is training {out}") from None
    except OSError as error:
        raise InputError(f"cannot write beside {out}: {error.strerror}") from error
    try:
        with lock:
            _clear(stage, out)
            try:
                yield
            finally:
                _clear(stage, out)
    except OSError as error:
        raise OSError(error.errno, f"cannot write {out}: {error.strerror}") from error
    finally:
        if not any(stage.glob("*.pt")):
            _remove(stage, CHECKPOINTS | {JOB, LOCK})


@contextmanager
def staging(out: Path, job: str, replace: bool) -> Iterator[tuple[Path, Path]]:
    """Yields a folder for checkpoints, kept from a run of the same `job` that was cut short, and one for the pack."""
    out = out.resolve()
    if not out.name:
        raise InputError(f"a pack cannot be the root folder {out}; choose another --out")
    stage = out.with_name(f"{out.name}.partial")
    with _claimed(stage, out):
        _check_destination(out, replace)
        if any(stage.glob("*.pt")) and (stage / JOB).read_text(encoding="utf-8") != job:
            raise InputError(
                f"{stage} holds checkpoints for another corpus or base; delete it, or choose another --out"
            )
        (stage / JOB).write_text(job, encoding="utf-8")
        (stage / NEW).mkdir()
        yield stage, stage / NEW
        _check_destination(out, replace)
        _install(stage, out)
        _remove(stage, CHECKPOINTS)
