"""Reading a text's gaps with the n-grams, and then with the model of print."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate

from unriddle.filling.printing import Printing
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.lattice import Slot, best_path
from unriddle.lm.pack import Pack
from unriddle.parallel import parallel_map
from unriddle.ranking.probability import cost_of, log_add
from unriddle.ranking.slots import SlotCall
from unriddle.ranking.weights import GAP_SCALE
from unriddle.text.alphabet import Alphabet

CONTEXT, REMEMBERED = 60, 2000  # symbols on each side of a gap that are read, and whose words are likely to recur
MOST_TOGETHER = 40
ALONE = 4  # the networks are asked about a gap only if no other is this near
WIDTH, CUT_COST = 400, 6.0
PRINT_MARGIN = 11.0  # needed: an option that is this far behind gets only a rough cost as print
LONGEST_SIGNS = 12  # characters beside a gap that are read with it

# The words that follow a gap are evidence about it, which they would not be if they were expected anyway.
_GAP_AND_SEQUEL = re.compile(r"(?<![^ ])[^ _]*+_[^ ]*(?: [^ _]++(?![^ ])){0,2}")


@dataclass
class Gap:
    """The models read each character, with the signs beside it, as one of a few `options`, which are plain ids."""

    offset: int  # in the text
    position: int  # in the cleaned text
    options: list[bytes]
    chars: list[dict[str, float]]  # for each option: its characters, and their costs as print
    pick: int = 0  # the option on the best path
    alone: bool = True


class GapCall(SlotCall):
    job = "gaps"
    margin, most = 6.5, 8  # swept: the chances of the unlikely options are part of the answer


def _signs(piece: str, alphabet: Alphabet) -> int:
    """How many characters a piece has before its first letter."""
    return next((at for at, char in enumerate(piece) if alphabet.fold(char)), len(piece))


def _options(printing: Printing, left: str, right: str, first: bool, last: bool) -> dict[bytes, dict[str, float]]:
    alphabet, options = printing.pack.alphabet, dict[bytes, dict[str, float]]()
    before, after = alphabet.letters[0] * (not first), alphabet.letters[0] * (not last)
    for char in printing.chars:
        cleaned = alphabet.clean(before + left + char + right + after)
        cost = printing.rough_cost(
            f". {left.lstrip()}" if first else left, char, f"{right.rstrip()} " if last else right
        )
        options.setdefault(alphabet.ids(cleaned[len(before) : len(cleaned) - len(after)]), {})[char] = cost
    return options


def _parsed(pieces: Sequence[str], printing: Printing) -> tuple[str, list[Gap]]:
    """The cleaned text, with a `_` for each gap and the signs beside it."""
    alphabet, options_for = printing.pack.alphabet, lru_cache(None)(partial(_options, printing))
    leads = [0, *(_signs(piece, alphabet) for piece in pieces[1:])]
    trails = [_signs(piece[lead:][::-1], alphabet) for piece, lead in zip(pieces[:-1], leads, strict=False)] + [0]
    cores = [piece[lead : len(piece) - trail] for piece, lead, trail in zip(pieces, leads, trails, strict=True)]
    cleaned, gaps = list(map(alphabet.clean, cores)), []
    places = (accumulate(len(piece) + 1 for piece in each[:-1]) for each in (pieces, cleaned))
    for number, (offset, position) in enumerate(zip(*places, strict=True)):
        left, right = pieces[number][len(pieces[number]) - trails[number] :], pieces[number + 1][: leads[number + 1]]
        first, last = number == 0 and not cleaned[0], number == len(pieces) - 2 and not cleaned[-1]
        options = options_for(left[-LONGEST_SIGNS:], right[:LONGEST_SIGNS], first, last)
        gaps.append(Gap(offset - 1, position - 1, list(options), list(options.values())))
    return "_".join(cleaned), gaps


def _groups(gaps: Sequence[Gap]) -> Iterator[list[Gap]]:
    """Runs of gaps that are near enough to bear on each other."""
    group: list[Gap] = []
    for gap in gaps:
        if group and (gap.position - group[-1].position > CONTEXT or len(group) == MOST_TOGETHER):
            yield group
            group = []
        group.append(gap)
    yield group


def _total(chars: dict[str, float]) -> float:
    return log_add(list(chars.values()))


def _read(clean: str, pack: Pack, deadline: Deadline, group: list[Gap]) -> list[list[float]]:
    """Set each gap's `pick`, and return the costs of its options."""
    alphabet, first, last = pack.alphabet, group[0].position, group[-1].position
    start = max(first - CONTEXT, clean.rfind("_", 0, first) + 1)
    stop = min(last + CONTEXT, (clean.find("_", last + 1) + 1 or len(clean) + 1) - 1)
    lead, *tails = map(alphabet.ids, clean[start:stop].split("_"))
    slots: list[Slot] = [([(lead, 0.0)], b"", 0)]
    for gap, tail in zip(group, tails, strict=True):
        slots.append((list(zip(gap.options, map(_total, gap.chars), strict=True)), tail, 0))
    reach = 0 if deadline.expired else REMEMBERED
    around = _GAP_AND_SEQUEL.sub("", clean[max(first - reach, 0) : first + reach])
    path, shares = best_path(
        pack.scorer,
        slots,
        deadline,
        width=WIDTH,
        scale=GAP_SCALE.weights(pack)["scale"],
        margin=30,
        opening=start == 0,
        cut_cost=CUT_COST if stop == len(clean) else 0,
        remembered=alphabet.ids(" ".join([*around.split(), ""])),
    )
    for gap, pick in zip(group, path[1:], strict=True):
        gap.pick, gap.alone = pick, clean.count("_", max(gap.position - ALONE, 0), gap.position + ALONE + 1) == 1
    return [[*map(cost_of, row)] for row in shares[1:]]


