"""The PyInstaller recipe. It keeps the modules of PyTorch that a real run imports, and leaves out the rest."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

HERE = Path(SPECPATH)  # noqa: F821
RUN = """
import sys
from unriddle.lm import pack
from unriddle.neural import inference
english = pack.open_pack(None)
if "gap" in english.networks:
    inference.gap_costs(english, [bytes(9)], [[4]])
if "speller" in english.networks:
    inference.spell(english, [(b"", b"", bytes([0, 1]))], 2)
print(*sys.modules)
"""
UNUSED = ["unriddle.train", "transformers", "sympy", "networkx", "jinja2", "fsspec", "setuptools", "Cython", "cython"]
UNUSED += ["tkinter", "sqlite3", "readline", "curses", "ssl", "_ssl", "_hashlib", "pydoc_data", "numpy.f2py"]

loaded = set(subprocess.run([sys.executable, "-c", RUN], check=True, stdout=subprocess.PIPE, text=True).stdout.split())
root = Path(find_spec("torch").origin).parent
modules = {
    ".".join(p.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__") for p in root.rglob("*.py")
}
idle = sorted(name for name in modules - loaded if name.rpartition(".")[0] in loaded)

analysis = Analysis(
    [str(HERE / "entry.py")],
    hiddenimports=[
        *collect_submodules("unriddle", lambda name: not name.startswith(("unriddle.train", "unriddle.__main__"))),
        *sorted(modules & loaded),
        *collect_submodules("rich._unicode_data"),
    ],
    datas=collect_data_files("unriddle.models"),
    hookspath=[str(HERE / "hooks")],
    excludes=UNUSED + idle,
)
# A run-time hook would cost every start for the sake of features that nothing here uses.
scripts = [script for script in analysis.scripts if not script[0].startswith("pyi_rth_")]
program = EXE(PYZ(analysis.pure), scripts, [("X utf8", None, "OPTION")], exclude_binaries=True, name="unriddle")
COLLECT(program, analysis.binaries, analysis.datas, name="frozen")
