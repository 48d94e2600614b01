"""Every kind of step by its name: for `--cipher`, for making puzzles, and for replaying a result's steps."""

from collections.abc import Sequence
from functools import cache

from unriddle.decipher.codes import CODES
from unriddle.decipher.families import Need, families
from unriddle.decipher.kind import Kind, Recipe
from unriddle.decipher.layer import Layer
from unriddle.errors import InputError
from unriddle.lm.pack import Pack
from unriddle.options import MAX_CHARACTERS
from unriddle.results import Encoded, Step
from unriddle.text.alphabet import unaccented


@cache
def kinds() -> dict[str, Kind]:
    listed: list[Kind] = [*(family for need in Need for family in families(need)), *CODES]
    return {name: kind for kind in listed for name in kind.names}


def known_name(name: str) -> str:
    """A name as it is listed. `Vigenère` will do for `vigenere`."""
    if (plain := "".join(map(unaccented, name[:40]))) not in kinds():
        raise InputError(f"--cipher takes one of {', '.join(kinds())}, not {name!r:.40}")
    return plain


def encipher(names: Sequence[str], text: str, recipe: Recipe) -> Encoded:
    steps: list[Step] = []
    for name in names:
        text, step = kinds()[name].encipher(name, text, recipe)
        steps.insert(0, step)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"under {name} the text is longer than the limit of {MAX_CHARACTERS:,} characters")
    keyed = next((step for step in reversed(steps) if "keys" in step), {"keys": (), "breakpoints": ()})
    return Encoded(text, tuple(steps), tuple(keyed["keys"]), tuple(keyed["breakpoints"]), recipe.pack.language)


def received(layer: Layer, step: Step) -> Layer:
    """The part of a layer that a step applies to."""
    start, stop = step.get("span", (0, len(layer.text)))
    return layer.part(start, stop, 0)


def replay(steps: Sequence[Step], text: str, pack: Pack) -> Layer:
    """Undo these steps on a text, outermost first."""
    layer = Layer(text)
    for step in steps:
        layer = received(layer, step)
        layer = layer.undone(step, kinds()[known_name(step["cipher"])].replay(step, layer.text, pack), 0)
    return layer
