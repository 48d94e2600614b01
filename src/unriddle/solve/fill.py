"""Predicting each `_` of a text from what stands on both sides."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from unriddle import tuning
from unriddle.errors import InputError
from unriddle.lm.pack import Pack, open_pack
from unriddle.search.lattice import Slot, best_path
from unriddle.solve.choices import Choice, referee, result, written
from unriddle.solve.odds import chances, weighed, weights
from unriddle.solve.options import MAX_GAPS, Options
from unriddle.solve.rereading import reread_slot
from unriddle.solve.results import Filled
from unriddle.solve.work import Clock, spread
from unriddle.text.alphabet import capital
from unriddle.text.files import tidy
from unriddle.text.marks import is_stop
from unriddle.text.puzzle import no_marks

CONTEXT, REMEMBERED = 60, 2000  # symbols on each side of a gap that are read, and whose words are likely to recur
MOST_TOGETHER = 40
ALONE = 4  # the networks are asked about a gap only if no other is this near
WIDTH, CUT_COST = 400, 6.0

# The words that follow a gap are evidence about it, which they would not be if they were expected anyway.
_GAP_AND_SEQUEL = re.compile(r"(?<![^ ])[^ _]*+_[^ ]*(?: [^ _]++(?![^ ])){0,2}")


@dataclass
class Gap:
    position: int  # in the cleaned text
    symbol: int
    chances: list[float]
    alone: bool

    def adopt(self, chances: list[float]) -> None:
        self.chances, self.symbol = chances, chances.index(max(chances))


def _symbols(pack: Pack) -> list[bytes]:
    return [bytes([symbol]) for symbol in range(pack.alphabet.size)]


def _groups(positions: list[int]) -> Iterator[list[int]]:
    """Runs of gaps that are near enough to bear on each other."""
    group: list[int] = []
    for position in positions:
        if group and (position - group[-1] > CONTEXT or len(group) == MOST_TOGETHER):
            yield group
            group = []
        group.append(position)
    yield group


def _read(clean: str, group: list[int], pack: Pack, width: int) -> list[Gap]:
    alphabet = pack.alphabet
    start = max(group[0] - CONTEXT, clean.rfind("_", 0, group[0]) + 1)
    stop = min(group[-1] + CONTEXT, (clean.find("_", group[-1] + 1) + 1 or len(clean) + 1) - 1)
    lead, *tails = map(alphabet.ids, clean[start:stop].split("_"))
    anything = [(symbol, 0.0) for symbol in _symbols(pack)]
    slots: list[Slot] = [([(lead, 0.0)], b"", 0), *((anything, tail, 0) for tail in tails)]
    around = _GAP_AND_SEQUEL.sub("", clean[max(group[0] - REMEMBERED, 0) : group[0] + REMEMBERED])
    path, odds = best_path(
        pack.scorer,
        slots,
        width=width,
        scale=weights(pack, "gap-ngrams")[0],
        margin=30,
        opening=start == 0,
        cut_cost=CUT_COST if stop == len(clean) else 0,
        remembered=alphabet.ids(" ".join([*around.split(), ""])),
    )
    alone = [clean.count("_", max(at - ALONE, 0), at + ALONE + 1) == 1 for at in group]
    return list(map(Gap, group, path[1:], odds[1:], alone))


def read_gaps(text: str, pack: Pack, clock: Clock) -> tuple[bytes, list[Gap]]:
    """The gaps under the n-grams and the reader, and the cleaned text with their best symbols."""
    clean = "_".join(pack.alphabet.clean_around(text.split("_")))
    positions = [match.start() for match in re.finditer("_", clean)]
    groups = spread(lambda group: _read(clean, group, pack, 1 if clock.expired else WIDTH), _groups(positions))
    gaps = [gap for group in groups for gap in group]

    def filled() -> bytes:
        ids = bytearray(pack.alphabet.ids(clean.replace("_", " ")))
        for gap in gaps:
            ids[gap.position] = gap.symbol
        return bytes(ids)

    ended, marks = filled() + pack.alphabet.ids(" "), no_marks(len(clean))
    scale = weights(pack, "gap-ngrams")[0]

    def reread(gap: Gap) -> None:
        if not clock.expired:
            gap.adopt(reread_slot(pack, ended, marks, gap.position, _symbols(pack), gap.chances, scale))

    spread(reread, [gap for gap in gaps if gap.alone and max(gap.chances) < 1 - tuning.REREAD_CHANCE])
    return filled(), gaps


def gap_features(ids: bytes, gaps: list[Gap], pack: Pack) -> list[list[tuple[float, float]]]:
    """For each gap and symbol: the n-grams' cost and the network's."""
    from unriddle.lm.neural import gap_costs

    network, scale = gap_costs(pack, [ids], [[gap.position for gap in gaps]])[0], weights(pack, "gap-ngrams")[0]
    features = []
    for gap, row in zip(gaps, network.tolist(), strict=True):
        costs = [math.log(max(gap.chances) / max(chance, 1e-30)) / scale for chance in gap.chances]
        features.append(list(zip(costs, row, strict=True)))
    return features


def _wants_capital(text: str, at: int, pack: Pack) -> bool:
    """Whether a letter at this offset would be a capital, going by its word and the text around."""
    before, after = text[max(at - CONTEXT, 0) : at], text[at + 1 : at + CONTEXT]
    opening, rest = re.split(r"[\W\d]", before)[-1], re.split(r"[\W\d]", after)[0]
    if (before + after).islower():
        return False
    if (opening + rest).isupper() and (len(opening + rest) > 1 or (before + after).isupper()):
        return bool(rest) or opening[1:].isupper() or (before + after).isupper()
    if opening or (before.endswith(("'", "\u2019")) and before[-2:-1].isalpha()):
        return False
    lead = re.split(r"\w", before)[-1]
    known = pack.describe(text[at] + rest)
    return is_stop(lead) or len(lead) == at or (known is not None and known.capital)


def fill(text: str, options: Options, clock: Clock) -> Filled:
    pack, text = open_pack(options.model), tidy(text)
    if not 0 < text.count("_") <= MAX_GAPS:
        raise InputError(
            f"the text must have from 1 to {MAX_GAPS:,} gaps, each written as _, and has {text.count('_')}"
        )
    ids, gaps = read_gaps(text, pack, clock)
    open_gaps = [
        gap for gap in gaps if gap.alone and 1 - max(gap.chances) > tuning.GAP_DOUBT * (options.effort != "deep")
    ]
    if open_gaps and options.effort != "fast" and "gap" in pack.networks and not clock.too_late_to_load:
        for gap, rows in zip(open_gaps, gap_features(ids, open_gaps, pack), strict=True):
            gap.adopt(chances([weighed(pack, "gap", row) for row in rows]))

    symbols, offsets = pack.alphabet.symbols, [match.start() for match in re.finditer("_", text)]
    choices = []
    for offset, gap in zip(offsets, gaps, strict=True):
        order = sorted(range(len(symbols)), key=lambda symbol: (symbol != gap.symbol, -gap.chances[symbol]))
        choices.append(Choice([offset], [(symbols[symbol], gap.chances[symbol]) for symbol in order]))
    if options.lm is not None:
        referee(written(text, [(choice, 0) for choice in choices]), choices, options.lm, pack, clock)
    maps = tuple(
        {symbol: float(f"{odds[symbol]:.6g}") for symbol in symbols} for odds in (dict(c.options) for c in choices)
    )
    guess = written(text, [(choice, 0) for choice in choices])
    cased = not text.islower()
    for choice in choices:
        if cased and _wants_capital(guess, choice.offsets[0], pack):
            choice.options = [(capital(symbol), chance) for symbol, chance in choice.options]
    found = result(text, choices, min(math.prod(choice.chance for choice in choices), 1), options.top)
    return Filled(**vars(found), gaps=maps)
