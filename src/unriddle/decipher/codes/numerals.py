"""Each byte, or each character, as a number: in hexadecimal, decimal, octal or binary."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat

from unriddle.decipher.codes.code import LOOKED_AT, Code, Guess, NotText, bytes_of, encoding_of, text_of
from unriddle.decipher.orderliness import is_disorderly
from unriddle.results import Step

_DIGITS = {16: "0-9A-Fa-f", 10: "0-9", 8: "0-7", 2: "01"}
_PREFIXES = {16: r"0[xX]|[uU]\+|[#$x]", 10: "#", 8: "0o", 2: "0b"}
_WIDTHS = {16: (2,), 10: (3, 0), 8: (3,), 2: (8, 7)}  # of numbers that are run together; 0 is as each needs
_FORMATS = {16: "x", 10: "d", 8: "o", 2: "b"}
_UNPADDED = re.compile(r"1[0-2]\d|\d\d?")


class Numerals(Code):
    """Its settings are each number's `prefix`, its `width` and whether it is in `capitals`, and their `separator`.

    With no separator, blanks mean nothing. The numbers are bytes, unless they are `code_points`.
    """

    def __init__(self, name: str, base: int) -> None:
        self.name, self.base = name, base
        self._number = f"({_PREFIXES[base]})?([{_DIGITS[base]}]+)"

    def _values(self, text: str, step: Step) -> list[int]:
        numbers = [digits for _, digits in re.findall(self._number, text)]
        if not step.get("separator", " ") and not step.get("prefix"):
            run, width = "".join(numbers), step["width"]
            if width and len(run) % width:
                raise ValueError("the digits do not come out even")
            numbers = re.findall("." * width or _UNPADDED, run)
        if max(map(len, numbers), default=99) > 24:
            raise ValueError("a number is too long")
        return list(map(int, numbers, repeat(self.base)))

    def _formats(self, text: str) -> Iterator[Step]:
        number = self._number if "0x" not in text.lower() else r"(0[xX])((?:(?!0[xX])[0-9A-Fa-f])+)"
        pieces = re.split(number, text)
        gaps, prefixes, numbers = pieces[3:-1:3], pieces[1::3], pieces[2::3]
        if not numbers or any(map(str.isalnum, "".join(pieces[:-1:3]))) or len(set(gaps)) > 6:
            return
        if pieces[0].strip("[({ \n") or (len(text) < LOOKED_AT - 2 and pieces[-1].strip("])},; \n" + "".join(gaps))):
            return  # quotation marks and the like belong to a note around the numbers
        case = {"capitals": True} if "".join(numbers).isupper() else {}
        widths = set(map(len, numbers[:-1]))
        if gaps:
            prefix = {"prefix": prefixes[0]} if prefixes[0] else {}
            width = {"width": min(widths)} if len(widths) == 1 else {"width": 0}
            yield {"separator": Counter(gaps).most_common(1)[0][0], **prefix, **width, **case}
        if not gaps or min(widths) > _WIDTHS[self.base][0] or len(widths) == 1:
            yield from ({"separator": "", "width": width, **case} for width in _WIDTHS[self.base])

    def guesses(self, text: str) -> Iterator[Guess]:
        if len(set(text[:LOOKED_AT].lower())) > self.base + 8:
            return
        for step in self._formats(text[:LOOKED_AT].removesuffix("0x" * (len(text) > LOOKED_AT))):
            with suppress(ValueError):
                values = self._values(self._parted(text), step)
                if max(values) < 256:
                    yield Guess({**step, **encoding_of(bytes(values[:6]))})
                if max(values) > 127 and 4 * sum(32 <= value < 127 for value in values) > 3 * len(values):
                    yield Guess({**step, "code_points": True}, 3.0)

    def _parted(self, text: str) -> str:
        return text.replace("0x", " 0x") if self.base == 16 else text

    def undo(self, text: str, step: Step) -> str:
        text = self._parted(text)
        if any(map(str.isalnum, set(re.sub(self._number, "", text)))):
            raise ValueError("it has other characters")
        values = self._values(text, step)
        if not step.get("code_points"):
            return text_of(bytes(values), step)
        if max(values) > 0x10FFFF:
            raise NotText
        return "".join(map(chr, values))

    def apply(self, text: str, step: Step) -> str:
        width, letter = step.get("width", _WIDTHS[self.base][0] * (self.base != 10)), _FORMATS[self.base]
        pattern = f"0{width or ''}{'X' if step.get('capitals') else letter}"
        values = map(ord, text) if step.get("code_points") else bytes_of(text, step)
        return str(step.get("separator", " ")).join(step.get("prefix", "") + format(each, pattern) for each in values)

    def looks_typical(self, text: str) -> bool:
        return self.base == 2 or (self.base == 16 and any(map(str.isalpha, text[:LOOKED_AT])))

    def is_decisive(self, text: str, step: Step, inner: str) -> bool:
        """The numbers of a cipher with a free key may all happen to be those of characters."""
        return not (step["separator"] and is_disorderly(inner))
