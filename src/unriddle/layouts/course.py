"""The `course` layout: space and period are enciphered along with the letters."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, product

from unriddle.kernels.cipher import Cipher
from unriddle.kernels.transcription import transcribe
from unriddle.layouts.description import LONGEST, case_cost, sequence_cost
from unriddle.layouts.layout import Layout, Unfit, Variant
from unriddle.text.alphabet import Alphabet, CharMap, small
from unriddle.text.orthography import no_features

CUT_COST = 5.0
CAPITALS_COST = 5.0
STRAY_BLANKS_COSTS = (9.0, 6.0)  # for blanks that are not symbols: at the starts of lines, and at their ends
BLANKS = " \u00a0"

_LINE_ENDS = re.compile(r"([\r\n]+)")
_SKIPPED = "\r"  # stands in for a character that is not read


def _margins(line: str) -> tuple[str, str]:
    """The white space at the start of a line and at its end."""
    body = line.rstrip()
    return body[: len(body) - len(body.lstrip())], line[len(body) :]


def _blanks(margin: str) -> int:
    return sum(map(margin.count, BLANKS))


def _trimmed(margin: str, count: int) -> str:
    """A margin, outermost character first, with `count` of its blanks skipped, and all else that it has."""
    return re.sub(f"[^{BLANKS}]", _SKIPPED, re.sub(f"[{BLANKS}]", _SKIPPED, margin, count=count) if count else margin)


class Course(Layout):
    """In a variant, `lost_spaces` says that wrapping took a space at each line end.

    `trim` is how many blanks at the start of each line, and at its end, are strays and not symbols.
    """

    name, prior_cost = "course", 6.0

    @classmethod
    def variants(cls, text: str) -> Iterator[Variant]:
        lines = _LINE_ENDS.split(text.strip("\r\n"))[::2]
        trims = []
        for side in zip(*map(_margins, lines), strict=True):
            counts = list(map(_blanks, set(side)))
            trims.append(sorted({0, max(counts), min(counts) if len(lines) > 1 else max(counts[0] - 1, 0)}))
        for lost, trim in product((False, True)[: len(lines)], product(*trims)):
            yield ({"lost_spaces": True} if lost else {}) | ({"trim": list(trim)} if any(trim) else {})

    def _marked(self) -> str:
        """The text with what is not read as _SKIPPED, and a space where wrapping took one."""
        parts, (lead, trail) = _LINE_ENDS.split(self.text), self.variant.get("trim", (0, 0))
        for at in range(0, len(parts), 2):
            start, end = _margins(parts[at])
            parts[at] = _trimmed(start, lead) + parts[at].strip() + _trimmed(end[::-1], trail)[::-1]
        filled = [at for at in range(0, len(parts), 2) if parts[at].strip(_SKIPPED)]
        lost = {at + 1 for at in filled[:-1] if self.variant.get("lost_spaces")}
        for at in range(1, len(parts), 2):
            parts[at] = (" " * (at in lost)).ljust(len(parts[at]), _SKIPPED)
        return "".join(parts)

    def read(self, homophonic: bool) -> None:
        text, alphabet = self._marked(), self.alphabet
        symbols = {char: " " if char in BLANKS else small(char) for char in set(text) - {_SKIPPED}}
        if outside := [text.index(char) for char, name in symbols.items() if name not in alphabet.symbols]:
            at = min(outside)
            raise Unfit(f"{text[at]!r} at offset {at} is not a letter, space or period of --layout course")
        self.names = list(dict.fromkeys(symbols[char] for char in sorted(symbols, key=text.index)))
        self.check_names("symbols")
        ids, self.offsets = transcribe(text, {char: self.names.index(name) for char, name in symbols.items()})
        features, self.far_fetched = no_features(len(ids)), not {" ", "."} & {*self.names}
        self.cipher = Cipher(ids, features, len(self.names), alphabet.size, True, homophonic, cut_cost=CUT_COST)

    def print_cost(self) -> float:
        head = self.text[:LONGEST]
        lines = _LINE_ENDS.split(head.strip("\r\n"))[::2]
        # Lines of one length were folded at a column, and others at a blank.
        cost = sequence_cost([len(line) for line in lines[:-1]]) if not self.variant.get("lost_spaces") else len(lines)
        cost += sum(compress(STRAY_BLANKS_COSTS, self.variant.get("trim", ()))) + CAPITALS_COST * (not head.islower())
        return cost + case_cost([head.translate(CharMap(lambda char: "A" if char.isupper() else "a" * char.islower()))])

    def write(self, plain: bytes, worded: bytes) -> str:
        return self.alphabet.spell(plain)

    def alignment(self, plaintext: str) -> tuple[Sequence[int], Sequence[int]]:
        return self.offsets, range(len(self.offsets))

    def unexplained(self, plaintext: str) -> list[range]:
        return []

    @classmethod
    def plain_form(cls, text: str, alphabet: Alphabet) -> str:
        return alphabet.clean(text)

    @classmethod
    def enciphered_symbols(cls, alphabet: Alphabet) -> str:
        return alphabet.symbols


class StrictCourse(Course):
    """As the course's grader sends it: every character is a symbol."""

    @classmethod
    def variants(cls, text: str) -> Iterator[Variant]:
        yield {}
