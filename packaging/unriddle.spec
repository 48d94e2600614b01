"""The PyInstaller recipe, for the FLAVOUR full or slim.

The full one keeps the modules of PyTorch that a real run imports, and leaves out the rest. The slim one has none.
"""

import os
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
from pathlib import Path
from unriddle import fill
from unriddle.neural import inference, pretrained, restricted
fill("the _at", effort="deep", lm="pretrained" if Path("pretrained").is_dir() else "")
print(*sys.modules)
"""
NEURAL = ["torch", "numpy", "safetensors", "tokenizers"]
UNUSED = [
    "unriddle.train",
    "transformers",
    "huggingface_hub",
    "sympy",
    "networkx",
    "jinja2",
    "fsspec",
    "setuptools",
    "Cython",
    "cython",
]
UNUSED += ["tkinter", "sqlite3", "readline", "curses", "ssl", "_ssl", "_hashlib", "pydoc_data", "numpy.f2py"]


def torch_modules():
    """Those that are used, and the outermost of those that are not."""
    done = subprocess.run([sys.executable, "-c", RUN], check=True, stdout=subprocess.PIPE, text=True)
    loaded, root = set(done.stdout.split()), Path(find_spec("torch").origin).parent
    paths = (path.relative_to(root.parent).with_suffix("") for path in root.rglob("*.py"))
    modules = {".".join(path.parts).removesuffix(".__init__") for path in paths}
    return sorted(modules & loaded), sorted(name for name in modules - loaded if name.rpartition(".")[0] in loaded)


flavour = os.environ["FLAVOUR"]
used, idle = torch_modules() if flavour == "full" else ([], NEURAL)
analysis = Analysis(
    [str(HERE / "entry.py")],
    hiddenimports=[
        *collect_submodules("unriddle", lambda name: not name.startswith(("unriddle.train", "unriddle.__main__"))),
        *used,
        *collect_submodules("rich._unicode_data"),
        *(f"textual.widgets._{widget}" for widget in ("footer", "static", "toast", "tooltip")),  # loaded by name
    ],
    datas=collect_data_files("unriddle.models"),
    hookspath=[str(HERE / "hooks")],
    excludes=UNUSED + idle,
)
# A run-time hook would cost every start for the sake of features that nothing here uses.
scripts = [script for script in analysis.scripts if not script[0].startswith("pyi_rth_")]
program = EXE(PYZ(analysis.pure), scripts, [("X utf8", None, "OPTION")], exclude_binaries=True, name="unriddle")
COLLECT(program, analysis.binaries, analysis.datas, name=flavour)
