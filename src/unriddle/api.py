"""The Python interface. Each job's module is imported when it is first called, to keep start-up short."""

import random
from collections.abc import Callable, Sequence
from typing import TypedDict, TypeVar, Unpack, get_args

from unriddle.kernels.deadline import Deadline
from unriddle.options import (
    DEFAULT_BEAM,
    MAX_CHARACTERS,
    Effort,
    Folder,
    Keep,
    LayoutName,
    Options,
    check_choice,
    check_text,
    check_whole,
    cipher_names,
)
from unriddle.results import Decoded, Filled, Result
from unriddle.text.files import tidy

Answer = TypeVar("Answer", bound=Result)
Job = Callable[[str, Options, Deadline], Answer]


class Shared(TypedDict, total=False):
    """The keywords that `decode`, `unshuffle` and `fill` all take."""

    top: int
    effort: Effort
    time_limit: float | None
    seed: int
    model: Folder | None
    lm: Folder | None


def _decode(text: str, options: Options, deadline: Deadline) -> Decoded:
    from unriddle.decipher.decode import decode

    return decode(text, options, deadline)


def _unshuffle(text: str, options: Options, deadline: Deadline) -> Result:
    from unriddle.unshuffling.unshuffle import unshuffle

    return unshuffle(text, options, deadline)


def _fill(text: str, options: Options, deadline: Deadline) -> Filled:
    from unriddle.filling.fill import fill

    return fill(text, options, deadline)


JOBS: dict[str, Job[Result]] = {"decode": _decode, "unshuffle": _unshuffle, "fill": _fill}


def run(job: Job[Answer], text: str, options: Options, deadline: Deadline | None = None) -> Answer:
    """Do one of the `JOBS`."""
    check_text(text)
    return job(text, options, deadline or Deadline(options.time_limit))


def decode(
    text: str,
    *,
    layout: LayoutName = "auto",
    breakpoint: bool | None = None,
    homophonic: bool = False,
    clues: Sequence[str] = (),
    cribs: Sequence[str] = (),
    cipher: str | Sequence[str] = (),
    unreadable: str | None = None,
    **shared: Unpack[Shared],
) -> Decoded:
    """Read a cipher or a code. By default it finds out which it is, its layout, and whether its key changes.

    >>> decode("Uryyb, jbeyq!").plaintext
    'Hello, world!'
    """
    options = Options(
        layout=layout,
        breakpoint=breakpoint,
        homophonic=homophonic,
        clues=clues,
        cribs=cribs,
        cipher=cipher,
        unreadable=unreadable,
        **shared,
    )
    return run(_decode, text, options)


def unshuffle(text: str, *, beam: int = DEFAULT_BEAM, **shared: Unpack[Shared]) -> Result:
    """Put the letters of each word back in order.

    >>> unshuffle("ehT cikuq nwrob xfo").plaintext
    'The quick brown fox'
    """
    return run(_unshuffle, text, Options(beam=beam, **shared))


def fill(text: str, *, gap: str = "_", **shared: Unpack[Shared]) -> Filled:
    """Predict each `_` in a text, or each of another `gap` marker.

    >>> fill("a monad is _ust a monoid in").plaintext
    'a monad is just a monoid in'
    """
    return run(_fill, text, Options(gap=gap, **shared))


def encode(
    text: str,
    *,
    cipher: str | Sequence[str] = (),
    layout: LayoutName = "auto",
    breakpoint: bool | int = False,
    homophonic: bool = False,
    seed: int = 0,
    model: Folder | None = None,
) -> str:
    """Make a puzzle by applying each `cipher` in turn, or a substitution.

    `breakpoint` is True for a change of key anywhere, or its offset among the enciphered text. The `auto` layout is
    `words`, or `tokens` for a homophonic cipher.
    """
    from unriddle.decipher.catalogue import encipher
    from unriddle.decipher.kind import Recipe
    from unriddle.layouts import LAYOUTS
    from unriddle.lm.pack import open_pack

    check_text(text)
    Options(layout=layout, homophonic=homophonic, seed=seed, model=model)
    if not isinstance(breakpoint, bool):
        check_whole("breakpoint", breakpoint, 0, MAX_CHARACTERS)
    recipe = Recipe(
        open_pack(model),
        random.Random(seed),
        LAYOUTS.get(layout) or LAYOUTS["tokens" if homophonic else "words"],
        breakpoint,
        homophonic,
    )
    names = cipher_names(cipher) or ["characters" if layout == "characters" else "substitution"]
    return encipher(names, tidy(text), recipe)


def shuffle(text: str, *, seed: int = 0, keep: Keep | None = None) -> str:
    """Shuffle the letters within each word, except the first, or the first and last, if `keep` says so."""
    from unriddle.unshuffling import shuffling

    check_text(text)
    Options(seed=seed)
    if keep is not None:
        check_choice("keep", keep, get_args(Keep))
    return shuffling.shuffle(tidy(text), random.Random(seed), keep)
