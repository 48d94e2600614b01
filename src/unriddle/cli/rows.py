"""Texts in columns, and those in rows that fit a terminal. Users' text is never markup."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from unriddle.cli.process import harmless

DOUBT, QUIET, CHANGE = "bold yellow", "dim", "bold magenta"
DOUBT_MARK, CHANGE_MARK = "^", "\u2502"


class Column(NamedTuple):
    cipher: str
    plain: str
    doubtful: bool = False
    position: int = -1  # of its symbol in the cipher, if a user may choose it

    @property
    def width(self) -> int:
        return max(cell_len(flat(self.cipher)), cell_len(flat(self.plain)), 1)


CHANGE_OF_KEY = Column(CHANGE_MARK, CHANGE_MARK)


def flat(text: str) -> str:
    return text if text.isprintable() else harmless(text).replace("\n", " ").replace("\t", " ")


def rows(columns: Iterable[Column], width: int) -> Iterator[list[Column]]:
    """A row ends at a line end or after a blank. Only a word that is longer than a row is broken."""
    row: list[Column] = []
    used = 0
    for column in columns:
        blank = column.plain.isspace()
        if row and used + column.width > width and not blank:
            cut = next((at for at in range(len(row), 0, -1) if row[at - 1].plain.isspace()), len(row))
            yield row[:cut]
            row = row[cut:]
            used = sum(each.width for each in row)
        row.append(column)
        used += column.width
        if column.plain == "\n":
            yield row
            row, used = [], 0
    if row:
        yield row


def line(row: Sequence[Column], cells: Iterable[tuple[str, str]]) -> Text:
    """One line of a row, from what each column has there and its style."""
    shown = Text(no_wrap=True)
    for column, (cell, style) in zip(row, cells, strict=True):
        shown.append(flat(cell), CHANGE if column is CHANGE_OF_KEY else style)
        shown.append(" " * (column.width - cell_len(flat(cell))))
    shown.rstrip()
    return shown


def doubt_line(row: Sequence[Column]) -> Text:
    """Marks under the doubtful columns, which need no colour to be seen."""
    return line(row, ((DOUBT_MARK * column.doubtful, DOUBT) for column in row))
