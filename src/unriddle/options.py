"""The options of every job, their limits, and the checks that all interfaces share."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from unriddle.caching import cached_property
from unriddle.errors import InputError
from unriddle.text.alphabet import CharMap, is_accent

Effort = Literal["fast", "normal", "deep"]
LayoutName = Literal["auto", "course", "words", "unspaced", "tokens", "characters"]
Keep = Literal["first", "ends"]
Folder = str | os.PathLike[str]

AUTO = "auto"

MAX_CHARACTERS = 10_000_000
MAX_ACCENTS = 100
MAX_TOP = 100
MAX_BEAM = 1000
MAX_HINTS = 300
MAX_CLUES, MAX_CRIBS = 5000, 500  # characters
MAX_WORDS, MAX_WORD_CHARACTERS = 100_000, 2_000_000
MAX_KEY = 1000  # characters
MAX_INTERACTIVE = 8000  # characters
MAX_GAPS = 10_000
MAX_PERIOD, MAX_COLUMNS = 48, 48
MAX_TRANSPOSED = 20_000  # characters
MAX_CODES = 12  # one inside another
DEFAULT_BEAM = 12


def _brief(value: object) -> str:
    return f"{value!r:.40}"


def check_whole(name: str, value: object, least: int, most: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise InputError(f"--{name} takes a whole number from {least} to {most}, not {_brief(value)}")


def check_choice(name: str, value: object, choices: Sequence[Any]) -> None:
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        raise InputError(
            f"{'--' * (name != 'task')}{name} takes one of {', '.join(map(str, choices))}, not {_brief(value)}"
        )


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"the text is not valid Unicode at offset {error.start}; read it from its file") from None
    # Unicode's normalisation takes a time that is quadratic in the accents on one letter.
    if not text.isascii() and "1" * (MAX_ACCENTS + 1) in text.translate(
        CharMap(lambda char: str(int(is_accent(char))))
    ):
        raise InputError(f"a character of the text has more than the limit of {MAX_ACCENTS} accents")


def _check_strings(name: str, strings: object, most: int, longest: int) -> None:
    if not isinstance(strings, list | tuple) or not all(isinstance(each, str) for each in strings):
        raise InputError(f"{name} must be a list of strings, not {_brief(strings)}")
    if len(strings) > most or sum(map(len, strings)) > longest:
        raise InputError(f"too many {name}: the limit is {most:,}, with {longest:,} characters in all")


def cipher_names(cipher: object) -> list[str]:
    """The names that a value of --cipher gives, in any case."""
    names = [cipher] if isinstance(cipher, str) else cipher
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"--cipher takes a name or a list of names, not {_brief(cipher)}")
    if len(names) > MAX_HINTS:
        raise InputError(f"too many ciphers: the limit is {MAX_HINTS}")
    if names:
        from unriddle.decipher.catalogue import known_name

        return list(map(known_name, names))
    return []


@dataclass(frozen=True, kw_only=True)
class Options:
    top: int = 1
    effort: Effort = "normal"
    time_limit: float | None = None
    seed: int = 0
    model: Folder | None = None
    lm: Folder | None = None
    language: str = AUTO
    words: Sequence[str] = ()
    layout: LayoutName = "auto"
    breakpoint: bool | None = None
    homophonic: bool = False
    clues: Sequence[str] = ()
    cribs: Sequence[str] = ()
    nots: Sequence[str] = ()
    no_self: bool = False
    hint: int | None = None
    cipher: str | Sequence[str] = ()
    key: str | int | None = None
    steps: Sequence[Mapping[str, Any]] | None = None
    unreadable: str | None = None
    beam: int = DEFAULT_BEAM
    gap: str = "_"

    @property
    def is_substitution(self) -> bool:
        """Whether the options say that the cipher is a substitution and nothing else."""
        return not self.cipher and bool(self.layout != "auto" or self.breakpoint or self.homophonic or self.limits_key)

    @property
    def limits_key(self) -> bool:
        """Whether the options say something of a substitution's key."""
        return bool(self.clues or self.nots or self.no_self)

    @property
    def gives_key(self) -> bool:
        return self.key is not None or self.steps is not None

    @cached_property
    def ciphers(self) -> frozenset[str] | None:
        """The kinds of step that may be used; None for any."""
        return frozenset(["substitution", "damage"] if self.is_substitution else cipher_names(self.cipher)) or None

    def __post_init__(self) -> None:
        check_whole("top", self.top, 1, MAX_TOP)
        check_whole("beam", self.beam, 1, MAX_BEAM)
        check_whole("seed", self.seed, -(2**63), 2**64 - 1)
        check_choice("effort", self.effort, get_args(Effort))
        check_choice("layout", self.layout, get_args(LayoutName))
        check_choice("breakpoint", self.breakpoint, (True, False, None))
        check_choice("homophonic", self.homophonic, (True, False))
        check_choice("no-self", self.no_self, (True, False))
        if self.hint is not None:
            check_whole("hint", self.hint, 0, MAX_HINTS)
        if not isinstance(self.language, str):
            raise InputError(f"--language takes a code such as de, not {_brief(self.language)}")
        limit = self.time_limit
        if limit is not None and (isinstance(limit, bool) or not isinstance(limit, int | float) or not 0 < limit < 1e9):
            raise InputError(f"--time-limit takes a number of seconds above 0, not {_brief(limit)}")
        for name, folder in (("model", self.model), ("lm", self.lm)):
            if not isinstance(folder, str | os.PathLike | None):
                raise InputError(f"--{name} takes a name or a path, not {_brief(folder)}")
        _check_strings("clues", self.clues, MAX_HINTS, MAX_CLUES)
        _check_strings("nots", self.nots, MAX_HINTS, MAX_CLUES)
        _check_strings("cribs", self.cribs, MAX_HINTS, MAX_CRIBS)
        _check_strings("words", self.words, MAX_WORDS, MAX_WORD_CHARACTERS)
        cipher_names(self.cipher)
        if self.gives_key:
            self._check_key()
        for name, marker in (("gap", self.gap), ("unreadable", "?" if self.unreadable is None else self.unreadable)):
            if not isinstance(marker, str) or len(marker) != 1 or marker.isspace():
                raise InputError(f"--{name} takes one character that is not a blank, not {_brief(marker)}")

    def _check_key(self) -> None:
        if self.key is not None and (type(self.key) not in (str, int) or not 0 < len(f"{self.key}".strip()) <= MAX_KEY):
            raise InputError(f"--key takes a keyword, a number or an alphabet, not {_brief(self.key)}")
        if self.key is not None and (self.steps is not None or len(cipher_names(self.cipher)) > 1):
            raise InputError("--key is for one --cipher, and does not go with --key-from")
        steps = () if self.steps is None else self.steps
        if not isinstance(steps, list | tuple) or not all(isinstance(each, Mapping) for each in steps):
            raise InputError(f"--key-from takes the steps of an earlier result, not {_brief(steps)}")
        if len(steps) > MAX_HINTS:
            raise InputError(f"too many steps: the limit is {MAX_HINTS}")
