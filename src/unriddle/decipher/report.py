"""From ranked hypotheses to the result that a user sees."""

from collections import Counter
from collections.abc import Sequence

from unriddle import tuning
from unriddle.decipher.answer import Answer
from unriddle.decipher.confidence import evidence
from unriddle.decipher.families.family import Request
from unriddle.decipher.hints import Hints
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.nbest import Readings
from unriddle.decipher.solving import Outcome
from unriddle.kernels.transcription import differences
from unriddle.ranking.probability import logistic
from unriddle.results import SURE, Alternative, Decoded
from unriddle.text.files import untidied

UNREAD = 0.05  # the chance of being solved below which a reading is almost surely not the text
SHORTEST_UNREAD = 30  # characters; a shorter text may only be too short to tell

Ranked = Sequence[tuple[Hypothesis, float]]  # best first, each with its probability among them


def _contested(answer: Answer, ranked: Ranked, confidence: float) -> list[int]:
    """The positions at which the other readings have enough of the belief; or the most, if the answer is unsure."""
    against: Counter[int] = Counter()
    rivals = [(rival, share) for rival, share in ranked[1:] if rival.sample.layout is answer.layout]
    for rival, share in rivals:
        if share * len(rivals) >= min(tuning.DOUBTFUL_CHANCE, rivals[0][1] * (confidence < SURE) or 1):
            plain = rival.plain if len(rival.plain) == len(answer.plain) else rival.key.undo()
            against.update(dict.fromkeys(differences(answer.plain, plain), share))
    least = (
        tuning.DOUBTFUL_CHANCE if confidence >= SURE else min(tuning.DOUBTFUL_CHANCE, max(against.values(), default=0))
    )
    return [at for at, share in against.items() if share >= least]


def _doubtful(answer: Answer, ranked: Ranked, solved: float, confidence: float) -> tuple[int, ...]:
    unexplained = [at for run, _ in answer.unexplained for at in run]
    if solved < 0.5 and (answer.hypothesis.margin < tuning.CONVINCING_MARGIN or not (unexplained or answer.strays)):
        positions: Sequence[int] = range(len(answer.plain))  # nothing says which part, if any, is right
    else:
        positions = unexplained + _contested(answer, ranked, confidence)
    strays = (at for run in answer.strays for at in run if not answer.plaintext[at].isspace())
    return tuple(sorted({*answer.places(positions), *strays}))


def _trust_in_hints(best: Hypothesis, outcome: Outcome, hints: Hints) -> tuple[float, list[str]]:
    """The chance that the hints are right, given how much better the text reads without; and a note if it is low."""
    if outcome.unhinted is None or not (broken := hints.broken_by(outcome.unhinted)):
        return 1.0, []
    # Two samples of a long text can be compared only by their margins.
    free = outcome.unhinted
    loss = free.margin - best.margin if best.sample.is_long else best.literal_cost - free.literal_cost
    trust = logistic((tuning.HINT_TRUST - loss) / 2) if free.margin > 0 else 1.0
    return trust, [f"the text reads far better without {' and '.join(broken[:3])}"] * (trust < 0.5)


def _alternatives(ranked: Ranked, confidence: float, request: Request) -> tuple[Alternative, ...]:
    share = ranked[0][1]
    rest = min(confidence / share, (1 - confidence) / max(1 - share, 1e-12))
    return tuple(
        Alternative(Answer(other).plaintext, round(rest * own, 6))
        for other, own in ranked[1 : request.options.top]
        if not (request.deadline.expired and other.sample.is_long)
    )


def report(text: str, readings: Readings, outcome: Outcome, hints: Hints, request: Request) -> Decoded:
    """`text` is as the user gave it."""
    ranked = readings.ranked()
    best, share = ranked[0]
    answer, pack = Answer(best), best.sample.pack
    features = evidence(answer, share, outcome)
    trust, notes = _trust_in_hints(best, outcome, hints)
    solved = features.models.solved.probability(pack, features.solved)
    confidence = solved * features.models.exact.after(readings.judges, pack).probability(pack, features.exact) * trust
    confidence = min(confidence, max(answer.explained_share, 1 / 2))
    step = {**best.key.step()}
    step["breakpoints"] = [untidied(text, offset) for offset in step.get("breakpoints", ())]
    unchanged = answer.plaintext == answer.layout.text
    unread = solved < UNREAD and len(answer.layout.text) >= SHORTEST_UNREAD
    if unread and not notes:
        from unriddle.decipher.diagnosis import diagnosis

        notes = [diagnosis(answer)]
    return Decoded(
        plaintext=answer.plaintext,
        confidence=round(confidence, 6),
        doubtful=_doubtful(answer, ranked, solved, confidence),
        alternatives=_alternatives(ranked, confidence, request),
        layout=answer.layout.name,
        keys=tuple(step.get("keys", ())),
        breakpoints=tuple(step["breakpoints"]),
        solved=solved > 0.5,
        unread=unread,
        steps=() if unchanged else (step,),
        language=pack.language,
        notes=tuple(notes),
    )
