"""Puzzles with known answers, cut from a text: for calibration and for the benchmark."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from unriddle.text import making
from unriddle.text.alphabet import Alphabet
from unriddle.text.marks import LETTERS

_SENTENCE_START = re.compile(r"(?:(?<=[^\W\d_]{3}[.?!]) |\n)(?=\W?[^\W\d_])")


@dataclass(frozen=True)
class Trial:
    task: str
    text: str
    truth: str
    options: dict[str, Any]

    def units(self, text: str) -> Sequence[str]:
        """What is counted: words when unshuffling, symbols where spaces are hidden too, otherwise letters."""
        if self.task == "unshuffle":
            return re.findall(LETTERS, text)
        if self.task == "fill" or self.options.get("layout") == "course":
            return text
        return [char for char in text.lower() if char.isalpha()]

    def mistakes(self, answer: str) -> int:
        wanted, got = self.units(self.truth), self.units(answer)
        return sum(a != b for a, b in zip(wanted, got, strict=False)) + abs(len(wanted) - len(got))


class Source:
    """Makes trials of the kinds in `KINDS`, each from a passage that opens a sentence."""

    KINDS = ("course", "course-break", "words", "bare-words", "unspaced", "homophonic", "unshuffle", "fill")

    def __init__(self, texts: Sequence[str], alphabet: Alphabet, seed: int) -> None:
        self.alphabet, self.rng = alphabet, random.Random(seed)
        self.texts = [(text, [0, *(match.end() for match in _SENTENCE_START.finditer(text))]) for text in texts]

    def _passage(self, length: int) -> str:
        """At least `length` characters, going round the end of the text if need be."""
        text, starts = self.rng.choice(self.texts)
        start = self.rng.choice(starts)
        return text[start : start + length] + f" {text}"[:length] * ((start + length) // len(text))

    def trial(self, kind: str, length: int) -> Trial:
        alphabet, rng, passage = self.alphabet, self.rng, self._passage(2 * length + 100)
        if kind not in ("words", "unshuffle"):
            passage = alphabet.clean(passage)
        if kind == "bare-words":
            passage = passage.replace(".", "")
        truth = passage[: length + len(passage[length:].partition(" ")[0])]
        if kind == "unshuffle":
            return Trial("unshuffle", making.shuffle(truth, rng, None), truth, {})
        if kind == "fill":
            at = rng.randrange(len(truth) // 4, max(3 * len(truth) // 4, 1))
            return Trial("fill", f"{truth[:at]}_{truth[at + 1 :]}", truth, {})
        layout = {"course-break": "course", "bare-words": "words", "homophonic": "tokens"}.get(kind, kind)
        truth = making.plain_form(passage if layout in ("unspaced", "tokens") else truth, layout, alphabet)
        truth = truth[:length] if layout in ("unspaced", "tokens") else truth
        text = making.encode(truth, alphabet, rng, layout, kind == "course-break", kind == "homophonic")
        options: dict[str, Any] = {"homophonic": True} if kind == "homophonic" else {}
        if layout == "course":
            options = {"layout": layout, "breakpoint": kind == "course-break"}
        return Trial("decode", text, truth, options)
