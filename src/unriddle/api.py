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
    **shared: Unpack[Shared],
) -> Decoded:
    """Break a substitution cipher. By default it finds out the layout, and whether the key changes.

    >>> decode("Uryyb, jbeyq!").plaintext
    'Hello, world!'
    """
    options = Options(layout=layout, breakpoint=breakpoint, homophonic=homophonic, clues=clues, cribs=cribs, **shared)
    return run(_decode, text, options)


def unshuffle(text: str, *, beam: int = DEFAULT_BEAM, **shared: Unpack[Shared]) -> Result:
    """Put the letters of each word back in order.

    >>> unshuffle("ehT cikuq nwrob xfo").plaintext
    'The quick brown fox'
    """
    return run(_unshuffle, text, Options(beam=beam, **shared))


def fill(text: str, **shared: Unpack[Shared]) -> Filled:
    """Predict each `_` in a text.

    >>> fill("a monad is _ust a monoid in").plaintext
    'a monad is just a monoid in'
    """
    return run(_fill, text, Options(**shared))


def encode(
    text: str,
    *,
    layout: LayoutName = "auto",
    breakpoint: bool | int = False,
    homophonic: bool = False,
    seed: int = 0,
    model: Folder | None = None,
) -> str:
    """Make a cipher. `breakpoint` is True for a change of key anywhere, or its offset among the enciphered text.

    The `auto` layout is `words`, or `tokens` for a homophonic cipher.
    """
    from unriddle.decipher.families.substitution import Substitution
    from unriddle.layouts import LAYOUTS
    from unriddle.lm.pack import open_pack

    check_text(text)
    Options(layout=layout, homophonic=homophonic, seed=seed, model=model)
    if not isinstance(breakpoint, bool):
        check_whole("breakpoint", breakpoint, 0, MAX_CHARACTERS)
    kind = LAYOUTS.get(layout) or LAYOUTS["tokens" if homophonic else "words"]
    return Substitution().encipher(
        tidy(text), open_pack(model).alphabet, kind, random.Random(seed), breakpoint, homophonic
    )


def shuffle(text: str, *, seed: int = 0, keep: Keep | None = None) -> str:
    """Shuffle the letters within each word, except the first, or the first and last, if `keep` says so."""
    from unriddle.unshuffling import shuffling

    check_text(text)
    Options(seed=seed)
    if keep is not None:
        check_choice("keep", keep, get_args(Keep))
    return shuffling.shuffle(tidy(text), random.Random(seed), keep)
