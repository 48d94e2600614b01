"""What a person at a terminal sees. The answer comes last, so that nothing scrolls it out of sight."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from rich.bar import Bar
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from unriddle.cli.alignment import aligned
from unriddle.cli.process import answer
from unriddle.cli.rows import DOUBT, DOUBT_MARK, QUIET, Column, doubt_line, flat, line, rows
from unriddle.decipher.alphabets import K1, UNKNOWN
from unriddle.lm.languages import Languages
from unriddle.lm.pack import ENGLISH
from unriddle.options import Options
from unriddle.results import SURE, Decoded, Filled, Result, Step

LABEL = 7  # columns
LONGEST_ALIGNED = 1200  # characters
MOST_KEYS, BARS, MOST_GAPS, CONTEXT = 4, 5, 12, 24
LEAST_SHOWN = 0.0005  # the chance under which another reading would be shown as 0.0%


@cache
def console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False)


def _paired(labels: tuple[str, str], columns: Iterable[Column]) -> list[Text]:
    """Two aligned lines, and a third for any doubt, as often as the terminal's width needs."""
    lines = []
    for row in rows(columns, max(console().width - LABEL - 1, 8)):
        upper = line(row, ((column.cipher, QUIET) for column in row))
        lower = line(row, ((column.plain, DOUBT * column.doubtful) for column in row))
        marks = [("", doubt_line(row))] * any(column.doubtful for column in row)
        lines += [
            Text.assemble((label.ljust(LABEL), QUIET), each)
            for label, each in [*zip(labels, (upper, lower), strict=True), *marks]
        ]
    return lines


def _show(lines: Sequence[Text]) -> None:
    if lines:
        console().print(*lines, sep="\n", end="\n\n", no_wrap=True)


def _marked(text: str, offsets: Sequence[int], width: int) -> str:
    """The text in lines that break between words, with marks under the characters at these offsets, which rise."""
    lines = []
    for piece in re.finditer(rf"(?m)^$|[^\n]{{1,{width}}}(?:[^\S\n]+|$)|\S{{{width}}}", text):
        own = offsets[bisect_left(offsets, piece.start()) : bisect_left(offsets, piece.end())]
        whole_word = (
            not own and len(piece[0]) == width and text[piece.end() : piece.end() + 1].strip() and " " not in piece[0]
        )
        lines.append(
            piece[0] if whole_word else flat(piece[0].rstrip()) + "\n"
        )  # the terminal folds a long word itself
        if own:
            doubted = {at - piece.start() for at in own}
            marks = ((DOUBT_MARK if at in doubted else " ") * cell_len(char) for at, char in enumerate(flat(piece[0])))
            lines.append("".join(marks).rstrip() + "\n")
    return "".join(lines).removesuffix("\n")


def _pairs_of(key: Mapping[str, str], step: Step) -> list[tuple[str, str]]:
    """Each symbol and its letter. A keyed plain alphabet shows its keyword only in the cipher alphabet's order."""
    if "cipher_alphabet" not in step:
        return sorted(key.items(), key=lambda pair: (pair[1], len(pair[0]), pair[0]))
    pairs = list(zip(step["cipher_alphabet"], step["plain_alphabet"], strict=True))
    return sorted(pairs, key=lambda pair: (pair[0] == UNKNOWN, pair)) if step.get("keyed") == K1 else pairs


def _keys(result: Decoded) -> None:
    def visible(symbol: str) -> str:
        return {" ": "\u2423", "": "\u2205"}.get(symbol, symbol)

    step = next((step for step in reversed(result.steps) if "keys" in step), {})
    for number, key in enumerate(result.keys[:MOST_KEYS] if step else (), 1):
        columns = [
            each
            for name, plain in _pairs_of(key, step)
            for each in (Column(visible(name), visible(plain)), Column(" ", " "))
        ]
        _show(_paired(("key" if len(result.keys) == 1 else f"key {number}", "means"), columns))


def _named(step: Step) -> str:
    details = [str(step[name]) for name in ("keyed", "route", "keyword", "key") if name in step]
    return flat(step.get("rule", step["cipher"]) + f" ({' '.join(details)})" * bool(details))


def _facts(result: Decoded) -> list[str]:
    return [
        *[f"undid {', then '.join(map(_named, result.steps))}"] * bool(result.steps),
        *[f"language {flat(result.language)}"] * (result.language not in (ENGLISH, "")),
        *[f"{result.layout} layout"] * bool(result.keys and result.steps),
        *[f"the key changes at offset {', '.join(map(str, result.breakpoints[:MOST_GAPS]))}"]
        * bool(result.breakpoints),
        *map(flat, result.notes),
    ]