def _weigh_print(gap: Gap, costs: list[float], guess: str, printing: Printing) -> None:
    """Exchange the rough costs as print for those that look at the words around, and at case."""
    scale, bar = GAP_SCALE.weights(printing.pack)["scale"], min(costs) + PRINT_MARGIN
    close = [option for option, cost in enumerate(costs) if cost < bar or option == gap.pick]
    before, chars = log_add([costs[option] for option in close]), gap.chars.copy()
    for option in close:
        chars[option] = printing.costs(guess, gap.offset, gap.chars[option])
        costs[option] += scale * (_total(chars[option]) - _total(gap.chars[option]))
    gap.chars, shift = chars, before - log_add([costs[option] for option in close])
    for option in close:
        costs[option] += shift


def read_gaps(pieces: Sequence[str], printing: Printing, deadline: Deadline) -> tuple[list[Gap], list[GapCall]]:
    """The gaps between these pieces of a text, and a call for each, which has the other gaps filled."""
    pack = printing.pack
    clean, gaps = _parsed(pieces, printing)
    rows = [row for group in parallel_map(partial(_read, clean, pack, deadline), _groups(gaps)) for row in group]
    picked = (min(gap.chars[gap.pick], key=gap.chars[gap.pick].__getitem__) for gap in gaps)
    guess = pieces[0] + "".join(
        printing.guess(before, char, after) + after
        for before, char, after in zip(pieces, picked, pieces[1:], strict=False)
    )
    filled, starts = bytearray(), []
    for piece, gap in zip(clean.split("_"), gaps, strict=False):
        filled += pack.alphabet.ids(piece)
        starts.append(len(filled))
        filled += gap.options[gap.pick]
    text = bytes(filled + pack.alphabet.ids(clean[gaps[-1].position + 1 :] + " "))
    calls = []
    for gap, costs, start in zip(gaps, rows, starts, strict=True):
        if not (printing.bare or deadline.expired):
            _weigh_print(gap, costs, guess, printing)
        calls.append(GapCall(pack, text, None, range(start, start + len(gap.options[gap.pick])), gap.options, costs))
    return gaps, calls
