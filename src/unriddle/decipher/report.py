"""From ranked hypotheses to the result that a user sees."""

from collections import Counter
from collections.abc import Sequence

from unriddle import tuning
from unriddle.decipher.alphabets import with_alphabets
from unriddle.decipher.answer import Answer
from unriddle.decipher.confidence import evidence
from unriddle.decipher.families.family import Request
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.nbest import Readings
from unriddle.decipher.solving import Outcome
from unriddle.kernels.transcription import differences
from unriddle.layouts.strays import strays
from unriddle.options import AUTO
from unriddle.ranking.probability import logistic
from unriddle.results import SURE, Alternative, Decoded, Step
from unriddle.text.files import untidied

UNREAD = 0.05  # the chance of being solved below which a reading is almost surely not the text
LONGEST_NAME = 60  # positions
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


def _contested_elsewhere(answer: Answer, ranked: Ranked) -> list[int]:
    """The offsets at which likely readings of other layers differ, if they are as long."""
    rivals = [
        rival for rival, share in ranked[1:] if share >= tuning.DOUBTFUL_CHANCE and rival.sample.layer != answer.layer
    ]
    texts = [text for rival in rivals if len(text := Answer(rival).written) == len(answer.written)]
    return [at for text in texts for at, char in enumerate(text) if char != answer.written[at]]


def _spoilt(answer: Answer) -> list[int]:
    """The positions of words with a slip in them. Plain text that was left as it is may have any."""
    if answer.written == answer.layout.text or answer.hypothesis.suspect()[0] < tuning.SWITCH_COST:
        return []
    from unriddle.decipher.slips import spoilt_words

    return [answer.hypothesis.sample.position(at) for run in spoilt_words(answer.hypothesis) for at in run]


def _doubtful(answer: Answer, ranked: Ranked, solved: float, confidence: float) -> tuple[int, ...]:
    unexplained = [at for run, _ in answer.unexplained for at in run]
    if solved < 0.5 and (answer.hypothesis.margin < tuning.CONVINCING_MARGIN or not (unexplained or answer.strays)):
        positions: Sequence[int] = range(len(answer.plain))  # nothing says which part, if any, is right
    else:
        positions = unexplained + _contested(answer, ranked, confidence) + _spoilt(answer)
    layer, written = answer.layer, answer.written
    offsets = {*answer.places(positions), *answer.moved(list(layer.doubtful)), *_contested_elsewhere(answer, ranked)}
    offsets.update(at for run in answer.strays for at in run if not written[at].isspace())
    return tuple(sorted({len(layer.before) + at for at in offsets}.union(_unread_notes(answer))))


def _unread_notes(answer: Answer) -> list[int]:
    """The offsets of whatever is unlike print in a title or a note, as it may be another code."""
    before, after = answer.layer.before, answer.layer.after
    notes = ((0, before), (len(answer.plaintext) - len(after), after))
    return [start + at for start, note in notes if note for run in strays(note, answer.pack.alphabet) for at in run]


def _has_unread_passage(answer: Answer) -> bool:
    """Whether a key has been laid on a stretch that is too long for a name, and may as well be under another cipher."""
    keyed = answer.written != answer.layout.text and not answer.hypothesis.sample.asides
    return keyed and any(len(run) > LONGEST_NAME for run, _ in answer.unexplained)


def _substitution(answer: Answer, steps: Sequence[Step]) -> Step:
    """The step that the result's layout, keys and breakpoints describe. With none, the innermost text stands in."""
    if found := [step for step in steps if "keys" in step]:
        nulls = {null: "" for step in steps for null in step.get("nulls", ())}
        return {**found[-1], "keys": [{**key, **nulls} for key in found[-1]["keys"]]}
    unchanged = {} if steps else answer.hypothesis.key.step()
    return {"layout": answer.layout.name, "keys": (), "breakpoints": (), **unchanged}


def _trust_in_hints(best: Hypothesis, outcome: Outcome) -> tuple[float, list[str]]:
    """The chance that the hints are right, given how much better the text reads without; and a note if it is low."""
    if outcome.unhinted is None or not (broken := outcome.broken):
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


def report(text: str, readings: Readings, outcome: Outcome, request: Request) -> Decoded:
    """`text` is as the user gave it."""
    ranked = readings.ranked()
    best, share = ranked[0]
    answer, pack = Answer(best), best.sample.pack
    features = evidence(answer, share, outcome)
    trust, notes = _trust_in_hints(best, outcome)
    solved = features.models.solved.probability(pack, features.solved) * max(answer.layer.whole, 2 * UNREAD)
    confidence = solved * features.models.exact.after(readings.judges, pack).probability(pack, features.exact) * trust
    confidence = min(confidence, max(answer.explained_share, 1 / 2)) * answer.layer.chance
    confidence /= 1 + (bool(_unread_notes(answer)) or _has_unread_passage(answer))
    steps = [with_alphabets(step, pack) for step in answer.steps()]
    if steps and steps[0].get("breakpoints") and "span" not in steps[0]:
        steps[0] = {**steps[0], "breakpoints": [untidied(text, offset) for offset in steps[0]["breakpoints"]]}
    step = _substitution(answer, steps)
    unread = solved < UNREAD and len(answer.layout.text) >= SHORTEST_UNREAD
    if unread and request.options.gives_key:  # the text is what the key gives, and no invention
        unread, notes = False, ["the text does not read as language under this key"]
    notes += ["each row of the grid reads, but the rows may be in the wrong order"] * (
        answer.layer.whole < 0.5 and not unread
    )
    if unread and request.deadline.expired:
        notes = ["the search was stopped before it had found a reading"]
    if unread and not notes:
        from unriddle.decipher.diagnosis import diagnosis

        direct = (
            each for each in outcome.hypotheses if not (each.sample.layer.speculative or each.sample.layer.key_cost)
        )
        notes = [diagnosis(Answer(min(direct, key=lambda each: each.sample.unknown_cost, default=best)))]
        notes += ["only the language that was named has been tried"] * (request.options.language != AUTO)
    return Decoded(
        plaintext=answer.plaintext,
        confidence=round(confidence, 6),
        doubtful=_doubtful(answer, ranked, solved, confidence),
        alternatives=_alternatives(ranked, confidence, request),
        layout=step["layout"],
        keys=tuple(step["keys"]),
        breakpoints=tuple(step.get("span", [0])[0] + offset for offset in step["breakpoints"]),
        solved=solved > 0.5,
        unread=unread,
        steps=tuple(steps),
        language=pack.language,
        notes=tuple(notes),
    )
