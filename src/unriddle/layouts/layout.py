"""What every layout does: take a text as a cipher, pay for what that leaves out, and write a plaintext back."""

import re
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from unriddle.caching import cached_property
from unriddle.errors import InputError
from unriddle.kernels.cipher import MAX_HOMOPHONES, Cipher
from unriddle.layouts.description import LONGEST, inventory_cost
from unriddle.layouts.strays import strays
from unriddle.text.alphabet import Alphabet, small
from unriddle.text.flags import Aside

Variant = Mapping[str, Any]  # a layout's own settings, as plain data


class Unfit(InputError):
    """A text cannot be in this layout."""

    def __init__(self, message: str, *, past_limit: bool = False) -> None:
        super().__init__(message)
        self.past_limit = past_limit


class Layout(ABC):
    """One way of taking a tidy text as a cipher. `offsets[i]` is where the text has position i of the cipher."""

    name: ClassVar[str]
    prior_cost: ClassVar[float]  # in nats, against the commonest layout
    open_ended: ClassVar[bool] = False  # whether any word could be a symbol, so that a mistyped one looks like another
    unasked: ClassVar[bool] = True  # whether every text is tried in it

    cipher: Cipher
    offsets: "array[int]"
    names: Sequence[str]  # of the cipher symbols, by their numbers
    plausible = True  # whether this text is worth a search in it, unasked
    far_fetched = False  # whether another layout should be searched first, whatever this one may hope for
    asides: Sequence[Aside] = ()

    def __init__(self, text: str, alphabet: Alphabet, homophonic: bool, variant: Variant) -> None:
        """Raises `Unfit`. A text with more symbols than letters is `homophonic` anyway."""
        self.text, self.alphabet, self.variant = text, alphabet, variant
        self.read(homophonic)

    @classmethod
    @abstractmethod
    def variants(cls, text: str) -> Iterator[Variant]:
        """Those that this text must be tried in."""

    @abstractmethod
    def read(self, homophonic: bool) -> None:
        """Set `cipher`, `offsets` and `names`."""

    @abstractmethod
    def print_cost(self) -> float:
        """What it takes to write down all that is not a cipher symbol: blanks, punctuation, digits and case."""

    @abstractmethod
    def write(self, plain: bytes, worded: bytes) -> str:
        """The answer for some plain ids. `worded` is the same with word spaces, restored if need be."""

    @abstractmethod
    def alignment(self, plaintext: str) -> tuple[Sequence[int], Sequence[int]]:
        """The offsets of the text that gave a character of the answer, and the offsets of those characters."""

    @classmethod
    @abstractmethod
    def plain_form(cls, text: str, alphabet: Alphabet) -> str:
        """What a cipher in this layout keeps of some prose."""

    @classmethod
    def enciphered_symbols(cls, alphabet: Alphabet) -> str:
        return alphabet.letters

    @classmethod
    def typeset(cls, enciphered: str, alphabet: Alphabet) -> str:
        """A puzzle as it is printed, from the plain form with its symbols exchanged."""
        return enciphered

    @classmethod
    def typeset_homophones(cls, numbers: Sequence[int]) -> str:
        raise InputError("--homophonic needs --layout tokens or unspaced")

    @cached_property
    def cost(self) -> float:
        """All that a hypothesis pays besides its plaintext and its key, so that layouts can be compared."""
        numbered = bool(self.cipher.ranks) or set(self.names) <= set(self.alphabet.symbols)
        return self.prior_cost + self.print_cost() + (0 if numbered else inventory_cost(self.names))

    @property
    def settings(self) -> dict[str, Any]:
        """What a step must hold for the text to be laid out in this way again."""
        return {"layout": self.name, **({"variant": dict(self.variant)} if self.variant else {})}

    @cached_property
    def digits(self) -> str:
        """Those of the text's opening that are no symbols, and so stay in the answer."""
        return "" if any(map(str.isdigit, "".join(self.names))) else re.sub(r"\D", "", self.text[:LONGEST])

    def applied_to(self, text: str, homophonic: bool) -> list[Self]:
        """The text that this one is an excerpt of, read in the same way. Its ends are its own to `trim`."""
        settings = self.variant.keys() - {"trim"}
        variants = (variant for variant in self.variants(text) if variant.keys() - {"trim"} == settings)
        return [type(self)(text, self.alphabet, homophonic, variant) for variant in variants]

    def unexplained(self, plaintext: str) -> list[range]:
        """The runs of the answer that were not deciphered, and are not ordinary punctuation either."""
        return strays(plaintext, self.alphabet)

    def printed(self, run: range, plain: bytes, worded: bytes) -> str:
        """A run of positions, with these plain ids, as near to print as the layout can show it."""
        return self.alphabet.spell(worded)

    def piece_at(self, offset: int) -> str:
        """The symbol or character that starts at an offset of the text."""
        return self.text[offset]

    def names_in(self, clue: str) -> list[str]:
        """The symbols that the left side of a clue names."""
        return list(map(small, clue))

    def check_names(self, lacking: str) -> None:
        if not self.names:
            raise Unfit(f"the text has no {lacking} for --layout {self.name} to decipher; try --layout auto")
        if len(self.names) > MAX_HOMOPHONES:
            message = f"the text has more than {MAX_HOMOPHONES} different symbols, which is the limit"
            raise Unfit(message, past_limit=True)
