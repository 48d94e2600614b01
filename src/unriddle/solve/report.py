"""From ranked readings of a sample to the result that a user sees."""

from collections.abc import Sequence
from itertools import compress

from unriddle import tuning
from unriddle.search.breakpoint import worst_stretch
from unriddle.solve.entry import Entry
from unriddle.solve.judge import Candidate, confidence, language_chance
from unriddle.solve.odds import logistic
from unriddle.solve.results import SURE, Alternative, Decoded
from unriddle.text.files import untidied


def _doubtful(entry: Entry, ranked: Sequence[Candidate], sure: float) -> list[bool]:
    """For each occurrence of a cipher symbol in the whole text, whether it is in doubt."""
    cipher, best = entry.puzzle.cipher, ranked[0]
    if sure < tuning.HOPELESS_CHANCE or language_chance(entry.pool, best.reading) < 0.5:
        return [True] * len(entry.puzzle.positions)
    against: dict[int, float] = {}
    for other in ranked[1:]:
        for at in compress(range(len(best.plain)), map(int.__ne__, best.plain, other.plain)):
            against[at] = against.get(at, 0) + other.chance
    least = tuning.DOUBTFUL_CHANCE if sure >= SURE else min(tuning.DOUBTFUL_CHANCE, max(against.values(), default=0))
    chosen = [at for at, chance in against.items() if chance >= least]
    if not entry.sampled:
        return list(map(set(chosen).__contains__, entry.puzzle.positions)) if chosen else []
    # Outside the sample, a letter shares the doubt of its symbol, unless that came from a nearby change of key.
    split, places = entry.sample.position(best.reading.split), set(map(entry.sample.position, chosen))
    slots = {
        (cipher.ids[at], at >= split) for at in places if abs(at - split) > tuning.SHORT_SPACED or split == len(cipher)
    }
    return [at in places or (cipher.ids[at], at >= split) in slots for at in entry.puzzle.positions] if chosen else []


def report(text: str, entries: Sequence[Entry], ranked: Sequence[Candidate], top: int) -> Decoded:
    entry, best = entries[0], ranked[0]
    sure = confidence(entries, best)
    if entry.sampled:
        stretch = worst_stretch(entry.whole, *entry.carried(best.reading))
        sure *= logistic((4 * tuning.BROKEN_STRETCH - stretch) / 20)
    solution = entry.solution(best.reading)
    plaintext, offsets = entry.puzzle.write(solution)
    marked = _doubtful(entry, ranked, sure)
    rest = min(sure / best.chance, (1 - sure) / max(1 - best.chance, 1e-12))
    return Decoded(
        plaintext=plaintext,
        confidence=round(sure, 6),
        doubtful=tuple(compress(offsets(), marked)) if marked else (),
        alternatives=tuple(
            Alternative(entry.puzzle.write(entry.solution(other.reading))[0], round(rest * other.chance, 6))
            for other in ranked[1:top]
        ),
        layout=entry.puzzle.layout,
        keys=solution.keys,
        breakpoints=tuple(untidied(text, offset) for offset in solution.breakpoints),
    )
