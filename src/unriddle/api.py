"""The Python interface. Each job's module is imported when it is first called, to keep start-up short."""

import random
from collections.abc import Sequence
from importlib import import_module
from typing import TypedDict, Unpack, cast, get_args

from unriddle.solve.options import (
    DEFAULT_BEAM,
    MAX_CHARACTERS,
    Effort,
    Folder,
    Layout,
    Options,
    check_choice,
    check_text,
    check_whole,
)
from unriddle.solve.results import Decoded, Filled, Result
from unriddle.solve.work import Clock
from unriddle.text import making
from unriddle.text.files import tidy

TASKS = ("decode", "unshuffle", "fill")


class Shared(TypedDict, total=False):
    """The keywords that `decode`, `unshuffle` and `fill` all take."""

    top: int
    effort: Effort
    time_limit: float | None
    seed: int
    model: Folder | None
    lm: Folder | None


def load_referee(options: Options) -> None:
    """Load the pretrained model now, so that a wrong name fails on every text and not just on close calls."""
    if options.lm is not None:
        from unriddle.lm.pretrained import pretrained

        pretrained(options.lm)


def run(task: str, text: str, options: Options, clock: Clock | None = None) -> Result:
    """Do one of the `TASKS`."""
    check_choice("task", task, TASKS)
    check_text(text)
    job = getattr(import_module(f"unriddle.solve.{task}"), task)
    load_referee(options)
    return cast(Result, job(text, options, clock or Clock(options.time_limit)))


def decode(
    text: str,
    *,
    layout: Layout = "auto",
    breakpoint: bool | None = None,
    homophonic: bool = False,
    clues: Sequence[str] = (),
    cribs: Sequence[str] = (),
    **shared: Unpack[Shared],
) -> Decoded:
    """Break a substitution cipher. By default it finds out the layout, and whether the key changes.

    >>> decode("Uryyb, jbeyq!").plaintext
    'Hello, world!'
    """
    options = Options(layout=layout, breakpoint=breakpoint, homophonic=homophonic, clues=clues, cribs=cribs, **shared)
    return cast(Decoded, run("decode", text, options))


def unshuffle(text: str, *, beam: int = DEFAULT_BEAM, **shared: Unpack[Shared]) -> Result:
    """Put the letters of each word back in order.

    >>> unshuffle("ehT cikuq nwrob xfo").plaintext
    'The quick brown fox'
    """
    return run("unshuffle", text, Options(beam=beam, **shared))


def fill(text: str, **shared: Unpack[Shared]) -> Filled:
    """Predict each `_` in a text.

    >>> fill("a monad is _ust a monoid in").plaintext
    'a monad is just a monoid in'
    """
    return cast(Filled, run("fill", text, Options(**shared)))


def encode(
    text: str,
    *,
    layout: Layout = "auto",
    breakpoint: bool | int = False,
    homophonic: bool = False,
    seed: int = 0,
    model: Folder | None = None,
) -> str:
    """Make a cipher. `breakpoint` is True for a change of key anywhere, or its offset among the enciphered text.

    The `auto` layout is `words`, or `tokens` for a homophonic cipher.
    """
    from unriddle.lm.pack import open_pack

    check_text(text)
    Options(layout=layout, homophonic=homophonic, seed=seed, model=model)
    if not isinstance(breakpoint, bool):
        check_whole("breakpoint", breakpoint, 0, MAX_CHARACTERS)
    chosen = layout if layout != "auto" else "tokens" if homophonic else "words"
    return making.encode(tidy(text), open_pack(model).alphabet, random.Random(seed), chosen, breakpoint, homophonic)


def shuffle(text: str, *, seed: int = 0, keep: making.Keep | None = None) -> str:
    """Shuffle the letters within each word, except the first, or the first and last, if `keep` says so."""
    check_text(text)
    Options(seed=seed)
    if keep is not None:
        check_choice("keep", keep, get_args(making.Keep))
    return making.shuffle(tidy(text), random.Random(seed), keep)
