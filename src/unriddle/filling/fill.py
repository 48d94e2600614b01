"""Predicting each `_` of a text from what stands on both sides."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from unriddle.errors import InputError
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.lattice import Slot, best_path
from unriddle.kernels.word_costs import word_costs
from unriddle.lm.pack import Pack, open_pack
from unriddle.neural.rescorers import own_rescorers, pretrained_rescorer
from unriddle.options import MAX_GAPS, Options
from unriddle.parallel import parallel_map
from unriddle.ranking.choices import Choice, ChoiceCall, closest, rescore_choices, result, written
from unriddle.ranking.language import Profile
from unriddle.ranking.probability import cost_of, probabilities
from unriddle.ranking.rescoring import SlotCall, rescore
from unriddle.ranking.weights import GAP_SCALE
from unriddle.results import Filled
from unriddle.text.alphabet import capital
from unriddle.text.files import tidy
from unriddle.text.orthography import is_stop, no_features

CONTEXT, REMEMBERED = 60, 2000  # symbols on each side of a gap that are read, and whose words are likely to recur
MOST_TOGETHER = 40
ALONE = 4  # the networks are asked about a gap only if no other is this near
WIDTH, CUT_COST = 400, 6.0
HURRIED = 0.9  # the say that they have in a text that there was no time to judge
NONSENSE = 60.0  # nats of excess in an unexplained stretch that leave the models a third of their say

_NOT_A_LETTER = re.compile(r"[\W\d]")
# The words that follow a gap are evidence about it, which they would not be if they were expected anyway.
_GAP_AND_SEQUEL = re.compile(r"(?<![^ ])[^ _]*+_[^ ]*(?: [^ _]++(?![^ ])){0,2}")


class Gap(NamedTuple):
    position: int  # in the cleaned text
    symbol: int  # on the best path
    costs: list[float]  # of each symbol, as a probability
    alone: bool


class GapCall(SlotCall):
    job = "gaps"


class PrintedGapCall(ChoiceCall):
    job = "gaps"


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


def _read(clean: str, group: list[int], pack: Pack, deadline: Deadline) -> list[Gap]:
    alphabet = pack.alphabet
    start = max(group[0] - CONTEXT, clean.rfind("_", 0, group[0]) + 1)
    stop = min(group[-1] + CONTEXT, (clean.find("_", group[-1] + 1) + 1 or len(clean) + 1) - 1)
    lead, *tails = map(alphabet.ids, clean[start:stop].split("_"))
    anything = [(symbol, 0.0) for symbol in _symbols(pack)]
    slots: list[Slot] = [([(lead, 0.0)], b"", 0), *((anything, tail, 0) for tail in tails)]
    reach = 0 if deadline.expired else REMEMBERED
    around = _GAP_AND_SEQUEL.sub("", clean[max(group[0] - reach, 0) : group[0] + reach])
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
    alone = [clean.count("_", max(at - ALONE, 0), at + ALONE + 1) == 1 for at in group]
    return list(map(Gap, group, path[1:], ([*map(cost_of, row)] for row in shares[1:]), alone))


def read_gaps(text: str, pack: Pack, deadline: Deadline) -> tuple[list[Gap], list[GapCall]]:
    """The gaps under the n-grams, and a call for each. A call shares its gap's costs, and has the others filled."""
    clean = "_".join(pack.alphabet.clean_around(text.split("_")))
    positions = [match.start() for match in re.finditer("_", clean)]
    gaps = [
        gap
        for group in parallel_map(lambda group: _read(clean, group, pack, deadline), _groups(positions))
        for gap in group
    ]
    ids = bytearray(pack.alphabet.ids(clean.replace("_", " ") + " "))
    for gap in gaps:
        ids[gap.position] = gap.symbol
    filled, features, symbols = bytes(ids), no_features(len(clean)), _symbols(pack)
    return gaps, [GapCall(pack, filled, features, gap.position, symbols, gap.costs) for gap in gaps]


