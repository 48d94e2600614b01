"""`decode --interactive`: the full screen on which a substitution is solved by hand. Only it imports Textual."""

import sys
from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Region
from textual.widgets import Footer, Static

from unriddle.cli.progress import watched
from unriddle.cli.rows import CHANGE_OF_KEY, DOUBT, QUIET, Column, doubt_line, flat, line, rows
from unriddle.decipher.revealing import HIDDEN
from unriddle.decipher.workbench import Workbench
from unriddle.errors import InputError
from unriddle.kernels.deadline import Deadline
from unriddle.options import Options
from unriddle.results import Decoded
from unriddle.text.alphabet import capital

LINES_A_ROW = 3  # cipher, plain, and marks
MOST_ALTERNATIVES, LEAST_CHANCE = 6, 0.001
LOCKED, CHOSEN, SAME = "bold green", "reverse", "bold cyan"
LEGEND = "Type a letter to lock it. Capitals are locked, and ^ is doubtful."


def _visible(symbol: str) -> str:
    return "\u2423" if symbol == " " else symbol


def _columns(bench: Workbench) -> Iterator[Column]:
    """The ciphertext with no letters under it yet. Between tokens, only the signs that part words are kept."""
    layout, done, segment = bench.layout, 0, 0
    for position, slot in enumerate(bench.slots):
        if slot.symbol >= 0:
            start = layout.offsets[position]
            gap, piece = layout.text[done:start].replace("\r", ""), layout.piece_at(start)
            if layout.open_ended:
                gap = " " * (position > 0 and bench.slots[position - 1].symbol < 0)
            yield from (Column(char, char) for char in gap)
            yield from [CHANGE_OF_KEY] * (slot.segment != segment)
            yield Column(_visible(piece) + " " * layout.open_ended, HIDDEN, position=position)
            done, segment = start + len(piece), slot.segment
    yield from (Column(char, char) for char in layout.text[done:].strip("\r\n"))


