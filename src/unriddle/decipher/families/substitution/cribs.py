"""Laying cribs on a substitution: where their letters' pattern fits, and the text around reads best."""

from collections.abc import Iterator
from dataclasses import replace

from unriddle import tuning
from unriddle.decipher.families.family import CribMisfit, Request
from unriddle.decipher.families.substitution.key import plain_of
from unriddle.decipher.families.substitution.nbest import KeyList, NBest
from unriddle.decipher.families.substitution.starts import annealed
from unriddle.decipher.sample import Sample
from unriddle.kernels.cipher import Cipher
from unriddle.kernels.transcription import symbol_counts
from unriddle.parallel import parallel_map

Pins = tuple[tuple[int, int], ...]

PLACES_TRIED, PLACES_KEPT = 300, 3
NEIGHBOURHOOD = 60  # symbols on each side of a crib that are read to judge its place


def _placements(cipher: Cipher, crib: bytes, one_key: bool, space: int, request: Request) -> Iterator[Pins]:
    """Every way to lay a crib on the text under one key, with any spacing, that agrees with the pins.

    Unless the text has only `one_key`, the pins elsewhere may be under another.
    """
    pinned, found = dict(cipher.pins), False
    known = {cipher.ids[at]: plain for at, plain in cipher.pins} if one_key else {}
    for start in range(len(cipher) - len(crib) + 1):
        if found and request.deadline.expired:
            return
        stack: list[tuple[int, int, int, Pins, dict[int, int]]] = [(start, 0, 0, (), known)]
        # With homophones almost any spacing fits, so a start gets only so many steps.
        for _ in range((3 if cipher.homophonic else 30) * len(crib) + 1):
            if not stack:
                break
            at, done, skipped, pins, key = stack.pop()
            if done == len(crib):
                found = True
                yield pins
            if done == len(crib) or at == len(cipher):
                continue
            symbol = cipher.ids[at]
            may_skip = done and (symbol < 0 or cipher.span > space)
            for plain in (*((space + 1, space)[skipped:] if may_skip else ()), crib[done]):
                letter = plain < space
                if symbol < 0 or symbol in key:
                    fits = plain == (~symbol if symbol < 0 else key[symbol])
                else:
                    fits = cipher.homophonic or (plain not in key.values() and plain not in cipher.barred)
                    fits = fits and not (cipher.banned and cipher.banned[symbol] >> plain & 1)
                if fits and pinned.get(at, plain) == plain:
                    grown = (pins, key) if symbol < 0 else ((*pins, (at, plain)), key | {symbol: plain})
                    stack.append((at + 1, done + letter, 0 if letter else skipped + 1, *grown))


def _local_ratio(sample: Sample, pins: Pins, request: Request) -> float:
    """How well the text around a placement reads after a brief search."""
    if request.deadline.expired:
        return 0
    cipher = replace(sample.cipher, pins=sample.cipher.pins + pins)
    reach = len(cipher) if cipher.homophonic else NEIGHBOURHOOD
    run = range(max(pins[0][0] - reach, 0), min(pins[-1][0] + reach, len(cipher))) if pins else range(len(cipher))
    keys = KeyList(cipher.excerpt([run]), sample.pack, request)
    sweeps = max(tuning.CRIB_LOOKUPS * (1 + 4 * cipher.homophonic) // len(run), 50)
    results = keys.scored(annealed(keys, 0, sweeps))
    return min((keys.cost_ratio(each) * each.cost / each.text_cost for each in results if each.text_cost), default=99)


def with_cribs(sample: Sample, request: Request) -> list[Sample]:
    """The sample under each of the likeliest placements of all the cribs."""
    cipher, guide = sample.cipher, request.guide
    free = NBest(sample, request).borrowed(guide) if guide and guide.sample is not sample else None
    guess = (
        guide.plain
        if guide and guide.sample is sample
        else plain_of(cipher, free.segments)
        if free
        else bytes(len(cipher))
    )
    one_key = not (request.options.breakpoint or (guide and guide.key.changes))
    costs, counts = sample.pack.unigram_costs, symbol_counts(cipher.ids, cipher.symbols)

    def misfit(pins: Pins) -> float:
        """Agreement with the best reading so far; failing that, frequent symbols for frequent letters."""
        key = {cipher.ids[at]: plain for at, plain in pins}
        agreement = sum(guess[at] == plain for at, plain in pins)
        return sum(counts[symbol] * (costs[plain] - 3) for symbol, plain in key.items()) / len(guess) - agreement

    variants = [sample]
    for number, crib in sorted(enumerate(request.cribs), key=lambda item: -len(item[1])):
        options = []
        for variant in variants:
            places = sorted(_placements(variant.cipher, crib, one_key, sample.pack.alphabet.space, request), key=misfit)
            options += [(variant, pins) for pins in places[: PLACES_TRIED // len(variants)]]
        if not options:
            raise CribMisfit(number)
        ratios = parallel_map(lambda option: _local_ratio(*option, request), options)
        chosen = sorted({0, *sorted(range(len(options)), key=ratios.__getitem__)[:PLACES_KEPT]})
        variants = [options[at][0].constrained(options[at][1]) for at in chosen]
    return variants
