"""A toy model, counted from one page of prose, and plain, slow references for what the kernels compute."""

import math

import pytest

from unriddle.kernels.deadline import Deadline
from unriddle.kernels.problem import Problem
from unriddle.kernels.word_costs import word_costs
from unriddle.layouts import LAYOUTS
from unriddle.lm.pack import open_pack
from unriddle.text.orthography import no_features


@pytest.fixture(scope="session")
def toy(command, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "toy"
    assert command("train", data / "prose.txt", "--out", folder, "--trials", 0)[0] == 0
    return open_pack(folder)


@pytest.fixture(scope="session")
def problem_of(toy):
    def make(text, layout="course", homophonic=False):
        cipher = LAYOUTS[layout](text, toy.alphabet, homophonic, {}).cipher
        return Problem(cipher, toy.scorer, toy.grid(cipher.spaced), Deadline())

    return make


@pytest.fixture(scope="session")
def text_cost(toy):
    """The scorer's cost for plain ids with spaces, read straight through."""
    return lambda ids, cut_cost=30: math.fsum(
        word_costs(toy.scorer, ids, no_features(len(ids)), True, True, cut_cost)[1]
    )


@pytest.fixture(scope="session")
def window_costs(toy):
    """The dense table's cost for each n-gram of some plain ids."""

    def costs(ids, spaced=True):
        table, base, order = toy.grid(spaced)
        cells = (sum(ids[at + i] * base ** (order - 1 - i) for i in range(order)) for at in range(len(ids) - order + 1))
        return [0.05 * table[cell] for cell in cells]

    return costs
