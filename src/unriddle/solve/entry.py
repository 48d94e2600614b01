"""A puzzle in the search: its sample, the readings found for it, and the way back from one to the whole text."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property

from unriddle.lm.pack import Pack
from unriddle.search.problem import Problem
from unriddle.solve.keys import KeySearch
from unriddle.solve.pool import Keyed, Pool, Reading, problem_for
from unriddle.solve.sample import Sample, completed
from unriddle.solve.work import spread
from unriddle.text.cipher import UNMAPPED, Cipher
from unriddle.text.puzzle import Puzzle, Solution

SPACING_CHUNK, SPACING_OVERLAP = 50_000, 100


class Entry:
    def __init__(self, puzzle: Puzzle, pack: Pack, *, change_expected: bool, split: int | None = None) -> None:
        self.puzzle, self.sample, self.change_expected = puzzle, Sample(puzzle.cipher, split), change_expected
        self.sampled = self.sample.cipher is not puzzle.cipher
        self.pool = Pool(self.sample.cipher, pack, change_expected=change_expected)
        self.variants = [self.sample.cipher]  # the same under each set of pins that is worth trying
        self.searches: list[KeySearch] = []

    @cached_property
    def whole(self) -> Problem:
        return problem_for(self.puzzle.cipher, self.pool.pack) if self.sampled else self.pool.problem

    @property
    def first_searches(self) -> list[KeySearch]:
        """One for each variant."""
        return self.searches[: len(self.variants)]

    @property
    def total(self) -> float:
        """The cost of the text under the best reading."""
        return self.pool.best.cost + self.puzzle.overhead if self.pool.best else math.inf

    @property
    def best(self) -> Reading:
        assert self.pool.best
        return self.pool.best

    def hope(self) -> float:
        """About the total that the right reading would have in this layout."""
        cipher = self.pool.cipher
        if cipher.homophonic:
            key = cipher.symbols * math.log(cipher.span) + len(cipher) * math.log(max(cipher.symbols / cipher.span, 1))
        else:
            key = math.log(math.perm(cipher.span, cipher.symbols))
        return self.pool.usual_cost + key + self.puzzle.overhead + self.puzzle.oddness

    def agreed(self) -> bool:
        return any(search.rounds and search.agreed() for search in self.searches)

    def restart(self, variants: list[Cipher], accepts: Callable[[bytes], bool]) -> None:
        """Search anew under these pins, keeping the readings whose plain ids are acceptable."""
        self.variants, old = variants, self.pool
        self.pool = Pool(old.cipher, old.pack, change_expected=self.change_expected)
        self.pool.add(each for each in old.readings.values() if accepts(old.plain(each)))

    def carried(self, reading: Reading) -> Keyed:
        """A reading's key and split for the whole text."""
        split = self.sample.position(reading.split)
        return completed(reading.key, self.puzzle.cipher, self.whole.slot_counts(split)), split

    def _worded(self, plain: bytes) -> bytes:
        """Restoring spaces is the slow part of a long text, so its pieces go to all cores."""
        if self.puzzle.cipher.spaced:
            return plain
        space, cuts = bytes([self.pool.pack.alphabet.space]), [0]
        for near in range(SPACING_CHUNK, len(plain) - SPACING_CHUNK, SPACING_CHUNK):
            words = self.whole.worded(plain[near : near + SPACING_OVERLAP]).split(space)
            cuts.append(near + sum(map(len, words[: len(words) // 2])))
        return space.join(spread(self.whole.worded, [plain[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True)]))

    def solution(self, reading: Reading) -> Solution:
        key, split = self.carried(reading)
        puzzle, symbols = self.puzzle, self.pool.pack.alphabet.symbols
        halves = [
            {name: symbols[plain] for name, plain in zip(puzzle.names, half, strict=True) if plain != UNMAPPED}
            for half in (key[: len(puzzle.names)], key[len(puzzle.names) :])
        ]
        keys = tuple(half for half in halves if half)
        breakpoints = (puzzle.sources()[bisect_left(puzzle.positions, split)],) if len(keys) == 2 else ()
        plain = self.whole.plain(key, split)
        return Solution(plain, self._worded(plain), keys, breakpoints)

    def preview(self, plain: bytes, reading: Reading) -> str:
        """A reading as text: as the user will see it or, if that is long, the sample's bare words."""
        if not self.sampled:
            return self.puzzle.write(self.solution(reading))[0]
        return self.pool.pack.alphabet.spell(self.pool.problem.worded(plain))
