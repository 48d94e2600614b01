"""Restricted decoding: a pretrained model writes a word, a token at a time, from the letters that are still unused."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from unriddle.kernels.deadline import Deadline
from unriddle.neural.llama import Tokens
from unriddle.neural.pretrained import Pretrained, Session, Step, step_costs

OUTLOOK = 0.85  # swept: an unused letter will cost about this much of what it does out of context
MOST_TOKENS = 6  # in one word; a model that needs more does not know it
MARGIN = 9.0


class Blank(NamedTuple):
    before: str  # the text so far
    opening: str  # what the word must start with
    rest: str  # its other characters, in any order


class Hypothesis(NamedTuple):
    cost: float  # less what its letters were expected to cost, so that long and short tokens can be compared
    tokens: Tokens
    written: str
    unused: str

    @property
    def last_step(self) -> Step:
        return self.tokens[:-1], self.tokens[-1]


class Piece(NamedTuple):
    text: str
    token: int
    expected_cost: float


def _usable(model: Pretrained, word: str, letter_costs: Mapping[str, float]) -> list[Piece]:
    """The tokens that can be spelt with a word's characters."""
    chars, counts = set(word), Counter(word)
    costs = {char: OUTLOOK * letter_costs.get(char.lower(), max(letter_costs.values())) for char in chars} | {" ": 0}
    return [
        Piece(text, token, sum(map(costs.__getitem__, text)))
        for text, token in model.pieces.items()
        if chars.issuperset(text) and Counter(text) <= counts
    ]


def _extended(parent: Hypothesis, opening: str, piece: Piece) -> Hypothesis | None:
    """With one more token, whose own cost is still to be added."""
    written, unused = parent.written + piece.text, parent.unused
    if written[: len(opening)] != opening[: len(written)]:
        return None
    for char in piece.text:
        if char not in unused:
            return None
        unused = unused.replace(char, "", 1)
    return Hypothesis(parent.cost - piece.expected_cost, (*parent.tokens, piece.token), written, unused)


class Beam:
    """The best ways, finished or not, to fill one blank."""

    def __init__(self, model: Pretrained, blank: Blank, letter_costs: Mapping[str, float], width: int) -> None:
        self.opening = " " * blank.before.endswith(" ") + blank.opening  # a token carries the space before it
        self.pieces, self.width = _usable(model, self.opening + blank.rest, letter_costs), width
        self.kept = [Hypothesis(0, model.tokens(blank.before.removesuffix(" ")), "", self.opening + blank.rest)]

    def children(self) -> list[Hypothesis]:
        grown = (_extended(each, self.opening, piece) for each in self.kept if each.unused for piece in self.pieces)
        return list(filter(None, grown))

    def keep(self, children: Iterable[Hypothesis]) -> None:
        ranked = sorted([*children, *(each for each in self.kept if not each.unused)], reverse=True)
        best = sorted({each.written: each for each in ranked}.values())[: self.width]
        self.kept = [each for each in best if each.cost < best[0].cost + MARGIN]


def spell(
    model: Pretrained,
    session: Session,
    blanks: Sequence[Blank],
    letter_costs: Mapping[str, float],
    width: int,
    deadline: Deadline,
) -> list[list[str]]:
    """For each blank, up to `width` words, best first; a width of 1 is greedy. All blanks share each pass."""
    beams = [Beam(model, blank, letter_costs, width) for blank in blanks]
    for _ in range(MOST_TOKENS):
        broods = [beam.children() for beam in beams]
        if not any(broods) or deadline.expired:
            break
        costs = step_costs(session, (each.last_step for brood in broods for each in brood))
        for beam, brood in zip(beams, broods, strict=True):
            beam.keep(each._replace(cost=each.cost + costs[each.last_step]) for each in brood)
    return [[each.written.lstrip() for each in beam.kept if not each.unused] for beam in beams]
