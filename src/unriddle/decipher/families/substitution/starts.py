"""The independent starts of a search for one key: keys made by rule, beams and annealing."""

import math
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher.families.substitution.nbest import KeyList, kept_keys
from unriddle.kernels.annealing import anneal
from unriddle.kernels.beam import beam_search
from unriddle.kernels.cipher import UNMAPPED, Cipher, Scored, Segment, Segments
from unriddle.kernels.key_prior import affine_keys
from unriddle.parallel import parallel_map

BEAM_RUN = 200  # symbols after which a beam has learnt what it will
BEAM_STEP_WORK = 10  # in table look-ups, for one hypothesis and position; three times that if spaces are hidden
CACHED = 2000  # symbols; annealing a longer text misses the processor's cache
FEWEST_FOR_A_KEY, FEWEST_FOR_HOMOPHONES = 30, 150  # symbols; many keys read a shorter text, so it gets no more sweeps
MOST_BEAMS = 9
RULE_KEYS, RULE_OPENING, RULE_SLACK = 4, 24, 14.0
SALVAGED, MOST_SALVAGES = 8, 16  # positions that are kept of a false reading, and from how many places
FIRST_STARTS = 3  # that are tried one by one, as most texts need no more
QUENCH_SWEEPS = 200
LATE = 4  # the budget from which the easy texts are all solved

Start = Callable[[], list[Segments]]


class Effort(NamedTuple):
    beams: int
    width: int
    restarts: int
    sweeps: int

    def work(self, cipher: Cipher) -> float:
        step = BEAM_STEP_WORK * (1 if cipher.spaced else 3)
        annealing = self.restarts * self.sweeps * len(cipher)
        slow = 3 if not cipher.homophonic else 1 if len(cipher) < CACHED else 2
        return float(self.beams * self.width * min(len(cipher), BEAM_RUN) * step + annealing * slow)


