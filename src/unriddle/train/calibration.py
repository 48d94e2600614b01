"""Fitting a pack's weights by solving puzzles cut from text that it was not trained on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice

import numpy as np

from unriddle import tuning
from unriddle.errors import InputError
from unriddle.lm.pack import Pack
from unriddle.solve import decode, fill, judge, unshuffle
from unriddle.solve.choices import written
from unriddle.solve.entry import Entry
from unriddle.solve.odds import weights
from unriddle.solve.options import Options
from unriddle.solve.work import Clock, spread
from unriddle.train.census import Census
from unriddle.train.trials import Source, Trial

Question = tuple[Sequence[Sequence[float]], int]  # the features of each answer, as costs, and the right one's number

UNMEASURED_COST = 2.0  # nats a symbol, when no text was held out
LEAST_TEXT = 5000
FIRMNESS = 2.0  # of the pull towards the neutral weights
GAPS_A_TRIAL = 8
CIPHERS = (
    *(("course", lengths) for lengths in ((20, 80), (80, 250), (250, 1500))),
    *(("course-break", lengths) for lengths in ((30, 200), (200, 1500))),
    *(("bare-words", lengths) for lengths in ((15, 40), (30, 80))),
    *(("words", lengths) for lengths in ((40, 100), (60, 140), (100, 400))),
    *(("unspaced", lengths) for lengths in ((50, 100), (100, 300))),
)
HOMOPHONIC_SHARE = 30  # one trial in this many


def typical_cost(pack: Pack, held_out: Census | None) -> float:
    """The mean cost of a symbol in passages of ordinary length."""
    if held_out is None:
        return UNMEASURED_COST
    text = held_out.text().tobytes()[1:]
    return round(sum(pack.scorer.cost(text[at : at + 1000]) for at in range(0, len(text), 1000)) / len(text), 3)


def _fit(pack: Pack, name: str, questions: Sequence[Question]) -> None:
    """Set the weights under which the right answers are likeliest, by Newton's method."""
    neutral = np.array(tuning.NEUTRAL_WEIGHTS[name], float)
    fitted = neutral.copy()
    tables = [np.array(rows, float) - rows[right] for rows, right in questions]
    for _ in range(25):
        slope, curve = FIRMNESS * (fitted - neutral), FIRMNESS * np.eye(len(neutral))
        for table in tables:
            odds = np.exp((costs := table @ fitted).min() - costs)
            mean = odds @ table / odds.sum()
            slope -= mean
            curve += (table - mean).T * (odds / odds.sum()) @ (table - mean)
        step = np.linalg.solve(curve, slope)
        fitted -= step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-4:
            break
    pack.weights[name] = [round(float(weight), 4) for weight in fitted]


def _verdict(features: Sequence[float], right: bool) -> Question:
    """Whether an answer was right, as a choice between two."""
    return [features, [0.0] * len(features)], int(right)


def _trials(source: Source, kinds: Iterator[tuple[str, tuple[int, int]]], count: int) -> list[Trial]:
    trials = []
    for kind, lengths in islice(kinds, count):
        with suppress(InputError, ValueError):  # a passage without letters
            trials.append(source.trial(kind, source.rng.randrange(*lengths)))
    return trials


def _ciphers(pack: Pack, source: Source, count: int, report: Callable[[str, float], None]) -> None:
    trials = _trials(source, cycle(CIPHERS), count)
    trials += _trials(source, cycle([("homophonic", (200, 600))]), count // HOMOPHONIC_SHARE)
    solved: list[list[Entry]] = []
    for start in range(0, len(trials), 240):
        report(f"calibrating: {start} of {len(trials)} ciphers", start / len(trials))
        solved += spread(
            lambda t: decode.search(t.text, Options(**t.options), pack, Clock()), trials[start : start + 240]
        )

    def right(trial: Trial, entry: Entry, candidate: judge.Candidate) -> bool:
        return not trial.mistakes(entry.preview(candidate.plain, candidate.reading))

    def question(trial: Trial, entries: list[Entry], network: bool) -> Question | None:
        found = judge.reread(entries[0].pool, bool, tuning.JUDGED)
        if len(found) < 2 or found[1].cost > found[0].cost + tuning.JUDGED_MARGIN:
            return None
        found = judge.with_network(entries[0], bool, tuning.JUDGED) if network else found
        found = [each for each in found if each.cost < found[0].cost + tuning.JUDGED_MARGIN]
        rows = [(each.cost, each.network)[: 1 + network] for each in found]
        return next(((rows, at) for at, each in enumerate(found) if right(trial, entries[0], each)), None)

    for name, network in (("ngrams", False), ("readings", True))[: 1 + ("gap" in pack.networks)]:
        asked = (question(trial, entries, network) for trial, entries in zip(trials, solved, strict=True))
        _fit(pack, name, [each for each in asked if each])
    verdicts = []
    for trial, entries in zip(trials, solved, strict=True):
        best = judge.rank(entries[0], bool, Options(), Clock())[0]
        verdicts.append(_verdict(judge.features(entries, best), right(trial, entries[0], best)))
    _fit(pack, "confidence", verdicts)


def _gaps(pack: Pack, source: Source, count: int) -> None:
    trials = _trials(source, cycle([("fill", (80, 240))]), count)
    truths = [pack.alphabet.symbols.index(trial.truth[trial.text.index("_")]) for trial in trials]
    scale = weights(pack, "gap-ngrams")[0]
    costs = (
        -np.log(np.maximum(fill.read_gaps(trial.text, pack, Clock())[1][0].chances, 1e-30)) / scale for trial in trials
    )
    _fit(pack, "gap-ngrams", [(row[:, None].tolist(), truth) for row, truth in zip(costs, truths, strict=True)])
    if "gap" in pack.networks:
        rows = (fill.gap_features(*fill.read_gaps(trial.text, pack, Clock()), pack)[0] for trial in trials)
        _fit(pack, "gap", list(zip(rows, truths, strict=True)))


def _shuffles(pack: Pack, source: Source, count: int) -> None:
    verdicts = []
    for trial in _trials(source, cycle([("unshuffle", (20, 120)), ("unshuffle", (100, 600))]), count):
        text, choices, features = unshuffle.draft(trial.text, Options(), pack, Clock())
        verdicts.append(_verdict(features, not trial.mistakes(written(text, [(choice, 0) for choice in choices]))))
    _fit(pack, "unshuffled", verdicts)


def calibrate(
    pack: Pack, texts: Sequence[str], count: int, report: Callable[[str, float], None]
) -> dict[str, list[float]]:
    """The weights for the manifest; none if there is too little text."""
    if not count or sum(map(len, texts)) < LEAST_TEXT:
        return {}
    source = Source(texts, pack.alphabet, seed=0)
    _ciphers(pack, source, count, report)
    report("calibrating: gaps and shuffled words", 1)
    _gaps(pack, source, GAPS_A_TRIAL * count)
    _shuffles(pack, source, count)
    return pack.weights
