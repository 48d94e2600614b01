"""Spelling a name one way wherever it occurs in a shuffled text."""

import re
from array import array
from collections.abc import Iterable
from itertools import accumulate
from statistics import fmean

from unriddle import tuning
from unriddle.ranking.choices import Choice
from unriddle.ranking.probability import cost_of, probabilities
from unriddle.text.orthography import LETTERS
from unriddle.unshuffling.shuffled import Shuffled

Ways = list[tuple[str, float]]  # spellings with their chances, best first
Doubt = tuple[int, Ways]  # with a word's number

SHORTEST_NAME = 4
UNSEEN = 1e-6  # the chance of a spelling that one place's options lack


def _name(text: Shuffled, at: int, choice: Choice) -> tuple[str, str] | None:
    """What the places of one name share: its letters, without any possessive, and those that the shuffle kept."""
    if len(choice.options) < 2 or choice.chance >= tuning.SETTLED:
        return None
    word = choice.options[0][0]
    spellings = text.candidates.spellings(text.words[at]) if len(word) >= SHORTEST_NAME else None
    if not (spellings and spellings.rare) or (word[0].islower() and text.pack.describe(word)):
        return None
    stem = re.findall(LETTERS, word)[0]
    kept = stem[: text.candidates.head] + stem[len(stem) - text.candidates.tail :]
    return ("".join(sorted(stem)), kept) if len(stem) >= SHORTEST_NAME else None


def _joint(places: list[Choice], length: int) -> Choice:
    """One choice, of the first `length` letters, for all these places."""
    tables = [{option[:length]: chance for option, chance in reversed(each.options)} for each in places]
    stems = list(dict.fromkeys(stem for table in tables for stem in table))
    costs = [fmean(cost_of(table.get(stem, 0) + UNSEEN) for table in tables) for stem in stems]
    options = sorted(zip(stems, probabilities(costs), strict=True), key=lambda option: -option[1])
    return Choice([each.offsets[0] for each in places], options)


def choices_of(text: Shuffled, doubts: Iterable[Doubt]) -> list[Choice]:
    """A choice for each word in doubt, but one for all the places of a name."""
    offsets = array("i", accumulate(map(len, text.parts)))
    choices: list[Choice] = []
    names: dict[tuple[str, str], list[Choice]] = {}
    for at, options in doubts:
        choice = Choice([offsets[2 * at]], options)
        name = _name(text, at, choice)
        (names.setdefault(name, []) if name else choices).append(choice)
    return choices + [
        _joint(places, len(letters)) if len(places) > 1 else places[0] for (letters, _), places in names.items()
    ]
