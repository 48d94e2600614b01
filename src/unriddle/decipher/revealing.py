"""A nudge instead of a spoiler: a few letters of an answer, and nothing else of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from unriddle.options import Options
from unriddle.results import Decoded
from unriddle.text.alphabet import CharMap, capital, small

HIDDEN = "_"
LOOKED_AT = 5000  # characters


def most_helpful(plaintext: str, letters: Iterable[str], unsure: Iterable[str] = ()) -> list[str]:
    """Those that fill most places in different words come first, and those that may be wrong come last."""
    words, doubted = plaintext[:LOOKED_AT].lower().split(), set(unsure)
    places = Counter("".join(set(words))) + Counter({" ": len(words) - 1})
    return sorted(set(letters), key=lambda letter: (letter in doubted, -places[letter], letter))


def _clue(key: dict[str, str], letter: str) -> str:
    names = [name for name, plain in key.items() if small(plain) == letter]
    if all(len(name) == 1 and not name.isdigit() for name in names):
        return f"{''.join(map(capital, names)) if len(names) == 1 else ''.join(names)}={letter * len(names)}"
    return f"{','.join(names)}={letter * len(names)}"


def only_hints(result: Decoded, options: Options) -> Decoded:
    """The letters that the user's own clues give are shown too, and do not count."""
    keys = [{name: plain for name, plain in key.items() if plain} for key in result.keys]
    # A clue holds where its symbol first occurs, and a letter of a clear passage is no news.
    firsts = {name: plain for key in reversed(keys) for name, plain in key.items()}
    telling = {name: plain for name, plain in firsts.items() if name != plain or len(keys) == 1}
    enciphered = {small(plain) for plain in telling.values()}
    given = {small(letter) for clue in options.clues for letter in clue.rpartition("=")[2]}
    unsure = (small(result.plaintext[at]) for at in result.doubtful[:LOOKED_AT])
    letters = (enciphered or set(filter(str.isalpha, result.plaintext[:LOOKED_AT].lower()))) - given
    chosen = most_helpful(result.plaintext, letters, unsure)[: options.hint]
    shown = {*chosen, *given}

    def masked(char: str) -> str:
        if small(char) in shown or not (char.isalnum() or char in enciphered):
            return "" if char == " " and char not in shown and result.layout in ("unspaced", "tokens") else char
        return HIDDEN

    return replace(
        result,
        plaintext=result.plaintext.translate(CharMap(masked)),
        doubtful=(),
        alternatives=(),
        keys=tuple({name: plain for name, plain in key.items() if small(plain) in shown} for key in keys),
        steps=tuple({"cipher": step["cipher"]} for step in result.steps),
        hints=tuple(_clue(telling, letter) for letter in chosen) if telling else (),
    )
