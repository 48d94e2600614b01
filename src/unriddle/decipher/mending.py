"""Mending a substitution's ciphertext, given a key that is nearly right: dropping nulls, and inferring lost symbols."""

import heapq
import math
import re
from bisect import bisect_left
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import replace
from itertools import compress

from unriddle import tuning
from unriddle.decipher.families.family import FamilySearch, Request
from unriddle.decipher.families.substitution.key import SubstitutionKey, problem_for
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.families.substitution.one_key import OneKeySearch
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.layer import Layer
from unriddle.decipher.sample import Sample, worded
from unriddle.errors import InputError
from unriddle.kernels.cipher import UNMAPPED
from unriddle.kernels.dense import DenseTable
from unriddle.kernels.transcription import decipher, symbol_counts
from unriddle.layouts.layout import Layout, Unfit
from unriddle.layouts.words import Words
from unriddle.ranking.probability import probabilities
from unriddle.text.alphabet import capital, small
from unriddle.text.files import tidy

DAMAGE, QUESTION_MARK = "damage", "?"
DAMAGE_COST, NULL_COST = 6.0, 6.0  # for having any, and for each symbol that is a null
FEWEST_NULLS, MOST_NULLS = 3, 12  # occurrences of one, and different ones
CONTEXT, CANDIDATES = 18, 8  # symbols on each side of a hole, and the letters that are read there in full
MOST_WEIGHED = 2000  # holes; any later ones go by the dense table alone
SCALE = 0.8  # of costs that are taken as probabilities


def holes_in(layout: Layout) -> list[int]:
    """The offsets of the question marks that stand where a symbol would. One that ends a word may be just that."""
    text = layout.text
    if layout.open_ended:
        return [mark.start() for mark in re.finditer(r"(?<![^\s,/|-])\?(?![^\s,/|-])", text)]
    inner = re.compile(r"\?+(?=[^\W\d]|[,;:]| [a-z])|(?<!\S)\?+")
    if not any(re.match(r"\?+[^\W\d]", mark[0] + text[mark.end() : mark.end() + 1]) for mark in inner.finditer(text)):
        return []
    pattern = inner if isinstance(layout, Words) and not text.isupper() else re.compile(r"\?+(?!\s*\Z)")
    return [at for marks in pattern.finditer(text) for at in range(*marks.span())]


def without_nulls(text: str, nulls: Sequence[str], tokens: bool) -> str:
    """A token goes with the separator before it."""
    names = "|".join(map(re.escape, nulls))
    if not nulls:
        return text
    return re.sub(rf"[ ,-]?(?<![^\s,/|-])(?:{names})(?![^\s,/|-])" if tokens else f"(?i){names}", "", text)


def without_given_nulls(layer: Layer, clues: Sequence[str]) -> Layer:
    """Each clue names some symbols that stand for nothing: tokens if the text is written in those, else characters."""
    pieces = re.split(r"[\s,/|-]+", layer.text.strip())
    names = [name for clue in clues for name in re.split(r"[\s,]+", tidy(clue).strip())]
    tokens = ({*names} <= {*pieces} and 2 * len({*pieces}) < len(pieces)) or all(map(str.isdecimal, {*pieces} - {"?"}))
    names = names if tokens else [small(char) for name in names for char in name]
    shown = {*pieces} if tokens else {*layer.text.lower()}
    if not shown >= {*names}:
        raise InputError(f"the null {','.join(clues)!r:.40} is not in the text")
    if shown - {"", " "} <= {*names}:
        raise InputError("the text has nothing but nulls")
    step = {"cipher": DAMAGE, "nulls": list(dict.fromkeys(names)), "tokens": tokens, "restored": [], "given": True}
    return layer.undone(step, without_nulls(layer.text, names, tokens), 0)


def _places_cost(count: int, length: int) -> float:
    """For saying where so many of a text's symbols are."""
    return count * (1 + math.log(length / count)) if count else 0.0


