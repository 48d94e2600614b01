from dataclasses import replace
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from unriddle.kernels.cipher import Segment
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.hill_climbing import score
from unriddle.kernels.problem import Problem

SOURCE = Path(__file__).parents[2] / "src"
KERNELS = [path for path in sorted(SOURCE.rglob("*.py")) if "\nimport cython\n" in path.read_text(encoding="utf-8")]


@pytest.mark.parametrize("path", KERNELS, ids=lambda path: path.stem)
def test_the_kernels_that_run_are_compiled(path):
    module = import_module(".".join(path.relative_to(SOURCE).with_suffix("").parts))
    assert module.__file__.endswith(tuple(EXTENSION_SUFFIXES))


@pytest.mark.parametrize(
    "change", [{"symbols": 3}, {"span": 64}, {"pins": ((10**6, 0),)}, {"pins": ((0, 1), (0, 2))}, {"spaced": False}]
)
def test_no_cipher_out_of_range_reaches_a_kernel(toy, problem_of, change):
    cipher = replace(problem_of("the river").cipher, **change)
    with pytest.raises(ValueError, match=r"does not fit|out of range|contradict"):
        Problem(cipher, toy.scorer, toy.grid(cipher.spaced), Deadline())


@pytest.mark.parametrize(
    "segments",
    [
        [(0, b"\0")],
        [(0, b"\0\0")],
        [(0, b"\0\x40")],
        [(1, b"\0\1")],
        [(0, b"\0\1"), (9, b"\0\1")],
        [(0, b"\0\1"), (-1, b"\0\1")],
    ],
)
def test_no_key_out_of_range_reaches_a_kernel(problem_of, segments):
    with pytest.raises(ValueError, match=r"not fit|two symbols"):
        score(problem_of("abab"), [tuple(Segment(*each) for each in segments)])
