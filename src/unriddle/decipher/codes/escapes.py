"""Characters written as escapes, among others that stand for themselves."""

import re
from abc import abstractmethod
from collections.abc import Iterator

from unriddle.decipher.codes.code import Code, Guess, NotText, text_of
from unriddle.decipher.orderliness import is_disorderly
from unriddle.results import Step

LEAST_SHARE = 0.1  # of a text with blanks that its escapes must make up, since a web address in prose is to stay


class _Escapes(Code):
    """Letters and digits are escaped too, unless the setting `sparing` is on."""

    in_place = True
    escape: re.Pattern[str]
    least_share = LEAST_SHARE

    @abstractmethod
    def settings(self, text: str) -> Step: ...

    def guesses(self, text: str) -> Iterator[Guess]:
        if self.escape.search(text):
            rest = self.escape.sub("", text)
            if 1 - len(rest) / len(text) >= self.least_share or " " not in text:
                yield Guess({**self.settings(text), **({"sparing": True} if rest.strip() else {})})

    def is_decisive(self, text: str, step: Step, inner: str) -> bool:
        """A cipher over many signs has an escape or two by accident."""
        return len(inner) < (1 - LEAST_SHARE) * len(text) or (
            " " not in text and " " in inner and not is_disorderly(inner)
        )


class Percent(_Escapes):
    """As in a web address. With the setting `plus`, that sign is a space."""

    name, escape = "percent", re.compile(r"%[0-9A-Fa-f]{2}")

    def settings(self, text: str) -> Step:
        return {"plus": True} if "+" in text and " " not in text and "%20" not in text and "%3D" not in text else {}

    def undo(self, text: str, step: Step) -> str:
        from urllib.parse import unquote_to_bytes

        return text_of(unquote_to_bytes(text.replace("+", " ") if step.get("plus") else text), step)

    def apply(self, text: str, step: Step) -> str:
        from urllib.parse import quote, quote_plus

        if step.get("sparing"):
            return quote_plus(text) if step.get("plus") else quote(text)
        return "".join(f"%{byte:02X}" for byte in text.encode())


class Backslashes(_Escapes):
    """As in a program's strings. The `form` is `x`, `u` or `octal`."""

    name, escape = "backslash", re.compile(r"\\(?:x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[0-3]?[0-7]{2})")
    _RUN = re.compile(rf"(?:{escape.pattern}|\\[nrt\\'\"])+")

    def settings(self, text: str) -> Step:
        return {"form": "u" if "\\u" in text else "x" if "\\x" in text else "octal"}

    @staticmethod
    def _unescaped(run: re.Match[str]) -> str:
        try:
            chars = run[0].encode().decode("unicode_escape")
            if "\\u" in run[0].lower():  # JSON writes a rare character as two halves
                return chars.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError as error:
            raise NotText from error
        return text_of(chars.encode("latin-1"), {})

    def undo(self, text: str, step: Step) -> str:
        return self._RUN.sub(self._unescaped, text)

    def apply(self, text: str, step: Step) -> str:
        def escaped(char: str) -> str:
            if step.get("sparing") and char.isascii():
                return char
            if step.get("form") == "u":
                return "\\u" + char.encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")
            return "".join(
                f"\\{byte:03o}" if step.get("form") == "octal" else f"\\x{byte:02x}" for byte in char.encode()
            )

        return "".join(map(escaped, text))


class Entities(_Escapes):
    """As in HTML, in decimal or in `hex`."""

    name, escape = "entities", re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
    least_share = 0.0

    def settings(self, text: str) -> Step:
        return {"hex": True} if "&#x" in text else {}

    def undo(self, text: str, step: Step) -> str:
        import html

        return self.escape.sub(lambda entity: html.unescape(entity[0]) or "\0", text)

    def apply(self, text: str, step: Step) -> str:
        import html

        if step.get("sparing"):
            return html.escape(text)
        return "".join(f"&#x{ord(char):x};" if step.get("hex") else f"&#{ord(char)};" for char in text)
