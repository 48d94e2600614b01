"""Fitting a pack's weights by solving puzzles, good and bad, cut from text that it was not trained on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from itertools import cycle, islice

from unriddle.decipher.answer import Answer
from unriddle.decipher.confidence import evidence
from unriddle.decipher.families.family import Request
from unriddle.decipher.nbest import Readings
from unriddle.decipher.solving import Outcome, solve
from unriddle.errors import InputError
from unriddle.filling.gaps import read_gaps
from unriddle.filling.printing import Printing
from unriddle.kernels.deadline import Deadline
from unriddle.layouts import LAYOUTS
from unriddle.lm.calibration import Calibration
from unriddle.lm.languages import Languages
from unriddle.lm.pack import Pack
from unriddle.lm.typography import PLAIN_FORMS
from unriddle.neural.rescorers import own_rescorers
from unriddle.options import Options
from unriddle.parallel import parallel_map
from unriddle.ranking.choices import written
from unriddle.ranking.rescoring import CloseCall, Rescorer, model_of, opinions, rescore, weigh
from unriddle.ranking.weights import CIPHER_SCALE, GAP_SCALE, PARTIAL, UNSHUFFLED, WHOLE, LinearModel
from unriddle.results import SURE
from unriddle.text.files import tidy
from unriddle.train.messy_trials import MESSY
from unriddle.train.regression import Question, fit, yes_or_no
from unriddle.train.trials import CLEAN, Source, Trial
from unriddle.train.word_counts import WordCounts
from unriddle.unshuffling.unshuffle import Unshuffled

Report = Callable[[str, float], None]
Mix = Sequence[tuple[str, range]]  # kinds of trial, each with its lengths

UNMEASURED_COST = 2.0  # nats a symbol, when no text was held out
LEAST_TEXT = 5000
GAPS_A_TRIAL, BATCH = 4, 240
KINDS = CLEAN | MESSY
CIPHERS: Mix = (
    *(("course", lengths) for lengths in (range(20, 80), range(80, 250), range(250, 1500))),
    *(("course-break", lengths) for lengths in (range(30, 200), range(200, 1500))),
    *(("bare-words", lengths) for lengths in (range(5, 25), range(20, 40), range(25, 45), range(30, 80))),
    *(("words", lengths) for lengths in (range(15, 50), range(40, 100), range(60, 140), range(100, 400))),
    *(("unspaced", lengths) for lengths in (range(15, 60), range(50, 100), range(100, 300))),
    ("tokens", range(40, 400)),
    ("homophonic", range(100, 600)),
    *(("plain", lengths) for lengths in (range(5, 40), range(40, 300))),
    *(("flag", lengths) for lengths in (range(1, 2), range(1, 2), range(101, 400))),
    *(("many-keys", lengths) for lengths in (range(100, 500), range(500, 1500))),
    *(("other-cipher", lengths) for lengths in (range(25, 70), range(70, 300))),
    *(("periodic", lengths) for lengths in (range(15, 45), range(40, 300))),
    *(("transposition", lengths) for lengths in (range(15, 50), range(50, 300))),
    ("layers", range(10, 200)),
    ("rekeyed", range(8, 60)),
    ("titled", range(40, 300)),
    ("clear-passages", range(100, 700)),
    ("anagrammed", range(40, 500)),
    ("other-bytes", range(12, 60)),
    ("shift", range(5, 60)),
    ("misspelt", range(60, 600)),
    ("repeated", range(15, 120)),
    ("refrain", range(35, 90)),
    ("table", range(60, 600)),
    ("damaged", range(200, 700)),
    ("all-characters", range(60, 700)),
    ("noise", range(20, 200)),
)
SHUFFLES: Mix = (*[("unshuffle", range(10, 120)), ("unshuffle", range(100, 600))] * 2, ("not-shuffled", range(8, 200)))


def typical_cost(pack: Pack, held_out: WordCounts | None) -> float:
    """The mean cost of a symbol in passages of ordinary length."""
    if held_out is None:
        return UNMEASURED_COST
    text = held_out.text().tobytes()[1:]
    return round(sum(pack.scorer.cost(text[at : at + 1000]) for at in range(0, len(text), 1000)) / len(text), 3)


def trials_of(source: Source, mix: Mix, count: int) -> list[Trial]:
    trials = []
    for kind, lengths in islice(cycle(mix), count):
        with suppress(InputError, ValueError):  # a passage without letters
            trials.append(KINDS[kind](source, source.rng.choice(lengths)))
    return trials


def _fit(pack: Pack, model: LinearModel, questions: Sequence[Question]) -> None:
    pack.calibration[model.name] = fit(model, questions)


def _fit_scale(pack: Pack, model: LinearModel, calls: Sequence[tuple[CloseCall, int]]) -> None:
    """Each call comes with the number of its right option, and gets its costs on the new scale."""
    old = model.weights(pack)["scale"]
    _fit(pack, model, [Question([{"scale": cost / old} for cost in call.costs], right) for call, right in calls])
    for call, _ in calls:
        call.costs[:] = [cost / old * model.weights(pack)["scale"] for cost in call.costs]


def opinion_question(call: CloseCall, opinion: dict[int, float], right: int) -> Question:
    options = [{"prior": call.costs[at], "opinion": cost} for at, cost in opinion.items()]
    return Question(options, list(opinion).index(right))


def fit_rescorers(pack: Pack, rescorers: Sequence[Rescorer], calls: Sequence[tuple[CloseCall, int]]) -> None:
    """Each rescorer is fitted on the calls as those before it have left them."""
    for rescorer in rescorers if calls else ():
        found, model = opinions([call for call, _ in calls], rescorer, Deadline()), model_of(calls[0][0], rescorer)
        judged = zip(calls, found, strict=True)
        questions = [opinion_question(call, opinion, right) for (call, right), opinion in judged if right in opinion]
        _fit(pack, model, questions)
        for (call, _), opinion in zip(calls, found, strict=True):
            weigh(call, opinion, rescorer, pack)


def outcome_of(trial: Trial, pack: Pack) -> Outcome | None:
    options, text = Options(**trial.options), tidy(trial.text)
    try:
        return solve(text, LAYOUTS.get(options.layout), Languages(options, pack), Request(options, Deadline()))
    except InputError:
        return None


def cipher_calls(solved: Sequence[tuple[Trial, Outcome]]) -> list[tuple[CloseCall, int]]:
    """The n-best lists that hold the truth."""
    calls: list[tuple[CloseCall, int]] = []
    for trial, outcome in solved:
        readings, truth = Readings(outcome.hypotheses), trial.units(trial.truth)
        answers = (trial.units(Answer(each).plaintext) for each in readings.hypotheses)
        right = next((at for at, answer in enumerate(answers) if answer == truth), None)
        if right is not None and readings.costs[right] < min(readings.costs) + 15:
            calls.append((readings, right))
    return calls


def fit_confidence(pack: Pack, solved: Sequence[tuple[Trial, Outcome]]) -> None:
    verdicts = []
    for trial, outcome in solved:
        readings = Readings(outcome.hypotheses)
        if readings.worth_rescoring(outcome.unknown_cost):
            rescore([readings], own_rescorers(pack, Options()), pack, Deadline())
        best, share = readings.ranked()[0]
        answer = Answer(best)
        # What its steps had to guess at has a chance of its own, which these models must not learn again.
        exact = not trial.mistakes(answer.plaintext) if answer.layer.chance > SURE else None
        verdicts.append((evidence(answer, share, outcome), trial.solved_by(answer.plaintext), exact))
    for models in (WHOLE, PARTIAL):
        own = [verdict for verdict in verdicts if verdict[0].models is models]
        _fit(pack, models.solved, [yes_or_no(found.solved, nearly) for found, nearly, _ in own])
        _fit(
            pack,
            models.exact,
            [yes_or_no(found.exact, exact) for found, nearly, exact in own if nearly and exact is not None],
        )


def _all_own(pack: Pack) -> list[Rescorer]:
    return own_rescorers(pack, Options(effort="deep" if find_spec("torch") else "normal"))


def _ciphers(pack: Pack, source: Source, count: int, report: Report) -> None:
    trials, solved = trials_of(source, CIPHERS, count), []
    for start in range(0, len(trials), BATCH):
        report(f"calibrating: {start} of {len(trials)} ciphers", start / len(trials))
        batch = trials[start : start + BATCH]
        outcomes = parallel_map(lambda trial: outcome_of(trial, pack), batch)
        solved += [(trial, outcome) for trial, outcome in zip(batch, outcomes, strict=True) if outcome]
    calls = cipher_calls(solved)
    _fit_scale(pack, CIPHER_SCALE, calls)
    fit_rescorers(pack, _all_own(pack), calls)
    fit_confidence(pack, solved)


def _gaps(pack: Pack, source: Source, count: int) -> None:
    calls: list[tuple[CloseCall, int]] = []
    for trial in trials_of(source, [("fill", range(80, 240)), ("fill-printed", range(80, 240))], count):
        pieces = trial.text.split("_")
        (gap, *_), (call, *_) = read_gaps(pieces, Printing("".join(pieces), pack), Deadline())
        hidden = trial.truth[gap.offset].lower().translate(PLAIN_FORMS)
        calls += [(call, option) for option, chars in enumerate(gap.chars) if hidden in chars]
    _fit_scale(pack, GAP_SCALE, calls)
    fit_rescorers(pack, _all_own(pack), calls)


def _shuffles(pack: Pack, source: Source, count: int) -> None:
    def question(trial: Trial) -> Question:
        found = Unshuffled(trial.text, Options(), pack, Deadline())
        return yes_or_no(
            found.features(), not trial.mistakes(written(found.text, [(choice, 0) for choice in found.choices]))
        )

    _fit(pack, UNSHUFFLED, parallel_map(question, trials_of(source, SHUFFLES, count)))


def calibrate(pack: Pack, texts: Sequence[str], count: int, report: Report) -> Calibration:
    """The weights for the manifest; none if there is too little text."""
    if not count or sum(map(len, texts)) < LEAST_TEXT:
        return {}
    source = Source(texts, pack, seed=0)
    _ciphers(pack, source, count, report)
    report("calibrating: gaps and shuffled words", 1)
    _gaps(pack, source, GAPS_A_TRIAL * count)
    _shuffles(pack, source, count)
    return pack.calibration
