"""Get scrambled text back: break ciphers and codes, unshuffle words, fill gaps."""

# The names are imported on first use, and `typing` never, so that the commands can take over Ctrl-C at once.
TYPE_CHECKING = False

__version__ = "0.4.1"
__all__ = [
    "Alternative",
    "Decoded",
    "Encoded",
    "Filled",
    "InputError",
    "Result",
    "course",
    "decode",
    "encode",
    "fill",
    "puzzle",
    "shuffle",
    "unshuffle",
]

if TYPE_CHECKING:
    from unriddle import course
    from unriddle.api import decode, encode, fill, puzzle, shuffle, unshuffle
    from unriddle.errors import InputError
    from unriddle.results import Alternative, Decoded, Encoded, Filled, Result
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module 'unriddle' has no attribute {name!r}")
        modules = [import_module(f"unriddle.{module}") for module in ("api", "course", "errors", "results")]
        return next(vars(module)[name] for module in (import_module("unriddle"), *modules) if name in vars(module))

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
