"""Text that was typed on the wrong keys, or with the wrong keyboard layout switched on."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from unriddle.decipher.codes.code import Code, Guess
from unriddle.errors import InputError
from unriddle.lm.pack import Pack
from unriddle.results import Step

KEYBOARD_COST = 3.0

# Each layout's four rows, and then the same with Shift, in the places of the first one's keys.
_LAYOUTS = {
    "qwerty": (
        "`1234567890-= qwertyuiop[]\\ asdfghjkl;' zxcvbnm,./",
        '~!@#$%^&*()_+ QWERTYUIOP{}| ASDFGHJKL:" ZXCVBNM<>?',
    ),
    "dvorak": (
        "`1234567890[] ',.pyfgcrl/=\\ aoeuidhtns- ;qjkxbmwvz",
        '~!@#$%^&*(){} "<>PYFGCRL?+| AOEUIDHTNS_ :QJKXBMWVZ',
    ),
    "colemak": (
        "`1234567890-= qwfpgjluy;[]\\ arstdhneio' zxcvbkm,./",
        '~!@#$%^&*()_+ QWFPGJLUY:{}| ARSTDHNEIO" ZXCVBKM<>?',
    ),
    "azerty": (
        "²&é\"'(-è_çà)= azertyuiop^$* qsdfghjklmù wxcvbn,;:!",
        "~1234567890°+ AZERTYUIOP¨£µ QSDFGHJKLM% WXCVBN?./§",
    ),
    "russian": (
        "ё1234567890-= йцукенгшщзхъ\\ фывапролджэ ячсмитьбю.",
        'Ё!"№;%:?*()_+ ЙЦУКЕНГШЩЗХЪ/ ФЫВАПРОЛДЖЭ ЯЧСМИТЬБЮ,',
    ),
}
# With the hands moved, these pairs come out alike, since the second has no neighbour on that side.
_MERGED = {"left": ["wq", "sa", "xz", "WQ", "SA", "XZ"], "up": ["Q!"]}
_QUOTE_OR_QUESTION = re.compile(r"([\"'?])")  # each ends its row
_ROWS = " ".join(_LAYOUTS["qwerty"]).split()


class _Keyboard(Code):
    keys: tuple[str, ...]  # the values of its setting `key`

    @abstractmethod
    def typed(self, key: str) -> dict[str, str]:
        """What comes out for each character that was meant."""

    def _settings(self, key: str) -> Step:
        return {"key": key, "merged": _MERGED[key], "restored": True} if key in _MERGED else {"key": key}

    def guesses(self, text: str) -> Iterator[Guess]:
        yield from (Guess(self._settings(key), KEYBOARD_COST) for key in self.keys)

    def undo(self, text: str, step: Step) -> str:
        return text.translate({ord(typed): meant for meant, typed in self.typed(step["key"]).items()})

    def apply(self, text: str, step: Step) -> str:
        return text.translate(str.maketrans(self.typed(step["key"])))

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        if found := [each for each in self.keys if key.lower() in (each, each.removeprefix("qwerty as "))]:
            return [{"cipher": name, **self._settings(found[0])}]
        raise InputError(f"{name} takes one of {', '.join(map(repr, self.keys))} for its --key, not {key!r:.40}")


class HandsMoved(_Keyboard):
    """By one key of a QWERTY keyboard. A key with no neighbour on that side types itself."""

    name, keys = "hands-moved", ("right", "left", "up", "left, round the row", "right, round the row")

    def typed(self, key: str) -> dict[str, str]:
        if key == "up":
            rows = [row[1:] if at % 4 == 0 else row for at, row in enumerate(_ROWS)]
            pairs = (zip(below, above, strict=False) for at, (above, below) in enumerate(pairwise(rows)) if at != 3)
            return {meant: typed for row in pairs for meant, typed in row if typed != "-"}
        rows = _ROWS
        if "round" in key:  # as puzzles do it, with the letters alone
            rows = [letters + letters[0] for row in _ROWS if (letters := "".join(filter(str.isalpha, row)))]
        return dict(pair for row in rows for pair in pairwise(row if "right" in key else row[::-1]))

    def undo(self, text: str, step: Step) -> str:
        """To the right, a quotation mark stands for a colon or semicolon only where it could not close a quotation."""
        if step["key"] != "right":
            return super().undo(text, step)
        pieces, opened = _QUOTE_OR_QUESTION.split(text), set[str]()
        meant = [_Keyboard.undo(self, piece, step) for piece in pieces]
        for at in range(1, len(pieces), 2):
            mark, before, after = pieces[at], pieces[at - 1][-1:], pieces[at + 1][:1]
            if (before.isspace() or not (before or at > 1)) and mark != "?":
                opened.add(mark)
            elif mark in opened and not after.isalnum():
                opened.remove(mark)
            elif mark != "?" and after.isspace() and meant[at - 1][-1:].isalnum():
                continue
            meant[at] = mark
        return "".join(meant)

    def invent(self, rng: Random) -> Step:
        return {"key": "right"}


class OtherKeyboard(_Keyboard):
    """The `key` names the layout that the typist meant, and the one that was switched on."""

    name = "keyboard"
    keys = (
        *(f"qwerty as {layout}" for layout in _LAYOUTS if layout != "qwerty"),
        *(f"{layout} as qwerty" for layout in _LAYOUTS if layout != "qwerty"),
    )

    def typed(self, key: str) -> dict[str, str]:
        meant, typed = key.split(" as ")
        return dict(zip("".join(_LAYOUTS[meant]), "".join(_LAYOUTS[typed]), strict=True))

    def invent(self, rng: Random) -> Step:
        return {"key": rng.choice(self.keys[: len(self.keys) // 2])}
