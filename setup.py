"""Compiles the kernels: every module that has `import cython`."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = bool(os.environ.get("UNRIDDLE_CHECKED"))  # a slow build for tests, which stops at any access out of bounds
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "infer_types": True,
}
# Fused multiply-adds would make costs, and so close answers, differ between processors.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-strict-aliasing", "-Wno-sign-compare"]
if sys.platform == "win32":
    FLAGS = ["/fp:precise"]
if CHECKED:
    FLAGS += ["-O1", "-fsanitize=address"]

kernels = [
    Extension(".".join(path.with_suffix("").parts[1:]), [str(path)], extra_compile_args=FLAGS)
    for path in sorted(Path("src").rglob("*.py"))
    if "\nimport cython\n" in path.read_text(encoding="utf-8")
]
setup(
    ext_modules=cythonize(kernels, compiler_directives=DIRECTIVES, build_dir="build/cython", include_path=["src"]),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