def effort(keys: KeyList, budget: int) -> Effort:
    """Twice the budget buys twice the restarts, each twice as long, and eight times as much of beams.

    That goes mostly into their width if the spaces show, and otherwise into their number, as much hangs on the start.
    """
    cipher, length = keys.cipher, max(keys.fresh, 1)
    simple = tuning.SPACED_EFFORT if cipher.spaced else tuning.UNSPACED_EFFORT
    beams, width, restarts, lookups = tuning.HOMOPHONIC_EFFORT if cipher.homophonic else simple
    if budget > 1 and cipher.spaced and length < tuning.FEW_WORDS and not cipher.homophonic:
        restarts = 0  # on a few words, annealing finds nothing that wide beams miss
    growth = 1 if cipher.spaced else 2
    width = round(width * budget ** (3 - growth) * min(max(120 / length, 1), 4))
    sweeps = max(lookups * budget // max(length, FEWEST_FOR_HOMOPHONES if cipher.homophonic else FEWEST_FOR_A_KEY), 100)
    return Effort(min(int(beams * budget**growth), MOST_BEAMS), width, restarts * budget, sweeps)


def rule_keys(keys: KeyList) -> list[Scored]:
    """The best shifted, reversed or affine keys, judged on the text's opening; and last the identity."""
    cipher, counts = keys.cipher, keys.problem.counts(range(len(keys.cipher)))
    # Under a wrong key the letters are about as common as in noise.
    limit = sum(counts) * math.log(cipher.span) + RULE_SLACK
    affine = affine_keys(cipher.ranks, counts, keys.pack.letter_costs, limit)[
        : max(RULE_KEYS, 50_000 // max(keys.fresh, 1) ** 2)
    ]
    chosen: list[Segments] = [(Segment(0, key),) for _, key in affine]
    if len(chosen) > RULE_KEYS:
        opening = KeyList(cipher.excerpt([range(min(len(cipher), RULE_OPENING))]), keys.pack, keys.request)
        chosen = [key for _, key in sorted(zip(opening.scored(chosen), chosen, strict=False))]
    return keys.scored(chosen[:RULE_KEYS], bold=len(cipher) > BEAM_RUN) + keys.scored([(Segment(0, cipher.ranks),)])


def _beam(keys: KeyList, key: bytes, start: int, width: int) -> list[Segments]:
    length, empty = len(keys.cipher), keys.cipher.empty_key
    run = range(start, start + min(length, BEAM_RUN))
    return beam_search(keys.problem, key, range(0), empty, run, width, kept_keys(length))


def annealed(keys: KeyList, seed: int, sweeps: int, warmth: float = 1.0) -> list[Segments]:
    cipher = keys.cipher
    scale = warmth * max(keys.fresh, 1) / cipher.symbols
    simple = tuning.SPACED_TEMPERATURES if cipher.spaced else tuning.UNSPACED_TEMPERATURES
    hot, cold = (
        scale * each for each in (tuning.HOMOPHONIC_TEMPERATURES if cipher.homophonic and not cipher.spaced else simple)
    )
    return [(Segment(0, anneal(keys.problem, cipher.empty_key, seed % 2**64, sweeps, hot, cold)),)]


def quenched(keys: KeyList, start: Scored) -> Scored:
    """The best of a key and of where some short, cool walks take it. They mend several rare symbols at once."""
    hot, cold = (max(keys.fresh, 1) / keys.cipher.symbols * each for each in tuning.QUENCH_TEMPERATURES)
    walks: list[Segments] = parallel_map(
        lambda seed: (Segment(0, anneal(keys.problem, start.segments[0].key, seed, QUENCH_SWEEPS, hot, cold)),),
        range(tuning.QUENCHES),
    )
    keys.add(results := keys.scored(walks))
    return min([start, *results])


def _starts(keys: KeyList, budget: int) -> list[Start]:
    length, seed, (beams, width, restarts, sweeps) = len(keys.cipher), keys.request.options.seed, effort(keys, budget)
    offset = (seed % 1000 + budget.bit_length() - 1) * 0.618 % 1
    edges = [int(length * (offset + part) / beams) for part in range(1, beams)]
    reach, window = min(length // max(beams, 1) + 1, 300), min(length // 2, 24)
    places = dict.fromkeys([0, *(keys.problem.most_repetitive(at, at + reach, window) for at in edges)][:beams])
    # Repeated words dig deep false minima. So on a short text every other beam counts them only once,
    # and some late walks are made hot enough to leave them.
    short = length < BEAM_RUN and not keys.cipher.homophonic
    shortest = cycle((0, tuning.SHORT_REPEAT))
    starts: list[Start] = [
        partial(_beam, keys.read_from(place, next(shortest)) if short else keys, keys.cipher.empty_key, place, width)
        for place in places
    ]
    warmths = tuning.LATE_WARMTHS if budget >= LATE and not keys.cipher.homophonic else (1.0,)
    first = seed * 1_000_003 + budget.bit_length() * 1009
    return starts + [partial(annealed, keys, first + at, sweeps, warmths[at % len(warmths)]) for at in range(restarts)]


def _salvages(keys: KeyList, ends: list[Scored]) -> list[Start]:
    """A false reading often has a true phrase in it. These beams keep a few of its letters, and redo the rest."""
    ids, pieces = keys.cipher.ids, {}
    for end in list(dict.fromkeys(sorted(ends)))[: tuning.MOST_CLIMBED]:
        for at in range(0, len(ids) - SALVAGED // 2, max(SALVAGED // 2, len(ids) // MOST_SALVAGES)):
            kept = set(ids[at : at + SALVAGED])
            key = bytes(plain if symbol in kept else UNMAPPED for symbol, plain in enumerate(end.segments[0].key))
            pieces[key] = at
    return [partial(_beam, keys, key, at, tuning.SALVAGE_WIDTH) for key, at in pieces.items()]


def _gathered(keys: KeyList, outcomes: list[list[Scored]]) -> list[Scored]:
    """Add each start's keys to the list, and return the best of each, in order."""
    for results in outcomes:
        keys.add(results)
    return sorted(min(results) for results in outcomes if results)


def climb_best(keys: KeyList, outcomes: list[list[Scored]], *, stubborn: bool = False) -> list[Scored]:
    """Where the most promising starts lead. Keys that read like noise are left, unless the search is `stubborn`."""
    tops = _gathered(keys, outcomes)
    chosen, ends = list(dict.fromkeys(tops))[: tuning.MOST_CLIMBED], []
    for top in tops:
        if top in chosen:
            hopeless = keys.cost_ratio(top) > tuning.HOPELESS_RATIO and keys.fresh > tuning.FEW_WORDS
            ends.append(top if hopeless and not stubborn else keys.climb(top))
    return ends


def search_round(keys: KeyList, budget: int, convinces: Callable[[Scored], bool] | None = None) -> list[Scored]:
    """Run a round of starts, and count their votes. Returns where they led; nothing if one of the first `convinces`."""

    def run(start: Start) -> list[Scored]:
        return [] if keys.deadline.expired and keys.best else keys.scored(start(), bold=len(keys.cipher) > BEAM_RUN)

    starts, outcomes = _starts(keys, budget), list[list[Scored]]()
    # Most homophonic starts fail, and each is dear, so they all take turns; in pairs, to use a second core.
    together, tried = (2, len(starts)) if keys.cipher.homophonic else (1, FIRST_STARTS)
    for at in range(0, min(tried, len(starts)) if convinces else 0, together):
        outcomes += parallel_map(run, starts[at : at + together])
        if convinces and any(map(convinces, _gathered(keys, outcomes[at:]))):
            return []
    outcomes += parallel_map(run, starts[len(outcomes) :])
    if keys.cipher.homophonic:  # climbing is dear, so only the best start gets it
        ends = _gathered(keys, outcomes)
        climb_best(keys, [[quenched(keys, end) for end in ends[:1]]])
        return ends
    # In a list of names, a key that is nearly right reads no better than nonsense.
    ends = climb_best(keys, outcomes, stubborn=budget >= LATE and keys.fresh < BEAM_RUN)
    for end in ends:
        keys.vote(end)
    if (
        budget >= LATE
        and len(keys.cipher) < BEAM_RUN
        and not keys.cipher.spaced
        and keys.best
        and keys.cost_ratio(keys.best) > tuning.EASY_PROSE
    ):
        ends += climb_best(keys, parallel_map(run, _salvages(keys, ends)), stubborn=True)
    return ends
