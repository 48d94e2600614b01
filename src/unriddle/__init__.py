"""Get scrambled text back: break substitution ciphers, unshuffle words, fill gaps."""

from unriddle import course
from unriddle.api import decode, encode, fill, shuffle, unshuffle
from unriddle.errors import InputError
from unriddle.solve.results import Alternative, Decoded, Filled, Result

__version__ = "0.2.0"
__all__ = [
    "Alternative",
    "Decoded",
    "Filled",
    "InputError",
    "Result",
    "course",
    "decode",
    "encode",
    "fill",
    "shuffle",
    "unshuffle",
]
