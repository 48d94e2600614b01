"""Clues and cribs, turned into pins: positions whose plain symbol is given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unriddle.errors import InputError
from unriddle.lm.pack import Pack
from unriddle.solve.keys import KeySearch
from unriddle.solve.pool import Pool
from unriddle.solve.work import Clock, spread
from unriddle.text.alphabet import Alphabet, small
from unriddle.text.cipher import Cipher
from unriddle.text.files import tidy
from unriddle.text.flags import spelt_out
from unriddle.text.puzzle import Puzzle

Pins = tuple[tuple[int, int], ...]

PLACES_TRIED, PLACES_KEPT = 300, 3
NEIGHBOURHOOD = 60  # symbols on each side of a crib that are read to judge its place


class Contradiction(InputError):
    """Two clues cannot both hold."""


def _pairs(clue: str, puzzle: Puzzle, alphabet: Alphabet) -> Iterator[tuple[str, int]]:
    symbols, equals, letters = tidy(clue).rpartition("=")
    if puzzle.layout == "tokens":
        names = [symbols] if symbols in puzzle.names else re.split(r"[\s,-]+", symbols.strip())
    else:
        distinct_case = any(name != small(name) for name in puzzle.names)
        names = [char if distinct_case else small(char) for char in symbols]
    plain = [char if char in " ." else alphabet.fold(char) for char in letters]
    if not equals or not letters or len(names) != len(plain):
        raise InputError(f"the clue {clue!r} must have a letter for each symbol, as in --clue QZX=the")
    for name, symbol in zip(names, plain, strict=True):
        if symbol == " " == name and puzzle.cipher.span == alphabet.space:
            continue
        if len(symbol) != 1 or alphabet.ids(symbol)[0] >= puzzle.cipher.span:
            raise InputError(f"the clue {clue!r} gives {name!r} something that is not a letter of the alphabet")
        yield name, alphabet.ids(symbol)[0]


def clue_key(clues: Sequence[str], puzzle: Puzzle, alphabet: Alphabet) -> dict[str, int]:
    """The part of the key that the clues give."""
    key: dict[str, int] = {}
    sources: dict[str | int, str] = {}
    for clue in clues:
        for name, plain in _pairs(clue, puzzle, alphabet):
            if name not in key and plain in sources and not puzzle.cipher.homophonic:
                cause = f"two symbols cannot both be {alphabet.symbols[plain]!r} without --homophonic"
                raise Contradiction(f"the clues {sources[plain]!r} and {clue!r} contradict each other: {cause}")
            if key.setdefault(name, plain) != plain:
                raise Contradiction(f"the clues {sources[name]!r} and {clue!r} contradict each other about {name!r}")
            sources[name] = sources[plain] = clue
    return key


def with_clues(puzzle: Puzzle, clues: Sequence[str], alphabet: Alphabet) -> Puzzle:
    """A clue pins its symbol's first occurrence. One for a symbol outside the text still uses up its letter."""
    key, cipher = clue_key(clues, puzzle, alphabet), puzzle.cipher
    pins = tuple((cipher.ids.index(at), key[name]) for at, name in enumerate(puzzle.names) if name in key)
    barred = frozenset(plain for name, plain in key.items() if name not in puzzle.names and not cipher.homophonic)
    if key and not pins and puzzle.layout == "tokens":
        raise InputError(f"the clue {clues[0]!r} names no token of the text")
    if barred and cipher.symbols + len(barred) > cipher.span:
        raise InputError(f"the clues {', '.join(map(repr, clues))} leave too few letters for the text's symbols")
    return replace(puzzle, cipher=replace(cipher, pins=pins, barred=barred))


def crib_ids(crib: str, alphabet: Alphabet, *, flag: bool) -> bytes:
    """`flag` says that the text holds one, whose digits a crib may quote."""
    letters = alphabet.ids("".join(map(alphabet.fold, tidy(spelt_out(crib) if flag else crib))))
    if not letters:
        raise InputError(f"the crib {crib!r} has no letters of the alphabet")
    return letters


def _placements(cipher: Cipher, crib: bytes, known: dict[int, int], space: int) -> Iterator[Pins]:
    """Every way to lay a crib on the text under one key that extends `known`, with any spacing."""
    for start in range(len(cipher) - len(crib) + 1):
        stack: list[tuple[int, int, int, Pins, dict[int, int]]] = [(start, 0, 0, (), known)]
        # With homophones almost any spacing fits, so a start gets only so many steps.
        for _ in range((3 if cipher.homophonic else 30) * len(crib) + 1):
            if not stack:
                break
            at, done, skipped, pins, key = stack.pop()
            if done == len(crib):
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
                if fits:
                    grown = (pins, key) if symbol < 0 else ((*pins, (at, plain)), key | {symbol: plain})
                    stack.append((at + 1, done + letter, 0 if letter else skipped + 1, *grown))


def _local_strain(cipher: Cipher, pins: Pins, pack: Pack, clock: Clock) -> float:
    """How well the text around a placement reads after a brief search."""
    if clock.expired:
        return 0
    reach = len(cipher) if cipher.homophonic else NEIGHBOURHOOD
    run = range(max(pins[0][0] - reach, 0), min(pins[-1][0] + reach, len(cipher))) if pins else range(len(cipher))
    pool = Pool(replace(cipher, pins=cipher.pins + pins).excerpt([run]), pack)
    found = pool.scored(pool.problem, KeySearch(pool, pool.problem, 0, clock).glance())
    return min((reading.cost / pool.usual_cost for reading in found), default=99)


def with_cribs(pool: Pool, cribs: Sequence[bytes], changes: bool, clock: Clock) -> list[Cipher] | int:
    """The cipher under the likeliest placements of all the cribs, or the number of a crib that fits nowhere."""
    guess = pool.plain(pool.best) if pool.best else bytes(len(pool.cipher))
    costs, variants = pool.problem.letter_costs(), [pool.cipher]
    counts = pool.problem.counts(0, len(pool.cipher))

    def misfit(pins: Pins) -> float:
        """Agreement with the best reading so far; failing that, frequent symbols for frequent letters."""
        key = {pool.cipher.ids[at]: plain for at, plain in pins}
        agreement = sum(guess[at] == plain for at, plain in pins)
        return sum(counts[symbol] * (costs[plain] - 3) for symbol, plain in key.items()) / len(guess) - agreement

    for number, crib in sorted(enumerate(cribs), key=lambda item: -len(item[1])):
        options = []
        for cipher in variants:
            known = {} if changes else {cipher.ids[at]: plain for at, plain in cipher.pins}
            places = sorted(_placements(cipher, crib, known, pool.pack.alphabet.space), key=misfit)
            options += [(cipher, pins) for pins in places[: PLACES_TRIED // len(variants)]]
        if not options:
            return number
        strains = spread(lambda option: _local_strain(option[0], option[1], pool.pack, clock), options)
        chosen = sorted({0, *sorted(range(len(options)), key=strains.__getitem__)[:PLACES_KEPT]})
        variants = [replace(options[at][0], pins=options[at][0].pins + options[at][1]) for at in chosen]
    return variants