def nulls_in(reading: Hypothesis) -> dict[str, float]:
    """The symbols that the text reads better without, and what it costs to say where each stands."""
    if reading.is_clear:
        return {}
    cipher, pack = reading.sample.cipher, reading.sample.pack
    counts, table = symbol_counts(cipher.ids, cipher.symbols), DenseTable(pack.grid(cipher.spaced))
    prices = {each: NULL_COST + _places_cost(n, len(cipher)) for each, n in enumerate(counts) if n >= FEWEST_NULLS}

    def kept(dropped: Container[int]) -> bytes:
        return bytes(compress(reading.plain, [symbol not in dropped for symbol in cipher.ids]))

    def cost(dropped: Collection[int]) -> float:
        """A symbol that is not dropped may have to be told from others for the same letter."""
        plain = kept(dropped)
        choices = sum(n * math.log(n) for n in map(plain.count, range(cipher.span)) if n)
        choices -= sum(n * math.log(n) for symbol, n in enumerate(counts) if n and symbol not in dropped)
        return float(pack.scorer.cost(worded(cipher, plain, pack)) + choices + sum(prices[each] for each in dropped))

    whole, nulls = table.cost(reading.plain), list[int]()
    gains = {symbol: (whole - table.cost(kept([symbol]))) / counts[symbol] for symbol in prices}
    suspects = [
        symbol
        for symbol in heapq.nlargest(MOST_NULLS, gains, key=gains.__getitem__)
        if gains[symbol] > tuning.DENSE_LANGUAGE
    ]
    lowest = cost(()) if suspects else 0
    for symbol in suspects * 2:
        if symbol not in nulls and (less := cost([*nulls, symbol])) < lowest:
            nulls, lowest = [*nulls, symbol], less
    return {reading.sample.layout.names[symbol]: prices[symbol] for symbol in nulls}


def solved_again(layer: Layer, guide: Hypothesis, request: Request) -> FamilySearch:
    """The search for the key of a mended text, from that of the text before."""
    search = OneKeySearch(nbest := NBest(guide.sample.of_layer(layer, request.options.homophonic), request))
    if borrowed := nbest.borrowed(guide):
        nbest.climb(borrowed)
    search.run(1, None)
    return search


def nulls_once_mended(layer: Layer, reading: Hypothesis, request: Request) -> dict[str, float] | None:
    """`nulls_in` a layer, under the key that it got once mended. At first, a misread letter may pass for a null."""
    restored = reading.sample.layer.steps[-1]["restored"]
    text = filled(layer.text, [at for at, _ in restored], [symbol for _, symbol in restored])
    # Where the layout can have homophones, a null then takes no letter away from the symbol that has it.
    homophonic = not reading.sample.layout.variant.get("space_token")
    try:
        nbest = NBest(reading.sample.of_layer(replace(layer, text=text), homophonic), request)
    except Unfit:
        return None
    return nulls_in(nbest.judged(borrowed)) if (borrowed := nbest.borrowed(reading)) else None


def _inferred(sample: Sample, key: bytes, holes: Sequence[int], request: Request) -> list[tuple[int, float]]:
    """The likeliest symbol for each of these positions of the whole cipher, and its chance."""
    cipher, pack = sample.layout.cipher, sample.pack
    table, problem = DenseTable(pack.grid(cipher.spaced)), problem_for(cipher, pack, request.deadline)
    counts = symbol_counts(cipher.ids, cipher.symbols)
    symbols = {
        key[symbol]: symbol for symbol in sorted(range(len(key)), key=counts.__getitem__) if key[symbol] != UNMAPPED
    }
    if not symbols:
        raise InputError("the unreadable marks are parts of symbols, and not whole ones")
    plain, chances = bytearray(decipher(cipher.ids, key).replace(bytes([UNMAPPED]), b"\0")), dict.fromkeys(holes, 0.3)
    for in_full in (False, False, True, True):
        for at in holes[: MOST_WEIGHED if in_full else None]:
            start = max(at - CONTEXT, 0)
            before, after = bytes(plain[start:at]), bytes(plain[at + 1 : at + CONTEXT])
            costs = table.replacements(before + b"\0" + after, len(before), cipher.span)
            letters = heapq.nsmallest(
                CANDIDATES * (1 + 2 * (at + 1 in chances or at - 1 in chances)), symbols, key=costs.__getitem__
            )
            plain[at] = letters[0]
            if in_full and not request.deadline.expired:
                shares = probabilities(
                    [SCALE * problem.piece_cost(before + bytes([each]) + after, start) for each in letters]
                )
                chances[at], plain[at] = max(zip(shares, letters, strict=True))
    return [(symbols[plain[at]], chances[at]) for at in holes]


