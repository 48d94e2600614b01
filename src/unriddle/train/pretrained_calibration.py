"""Fitting the weights that apply when a pretrained model has judged the close calls."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, TypeVar

from unriddle.decipher.answer import Answer
from unriddle.decipher.confidence import evidence
from unriddle.decipher.decode import own_readings
from unriddle.decipher.nbest import Readings
from unriddle.decipher.solving import Outcome
from unriddle.kernels.deadline import Deadline
from unriddle.lm.pack import Pack
from unriddle.neural.rescorers import PretrainedRescorer
from unriddle.options import Options
from unriddle.parallel import parallel_map
from unriddle.ranking.choices import ChoiceCall, written
from unriddle.ranking.rescoring import CloseCall, model_of, opinions, weigh
from unriddle.ranking.weights import PRETRAINED, UNSHUFFLED, WHOLE, LinearModel
from unriddle.train.calibration import Mix, opinion_question, outcome_of, trials_of
from unriddle.train.regression import Question, fit, yes_or_no
from unriddle.train.trials import Source, Trial
from unriddle.unshuffling.respelling import calls_for
from unriddle.unshuffling.unshuffle import Unshuffled

Call = TypeVar("Call", bound=CloseCall)

CIPHERS: Mix = (
    ("words", range(40, 140)),
    ("bare-words", range(25, 90)),
    ("course", range(20, 210)),
    ("words", range(50, 100)),
    ("unspaced", range(50, 150)),
)
CIPHERS_A_SHUFFLE = 5


class Judged(Generic[Call]):
    """A call, the model's opinion of it, and which option is right if any is."""

    def __init__(self, call: Call, opinion: dict[int, float], rights: Sequence[bool]) -> None:
        self.call, self.opinion, self.right = call, opinion, next((at for at in opinion if rights[at]), None)


def _fit_and_weigh(rescorer: PretrainedRescorer, judged: Sequence[Judged[Call]]) -> None:
    questions: dict[str, list[Question]] = defaultdict(list)
    for each in judged:
        if each.right is not None:
            questions[model_of(each.call, rescorer).name].append(opinion_question(each.call, each.opinion, each.right))
    for name, own in questions.items():
        rescorer.pack.calibration[name] = fit(LinearModel(name, rescorer.settings.weights), own)
    for each in judged:
        weigh(each.call, each.opinion, rescorer, rescorer.pack)


def _fit_confidence(pack: Pack, model: LinearModel, verdicts: Sequence[Question]) -> None:
    pack.calibration.pop(model.after([PRETRAINED], pack).name, None)
    after = model.after([PRETRAINED], pack)
    pack.calibration[after.name] = fit(after, verdicts)


def _ciphers(pack: Pack, folder: Path, trials: Sequence[Trial]) -> None:
    def judge(trial: Trial) -> tuple[Trial, Outcome, Judged[Readings]] | None:
        rescorer, outcome = PretrainedRescorer(pack, folder), outcome_of(trial, pack)
        readings = outcome and own_readings(outcome, Options(lm=folder), Deadline())
        if not (outcome and readings and readings.is_close(rescorer, outcome.unknown_cost)):
            return None
        rights = [not trial.mistakes(Answer(each).plaintext) for each in readings.hypotheses]
        return trial, outcome, Judged(readings, opinions([readings], rescorer, Deadline())[0], rights)

    found, verdicts = list(filter(None, parallel_map(judge, trials))), []
    _fit_and_weigh(PretrainedRescorer(pack, folder), [judged for *_, judged in found])
    for trial, outcome, judged in found:
        best, share = judged.call.ranked()[0]
        features = evidence(answer := Answer(best), share, outcome)
        if trial.solved_by(answer.plaintext) and features.models is WHOLE:
            verdicts.append(yes_or_no(features.exact, not trial.mistakes(answer.plaintext)))
    _fit_confidence(pack, WHOLE.exact, verdicts)


def _shuffles(pack: Pack, folder: Path, trials: Sequence[Trial]) -> None:
    def judge(trial: Trial) -> tuple[Trial, Unshuffled, list[Judged[ChoiceCall]]]:
        rescorer, found = PretrainedRescorer(pack, folder), Unshuffled(trial.text, Options(), pack, Deadline())
        calls, judged = calls_for(found.shuffled, found.text, found.choices, rescorer), []
        for call, opinion in zip(calls, opinions(calls, rescorer, Deadline()), strict=True):
            rights = [trial.truth.startswith(word, call.choice.offsets[0]) for word, _ in call.choice.options]
            judged.append(Judged(call, opinion, rights))
        return trial, found, judged

    results, verdicts = [each for each in parallel_map(judge, trials) if each[2]], []
    _fit_and_weigh(PretrainedRescorer(pack, folder), [each for *_, judged in results for each in judged])
    for trial, found, judged in results:
        for each in judged:
            each.call.adopt()
        answer = written(found.text, [(choice, 0) for choice in found.choices])
        verdicts.append(yes_or_no(found.features(), not trial.mistakes(answer)))
    _fit_confidence(pack, UNSHUFFLED, verdicts)


def calibrate_with(pack: Pack, folder: Path, texts: Sequence[str], count: int) -> None:
    """Add to a calibrated pack's weights, from so many ciphers and a fifth as many shuffled passages."""
    source = Source(texts, pack, seed=1)
    _ciphers(pack, folder, trials_of(source, CIPHERS, count))
    _shuffles(pack, folder, trials_of(source, [("unshuffle", range(60, 400))], count // CIPHERS_A_SHUFFLE))