def _gaps(text: str, result: Filled, marker: str) -> None:
    offsets = (at for at, char in enumerate(text) if char == marker)
    for at, odds in zip(offsets, result.gaps[:MOST_GAPS], strict=False):
        start = max(at - CONTEXT, 0)
        console().print(Text(flat(text[start : at + CONTEXT]), QUIET))
        table = Table.grid(padding=(0, 1))
        for symbol, chance in sorted(odds.items(), key=lambda item: -item[1])[:BARS]:
            if chance >= LEAST_SHOWN:
                bar = Bar(1, 0, chance, width=min(30, max(console().width - 18, 4)), color="cyan")
                table.add_row("  space" if symbol == " " else f"  {symbol}", bar, f"{chance:6.1%}")
        console().print(table)
        console().print()


def _around_difference(other: str, best: str) -> list[Column]:
    """Another reading, or enough of it to show where it first differs."""
    ours = (char for char in best if char.isalpha())
    if len(other) == len(best):
        differing = {at for at, (a, b) in enumerate(zip(other, best, strict=True)) if a != b}
    else:
        differing = {at for at, char in enumerate(other) if char.isalpha() and char != next(ours, "")}
    start = other.rfind(" ", 0, max(min(differing, default=0) - CONTEXT, 0)) + 1 if len(other) > 8 * CONTEXT else 0
    stop = (other + " ").find(" ", min(start + 8 * CONTEXT, len(other)))
    shown = [
        Column("", flat(char), at in differing)
        for at, char in enumerate(other[start : min(stop, start + 10 * CONTEXT)], start)
    ]
    return [Column("", "\u2026")] * bool(start) + shown + [Column("", "\u2026")] * (stop < len(other))


def _alternatives(result: Result) -> list[str]:
    """Show those that have a chance, and return a remark on the rest. All the anagrams of one word are shown."""
    anagrams = type(result) is Result and len(result.plaintext.split()) == 1
    shown = [other for other in result.alternatives if other.confidence >= LEAST_SHOWN or anagrams]
    lines = []
    for other in shown:
        label = f"or {other.confidence:5.1%}  " if other.confidence >= LEAST_SHOWN else "or <0.1%  "
        for row in rows(
            _around_difference(other.plaintext, result.plaintext), max(console().width - len(label) - 1, 8)
        ):
            lines.append(
                Text.assemble((label, QUIET), line(row, ((each.plain, DOUBT * each.doubtful) for each in row)))
            )
            label = " " * len(label)
    _show(lines)
    return ["no other reading has a chance of 0.1%"] * (len(shown) < len(result.alternatives))


def _reading(text: str, result: Result, options: Options, whole: bool) -> None:
    """Under the cipher, if both fit the screen. Unless it must be `whole`, a long one is left to standard output."""
    if isinstance(result, Decoded) and options.hint is None and len(result.plaintext) <= LONGEST_ALIGNED:
        lines = _paired(("cipher", "plain"), aligned(text, result, Languages(options).that_read(result)))
        if 0 < len(lines) < console().height - 4:
            return _show(lines)
    if whole:
        answer(_marked(result.plaintext, result.doubtful, max(console().width - 1, 8)) + "\n")
    elif result.doubtful or options.hint is not None:
        console().out(_marked(result.plaintext[:LONGEST_ALIGNED], result.doubtful, max(console().width - 1, 8)) + "\n")
    return None


def explain(text: str, result: Result, options: Options, *, whole: bool) -> None:
    """`whole` says that standard output is the terminal too, and has not had the answer."""
    facts = []
    if isinstance(result, Decoded):
        _keys(result)
        facts = [*[f"hints: {flat(' '.join(result.hints))}"] * bool(result.hints), *_facts(result)]
    elif isinstance(result, Filled):
        _gaps(text, result, options.gap)
    facts += _alternatives(result)
    _reading(text, result, options, whole)
    if result.doubtful:
        facts.append(f"{len(result.doubtful):,} doubtful letter{'s' * (len(result.doubtful) > 1)}, marked {DOUBT_MARK}")
    sure = result.confidence >= SURE
    verdict = f"{'confidence' if sure else 'unsure: confidence'} {min(result.confidence, 0.999):.1%}"
    console().print(Text.assemble((verdict, "green" if sure else "yellow"), *(f"; {fact}" for fact in facts)))
