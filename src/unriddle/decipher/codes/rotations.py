"""Steps that keep a text's length: writing it backwards, and shifting its characters."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from random import Random

from unriddle.decipher.codes.code import Code, Guess
from unriddle.errors import InputError
from unriddle.lm.pack import Pack
from unriddle.results import Step
from unriddle.text.alphabet import CharMap
from unriddle.text.orthography import WORD

SPACE, TILDE = 32, 126
LINE_ENDS = "\r\n"
SHIFT_COST = 6.0  # for one of a few hundred
COMMONEST = " etaoinsrETAO_"  # one of a text's two commonest characters stands for one of these


class _Involution(Code):
    def apply(self, text: str, step: Step) -> str:
        return self.undo(text, step)


class Backwards(_Involution):
    name = "backwards"

    def undo(self, text: str, step: Step) -> str:
        return text[::-1].replace("\n\r", "\r\n")


class WordsBackwards(_Involution):
    """What is `reversed` is the letters of each of the `words`, all of each of the `tokens`, or the tokens' `order`."""

    name = "words-backwards"

    def guesses(self, text: str) -> Iterator[Guess]:
        yield from (Guess({"reversed": what}, cost) for what, cost in (("words", 1), ("tokens", 1), ("order", 8)))

    def undo(self, text: str, step: Step) -> str:
        if step.get("reversed") == "order":
            return "".join(reversed(re.split(r"(\s+)", text)))
        return re.sub(r"\S+" if step.get("reversed") == "tokens" else WORD, lambda match: match[0][::-1], text)


def _shifted(text: str, by: int, ring: range | None, kept: str = "") -> str:
    """Within a `ring` of code points the shift goes round, and all else stays. Without one it moves every character."""

    def moved(char: str) -> str:
        if char in kept or (ring and ord(char) not in ring):
            return char
        return chr(ring[(ord(char) - ring.start + by) % len(ring)] if ring else ord(char) + by)

    return text.translate(CharMap(moved))


class Rot47(_Involution):
    name = "rot47"

    def undo(self, text: str, step: Step) -> str:
        return _shifted(text, 47, range(SPACE + 1, TILDE + 1))


class Rot5(_Involution):
    """With ROT13 it makes ROT18."""

    name = "rot5"

    def undo(self, text: str, step: Step) -> str:
        return _shifted(text, 5, range(ord("0"), ord("9") + 1))


class AsciiShift(Code):
    """Its `key` is added to each code point that is not `kept`. It `wraps` within printable ASCII, or not."""

    name = "ascii-shift"

    @staticmethod
    def _ring(step: Step) -> range | None:
        return range(SPACE + (" " in step["kept"]), TILDE + 1) if step["wraps"] else None

    def guesses(self, text: str) -> Iterator[Guess]:
        counts = Counter(text[:300])
        for kept in dict.fromkeys((LINE_ENDS, LINE_ENDS + " " * (" " in counts))):
            codes = [ord(char) for char, _ in counts.most_common() if char not in kept]
            keys = {code - ord(char) for code in codes[:2] for char in COMMONEST} - {0}
            for key in sorted(keys):
                if min(codes) - key >= SPACE and max(codes) - key <= TILDE:
                    yield Guess({"key": key, "wraps": False, "kept": kept}, SHIFT_COST)
                elif min(codes) >= SPACE and max(codes[:2]) <= TILDE:  # a dash or an accent stays as it is
                    yield Guess({"key": key, "wraps": True, "kept": kept}, SHIFT_COST)

    def undo(self, text: str, step: Step) -> str:
        return _shifted(text, -step["key"], self._ring(step), step["kept"])

    def apply(self, text: str, step: Step) -> str:
        return _shifted(text, step["key"], self._ring(step), step["kept"])

    def keyed(self, name: str, key: str, pack: Pack) -> list[Step]:
        if not re.fullmatch(r"-?[0-9]{1,6}", key.strip()):
            raise InputError(f"{name} takes a number for its --key, not {key!r:.40}")
        ways = product((True, False), (LINE_ENDS + " ", LINE_ENDS))
        return [{"cipher": name, "key": int(key), "wraps": wraps, "kept": kept} for wraps, kept in ways]

    def invent(self, rng: Random) -> Step:
        return {"key": rng.randint(1, TILDE - SPACE - 1), "wraps": True, "kept": LINE_ENDS + " "}
