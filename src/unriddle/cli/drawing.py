"""What a person at a terminal sees besides the answer, all on standard error. Users' text is never markup."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from rich.bar import Bar
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from unriddle.cli.alignment import Column, aligned
from unriddle.cli.process import harmless
from unriddle.lm.pack import open_pack
from unriddle.options import Options
from unriddle.results import SURE, Decoded, Filled, Result, Step

DOUBT, QUIET, CHANGE = "bold underline yellow", "dim", "bold magenta"
MOST_SHOWN = 1200  # characters
BARS, MOST_GAPS, CONTEXT = 5, 12, 24


@cache
def console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False)


def _flat(text: str) -> str:
    return harmless(text).replace("\n", " ").replace("\t", " ")


def _marked(text: str, offsets: Iterable[int]) -> Text:
    shown = Text(_flat(text[:MOST_SHOWN]))
    for at in offsets:
        if at < MOST_SHOWN:
            shown.stylize(DOUBT, at, at + 1)
    return shown


def _rows(columns: list[Column], width: int) -> Iterator[list[Column]]:
    """The columns in rows that fit, broken after a blank where there is one."""
    row: list[Column] = []
    used = 0
    for column in columns:
        if row and used + column.width > width:
            blanks = [at + 1 for at, each in enumerate(row) if each.plain == " " and at > len(row) / 2]
            cut = blanks[-1] if blanks else len(row)
            yield row[:cut]
            row = row[cut:]
            used = sum(each.width for each in row)
        row.append(column)
        used += column.width
    yield row


def _pair(labels: tuple[str, str], columns: list[Column]) -> None:
    """Two aligned lines, as often as the terminal's width needs."""
    for row in _rows(columns, max(console().width - 8, 8)):
        upper, lower = Text(labels[0].ljust(7), QUIET), Text.assemble((labels[1].ljust(7), QUIET))
        for column in row:
            for line, cell in ((upper, column.cipher), (lower, column.plain)):
                style = CHANGE if column.is_change else DOUBT if column.doubtful and line is lower else ""
                line.append(_flat(cell), style)
                line.append(" " * (column.width - cell_len(_flat(cell))))
        console().print(upper, lower, sep="\n", no_wrap=True)
    console().print()


def _key(label: str, key: Mapping[str, str]) -> None:
    def visible(symbol: str) -> str:
        return "\u2423" if symbol == " " else symbol

    pairs = sorted(key.items(), key=lambda pair: (len(pair[0]), pair[0]))
    _pair((label, "means"), [Column(visible(name) + " ", visible(plain)) for name, plain in pairs])


def _named(step: Step) -> str:
    key = step.get("keyword", step.get("key", ""))
    return harmless(f"{step['cipher']} ({key})" if key != "" else step["cipher"])


def _decoded(text: str, result: Decoded, options: Options) -> None:
    columns = aligned(text, result, open_pack(options.model), MOST_SHOWN)
    if result.steps and "layout" not in result.steps[-1]:
        if result.doubtful:
            console().print(_marked(result.plaintext, result.doubtful), end="\n\n")
    else:
        _pair(("cipher", "plain"), columns)
    for number, key in enumerate(result.keys, 1):
        _key("key" if len(result.keys) == 1 else f"key {number}", key)


def _gaps(text: str, result: Filled, marker: str) -> None:
    offsets = (at for at, char in enumerate(text) if char == marker)
    for at, odds in zip(offsets, result.gaps[:MOST_GAPS], strict=False):
        start = max(at - CONTEXT, 0)
        console().print(_marked(text[start : at + CONTEXT], [at - start]))
        table = Table.grid(padding=(0, 1))
        for symbol, chance in sorted(odds.items(), key=lambda item: -item[1])[:BARS]:
            bar = Bar(1, 0, chance, width=min(30, max(console().width - 18, 4)), color="cyan")
            table.add_row("  space" if symbol == " " else f"  {symbol}", bar, f"{chance:6.1%}")
        console().print(table)
        console().print()


def _alternatives(result: Result) -> None:
    table = Table.grid(padding=(0, 2))
    for other in result.alternatives:
        ours = (char for char in result.plaintext if char.isalpha())
        if len(other.plaintext) == len(result.plaintext):
            differing = [at for at, (a, b) in enumerate(zip(other.plaintext, result.plaintext, strict=True)) if a != b]
        else:
            differing = [at for at, char in enumerate(other.plaintext) if char.isalpha() and char != next(ours, "")]
        start = max(min(differing, default=0) - 2 * CONTEXT, 0) if len(other.plaintext) > 8 * CONTEXT else 0
        shown = _marked(other.plaintext[start : start + 8 * CONTEXT], (at - start for at in differing))
        table.add_row(Text(f"or {other.confidence:5.1%}", QUIET), Text("\u2026" * bool(start)) + shown)
    console().print(table)
    console().print()


def explain(text: str, result: Result, options: Options) -> None:
    console().print()
    facts = []
    if isinstance(result, Decoded):
        _decoded(text, result, options)
        facts = [
            *[f"undid {', then '.join(map(_named, result.steps))}"] * bool(result.steps),
            f"{result.layout} layout",
            *(f"the key changes at offset {at}" for at in result.breakpoints),
            *map(harmless, result.notes),
        ]
    elif isinstance(result, Filled):
        _gaps(text, result, options.gap)
    elif result.doubtful:
        console().print(_marked(result.plaintext, result.doubtful), end="\n\n")
    if result.alternatives:
        _alternatives(result)
    if result.doubtful:
        facts.append(f"{len(result.doubtful):,} doubtful letter{'s' * (len(result.doubtful) > 1)}, underlined")
    sure = result.confidence >= SURE
    verdict = f"{'confidence' if sure else 'unsure: confidence'} {min(result.confidence, 0.999):.1%}"
    console().print(Text.assemble((verdict, "green" if sure else "yellow"), *(f"; {fact}" for fact in facts)))
