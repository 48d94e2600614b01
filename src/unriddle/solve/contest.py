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

ROUNDS = 4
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


def _rival_wanted(entry: Entry, search: KeySearch, leader: Entry, likeliest: Entry, turn: int) -> bool:
    """Whether a layout that is not in the lead could still take it."""
    led_well, behind = leader.pool.reads_well(leader.best), entry.hope() - likeliest.hope()
    if entry.hope() > leader.total + tuning.HOPE_MARGIN or behind > PATIENCE[turn]:
        return False
    if not led_well and turn == 0:
        return False  # the likeliest layout gets a second round before the others get a first
    # Homophones can mimic a simple cipher among stray signs, so their lead proves less.
    passable = leader.pool.strain(leader.best) < tuning.FOREIGN_STRAIN and not leader.pool.cipher.homophonic
    if behind > tuning.FAR_FETCHED and passable:
        return False
    if entry is likeliest and not led_well:
        return True
    if isinstance(search, ChangeSearch):
        return not led_well and search.rounds == 0 and behind < tuning.FAR_FETCHED
    return search.rounds < (1 if led_well else 2) or (
        entry.total < leader.total + tuning.HOPE_MARGIN and search.rounds < 3
    )


def _change_wanted(entry: Entry, search: KeySearch, turn: int) -> bool:
    """Only a key that has been searched for in earnest, and still fails somewhere, suggests a second one."""
    pool, best, length = entry.pool, entry.best, len(entry.pool.cipher)
    earnest = turn > 0 and (entry.agreed() or turn > 1 or length > tuning.SURE_LENGTH)
    if not earnest or length <= tuning.SHORTEST_CHANGED:
        return False
    if search.rounds:
        return search.rounds < 2 and pool.cipher.spaced and pool.strain(best) > tuning.CHANGE_STRAIN
    return pool.strain(best) > tuning.SUSPECT_STRAIN or pool.stretch(best) > tuning.SUSPECT_STRETCH


def _wanted(entry: Entry, search: KeySearch, turn: int, options: Options) -> bool:
    """Whether another round of this search could better the layout's own best reading."""
    pool = entry.pool
    if pool.best is None:
        return True
    changed, well = pool.best.split < len(pool.cipher), pool.reads_well(pool.best)
    if isinstance(search, ChangeSearch) and not options.breakpoint and not changed:
        return _change_wanted(entry, search, turn)
    if not isinstance(search, ChangeSearch) and changed and well:
        return False
    if isinstance(search, ChangeSearch) and search.rounds >= 2 - (not pool.cipher.spaced) and not options.breakpoint:
        return search.rounds < 2 and pool.strain(pool.best) < tuning.CHANGE_STRAIN and not search.agreed()
    if search.rounds < (3 if options.effort == "deep" else 1):
        return True
    bearable = pool.strain(pool.best) < (tuning.GOOD_STRAIN if search.rounds < 3 else tuning.FOREIGN_STRAIN)
    return not (search.agreed() and (well or (search.rounds > 1 and bearable)))


def _most_rounds(entry: Entry, search: KeySearch, likeliest: Entry, options: Options) -> int:
    """The last round is dear. Unasked, it goes only to the likeliest search on a short text that still reads badly."""
    cipher, best = entry.pool.cipher, entry.pool.best
    stuck = best is not None and entry.pool.strain(best) > tuning.SUSPECT_STRAIN and len(cipher) < tuning.SURE_LENGTH
    plain = entry is likeliest and search is entry.searches[0] and not (cipher.homophonic or options.breakpoint)
    return ROUNDS if options.effort == "deep" or (stuck and plain) else ROUNDS - 1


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
    for turn in range(len(PATIENCE)):
        for entry in entries:
            for search in entry.searches:
                leader = min(entries, key=lambda each: each.total)
                if search.rounds >= _most_rounds(entry, search, entries[0], options):
                    continue
                contending = leader.pool.best is None or (
                    not clock.expired and (entry is leader or _rival_wanted(entry, search, leader, entries[0], turn))
                )
                if contending and _wanted(entry, search, turn, options):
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
