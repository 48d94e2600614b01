"""The gap network's swaps: a symbol-by-letter matrix of what each change to the best keys would gain."""

from unriddle import tuning
from unriddle.decipher.families.substitution.key import plain_of
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.sample import worded
from unriddle.kernels.cipher import Segment, Segments
from unriddle.neural.extras import torch_at_hand

OCCURRENCES = 6  # of a symbol that the network looks at; one with more is hardly in doubt


def _gains(nbest: NBest, segments: Segments) -> dict[tuple[int, int], list[float]]:
    """For each rare symbol of each segment, by their numbers: what the network would gain from each other letter."""
    from unriddle.neural.inference import gap_costs

    cipher, plain = nbest.cipher, plain_of(nbest.cipher, segments)
    rare = []
    for number, run in enumerate(cipher.runs(segments)):
        counts = nbest.problem.counts(run)
        rare += [(number, at) for at in run if cipher.ids[at] >= 0 and counts[cipher.ids[at]] <= OCCURRENCES]
    words = worded(cipher, plain, nbest.pack)
    places = [at for at, symbol in enumerate(words) if cipher.spaced or symbol != nbest.pack.alphabet.space]
    rows = gap_costs(nbest.pack, [words], [[places[at] for _, at in rare]])[0].tolist() if rare else []
    gains: dict[tuple[int, int], list[float]] = {}
    for (number, at), costs in zip(rare, rows, strict=True):
        totals = gains.setdefault((number, cipher.ids[at]), [0.0] * cipher.span)
        for letter in range(cipher.span):
            totals[letter] += costs[plain[at]] - costs[letter]
    return gains


def proposals(nbest: NBest, segments: Segments) -> list[Segments]:
    """The keys one swap away that the network likes best."""
    gains, swaps = _gains(nbest, segments), set()
    for (number, symbol), row in gains.items():
        start, key = segments[number]
        for letter, gain in enumerate(row):
            other = -1 if nbest.cipher.homophonic else key.find(letter)
            if gain > -tuning.PROPOSAL_MARGIN and letter != key[symbol] and (other < 0 or (number, other) in gains):
                swapped = bytearray(key)
                swapped[symbol] = letter
                if other >= 0:
                    swapped[other] = key[symbol]
                    gain += gains[number, other][key[symbol]]
                swaps.add((-gain, (*segments[:number], Segment(start, bytes(swapped)), *segments[number + 1 :])))
    return [proposed for _, proposed in sorted(swaps)[: tuning.PROPOSALS]]


def add_proposals(nbest: NBest) -> None:
    if nbest.best and "gap" in nbest.pack.networks and torch_at_hand(nbest.deadline):
        nbest.add(nbest.scored(proposals(nbest, nbest.best.segments)))
