"""Substitutions whose key changes any number of times, returns, or gives way to passages in clear."""

import math
import re
from collections.abc import Iterable, Sequence

from unriddle import tuning
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.families.patchwork.piecing import SOLVABLE, Piecing
from unriddle.decipher.families.substitution import Substitution
from unriddle.decipher.families.substitution.key import NAME, SubstitutionKey
from unriddle.decipher.families.substitution.plausibility import lengths_implausibility, random_key_cost
from unriddle.decipher.hypothesis import Hypothesis, typical_cost, typical_rate
from unriddle.decipher.kind import Puzzle, Recipe, keyless
from unriddle.decipher.sample import Sample
from unriddle.lm.pack import Pack
from unriddle.results import Step

SEGMENT = 300  # symbols under each key of a puzzle that is made
CLEAR_WORDS, HIDDEN_WORDS = (2, 12), (15, 40)


class PatchworkSearch(ListingSearch):
    label, rounds, work_a_symbol = "several keys", 2, 4000.0

    def __init__(self, sample: Sample, request: Request) -> None:
        super().__init__(sample, request)
        self._piecing: Piecing | None = None
        self._hope = math.inf  # from the last leader that was of this sample

    def promise(self) -> float:
        sample, cipher = self.sample, self.sample.cipher
        keys = (1 if cipher.ranks else 2) * random_key_cost(cipher, sample.fresh) + tuning.UNASKED_CHANGE_COST
        if cipher.spaced and cipher.span == self.pack.alphabet.space:
            keys += lengths_implausibility(cipher, self.pack)
        return sample.cost + typical_cost(cipher, self.pack, sample.fresh) + keys + tuning.CODE_COST

    def optimistic_cost(self, leader: Hypothesis | None) -> float:
        """A leader that reads can be bettered only where it is unexplained, or where its own key changes."""
        if self._settled or (leader is None and not self.request.options.breakpoint):
            return math.inf
        if leader is None or not leader.reads or self._runs:
            # A text must be long enough to prove two keys, unless a part of it reads already.
            provable = (
                self._promise + random_key_cost(self.sample.cipher, self.sample.fresh)
                < self.sample.unknown_cost - tuning.CONVINCING_MARGIN
            )
            return self._promise if provable or (leader and leader.is_clear and leader.margin > 0) else math.inf
        if leader.sample is not self.sample:
            return self._hope
        rate, unknown = typical_rate(self.sample.cipher, self.pack), self.sample.unknown_costs
        gain = sum(sum(unknown[run.start : run.stop]) - rate * len(run) for run, _ in leader.flaws)
        self._hope = leader.cost - gain if leader.flaws or leader.key.changes else math.inf
        return self._hope

    def reached_cost(self) -> float:
        """Even if no stretch has given a key, as may happen where the text's ends are hard."""
        return min(super().reached_cost(), self.sample.unknown_cost)

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis]:
        self._piecing = piecing = self._piecing or Piecing(self.sample, self.request)
        if budget == 1 and leader and leader.sample.layout is self.sample.layout and leader.margin > 0:
            piecing.adopt([key for _, key in leader.key.segments] if isinstance(leader.key, SubstitutionKey) else [])
            if leader.is_clear and not self.sample.is_long:
                position = self.sample.position
                piecing.suspects = [
                    range(position(run.start), position(run.stop)) for run, _ in leader.flaws if len(run) < SOLVABLE
                ]
        return piecing.solved(budget)

    def hypotheses(self, count: int, *, proposals: bool = False) -> list[Hypothesis]:
        assert self._piecing
        return super().hypotheses(count) + self._piecing.rivals(max(count, tuning.READINGS))


class Patchwork:
    names = ("key-changes", "clear-passages")
    takes_hints, composes = False, False
    replay = Substitution().replay

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        changes = request.options.breakpoint
        if not request.allows(NAME, *self.names) or samples[0].layer.keys != "any" or changes is False:
            return []
        # One announced change of a simple key has a search of its own.
        return [PatchworkSearch(each, request) for each in samples if not changes or each.cipher.homophonic]

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        from unriddle.decipher.families.substitution.enciphering import plain_form, random_key, under_keys

        alphabet, layout, rng = recipe.pack.alphabet, recipe.layout, recipe.rng
        plain, symbols = plain_form(text, recipe), layout.enciphered_symbols(alphabet)
        if name == "key-changes":
            count = max(len(plain) // SEGMENT, 3)
            cuts = [0, *(round((at + rng.uniform(-0.3, 0.3)) * len(plain) / count) for at in range(1, count))]
            return under_keys(plain, [(cut, random_key(symbols, rng)) for cut in cuts], layout, alphabet)
        key, starts = random_key(symbols, rng), [word.start() for word in re.finditer(r"\S+", plain)]
        edges = [0]
        while edges[-1] < len(starts):
            edges.append(edges[-1] + rng.randint(*(HIDDEN_WORDS if len(edges) % 2 else CLEAR_WORDS)))
        cuts = [0, *(starts[edge] for edge in edges[1:-1])]
        return under_keys(plain, [(cut, symbols if at % 2 else key) for at, cut in enumerate(cuts)], layout, alphabet)

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        raise keyless(name)
