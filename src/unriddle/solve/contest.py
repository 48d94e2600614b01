"""Sharing effort among the ways in which a text might be a cipher: each layout, with one key or two.

The contest goes in turns. In each, a search runs one more round if three things hold: it has rounds left, its layout
leads or could take the lead, and the round could better that layout's own best reading.
"""

from unriddle import tuning
from unriddle.solve.changes import ChangeSearch
from unriddle.solve.entry import Entry
from unriddle.solve.keys import KeySearch
from unriddle.solve.options import Options
from unriddle.solve.pool import blank, problem_for
from unriddle.solve.work import Clock
from unriddle.text.cipher import UNMAPPED

ROUNDS = len(tuning.SPACED_ROUNDS)


class _Contest:
    def __init__(self, entries: list[Entry], options: Options, clock: Clock) -> None:
        self.entries, self.options, self.clock = sorted(entries, key=Entry.hope), options, clock
        self.favourite = self.entries[0]  # by the look of the text, before any search
        self.turn = 0
        for entry in self.entries:
            self._enrol(entry)

    def _enrol(self, entry: Entry) -> None:
        pool = entry.pool
        kinds: list[type[KeySearch]] = [] if self.options.breakpoint else [KeySearch]
        if self.options.breakpoint is not False and not pool.cipher.homophonic:
            kinds.append(ChangeSearch)
        problems = [pool.problem if each is pool.cipher else problem_for(each, pool.pack) for each in entry.variants]
        entry.searches = [kind(pool, each, self.options.seed, self.clock) for kind in kinds for each in problems]

    @property
    def leader(self) -> Entry:
        return min(self.entries, key=lambda entry: entry.total)

    def _most_rounds(self, entry: Entry, search: KeySearch) -> int:
        """The last round is dear. Unasked, it goes only to the likeliest search on a short text that reads badly."""
        pool, cipher = entry.pool, entry.pool.cipher
        if self.options.effort == "deep":
            return ROUNDS
        foremost = entry is self.favourite and search is entry.searches[0]
        simple = not (cipher.homophonic or self.options.breakpoint) and len(cipher) < tuning.SURE_LENGTH
        stuck = pool.best is not None and pool.strain(pool.best) > tuning.STUCK_STRAIN
        return ROUNDS if foremost and simple and stuck and not pool.too_even else ROUNDS - 1

    def _could_lead(self, entry: Entry, search: KeySearch) -> bool:
        leader = self.leader
        if leader.pool.best is None:
            return True
        if self.clock.expired:
            return False
        if entry is leader:
            return True
        behind = entry.hope() - self.favourite.hope()
        if entry.hope() > leader.total + tuning.HOPE_MARGIN or behind > tuning.PATIENCE[self.turn]:
            return False
        # Homophones can mimic a simple cipher among stray signs, so their lead proves less.
        passable = leader.pool.strain(leader.best) < tuning.FOREIGN_STRAIN and not leader.pool.cipher.homophonic
        if passable and behind > tuning.FAR_FETCHED:
            return False
        close = entry.total < leader.total + tuning.HOPE_MARGIN
        if leader.pool.reads_well(leader.best):
            return not search.changes and search.rounds < (3 if close else 1)
        if self.turn == 0:
            return False  # the favourite gets a second round before the others get a first
        if entry is self.favourite:
            return True
        if search.changes:
            return search.rounds == 0 and behind < tuning.FAR_FETCHED
        return search.rounds < (3 if close else 2)

    def _could_improve(self, entry: Entry, search: KeySearch) -> bool:
        pool, best = entry.pool, entry.pool.best
        if best is None:
            return True
        changed = best.split < len(pool.cipher)
        if not search.changes:
            return not (changed and pool.reads_well(best)) and self._unsettled(entry, search)
        if self.options.breakpoint:
            return self._unsettled(entry, search)
        if not changed:
            return self._change_suspected(entry, search)
        # A change that nobody asked for gets two rounds at most, and without spaces the second must look worth it.
        if search.rounds == 1 and not pool.cipher.spaced:
            return pool.strain(best) < tuning.CHANGE_STRAIN and not search.agreed()
        return search.rounds < 2 and self._unsettled(entry, search)

    def _unsettled(self, entry: Entry, search: KeySearch) -> bool:
        """A search is settled when its starts agree on a reading; the longer it has run, the worse that may be."""
        if search.rounds < (3 if self.options.effort == "deep" else 1) or not search.agreed():
            return True
        if entry.pool.reads_well(entry.best):
            return False
        bearable = tuning.GOOD_STRAIN if search.rounds < 3 else tuning.FOREIGN_STRAIN
        return search.rounds == 1 or entry.pool.strain(entry.best) >= bearable

    def _change_suspected(self, entry: Entry, search: KeySearch) -> bool:
        """Only a key that has been searched for in earnest, and still fails somewhere, suggests a second one."""
        pool, best, length = entry.pool, entry.best, len(entry.pool.cipher)
        earnest = self.turn > 1 or (self.turn == 1 and (entry.agreed() or length > tuning.SURE_LENGTH))
        if not earnest or length <= tuning.SHORTEST_CHANGED:
            return False
        if search.rounds:
            return search.rounds < 2 and pool.cipher.spaced and pool.strain(best) > tuning.CHANGE_STRAIN
        return pool.strain(best) > tuning.SUSPECT_STRAIN or pool.stretch(best) > tuning.SUSPECT_STRETCH

    def play(self, turn: int) -> None:
        self.turn = turn
        for entry in self.entries:
            for search in entry.searches:
                if (
                    search.rounds < self._most_rounds(entry, search)
                    and self._could_lead(entry, search)
                    and self._could_improve(entry, search)
                ):
                    kind = "two keys" if search.changes else "the key"
                    self.clock.stage = f"searching for {kind}: {entry.puzzle.layout} layout, round {search.rounds + 1}"
                    search.advance()

    def finish(self) -> list[Entry]:
        leader = self.leader
        if leader.pool.best is None:
            return []
        for entry in self.entries:
            if entry is not leader and entry.hope() < leader.hope() + tuning.PATIENCE[0]:
                _borrow(entry, leader)
        if not self.clock.expired:
            for search in self.leader.first_searches:
                search.recheck()
        return sorted((entry for entry in self.entries if entry.pool.best), key=lambda entry: entry.total)


def _borrow(entry: Entry, leader: Entry) -> None:
    """Try the leader's key in another layout that has the same symbols, where it may read better still."""
    cipher, lent = entry.pool.cipher, dict(zip(leader.puzzle.names, leader.best.key, strict=False))
    half = bytes(lent.get(name, UNMAPPED) for name in entry.puzzle.names)
    if max(half) >= cipher.span or (len(set(half)) < len(half) and not cipher.homophonic):
        return
    for search in (search for search in entry.searches if not search.changes):
        for reading in entry.pool.scored(search.problem, [(half + blank(cipher), len(cipher))]):
            if reading.cost + entry.puzzle.overhead < leader.total + tuning.HOPE_MARGIN:
                entry.pool.climb(search.problem, reading)


def hold(entries: list[Entry], options: Options, clock: Clock) -> list[Entry]:
    """Search until the leader is settled or the rounds run out. Returns the entries that have a reading, best first."""
    contest = _Contest(entries, options, clock)
    for turn in range(len(tuning.PATIENCE)):
        contest.play(turn)
    return contest.finish()
