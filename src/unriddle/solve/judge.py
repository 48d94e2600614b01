"""Ranking a cipher's readings with every model that could matter, and saying how sure the best one is."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from unriddle import tuning
from unriddle.solve.entry import Entry
from unriddle.solve.odds import chances, cost_of, log_odds, logistic, weighed, weights
from unriddle.solve.options import Effort, Options
from unriddle.solve.pool import Pool, Reading
from unriddle.solve.rereading import reread_cipher
from unriddle.solve.work import Clock

Accepts = Callable[[bytes], bool]  # whether plain ids hold the cribs


@dataclass(frozen=True)
class Candidate:
    """A plaintext, and the best of the readings that give it."""

    plain: bytes
    reading: Reading
    cost: float  # of all those readings together
    network: float = 0.0
    chance: float = 0.0  # among the candidates


def candidates(pool: Pool, accepts: Accepts, count: int) -> list[Candidate]:
    found: dict[bytes, Candidate] = {}
    for reading in sorted(pool.readings.values()):
        plain = pool.plain(reading)
        if plain in found:
            known = found[plain].cost
            found[plain] = replace(found[plain], cost=known - math.log1p(math.exp(known - reading.cost)))
        elif len(found) == count:
            break
        elif accepts(plain):
            found[plain] = Candidate(plain, reading, reading.cost)
    return sorted(found.values(), key=lambda each: each.cost)


def reread(pool: Pool, accepts: Accepts, count: int) -> list[Candidate]:
    """The candidates, with the reader's opinion of those that are close."""
    found = candidates(pool, accepts, count)
    close = [each.plain for each in found[: tuning.JUDGED] if each.cost < found[0].cost + tuning.REREAD_MARGIN]
    if len(close) < 2 or language_chance(pool, found[0].reading) < tuning.HOPELESS_CHANCE:
        return found
    shifts = reread_cipher(pool, close)
    judged = [replace(each, cost=each.cost + shift) for each, shift in zip(found, shifts, strict=False)]
    return sorted(judged + found[len(close) :], key=lambda each: each.cost)


def _ranked(found: Sequence[Candidate], costs: Sequence[float]) -> list[Candidate]:
    weighted = [replace(each, chance=chance) for each, chance in zip(found, chances(costs), strict=True)]
    return [weighted[at] for at in sorted(range(len(found)), key=costs.__getitem__)]


def language_chance(pool: Pool, reading: Reading) -> float:
    """The chance that a reading is language at all, and not the best that can be made of something else."""
    spread = tuning.STRAIN_SPREAD * (1 + 8 / math.sqrt(len(pool.cipher)))
    return logistic((tuning.LANGUAGE_STRAIN - pool.strain(reading)) / spread)


def with_network(entry: Entry, accepts: Accepts, count: int) -> list[Candidate]:
    """The candidates after the network has proposed more, with its cost for each."""
    from unriddle.solve.repair import network_costs, proposals

    pool = entry.pool
    for search in entry.first_searches:
        pool.add(proposals(pool, search.problem, entry.best))
    found = reread(pool, accepts, count)
    close = sum(each.cost < found[0].cost + tuning.JUDGED_MARGIN for each in found[: tuning.JUDGED])
    costs = network_costs(pool, [each.plain for each in found[:close]])
    costs += [0.0] * (len(found) - close)
    return [replace(each, network=cost) for each, cost in zip(found, costs, strict=True)]


def _network_wanted(pool: Pool, ranked: Sequence[Candidate], effort: Effort) -> bool:
    """Loading it takes ten times as long as most searches, so by default it settles only toss-ups."""
    if effort == "fast" or len(ranked) < 2:
        return False
    best, second = ranked[:2]
    if effort == "deep":
        return 1 - best.chance > tuning.DEEP_DOUBT
    if pool.cipher.homophonic:
        return False  # some rare symbol is always a toss-up, and the network has not been seen to settle one
    return second.cost - best.cost < tuning.TOSS_UP_MARGIN and best.chance > tuning.TOSS_UP_CHANCE


def rank(entry: Entry, accepts: Accepts, options: Options, clock: Clock) -> list[Candidate]:
    """Best first. Each model is asked only if those before it leave room for another answer."""
    pool, pack, count = entry.pool, entry.pool.pack, max(options.top, tuning.JUDGED)
    found = reread(pool, accepts, count)
    if not found:
        return []
    found = _ranked(found, [weights(pack, "ngrams")[0] * each.cost for each in found])
    hopeful = language_chance(pool, found[0].reading) > tuning.HOPELESS_CHANCE and not clock.expired
    at_hand = "gap" in pack.networks and not clock.too_late_to_load
    if hopeful and at_hand and _network_wanted(pool, found, options.effort):
        clock.stage = "asking the network"
        found = with_network(entry, accepts, count)
        found = _ranked(found, [weighed(pack, "readings", (each.cost, each.network)) for each in found])
    if hopeful and options.lm is not None:
        from unriddle.solve.referee import refereed

        clock.stage = "asking the pretrained model"
        texts = [entry.preview(each.plain, each.reading) for each in found[: tuning.LM_READINGS]]
        found = _ranked(found, refereed(options.lm, pack, texts, [cost_of(each.chance) for each in found]))
    return found


def _rivals_share(entries: Sequence[Entry]) -> float:
    """How much of the belief goes to other layouts that read other letters."""
    pack = entries[0].pool.pack
    letters = [pack.alphabet.only_letters(entry.pool.plain(entry.best)) for entry in entries]
    totals = [entries[0].total] + [each.total for each, own in zip(entries, letters, strict=True) if own != letters[0]]
    return 1 - chances([weights(pack, "ngrams")[0] * total for total in totals])[0]


def features(entries: Sequence[Entry], best: Candidate) -> list[float]:
    """What the confidence is a logistic function of."""
    pool, reading = entries[0].pool, best.reading
    odds = log_odds(best.chance * (1 - _rivals_share(entries)))
    # How hard the key is to pin down: its cost against that of the text it explains, on the shorter side.
    shorter = min(reading.split, len(pool.cipher) - reading.split)
    looseness = min((reading.cost - reading.text_cost) / pool.usual_cost, 2) * (not pool.cipher.homophonic)
    return [
        1,
        odds,
        max(odds - 3, 0),
        pool.strain(reading) - 1,
        looseness,
        not entries[0].agreed(),
        0 < shorter < tuning.SHORT_SPACED,
        pool.cipher.homophonic,
    ]


def confidence(entries: Sequence[Entry], best: Candidate) -> float:
    pool = entries[0].pool
    # A long stretch of nonsense may be a change of key that was missed, or only a code quoted in the text.
    readable = 1 - 0.6 * logistic((pool.stretch(best.reading) - tuning.BROKEN_STRETCH) / 5)
    fitted = logistic(weighed(pool.pack, "confidence", features(entries, best)))
    return fitted * language_chance(pool, best.reading) * readable
