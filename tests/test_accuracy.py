"""A floor under accuracy, on seeded puzzles cut from prose that no pack was trained on.

The floors stand a little below what is measured, so that only a real loss fails. A new kind of puzzle adds a row.
"""

from functools import cache
from statistics import fmean

import pytest

from unriddle import api
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.layer import Layer
from unriddle.decipher.sample import Sample
from unriddle.kernels.cipher import Segment
from unriddle.kernels.deadline import Deadline
from unriddle.layouts import LAYOUTS
from unriddle.lm.pack import open_pack
from unriddle.options import Options
from unriddle.parallel import parallel_map
from unriddle.train.calibration import trials_of
from unriddle.train.trials import Source

ENGLISH = open_pack(None)
FLOORS = {  # kind: lengths, puzzles, the least share that is exact, and the greatest share of units that is wrong
    "course": (range(30, 200), 200, 0.94, 0.002),
    "course-break": (range(100, 600), 100, 0.85, 0.005),
    "words": (range(40, 140), 200, 0.95, 0.002),
    "bare-words": (range(30, 50), 200, 0.88, 0.012),
    "unspaced": (range(70, 140), 100, 0.93, 0.002),
    "tokens": (range(100, 300), 100, 0.95, 0.001),
    "homophonic": (range(400, 600), 30, 0.8, 0.002),
    "refrain": (range(50, 90), 40, 0.85, 0.02),
    "shift": (range(15, 60), 100, 0.97, 0.002),
    "plain": (range(15, 300), 200, 0.99, 0.0005),
    "repeated": (range(60, 120), 50, 0.94, 0.002),
    "flag": (range(1, 200), 40, 0.85, 0.02),
    "layers": (range(30, 200), 60, 0.95, 0.002),
    "rekeyed": (range(20, 80), 40, 0.9, 0.005),
    "all-characters": (range(500, 1000), 8, 0.1, 0.012),
    "key-changes": (range(600, 1400), 20, 0.6, 0.004),
    "clear-passages": (range(400, 800), 20, 0.8, 0.003),
    "damaged": (range(300, 700), 12, 0, 0.012),
    "periodic": (range(50, 200), 50, 0.94, 0.02),
    "transposition": (range(80, 300), 40, 0.92, 0.01),
    "anagrammed": (range(300, 600), 12, 0.25, 0.03),
    "unshuffle": (range(60, 400), 200, 0.77, 0.007),
    "fill-printed": (range(80, 200), 400, 0.96, 0.0004),
    "fill": (range(80, 200), 400, 0.97, 0.0003),
}
UNREADABLE = {"other-cipher": range(100, 200), "other-bytes": range(20, 60)}


@pytest.fixture(scope="module")
def answers(prose):
    @cache
    def of(kind):
        lengths, count, *_ = FLOORS.get(kind) or (UNREADABLE[kind], 5)
        trials = trials_of(Source([prose], ENGLISH, seed=1), [(kind, lengths)], count)
        results = parallel_map(
            lambda trial: api.run(api.JOBS[trial.task], trial.text, Options(**trial.options)), trials
        )
        return [
            (trial, result, trial.mistakes(result.plaintext)) for trial, result in zip(trials, results, strict=True)
        ]

    return of


@pytest.mark.parametrize("kind", FLOORS)
def test_each_kind_stays_above_its_floor(answers, kind):
    _, count, least_exact, most_wrong = FLOORS[kind]
    found = answers(kind)
    assert len(found) == count
    assert fmean(not mistakes for *_, mistakes in found) >= least_exact
    assert sum(mistakes for *_, mistakes in found) <= most_wrong * sum(
        len(trial.units(trial.truth)) for trial, *_ in found
    )


def test_confidence_is_calibrated(answers):
    verdicts = [(result.confidence, not wrong) for kind in (*FLOORS, *UNREADABLE) for _, result, wrong in answers(kind)]
    sure, unsure = (
        [right for confidence, right in verdicts if (confidence >= 0.95) == wanted] for wanted in (True, False)
    )
    assert fmean(sure) >= 0.99
    assert sum(sure) >= 0.8 * (sum(sure) + sum(unsure))
    assert fmean(confidence for confidence, _ in verdicts) == pytest.approx(
        fmean(right for _, right in verdicts), abs=0.03
    )
    assert fmean((confidence - right) ** 2 for confidence, right in verdicts) < 0.03


def test_solved_is_true_of_the_solved_and_false_of_the_rest(answers):
    found = [
        (trial, result)
        for kind in (*FLOORS, *UNREADABLE)
        for trial, result, _ in answers(kind)
        if trial.task == "decode"
    ]
    claims = [(trial.solved_by(result.plaintext), result.solved) for trial, result in found]
    assert fmean(claim for solved, claim in claims if solved) >= 0.98
    assert fmean(claim for solved, claim in claims if not solved) <= 0.25


def cost_of_reading(trial, plaintext, layout_name):
    """Under the n-grams that the search uses, with the key that gives these letters."""
    layout = LAYOUTS[layout_name](trial.text, ENGLISH.alphabet, False, {})
    symbols = [symbol for symbol in layout.cipher.ids if symbol >= 0]
    key = dict(zip(symbols, ENGLISH.alphabet.ids("".join(trial.units(plaintext))), strict=True))
    keys = NBest(Sample(layout, ENGLISH, Layer(trial.text)), Request(Options(), Deadline()))
    return keys.scored([(Segment(0, bytes(key[symbol] for symbol in range(len(key)))),)])[0].cost


def test_few_mistakes_are_the_searchs(answers):
    """The search has erred if the truth scores better than the answer, by more than a rescorer could overrule."""
    kinds = {"course": "course", "words": "words", "bare-words": "words", "unspaced": "unspaced", "tokens": "tokens"}
    errors = [
        trial.truth
        for kind, layout in kinds.items()
        for trial, result, mistakes in answers(kind)
        if mistakes
        and (
            (result.layout, result.breakpoints) != (layout, ())
            or cost_of_reading(trial, trial.truth, layout) < cost_of_reading(trial, result.plaintext, layout) - 3
        )
    ]
    assert len(errors) <= 2, errors
