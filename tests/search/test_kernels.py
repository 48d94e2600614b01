import itertools
import math
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle
from unriddle.lm.pack import open_pack
from unriddle.search.annealing import anneal
from unriddle.search.beam import beam_search
from unriddle.search.lattice import best_path
from unriddle.solve.pool import blank, problem_for
from unriddle.text.spaced import course

ENGLISH = open_pack(None)
SOURCE = Path(__file__).parents[2] / "src"
KERNELS = [path for path in sorted(SOURCE.rglob("*.py")) if "\nimport cython\n" in path.read_text(encoding="utf-8")]


@pytest.mark.parametrize("path", KERNELS, ids=lambda path: path.stem)
def test_the_kernels_that_run_are_compiled(path):
    assert import_module(".".join(path.relative_to(SOURCE).with_suffix("").parts)).__file__.endswith(".so")


@pytest.fixture
def cipher(paragraph):
    return course(unriddle.encode(paragraph, layout="course"), ENGLISH.alphabet, False).cipher


def test_the_beam_and_the_annealer_each_find_the_key(cipher, paragraph, clean):
    problem, empty, length = problem_for(cipher, ENGLISH), 2 * blank(cipher), len(cipher)
    ((by_beam, _),) = beam_search(problem, empty, range(length), range(0), 500, 1)
    by_annealing = anneal(problem, empty, length, 1, 2000, 10, 3)
    for key in (by_beam, by_annealing):
        assert ENGLISH.alphabet.spell(problem.plain(key, length))[:40] == clean(paragraph)[:40]


@pytest.mark.parametrize("change", [{"symbols": 3}, {"span": 64}, {"pins": ((10**6, 0),)}, {"spaced": False}])
def test_nothing_out_of_range_reaches_a_kernel(cipher, change):
    with pytest.raises(ValueError, match=r"does not fit|out of range"):
        problem_for(replace(cipher, **change), ENGLISH)


WORDS = st.lists(
    st.sampled_from(["form", "from", "no", "on", "was", "saw", "the", "zqx"]), min_size=1, max_size=3, unique=True
)


@given(st.lists(WORDS, min_size=1, max_size=4))
def test_the_lattice_agrees_with_trying_every_path(rows):
    ids = ENGLISH.alphabet.ids
    slots = [([(ids(word), 0.0) for word in row], ids(" "), 0) for row in rows]
    path, odds = best_path(ENGLISH.scorer, slots, width=100, scale=1, margin=1000)
    assert all(math.isclose(sum(row), 1, rel_tol=1e-4) for row in odds)
    whole = [(ids(" ".join(words)), 0.0) for words in itertools.product(*rows)]
    (best,), (chances,) = best_path(ENGLISH.scorer, [(whole, ids(" "), 0)], width=100, scale=1, margin=1000)
    assert whole[best][0] == ids(" ".join(row[pick] for row, pick in zip(rows, path, strict=True)))
    share = len(whole) // len(rows[0])
    assert odds[0] == pytest.approx([sum(chances[at : at + share]) for at in range(0, len(whole), share)], abs=1e-3)
