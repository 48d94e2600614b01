"""Sharing effort among the ways in which a text might be a cipher: each layout, with one key or two."""

import math

from unriddle import tuning
from unriddle.solve.changes import ChangeSearch
from unriddle.solve.entry import Entry
from unriddle.solve.keys import KeySearch
from unriddle.solve.options import Options
from unriddle.solve.pool import blank, problem_for
from unriddle.solve.work import Clock
from unriddle.text.cipher import UNMAPPED

ROUNDS = {"fast": 3, "normal": 3, "deep": 4}
PATIENCE = (
    25.0,
    25.0,
    80.0,
    math.inf,
    math.inf,
)  # by round: how far behind the likeliest a layout may look and be tried


def _borrow(entry: Entry, leader: Entry) -> None:
    """Try the leader's key in another layout that has the same symbols, where it may read better still."""
    cipher, lent = entry.pool.cipher, dict(zip(leader.puzzle.names, leader.best.key, strict=False))
    half = bytes(lent.get(name, UNMAPPED) for name in entry.puzzle.names)
    if max(half) < cipher.span and (cipher.homophonic or len(set(half)) == len(half)):
        for search in entry.searches:
            if not isinstance(search, ChangeSearch):
                for reading in entry.pool.scored(search.problem, [(half + blank(cipher), len(cipher))]):
                    if reading.cost + entry.puzzle.overhead < leader.total + tuning.HOPE_MARGIN:
                        entry.pool.climb(search.problem, reading)


def _wanted(entry: Entry, search: KeySearch, leader: Entry, turn: int, options: Options) -> bool:
    """Whether a search could still change the answer, given that the leader has a reading."""
    pool, led_well = entry.pool, leader.pool.reads_well(leader.best)
    if entry is not leader:
        if entry.hope() > leader.total + tuning.HOPE_MARGIN or (led_well and search.rounds and leader.agreed()):
            return False
        if turn == 0 and not led_well:
            return False  # the likeliest layout gets a second round before the others get a first
    if pool.best is None:
        return True
    changed = pool.best.split < len(pool.cipher)
    if isinstance(search, ChangeSearch) and not options.breakpoint and not changed:
        # Only a key that has been searched for in earnest, and still fails somewhere, suggests a second one.
        earnest = turn > 0 and (entry.agreed() or turn > 1 or len(pool.cipher) > tuning.SURE_LENGTH)
        strained = pool.strain(pool.best) > tuning.SUSPECT_STRAIN or pool.stretch(pool.best) > tuning.SUSPECT_STRETCH
        return earnest and strained and len(pool.cipher) > tuning.SHORTEST_CHANGED and not (search.rounds and led_well)
    if not isinstance(search, ChangeSearch) and changed and led_well:
        return False
    if search.rounds < 1 + (options.effort == "deep"):
        return True
    bearable = search.rounds > 1 and pool.strain(pool.best) < tuning.GOOD_STRAIN
    return not (search.agreed() and (led_well or bearable))


def hold(entries: list[Entry], options: Options, clock: Clock) -> list[Entry]:
    """Search until the leader is settled or the rounds run out. Returns the entries that have a reading, best first."""
    entries = sorted(entries, key=Entry.hope)
    for entry in entries:
        kinds: list[type[KeySearch]] = [] if options.breakpoint else [KeySearch]
        if options.breakpoint is not False and not entry.pool.cipher.homophonic:
            kinds.append(ChangeSearch)
        problems = [
            entry.pool.problem if cipher is entry.pool.cipher else problem_for(cipher, entry.pool.pack)
            for cipher in entry.variants
        ]
        entry.searches = [kind(entry.pool, each, options.seed, clock) for kind in kinds for each in problems]
    rounds = ROUNDS[options.effort]
    for turn in range(rounds + 1):
        for entry in entries:
            for search in entry.searches:
                leader = min(entries, key=lambda each: each.total)
                unlikely = entry.hope() > entries[0].hope() + PATIENCE[turn]
                if search.rounds == rounds or (leader.pool.best and (clock.expired or unlikely)):
                    continue
                if leader.pool.best is None or _wanted(entry, search, leader, turn, options):
                    kind = "two keys" if isinstance(search, ChangeSearch) else "the key"
                    clock.stage = f"searching for {kind}: {entry.puzzle.layout} layout, round {search.rounds + 1}"
                    search.advance()
    leader = min(entries, key=lambda each: each.total)
    for entry in entries:
        if leader.pool.best and entry is not leader and entry.hope() < leader.hope() + PATIENCE[0]:
            _borrow(entry, leader)
    if not clock.expired:
        leader = min(entries, key=lambda each: each.total)
        for search in leader.searches[: len(leader.variants)]:
            search.recheck()
    return sorted((entry for entry in entries if entry.pool.best), key=lambda each: each.total)
