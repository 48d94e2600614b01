"""Bytes written in base 64, 32 or 85."""

import base64
import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress

from unriddle.decipher.codes.code import LOOKED_AT, Code, Guess, bytes_of, encoding_of, text_of
from unriddle.results import Step

SHORTEST_LINE = 8  # a text with shorter pieces is words, not wrapped lines
OPENING = 120  # characters, which make whole groups in each base

_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1f\xf5-\xfd]")  # bytes that no text has


class _Base(Code):
    """Its settings are the `width` of its lines, whether it is `unpadded`, and the `encoding` of its bytes."""

    shape: re.Pattern[str]
    group: int  # it is padded to a multiple of this

    @abstractmethod
    def flavours(self, packed: str) -> list[Step]: ...

    @abstractmethod
    def to_bytes(self, padded: str, step: Step) -> bytes: ...

    @abstractmethod
    def from_bytes(self, data: bytes, step: Step) -> bytes: ...

    def _bytes(self, text: str, step: Step) -> bytes:
        packed = "".join(text.split())
        if self.group > 1:
            packed = packed.rstrip("=")
        return self.to_bytes(packed + "=" * (-len(packed) % self.group), step)

    def guesses(self, text: str) -> Iterator[Guess]:
        if not self.shape.fullmatch(text):
            return
        first, *rest = text.split()
        if rest and len(first) < SHORTEST_LINE and any(len(piece) != len(first) for piece in rest[:-1]):
            return
        packed = first + "".join(rest)
        lines = ({"width": len(first)} if rest else {}) | ({"unpadded": True} if len(packed) % self.group else {})
        for flavour in self.flavours(packed):
            with suppress(ValueError):
                opening = self._bytes(packed if "framed" in flavour else packed[:OPENING], flavour)
                if self.group > 1 or not _CONTROL.search(opening):  # base 85 fits nearly any text, and is slow to undo
                    yield Guess({**flavour, **lines, **encoding_of(opening)})

    def looks_typical(self, text: str) -> bool:
        opening = text[:LOOKED_AT].split()[0]
        mixed = self.group == 8 or opening not in (opening.lower(), opening.upper())
        return self.group > 1 and len(opening) > 2 * SHORTEST_LINE and mixed and not opening.isalpha()

    def undo(self, text: str, step: Step) -> str:
        return text_of(self._bytes(text, step), step)

    def apply(self, text: str, step: Step) -> str:
        packed = self.from_bytes(bytes_of(text, step), step).decode()
        packed = packed.rstrip("=") if step.get("unpadded") else packed
        width = step.get("width", len(packed) + 1)
        return "\n".join(packed[at : at + width] for at in range(0, len(packed), width))


class Base64(_Base):
    name, shape, group = "base64", re.compile(r"[A-Za-z0-9+/_\s-]++[=\s]*"), 4

    def flavours(self, packed: str) -> list[Step]:
        return [{"url_safe": True} if "-" in packed or "_" in packed else {}]

    def to_bytes(self, padded: str, step: Step) -> bytes:
        return base64.b64decode(padded, b"-_" if step.get("url_safe") else None, validate=True)

    def from_bytes(self, data: bytes, step: Step) -> bytes:
        return base64.b64encode(data, b"-_" if step.get("url_safe") else None)


class Base32(_Base):
    name, shape, group = "base32", re.compile(r"(?:[A-Z2-7\s]++|[a-z2-7\s]++)[=\s]*"), 8

    def flavours(self, packed: str) -> list[Step]:
        return [{"small": True} if packed.islower() else {}]

    def to_bytes(self, padded: str, step: Step) -> bytes:
        return base64.b32decode(padded, casefold=True)

    def from_bytes(self, data: bytes, step: Step) -> bytes:
        return base64.b32encode(data).lower() if step.get("small") else base64.b32encode(data)


class Base85(_Base):
    """Ascii85, `framed` or not, or the `git` alphabet of RFC 1924."""

    name, shape, group = "base85", re.compile(r"(?=.{0,80}[^A-Za-z\s])[!-~\s]++"), 1

    def flavours(self, packed: str) -> list[Step]:
        return [{"framed": True}] if packed.endswith("~>") else [{}, {"git": True}]

    def to_bytes(self, padded: str, step: Step) -> bytes:
        return base64.b85decode(padded) if step.get("git") else base64.a85decode(padded, adobe="framed" in step)

    def from_bytes(self, data: bytes, step: Step) -> bytes:
        return base64.b85encode(data) if step.get("git") else base64.a85encode(data, adobe="framed" in step)