def filled(text: str, holes: Sequence[int], symbols: Sequence[str]) -> str:
    pieces = list(text)
    for offset, symbol in zip(holes, symbols, strict=True):
        pieces[offset] = symbol
    return "".join(pieces)


def mended(
    layer: Layer, holes: Sequence[int], nulls: Mapping[str, float], reading: Hypothesis, request: Request
) -> Layer:
    """A layer without its nulls, and with a symbol at each offset of `holes`. The reading passed those over."""
    layout, tokens = reading.sample.layout, reading.sample.layout.open_ended
    if not nulls and not holes:
        return layer

    def undone(symbols: Sequence[str]) -> Layer:
        restored = list(map(list, zip(holes, symbols, strict=True)))
        step = {"cipher": DAMAGE, "nulls": list(nulls), "tokens": tokens, "restored": restored}
        cost = DAMAGE_COST + sum(nulls.values()) + _places_cost(len(holes), len(layout.cipher) + len(holes))
        return layer.undone(step, without_nulls(filled(layer.text, holes, symbols), list(nulls), tokens), cost)

    # Any symbol holds a hole's place, until the key says which belongs there.
    symbols = [max(set(layout.names) - set(nulls), key=lambda name: (layout.text[:5000].count(name), name))] * len(
        holes
    )
    chances = [1.0] * len(holes)
    shown = "\0" * len(symbols[0]) if holes else ""
    marked = without_nulls(filled(layer.text, holes, [shown] * len(holes)), list(nulls), tokens)
    if holes and (nulls or reading.key.changes):
        reading = solved_again(undone([""] * len(holes)), reading, request).best
    sample = reading.sample.of_layer(undone(symbols), request.options.homophonic) if holes else reading.sample
    places = (
        [bisect_left(sample.layout.offsets, match.start()) for match in re.finditer(shown, marked)] if holes else []
    )
    for number in range(2 * bool(holes)):
        assert isinstance(reading.key, SubstitutionKey)
        known = dict(zip(reading.sample.layout.names, reading.key.segments[0].key, strict=True))
        found = _inferred(sample, bytes(known.get(name, UNMAPPED) for name in sample.layout.names), places, request)
        symbols = [
            _cased(sample.layout.names[symbol], layer.text, at, tokens)
            for (symbol, _), at in zip(found, holes, strict=True)
        ]
        chances = [chance for _, chance in found]
        if not number:
            reading = solved_again(undone(symbols), reading, request).best
    marked = without_nulls(
        filled(layer.text, holes, ["\0".ljust(len(each), "\1") for each in symbols]), list(nulls), tokens
    )
    doubtful = tuple(match.start() for match in re.finditer("\0", marked))
    return replace(undone(symbols), doubtful=doubtful, chance=layer.chance * math.prod(chances))


def _cased(name: str, text: str, at: int, tokens: bool) -> str:
    """A letter is a capital among capitals, and at the start of a sentence in a text that has any."""
    before, after = text[max(at - 4, 0) : at], text[at + 1 : at + 4]
    opens = not text[:200].islower() and (not before.strip() or bool(re.search(r"[.!]\W*\s\W*\Z", before)))
    return capital(name) if not tokens and ((before + after).isupper() or opens) else name