def _language_chance(call: GapCall) -> float:
    """The chance that the text around a gap is language, so that the models can say anything of it."""
    pack, start = call.pack, max(call.at - CONTEXT, 0)
    text = call.text[start : call.at + CONTEXT]
    features = no_features(len(text))
    for run, cost in Profile(*word_costs(pack.scorer, text, features, True, start == 0, 0), features).unexplained(pack):
        if call.at - start in run:
            return math.exp(-(cost - pack.entropy * len(run)) / NONSENSE)
    return 1.0


def _choice(offset: int, gap: Gap, call: GapCall, deadline: Deadline) -> Choice:
    symbols, language = call.pack.alphabet.symbols, HURRIED if deadline.expired else _language_chance(call)
    shares = [language * share + (1 - language) / len(symbols) for share in probabilities(gap.costs)]
    # Gaps that bear on each other keep the symbols that go together, which need not be each one's likeliest.
    order = sorted(range(len(symbols)), key=lambda symbol: (not gap.alone and symbol != gap.symbol, -shares[symbol]))
    return Choice([offset], [(symbols[symbol], shares[symbol]) for symbol in order])


def _wants_capital(text: str, at: int, pack: Pack) -> bool:
    """Whether a letter at this offset would be a capital, going by its word and the text around."""
    before, after = text[max(at - CONTEXT, 0) : at], text[at + 1 : at + CONTEXT]
    opening, rest = _NOT_A_LETTER.split(before[::-1], 1)[0][::-1], _NOT_A_LETTER.split(after, 1)[0]
    if (before + after).islower():
        return False
    if (opening + rest).isupper() and (len(opening + rest) > 1 or (before + after).isupper()):
        return bool(rest) or opening[1:].isupper() or (before + after).isupper()
    if opening or (before.endswith(("'", "\u2019")) and before[-2:-1].isalpha()):
        return False
    lead = re.split(r"\w", before)[-1]
    known = pack.describe(text[at] + rest)
    return is_stop(lead) or len(lead) == at or (known is not None and known.capital)


def fill(text: str, options: Options, deadline: Deadline) -> Filled:
    pack, text = open_pack(options.model), tidy(text)
    if not 0 < text.count("_") <= MAX_GAPS:
        raise InputError(
            f"the text must have from 1 to {MAX_GAPS:,} gaps, each written as _, and has {text.count('_')}"
        )
    gaps, calls = read_gaps(text, pack, deadline)
    alone, rescorers = [call for gap, call in zip(gaps, calls, strict=True) if gap.alone], own_rescorers(pack, options)
    batches = (alone[at : at + MOST_TOGETHER] for at in range(0, len(alone), MOST_TOGETHER))
    parallel_map(lambda batch: rescore(batch, rescorers, pack, deadline), batches)
    symbols, offsets = pack.alphabet.symbols, [match.start() for match in re.finditer("_", text)]
    choices = [_choice(*each, deadline) for each in zip(offsets, gaps, calls, strict=True)]
    if pretrained := pretrained_rescorer(pack, options):
        filled = written(text, [(choice, 0) for choice in choices])
        rescore_choices(
            [PrintedGapCall(filled, choice, pack) for choice in closest(choices)], pretrained, pack, deadline
        )
    maps = tuple(
        {symbol: float(f"{shares[symbol]:.6g}") for symbol in symbols} for shares in (dict(c.options) for c in choices)
    )
    guess = written(text, [(choice, 0) for choice in choices])
    cased = not text.islower()
    for choice in choices:
        if cased and _wants_capital(guess, choice.offsets[0], pack):
            choice.options = [(capital(symbol), chance) for symbol, chance in choice.options]
    found = result(text, choices, (), min(math.prod(choice.chance for choice in choices), 1), options.top)
    return Filled(**vars(found), gaps=maps)
