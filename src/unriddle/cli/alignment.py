"""A ciphertext and its plaintext, column by column."""

from dataclasses import dataclass

from rich.cells import cell_len

from unriddle.decipher.catalogue import received, replay
from unriddle.layouts import layout_of
from unriddle.lm.pack import Pack
from unriddle.results import Decoded
from unriddle.text.files import tidy


@dataclass(frozen=True)
class Column:
    cipher: str
    plain: str
    doubtful: bool = False
    is_change: bool = False

    @property
    def width(self) -> int:
        return max(cell_len(self.cipher), cell_len(self.plain), 1)


def aligned(text: str, result: Decoded, pack: Pack, most: int) -> list[Column]:
    """The columns for the first `most` characters of the plaintext, with a bar where the key changes."""
    plaintext, doubtful = result.plaintext, set(result.doubtful)
    if not result.steps or "layout" not in (step := result.steps[-1]):
        return [Column(char, char, at in doubtful) for at, char in enumerate(plaintext[:most])]
    layer = received(replay(result.steps[:-1], tidy(text), pack), step)
    layout = layout_of(step, layer.text, pack.alphabet)
    plaintext = plaintext[len(layer.before) : len(plaintext) - len(layer.after)]
    doubtful = {at - len(layer.before) for at in doubtful}
    sources, places = layout.alignment(plaintext)
    source_of = dict(zip(places[:most], sources, strict=False))
    changes = list(step.get("breakpoints", ()))
    if layer.text == tidy(text):
        changes = [len(tidy(text[:offset])) for offset in changes]
    padding = " " * layout.open_ended
    columns = []
    for at, char in enumerate(plaintext[:most]):
        if changes and source_of.get(at, -1) >= changes[0]:
            columns.append(Column("\u2502", "\u2502", is_change=True))
            del changes[0]
        columns.append(
            Column(layout.piece_at(source_of[at]) + padding if at in source_of else " ", char, at in doubtful)
        )
    return columns + [Column("\u2026", "\u2026")] * (len(plaintext) > most)
