"""Finding the words of an answer that a miscopied symbol, or a setter's misspelling, has spoilt."""

from collections.abc import Iterator

from unriddle import tuning
from unriddle.decipher.families.substitution.key import problem_for
from unriddle.decipher.hypothesis import Hypothesis, typical_rate
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.dense import DenseTable
from unriddle.kernels.word_costs import excesses
from unriddle.text.orthography import CAPITAL

SUSPECT_EXCESS = 7.0  # by which a word must cost more than hard prose to be looked at
MOST_SUSPECTS, CANDIDATES, CONTEXT = 40, 4, 16
LEAST_GAIN = 11.0  # from changing one letter


def spoilt_words(reading: Hypothesis) -> Iterator[range]:
    """The positions of each word that would read far better with one letter changed. Names are left alone."""
    sample, cipher, plain, ends = reading.sample, reading.sample.cipher, reading.plain, reading.profile.ends
    excess = excesses(*reading.profile, tuning.HARD_PROSE * typical_rate(cipher, sample.pack))
    suspects = [word for word, each in enumerate(excess) if each > SUSPECT_EXCESS][:MOST_SUSPECTS]
    if not suspects:
        return
    table, problem = DenseTable(sample.pack.grid(cipher.spaced)), problem_for(cipher, sample.pack, Deadline())
    for word in suspects:
        run = range(ends[word - 1] if word else 0, ends[word])
        if any(cipher.features[at] & CAPITAL for at in range(run.start, run.stop + (run.stop == len(plain)))):
            continue
        changes = []
        for at in range(
            max(run.start - 2 * (not cipher.spaced), 0), min(run.stop + 2 * (not cipher.spaced), len(plain))
        ):
            costs = table.replacements(plain, at, cipher.span) if cipher.ids[at] >= 0 else []
            changes += [(cost - costs[plain[at]], at, letter) for letter, cost in enumerate(costs)]
        start = max(run.start - CONTEXT, 0)
        piece = plain[start : run.stop + CONTEXT]
        for _, at, letter in sorted(changes)[:CANDIDATES]:
            changed = piece[: at - start] + bytes([letter]) + piece[at - start + 1 :]
            if problem.piece_cost(piece, start) - problem.piece_cost(changed, start) > LEAST_GAIN:
                yield range(min(run.start, at), max(run.stop, at + 1))
                break
