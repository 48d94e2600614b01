"""The packages that only some features need: extras of the package, and a later layer of the full bundle."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from unriddle.errors import InputError
from unriddle.kernels.deadline import Deadline

IMPORT_SECONDS, UNPACKING_SECONDS = 2.5, 8.0
FROZEN = bool(getattr(sys, "frozen", False))


def require(feature: str, extra: str, *packages: str) -> None:
    """Refuse a feature, in one line, if its packages are missing. They are not imported."""
    if missing := [package for package in packages if not find_spec(package)]:
        cure = "this bundle lacks it" if FROZEN else f'in a checkout, run pip install ".[{extra}]"'
        raise InputError(f"{feature} needs the package {missing[0]}: {cure}")


def _unpack(release: Path) -> None:
    """The bundle's launcher checks and unpacks the parts, under a lock, and says in one line if it cannot."""
    import subprocess

    environment = {**os.environ, "UNRIDDLE_UNPACK_INTO": str(release)}
    del environment["LD_LIBRARY_PATH"]
    command = ["/bin/sh", os.environ["UNRIDDLE_LAUNCHER"]]
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if done.returncode and done.stderr:
        raise OSError(0, done.stderr.strip().partition(": ")[2])


def torch_at_hand(deadline: Deadline) -> bool:
    """Make PyTorch ready to import, unless that would overrun the time limit."""
    if "torch" in sys.modules:
        return not deadline.expired
    release = Path(sys.executable).parent
    if FROZEN and not (release / "neural").exists() and deadline.remaining > UNPACKING_SECONDS + IMPORT_SECONDS:
        deadline.stage = "unpacking PyTorch, once"
        _unpack(release)
    return deadline.remaining > IMPORT_SECONDS and (not FROZEN or (release / "neural").exists())
