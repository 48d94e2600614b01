"""Breaking a substitution cipher: choose a layout, search, honour the hints, rank, report."""

import math
from collections.abc import Sequence
from dataclasses import replace

from unriddle import tuning
from unriddle.errors import InputError
from unriddle.lm.pack import Pack, open_pack
from unriddle.search.breakpoint import locate
from unriddle.solve.contest import hold
from unriddle.solve.entry import Entry
from unriddle.solve.hints import Contradiction, crib_ids, with_clues, with_cribs
from unriddle.solve.judge import Accepts, candidates, rank
from unriddle.solve.options import Options
from unriddle.solve.report import report
from unriddle.solve.results import Decoded
from unriddle.solve.work import Clock
from unriddle.text import layouts
from unriddle.text.files import tidy
from unriddle.text.flags import BRACES
from unriddle.text.puzzle import Puzzle

LONGEST_COMPARED, HEAD = 8000, 2500  # characters; the layout of a longer text is chosen on its head


def _puzzles(
    text: str, parsers: Sequence[layouts.Parser], options: Options, pack: Pack
) -> dict[layouts.Parser, Puzzle]:
    """The text in each layout that takes it and the clues."""
    puzzles = {}
    refusals: list[tuple[float, InputError]] = []
    for parser in parsers:
        puzzle = parser(text, pack.alphabet, options.homophonic)
        if puzzle is None or (options.layout == "auto" and puzzle.only_if_asked):
            continue
        try:
            if puzzle.cipher.homophonic and options.breakpoint:
                raise InputError("the text has more symbols than letters, and --breakpoint does not take homophones")
            puzzles[parser] = with_clues(puzzle, options.clues, pack.alphabet) if options.clues else puzzle
        except InputError as error:
            refusals.append((puzzle.overhead + puzzle.oddness, error))
    # A far-fetched layout is no way round a complaint about the likely one.
    likeliest = min((puzzle.overhead + puzzle.oddness for puzzle in puzzles.values()), default=math.inf)
    for cost, refusal in sorted(refusals, key=lambda item: item[0]):
        if cost < likeliest + tuning.FAR_FETCHED * (1 if isinstance(refusal, Contradiction) else -1):
            raise refusal
    return puzzles


def _held(
    puzzles: Sequence[Puzzle], options: Options, pack: Pack, clock: Clock, split: int | None = None
) -> list[Entry]:
    expected = bool(options.breakpoint)
    return hold([Entry(puzzle, pack, change_expected=expected, split=split) for puzzle in puzzles], options, clock)


def search(text: str, options: Options, pack: Pack, clock: Clock) -> list[Entry]:
    """What each layout makes of a tidy text, best first."""
    parsers = layouts.parsers(options.layout)
    if len(text) <= LONGEST_COMPARED:
        puzzles = list(_puzzles(text, parsers, options, pack).values())
    else:
        unhinted = replace(options, clues=())
        heads = _puzzles(text[:HEAD], parsers, unhinted, pack)
        order = [entry.puzzle for entry in _held(list(heads.values()), unhinted, pack, clock)] if heads else []
        ranked = [parser for puzzle in order for parser, head in heads.items() if head is puzzle]
        wholes = (_puzzles(text, [parser], options, pack) for parser in dict.fromkeys(ranked + parsers))
        puzzles = list(next(filter(None, wholes), {}).values())
    if not puzzles:
        raise layouts.refusal(text, options.layout, pack.alphabet)
    entries = _held(puzzles, options, pack, clock)
    first = entries[0]
    if first.sampled and first.best.split < len(first.sample.cipher):
        return _held([first.puzzle], options, pack, clock, split=locate(first.whole, first.best.key))
    return entries


def _placed(entries: list[Entry], cribs: list[bytes], accepts: Accepts, options: Options, clock: Clock) -> list[Entry]:
    """The entries once the cribs are pinned where they are likeliest, if the best reading lacks them."""
    first = entries[0]
    trusted = first.pool.reads_well(first.best) or first.sampled
    if trusted and accepts(first.whole.plain(*first.carried(first.best))):
        return entries
    placed, misfit = [], 0
    for entry in entries:
        if entry is not first and entry.hope() > min(each.hope() for each in entries) + tuning.FAR_FETCHED:
            continue
        clock.stage = f"placing the cribs: {entry.puzzle.layout} layout"
        changes = entry.best.split < len(entry.pool.cipher)
        variants = with_cribs(entry.pool, cribs, changes, clock)
        if isinstance(variants, int):
            misfit = variants if entry is first else misfit
            continue
        entry.restart(variants, accepts)
        placed.append(entry)
    found = hold(placed, options, clock) if placed else []
    if not found:
        others = " with the other clues and cribs" if options.clues or len(cribs) > 1 else ""
        raise InputError(f"the crib {options.cribs[misfit]!r} fits nowhere in the text{others}")
    return found


def decode(text: str, options: Options, clock: Clock) -> Decoded:
    pack, clean = open_pack(options.model), tidy(text)
    cribs = [crib_ids(crib, pack.alphabet, flag=bool(BRACES.search(clean))) for crib in options.cribs]
    if not (clean.strip("\r\n") if options.layout == "course" else clean.strip()):
        return Decoded(clean, 1.0, (), (), "words" if options.layout == "auto" else options.layout, ({},), ())

    def accepts(plain: bytes) -> bool:
        return all(crib in pack.alphabet.only_letters(plain) for crib in cribs)

    entries = search(clean, options, pack, clock)
    if cribs:
        entries = _placed(entries, cribs, accepts, options, clock)
    entry = entries[0]
    if not accepts(entry.pool.plain(entry.best)):
        cribs = []  # they lie outside the sample, where they have been found
    if len(candidates(entry.pool, accepts, options.top)) < options.top and not clock.expired:
        entry.pool.add(
            entry.pool.around(entry.searches[0].problem, entry.best, margin=math.inf, slack=tuning.WIDE_SLACK)
        )
    return report(text, entries, rank(entry, accepts, options, clock), options.top)
