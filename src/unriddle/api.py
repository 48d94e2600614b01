"""The Python interface. Each job's module is imported when it is first called, to keep start-up short."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict, TypeVar, Unpack, cast, get_args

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
from unriddle.results import Decoded, Encoded, Filled, Result, Step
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
    language: str
    words: Sequence[str]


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
    nots: Sequence[str] = (),
    no_self: bool = False,
    hint: int | None = None,
    cipher: str | Sequence[str] = (),
    key: str | int | None = None,
    steps: Sequence[Step] | None = None,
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
        nots=nots,
        no_self=no_self,
        hint=hint,
        cipher=cipher,
        key=key,
        steps=steps,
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


class Making(TypedDict, total=False):
    """The keywords of `encode` and `puzzle`. `breakpoint` is True for a change of key anywhere, or its offset."""

    cipher: str | Sequence[str]
    key: str | int | None
    layout: LayoutName
    breakpoint: bool | int
    homophonic: bool
    seed: int
    language: str
    model: Folder | None


def puzzle(text: str, **making: Unpack[Making]) -> Encoded:
    """What `encode` gives, with its true steps and keys.

    >>> puzzle("Attack at dawn", cipher="vigenere", key="lemon").steps
    ({'cipher': 'vigenere', 'key': 'LEMON', 'layout': 'words'},)
    """
    from random import Random

    from unriddle.decipher.catalogue import encipher, kinds
    from unriddle.decipher.kind import Recipe
    from unriddle.layouts import LAYOUTS
    from unriddle.lm.languages import Languages

    check_text(text)
    if unknown := making.keys() - Making.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    change = making.pop("breakpoint", False)
    if not isinstance(change, bool):
        check_whole("breakpoint", change, 0, MAX_CHARACTERS)
    options = Options(**cast("dict[str, Any]", making))
    layout = LAYOUTS.get(options.layout) or LAYOUTS["tokens" if options.homophonic else "words"]
    key, pack = None if options.key is None else str(options.key), Languages(options).first
    names = cipher_names(options.cipher) or ["characters" if options.layout == "characters" else "substitution"]
    if key is not None:
        kinds()[names[0]].keyed(names[0], key, pack)  # a kind that takes no key says so
    return encipher(names, tidy(text), Recipe(pack, Random(options.seed), layout, change, options.homophonic, key))


def encode(text: str, **making: Unpack[Making]) -> str:
    """Make a puzzle by applying each `cipher` in turn, or a substitution.

    The `auto` layout is `words`, or `tokens` for a homophonic cipher.

    >>> encode("Attack at dawn", cipher="vigenere", key="lemon")
    'Lxfopv ef rnhr'
    """
    return puzzle(text, **making).ciphertext


def shuffle(text: str, *, seed: int = 0, keep: Keep | None = None) -> str:
    """Shuffle the letters within each word, except the first, or the first and last, if `keep` says so."""
    from random import Random

    from unriddle.unshuffling import shuffling

    check_text(text)
    Options(seed=seed)
    if keep is not None:
        check_choice("keep", keep, get_args(Keep))
    return shuffling.shuffle(tidy(text), Random(seed), keep)
