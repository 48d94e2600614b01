"""Once its time is up, every job must end with a few steps of work. Seconds are the benchmark's business."""

import random
import string

import pytest

import unriddle
from unriddle import api
from unriddle.kernels.annealing import anneal
from unriddle.kernels.arrange import arrangements
from unriddle.kernels.beam import beam_search
from unriddle.kernels.cipher import Segment
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.hill_climbing import hill_climb
from unriddle.kernels.problem import Problem
from unriddle.layouts.course import Course
from unriddle.lm.pack import open_pack
from unriddle.options import Options

ENGLISH = open_pack(None)


@pytest.fixture
def passed():
    deadline = Deadline()
    deadline.stop()
    return deadline


def test_every_kernel_gives_way(passed, paragraph):
    cipher = Course(unriddle.encode(paragraph, layout="course"), ENGLISH.alphabet, False, {}).cipher
    problem, empty = Problem(cipher, ENGLISH.scorer, ENGLISH.grid(True), passed), cipher.empty_key
    assert len(beam_search(problem, empty, range(0), empty, range(5), 10_000, 9)) == 1
    assert len(anneal(problem, empty, 0, 2**31 - 1, 3, 1)) == cipher.symbols
    assert len(hill_climb(problem, (Segment(0, empty),), 1e9)) == 1
    assert len(arrangements(ENGLISH.scorer, b"", bytes(range(20)), b"", 10_000, passed)) == 1


def test_words_that_there_was_no_time_for_are_doubtful(passed, prose):
    noise = " ".join("".join(random.Random(at).choices(string.ascii_lowercase, k=30)) for at in range(100))
    for text in (noise, prose, unriddle.shuffle(prose)):
        result = api.run(api.JOBS["unshuffle"], text, Options(beam=1000), passed)
        assert sorted(result.plaintext) == sorted(text)
        assert (result.confidence < 0.05, len(result.doubtful) > 0.7 * len(text)) == (True, True)


def test_a_text_that_there_was_no_time_for_is_not_diagnosed(passed, story):
    result = api.run(api.JOBS["decode"], unriddle.encode(story[:400], cipher="autokey"), Options(), passed)
    assert result.notes == ("the search was stopped before it had found a reading",)


def test_a_hurried_cipher_is_answered_and_doubted(passed, story):
    result = api.run(api.JOBS["decode"], unriddle.encode(story[:400], homophonic=True), Options(top=100), passed)
    assert (len(result.plaintext) > 300, result.confidence < 0.05) == (True, True)
