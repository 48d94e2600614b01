"""Telling apart two letters that a code writes alike, as a square of 25 does i and j."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from unriddle import tuning
from unriddle.kernels.spacing import restore_spaces
from unriddle.lm.pack import Pack
from unriddle.ranking.probability import probabilities

CONTEXT = 14  # characters on each side
MOST_WEIGHED = 20_000  # places in one text; any later ones stay as they are, and are doubtful
LONGEST_WORDS = 12  # on average, in a text that shows its spaces
NEAR, MOST_TOGETHER = 4, 4  # places that are this close are decided together, up to so many


def _clusters(places: Iterable[int]) -> Iterator[list[int]]:
    cluster: list[int] = []
    for at in places:
        if cluster and (at - cluster[-1] > NEAR or len(cluster) == MOST_TOGETHER):
            yield cluster
            cluster = []
        cluster.append(at)
    yield from filter(None, [cluster])


def restored(text: str, pairs: Sequence[str], pack: Pack) -> tuple[str, dict[int, float]]:
    """The text with the second letter of a pair wherever that reads better, and the chance of each choice."""
    alphabet, chars = pack.alphabet, list(text)
    spaced, choices = len(text) < LONGEST_WORDS * (text.count(" ") + 1), {pair[0]: pair for pair in pairs}
    places = [match.start() for match in re.finditer(f"[{''.join(choices)}]", text)]
    chances = dict.fromkeys(places, 1 / 2)

    def write(cluster: list[int], letters: Sequence[str]) -> None:
        for at, letter in zip(cluster, letters, strict=True):
            chars[at] = letter

    def cost(cluster: list[int], letters: Sequence[str]) -> float:
        write(cluster, letters)
        start, stop = max(cluster[0] - CONTEXT, 0), cluster[-1] + CONTEXT
        ids = alphabet.ids(alphabet.clean("".join(chars[start:stop])))
        words = ids if spaced else restore_spaces(pack.scorer, alphabet.only_letters(ids), not start, 0)
        return tuning.WORDS_SCALE * pack.scorer.cost(words + alphabet.ids(" " * (stop >= len(text))))

    for cluster in _clusters(places[:MOST_WEIGHED]):
        ways = list(product(*(choices[text[at]] for at in cluster)))
        shares = dict(zip(ways, probabilities([cost(cluster, way) for way in ways]), strict=True))
        write(cluster, best := max(ways, key=shares.__getitem__))
        for number, at in enumerate(cluster):
            chances[at] = sum(share for way, share in shares.items() if way[number] == best[number])
    return "".join(chars), chances
