"""Substitutions whose key is made by a rule: shifts, ROT13, Atbash and affine keys. All of them can be tried."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from unriddle import tuning
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.listing import ListingSearch
from unriddle.decipher.families.substitution import Substitution
from unriddle.decipher.families.substitution.key import NAME
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.families.substitution.starts import rule_keys
from unriddle.decipher.hypothesis import Hypothesis, typical_cost
from unriddle.decipher.kind import Puzzle, Recipe, keyless
from unriddle.decipher.sample import Sample
from unriddle.errors import InputError
from unriddle.kernels.cipher import Segment
from unriddle.lm.pack import Pack
from unriddle.results import Step


def _rules(name: str, size: int) -> Iterator[tuple[int, int]]:
    """The multiplier and the shift of each key of this name."""
    if name == "rot13":
        yield 1, size // 2
    elif name == "atbash":
        yield -1, -1
    else:
        steps = [step for step in range(1, size) if math.gcd(step, size) == 1] if name == "affine" else [1]
        yield from ((step, shift) for step in steps for shift in range(size) if (step, shift) != (1, 0))


class RuleKeySearch(ListingSearch):
    label = "a shifted alphabet"

    def promise(self) -> float:
        """It is so quick that it may as well hope for an easy text."""
        ordinary = typical_cost(self.sample.cipher, self.pack, self.sample.fresh)
        return self.sample.cost + ordinary - tuning.EASY_MARGIN

    def reached_cost(self) -> float:
        return self.best.cost if self.found else super().reached_cost()

    @property
    def best(self) -> Hypothesis:
        return min(self.found, key=lambda each: each.cost) if self._short else self.found[0]

    @property
    def _short(self) -> bool:
        """Then a flag's prefix, or a random tail, may decide; and only whole hypotheses take those into account."""
        return self.sample.fresh < tuning.FEW_WORDS

    def hypotheses(self, count: int, *, proposals: bool = False) -> list[Hypothesis]:
        return list(dict.fromkeys([self.best, *super().hypotheses(count)]))

    def search(self, budget: int, leader: Hypothesis | None) -> Iterable[Hypothesis]:
        nbest, size, ranks = NBest(self.sample, self.request), self.sample.cipher.span, self.sample.cipher.ranks
        if self.request.allows(NAME):
            found, names = rule_keys(nbest), ["caesar", "atbash"] * self._short
        else:
            found, names = [], [name for name in RuleKeys.names if self.request.allows(name)]
        rules = (rule for name in names for rule in _rules(name, size))
        keys = [bytes((rank * step + shift) % size for rank in ranks) for step, shift in rules]
        found += nbest.scored([(Segment(0, key),) for key in keys])
        readings = list(map(nbest.judged, dict.fromkeys(found)))
        # A poor reading would make the text look unread before any other key had been tried.
        last_hope = leader or self.sample.layer.keys != "any" or not self.request.allows(NAME)
        return readings if last_hope or self._short or any(each.margin > 0 for each in readings) else []


class RuleKeys:
    names = ("caesar", "rot13", "atbash", "affine")
    takes_hints, composes = False, True
    replay = Substitution().replay  # its steps are those of any substitution

    def searches(self, samples: Sequence[Sample], request: Request) -> list[FamilySearch]:
        if not request.allows(NAME, *self.names) or request.options.breakpoint or samples[0].layer.keys == "none":
            return []
        # Under a step that is only a guess, the search for any key tries these first, and is soon enough.
        likely = not samples[0].layer.speculative or not request.allows(NAME)
        wanted = (each for each in samples if likely or each.asides or each.fresh < tuning.FEW_WORDS)
        return [RuleKeySearch(sample, request) for sample in wanted if sample.cipher.ranks]

    def encipher(self, name: str, text: str, recipe: Recipe) -> Puzzle:
        from unriddle.decipher.families.substitution.enciphering import under_step

        key = recipe.key or ",".join(map(str, recipe.rng.choice([*_rules(name, recipe.pack.alphabet.space)])))
        return under_step(text, self.keyed(name, key, recipe.pack)[0], recipe)

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        """A shift, as a number or as the letter that A becomes; or a multiplier and a shift."""
        from unriddle.decipher.families.substitution.enciphering import step_of_row

        alphabet, size = pack.alphabet, pack.alphabet.space
        numbers = [*map(int, re.findall(r"-?[0-9]+", key))] or [*alphabet.ids(alphabet.reduce(key))][
            : 2 * (len(key) == 1)
        ]
        step, shift = [1, *numbers][-2:] if len(numbers) in (1, 2) else (0, 0)
        if (step % size, shift % size) not in {(1, 0), *((a % size, b % size) for a, b in _rules(name, size))}:
            wanted = {"caesar": "a shift", "affine": f"a multiplier that is prime to {size} and a shift, as in 5,8"}
            raise (
                InputError(f"{name} takes {wanted[name]} for its --key, not {key!r:.40}")
                if name in wanted
                else keyless(name)
            )
        return [step_of_row(bytes((rank * step + shift) % size for rank in range(size)), alphabet)]