class Solver(App[bool]):
    """It returns whether the solver's letters were hidden when the user left."""

    CSS = """
    #board { height: 1fr; padding: 1 1 0 1; scrollbar-size-vertical: 1; scrollbar-gutter: stable; }
    #counts, #status { padding: 0 1; background: $panel; }
    #counts { max-height: 6; }
    #status { height: 2; }
    """
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "along(-1)", show=False, priority=True),
        Binding("right", "along(1)", show=False, priority=True),
        Binding("up", "across(-1)", show=False, priority=True),
        Binding("down", "across(1)", show=False, priority=True),
        Binding("backspace,delete", "unlock", "Unlock", key_display="Del", priority=True),
        Binding("question_mark", "hint", "Hint", priority=True),
        Binding("tab", "blank", "Hide/show", key_display="Tab", priority=True),
        Binding("ctrl+f", "counts", "Counts", priority=True),
        Binding("ctrl+z", "undo", "Undo", priority=True),
        Binding("enter,escape,ctrl+q,ctrl+c", "leave", "Done", key_display="Enter", priority=True),
    ]

    def __init__(self, bench: Workbench, *, blank: bool) -> None:
        super().__init__()
        self.bench, self.blank, self._columns = bench, blank, list(_columns(bench))
        self._positions = [column.position for column in self._columns if column.position >= 0]
        self.position, self._rows, self._remark = self._positions[0], list[list[Column]](), ""

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="board", can_focus=False):
            yield Static(id="text")
        yield Static(id="counts")
        yield Static(id="status")
        yield Footer()

    def on_resize(self, event: events.Resize) -> None:
        self._rows = list(rows(self._columns, max(event.size.width - 4, 4)))
        self.call_after_refresh(self._draw)

    def _letter(self, position: int) -> tuple[str, str]:
        """As it is shown, and its style."""
        letter, slot = _visible(self.bench.letter(position, locked_only=self.blank)), self.bench.slots[position]
        if slot in self.bench.state.locks:
            return capital(letter), LOCKED
        return letter, DOUBT if self._is_doubtful(position) else ""

    def _is_doubtful(self, position: int) -> bool:
        return position >= 0 and not self.blank and self.bench.slots[position] in self.bench.state.doubtful

    def _lines(self, row: list[Column]) -> list[Text]:
        slots, upper, lower = self.bench.slots, [], []
        for column in row:
            at = column.position
            letter, style = self._letter(at) if at >= 0 else (column.plain, "")
            same = at >= 0 and slots[at] == slots[self.position]
            upper.append((column.cipher, CHOSEN if at == self.position else SAME if same else QUIET))
            lower.append((letter, CHOSEN if at == self.position else style))
        marked = [column._replace(doubtful=self._is_doubtful(column.position)) for column in row]
        return [line(row, upper), line(row, lower), doubt_line(marked)]

    def _symbol(self, position: int) -> str:
        return flat(_visible(self.bench.layout.piece_at(self.bench.layout.offsets[position])))

    def _counts(self) -> Text:
        """Each symbol, how often it occurs, and its letter."""
        lines, found = [], self.bench.frequencies(self.position)
        columns = [Column(f"{self._symbol(at).upper()} ", f"{count} ", position=at) for at, count in found]
        for row in rows(columns, max(self.size.width - 9, 4)):
            cells = {
                "cipher ": [(column.cipher, QUIET) for column in row],
                "count  ": [(column.plain, QUIET) for column in row],
                "plain  ": [self._letter(column.position) for column in row],
            }
            lines += [Text.assemble((label, QUIET), line(row, own)) for label, own in cells.items()]
        return Text("\n").join(lines)

    def _status(self) -> Text:
        likely = [] if self.blank else self.bench.alternatives(self.position)[:MOST_ALTERNATIVES]
        chances = "  ".join(
            f"{_visible(letter)} {min(chance, 0.999):.1%}" for letter, chance in likely if chance >= LEAST_CHANCE
        )
        first = (
            "Tab shows the solver's letters." if self.blank else f"{self._symbol(self.position)} could be  {chances}"
        )
        return Text.assemble(first, "\n", (self._remark, DOUBT) if self._remark else (LEGEND, QUIET))

    def _place(self) -> tuple[int, int]:
        """The row of the chosen symbol, and how far along it is."""
        number, row = next(
            (at, row) for at, row in enumerate(self._rows) if any(each.position == self.position for each in row)
        )
        return number, sum(each.width for each in row[: [each.position for each in row].index(self.position)])

    def _draw(self) -> None:
        self.query_one("#text", Static).update(Text("\n").join(each for row in self._rows for each in self._lines(row)))
        self.query_one("#counts", Static).update(self._counts())
        self.query_one("#status", Static).update(self._status())
        self._remark = ""
        chosen = Region(0, LINES_A_ROW * self._place()[0], 1, LINES_A_ROW)
        self.query_one("#board").scroll_to_region(chosen, animate=False)

    def _choose(self, number: int, distance: int) -> None:
        """The symbol of a row that is nearest to this far along it."""
        row, nearest = self._rows[number], []
        for at, column in enumerate(row):
            nearest += [(abs(sum(each.width for each in row[:at]) - distance), column.position)] * (
                column.position >= 0
            )
        self.position = min(nearest, default=(0, self.position))[1]
        self._draw()

    def action_along(self, step: int) -> None:
        self.position = self._positions[(self._positions.index(self.position) + step) % len(self._positions)]
        self._draw()

    def action_across(self, step: int) -> None:
        number, distance = self._place()
        filled = [at for at, row in enumerate(self._rows) if any(column.position >= 0 for column in row)]
        self._choose(filled[(filled.index(number) + step) % len(filled)], distance)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.query_one("#text") and (offset := event.screen_offset - event.widget.region.offset):
            self._choose(min(offset.y // LINES_A_ROW, len(self._rows) - 1), offset.x)

    async def on_event(self, event: events.Event) -> None:
        """Letters are taken here, where priority bindings are, so that keys typed ahead keep their order."""
        if isinstance(event, events.Key) and event.is_printable and event.character and event.key != "question_mark":
            self._lock(event.character)
        else:
            await super().on_event(event)

    def _lock(self, letter: str) -> None:
        try:
            self.bench.lock(self.position, letter)
        except InputError as refusal:
            self._remark = flat(refusal.with_flags)
        self._draw()

    def action_unlock(self) -> None:
        self.bench.unlock(self.position)
        self._draw()

    def action_hint(self) -> None:
        position = self.bench.hint()
        self.position, self._remark = (self.position, "Every letter is locked.") if position is None else (position, "")
        self._draw()

    def action_blank(self) -> None:
        self.blank = not self.blank
        self._draw()

    def action_counts(self) -> None:
        self.query_one("#counts").display = not self.query_one("#counts").display

    def action_undo(self) -> None:
        self.bench.undo()
        self._draw()

    def action_leave(self) -> None:
        self.exit(self.blank)


def solve_by_hand(text: str, options: Options, *, blank: bool) -> tuple[Decoded, int]:
    """With `--hint N` it starts blank but for so many letters. Returns what it came to, and the exit status."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError("--interactive needs a terminal; give the text as an argument or with -f")
    deadline = Deadline(options.time_limit)
    bench = watched(lambda: Workbench(text, options, deadline), deadline, show_progress=True)
    for _ in range(options.hint or 0):
        bench.hint()
    solver = Solver(bench, blank=blank or options.hint is not None)
    return bench.result(locked_only=bool(solver.run())), solver.return_code or 0
