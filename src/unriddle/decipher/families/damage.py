"""Damaged transcripts: symbols that could not be read, and nulls. The step mends the cipher for the key under it."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.families.substitution.key import SubstitutionKey
from unriddle.decipher.hypothesis import Hypothesis, typical_rate
from unriddle.decipher.kind import Puzzle, Recipe, keyless
from unriddle.decipher.mending import (
    DAMAGE,
    QUESTION_MARK,
    filled,
    holes_in,
    mended,
    nulls_in,
    nulls_once_mended,
    solved_again,
    without_nulls,
)
from unriddle.decipher.sample import Sample
from unriddle.layouts.course import Course
from unriddle.lm.pack import Pack
from unriddle.results import Step

MENDINGS = 2
SHORTFALL_A_SYMBOL = 0.5  # by how much the right key of a damaged text may read worse than "I don't know"
HOLE_SHARE, NULL_SHARE = 0.04, 0.05  # of the symbols of a puzzle that is made


class DamageSearch(ListingSearch):
    """It starts from a leader that is partly right, as a few bad symbols do not hide the key."""

    label, rounds, work_a_symbol = "nulls and unreadable symbols", 2, 4000.0
    _guide: Hypothesis | None = None  # the last leader that was a substitution of this sample
    _tried: Hypothesis | None = None  # the last that was mended

    def promise(self) -> float:
        return math.inf

    def optimistic_cost(self, leader: Hypothesis | None) -> float:
        if leader and leader.sample is self.sample and isinstance(leader.key, SubstitutionKey):
            self._guide = leader
        shortfall = max(tuning.HOPELESS_SHORTFALL, SHORTFALL_A_SYMBOL * self.sample.fresh)
        if self._settled or not (leader := self._guide) or leader.margin < -shortfall:
            return math.inf
        if self._tried and not self._tried.margin < -tuning.HOPELESS_SHORTFALL < leader.margin:
            return math.inf  # only a poor key deserves a second round, and only once there is a good one
        ordinary = typical_rate(self.sample.cipher, self.pack) * self.sample.fresh
        return leader.literal_cost - max(leader.text_cost - ordinary, tuning.SLIP_COST * len(self._holes))

    def reached_cost(self) -> float:
        """Even if a round has found nothing to mend."""
        return min(super().reached_cost(), self._guide.literal_cost if self._guide else math.inf)

    @cached_property
    def _holes(self) -> list[int]:
        return holes_in(self.sample.layout) if QUESTION_MARK in self.sample.layout.text else []

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis]:
        leader = self._tried = self._guide
        assert leader
        nulls, found = nulls_in(leader), list[Hypothesis]()
        for _ in range(MENDINGS):
            if (layer := mended(self.sample.layer, self._holes, nulls, leader, self.request)) is self.sample.layer:
                break
            search = solved_again(layer, leader, self.request)
            found += search.hypotheses(self.request.options.top)
            if self.deadline.expired or search.best.margin < 0:
                break
            again = nulls_once_mended(self.sample.layer, search.best, self.request)
            if again is None or again.keys() == nulls.keys():
                break
            nulls = again
        return found


class Damage:
    names = (DAMAGE,)
    takes_hints, composes = False, False

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        layer = samples[0].layer
        wanted = (
            request.allows(DAMAGE)
            and layer.keys != "none"
            and all(step["cipher"] != DAMAGE or step.get("given") for step in layer.steps)
        )
        # The course's cipher has no nulls, and its answers are compared place by place.
        usable = (each for each in samples if request.options.cipher or not isinstance(each.layout, Course))
        return [DamageSearch(sample, request) for sample in usable] if wanted else []

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        """Some letters or numbers become unreadable, and a cipher of numbers gets nulls as well."""
        rng, numbered = recipe.rng, not any(map(str.isalpha, text))
        unused = max(map(int, re.findall(r"\b[0-9]{1,6}\b", text)), default=0) + 1
        pieces, lost, nulls = re.split(r"(\d+)" if numbered else r"([^\W\d_])", text), {}, {}
        for at in range(1, len(pieces), 2):
            if numbered and rng.random() < NULL_SHARE:
                nulls[at] = str(unused + rng.randrange(2))
            if rng.random() < HOLE_SHARE:
                lost[at], pieces[at] = pieces[at], QUESTION_MARK
            pieces[at] += f" {nulls[at]}" if at in nulls else ""
        starts = list(accumulate(map(len, pieces), initial=0))
        restored = [[starts[at], symbol] for at, symbol in lost.items()]
        step = {"cipher": DAMAGE, "nulls": sorted({*nulls.values()}), "tokens": numbered, "restored": restored}
        return Puzzle("".join(pieces), step)

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        raise keyless(name)

    def replay(self, step: Step, text: str, pack: Pack) -> str:
        holes, symbols = zip(*step["restored"], strict=True) if step["restored"] else ((), ())
        return without_nulls(filled(text, holes, symbols), step["nulls"], step["tokens"])
