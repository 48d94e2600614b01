"""A ciphertext and its plaintext, column by column."""

from unriddle.cli.rows import CHANGE_OF_KEY, Column
from unriddle.decipher.catalogue import received, replay
from unriddle.layouts import layout_of
from unriddle.lm.pack import Pack
from unriddle.results import Decoded
from unriddle.text.files import tidy


def aligned(text: str, result: Decoded, pack: Pack) -> list[Column]:
    """With a bar where the key changes; none unless the last step took each symbol to one of the plaintext."""
    if not result.steps or "layout" not in (step := result.steps[-1]):
        return []
    layer = received(replay(result.steps[:-1], tidy(text), pack), step)
    layout, doubtful, lead = layout_of(step, layer.text, pack.alphabet), set(result.doubtful), len(layer.before)
    sources, places = layout.alignment(result.plaintext[lead : len(result.plaintext) - len(layer.after)])
    source_of = {lead + place: source for place, source in zip(places, sources, strict=False)}
    changes = list(step.get("breakpoints", ()))
    if layer.text == tidy(text):
        changes = [len(tidy(text[:offset])) for offset in changes]
    padding, columns = " " * layout.open_ended, []
    for at, char in enumerate(result.plaintext):
        if changes and source_of.get(at, -1) >= changes[0]:
            columns.append(CHANGE_OF_KEY)
            del changes[0]
        columns.append(
            Column(layout.piece_at(source_of[at]) + padding if at in source_of else " ", char, at in doubtful)
        )
    return columns
