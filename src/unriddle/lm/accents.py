"""Where a language's words have their accents. The other models read every word without them."""

import math
from collections.abc import Iterable, Mapping

from unriddle.text.alphabet import Alphabet

UNSEEN_COST = 5.0  # for a way to write a word that the table does not have
DROPPED_UNSHOWN, DROPPED_SHOWN = (
    0.3,
    0.99,
)  # that a text without accents has dropped them: if no word shows it, or one does


class Accents:
    """`costs` has the ways to write each common word that may have an accent, in small letters."""

    def __init__(self, costs: Mapping[str, float], alphabet: Alphabet) -> None:
        self.costs, self.alphabet = {str(form): float(cost) for form, cost in costs.items()}, alphabet
        self._words = set(alphabet.reduce(" ".join(costs)).split())
        self.letters = "".join(sorted(char for char in {*"".join(costs)} - {*alphabet.letters} if char.isalpha()))

    def cost(self, word: str) -> float:
        """Against any other way to write the same letters."""
        word = word.lower()
        plain = self.alphabet.reduce(word)
        return self.costs.get(word, 0 if plain == word and plain not in self._words else UNSEEN_COST)

    def chance_dropped(self, words: Iterable[str]) -> float:
        """That a text with these words is written without its accents."""
        known = list(map(str.lower, words))
        if not {*"".join(known)}.isdisjoint(self.letters):
            return 0.0
        return DROPPED_SHOWN if any(self.cost(word) > UNSEEN_COST / 2 for word in known) else DROPPED_UNSHOWN

    def cost_in_text(self, word: str, dropped: float) -> float:
        bare = {*word.lower()}.isdisjoint(self.letters)
        return -math.log(dropped * bare + (1 - dropped) * math.exp(-self.cost(word)))
