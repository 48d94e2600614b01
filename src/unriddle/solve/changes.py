"""Searching for two keys and the place where one gives way to the other.

One half of the text lies wholly under one key. That key shows roughly where it stops giving language; a beam
that may change key near there then reads the other side, with the first as context.
"""

from unriddle import tuning
from unriddle.search.beam import beam_search
from unriddle.search.breakpoint import locate
from unriddle.search.problem import Problem
from unriddle.solve.keys import KeySearch, kept_keys, solve_part
from unriddle.solve.pool import Pool, Reading, blank
from unriddle.solve.work import Clock, spread
from unriddle.text.cipher import UNMAPPED

REACH = 10  # symbols by which a split may move in one beam
CONTEXT = 30
LONG_SIDE = 70  # a side of this length can be solved without the other
SOLVABLE, BARELY_SOLVABLE = 24, 14  # and these sometimes can: in two rounds, and in three
PART_ROUNDS = 2
ANCHORS = ((1 / 2,), (1 / 3, 2 / 3), (1 / 2, 1 / 4, 3 / 4), (2 / 5, 3 / 5, 5 / 6))  # shares of the text, by round

Beam = tuple[bytes, range]  # a partial key, and where it may change


class ChangeSearch(KeySearch):
    changes = True

    def __init__(self, pool: Pool, problem: Problem, seed: int, clock: Clock) -> None:
        super().__init__(pool, problem, seed, clock)
        self.tried: set[tuple[Beam, int]] = set()
        self.sides: dict[tuple[range, int], tuple[bytes, float]] = {}
        self.held = False  # whether a round has failed to better the one before

    def _side_strain(self, reading: Reading, side: int) -> float:
        run = range(reading.split, len(self.cipher)) if side else range(reading.split)
        if len(run) <= REACH:
            return 0
        pool, symbols = Pool(self.cipher.excerpt([run]), self.pool.pack), self.cipher.symbols
        half = reading.key[side * symbols : (side + 1) * symbols]
        return min(map(pool.strain, pool.scored(pool.problem, [(2 * half, len(run))])), default=0)

    def _zone(self, split: int) -> range:
        return range(max(split - REACH, 0), min(split + REACH, len(self.cipher)) + 1)

    def _sure_runs(self, zone: range) -> tuple[range, range]:
        return range(zone.start), range(zone[-1], len(self.cipher))

    def _beam_for(self, halves: list[bytes], split: int) -> Beam:
        """Keep of each half the symbols that occur well away from the split."""
        zone = self._zone(split)
        counts = [n for run in self._sure_runs(zone) for n in self.problem.counts(run.start, run.stop)]
        return bytes(plain if n else UNMAPPED for plain, n in zip(b"".join(halves), counts, strict=True)), zone

    def _from_anchor(self, anchor: tuple[int, bytes]) -> list[Beam]:
        side, half = anchor
        halves = [blank(self.cipher)] * 2
        halves[side] = half
        split = locate(self.problem, b"".join(halves))
        size = split if side else len(self.cipher) - split
        return [self._beam_for(halves, split)] * (size < LONG_SIDE + REACH) + self._with_side_solved(
            halves, split, 1 - side
        )

    def _with_side_solved(self, halves: list[bytes], split: int, side: int) -> list[Beam]:
        """A beam in which one side has the key that it gets when taken alone, if it is long enough for that."""
        run = range(split, len(self.cipher)) if side else range(split)
        # In a long text the short side is all that is left to find, so it is worth a whole search of its own.
        thorough = self.rounds > 1 and len(self.cipher) - len(run) > 2 * LONG_SIDE
        if len(run) < (BARELY_SOLVABLE if thorough else SOLVABLE):
            return []
        margin = len(run) % 4  # so that near splits share one search
        part = run[margin:] if side else run[: len(run) - margin], PART_ROUNDS + thorough
        if part not in self.sides:
            self.sides[part] = solve_part(self, *part)
        halves = halves.copy()
        halves[side], strain = self.sides[part]
        if len(part[0]) > LONG_SIDE and strain < tuning.HOPELESS_STRAIN:
            split = locate(self.problem, b"".join(halves))
        return [self._beam_for(halves, split)]

    def _from_reading(self, reading: Reading) -> list[Beam]:
        """Beams that read each short side afresh, or else just settle the split."""
        length, symbols, nothing = len(self.cipher), self.cipher.symbols, blank(self.cipher)
        left, right = reading.key[:symbols], reading.key[symbols:]
        if reading.split == length:
            ends = [self._beam_for([left, nothing], length), self._beam_for([nothing, left], 0)]
            return ends + self._from_anchor((0, left)) + self._from_anchor((1, left))
        beams = []
        for side, size in enumerate((reading.split, length - reading.split)):
            if size < LONG_SIDE + REACH:
                beams.append(self._beam_for([left, nothing] if side else [nothing, right], reading.split))
            if size < 2 * LONG_SIDE or self._side_strain(reading, side) > tuning.SIDE_STRAIN:
                beams += self._with_side_solved([left, right], reading.split, side)
        return beams or [self._beam_for([left, right], reading.split)]

    def _run(self, beams: list[Beam], width: int) -> None:
        length = len(self.cipher)

        def readings(beam: Beam) -> list[Reading]:
            key, zone = beam
            start = 0 if zone.start < LONG_SIDE + REACH else zone.start - CONTEXT
            stop = length if length - zone[-1] < LONG_SIDE + REACH else zone[-1] + CONTEXT
            if self.clock.expired and self.pool.best:
                return []
            found = beam_search(self.problem, key, range(start, stop), zone, width, 12 + kept_keys(length))
            return self.pool.scored(self.problem, found)

        new = [beam for beam in dict.fromkeys(beams) if (beam, width) not in self.tried]
        self.tried |= {(beam, width) for beam in new}
        self._polished(spread(readings, new))

    def advance(self) -> None:
        length, before = len(self.cipher), self.pool.best
        width = round(tuning.CHANGE_WIDTHS[self.rounds] * (1 if self.cipher.spaced else 2))
        sizes = [round(share * length) for share in ANCHORS[self.rounds] if share * length > REACH]
        if before and self.rounds and self._anchored(before) and self.pool.strain(before) < tuning.GOOD_STRAIN:
            sizes = []
        self.rounds += 1
        runs = [(side, range(length - size, length) if side else range(size)) for size in sizes for side in (0, 1)]
        solved = spread(lambda item: solve_part(self, item[1], min(self.rounds, PART_ROUNDS)), runs)
        limit = max(min((strain for _, strain in solved), default=0), tuning.GOOD_STRAIN)
        anchors = [(side, half) for (side, _), (half, strain) in zip(runs, solved, strict=True) if strain <= limit]
        if limit > tuning.HOPELESS_STRAIN and before:
            return
        beams = [beam for found in spread(self._from_anchor, dict.fromkeys(anchors)) for beam in found]
        if length < 2 * LONG_SIDE:
            beams.append((self.empty, range(length + 1)))
        self._run(beams, width)
        last = None
        while self.pool.best and self.pool.best != last:
            last = self.pool.best
            self._run(self._from_reading(last), width)
        self.held = self.rounds > 1 and before == self.pool.best

    def _anchored(self, reading: Reading) -> bool:
        return max(reading.split, len(self.cipher) - reading.split) > 2 * LONG_SIDE

    def agreed(self) -> bool:
        """A side that is neither tiny nor long must stand a second, wider round."""
        best = self.pool.best
        if best is None:
            return False
        if max(self._side_strain(best, side) for side in (0, 1)) > tuning.SIDE_STRAIN:
            return False
        shorter = min(best.split, len(self.cipher) - best.split)
        return self.held or (self._anchored(best) and not REACH < shorter < LONG_SIDE)
