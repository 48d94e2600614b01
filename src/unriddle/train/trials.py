"""Puzzles with known answers, cut from a text: for calibration, tests and the benchmark."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from unriddle.decipher import catalogue
from unriddle.decipher.families.substitution.enciphering import encipher
from unriddle.decipher.kind import Recipe
from unriddle.layouts.course import Course
from unriddle.layouts.layout import Layout
from unriddle.layouts.tokens import Tokens
from unriddle.layouts.unspaced import Unspaced
from unriddle.layouts.words import Words
from unriddle.lm.pack import Pack
from unriddle.text.orthography import LETTERS
from unriddle.unshuffling.shuffling import shuffle

_SENTENCE_START = re.compile(r"(?:(?<=[^\W\d_]{3}[.?!]) |\n)(?=\W?[^\W\d_])")

_EXACT_CODES = (
    "base64",
    "base32",
    "base85",
    "hex",
    "decimal",
    "octal",
    "binary",
    "percent",
    "backslash",
    "entities",
    "backwards",
    "rot47",
)
_LETTER_CODES = ("morse", "bacon", "five-bit", "a1z26")
_REKEYINGS = ("rot47", "ascii-shift", "hands-moved", "keyboard", "backwards", "words-backwards")
_PERIODIC = ("vigenere", "vigenere", "vigenere", "beaufort", "variant", "gronsfeld", "porta", "autokey", "trithemius")
_TRANSPOSITIONS = ("rail-fence", "columnar", "columnar", "blocks", "route")

Units = Callable[[str], Sequence[str]]  # the parts of a text that are counted as right or wrong


def letters(text: str) -> Sequence[str]:
    return [char for char in text.lower() if char.isalpha()]


def words(text: str) -> Sequence[str]:
    return re.findall(LETTERS, text)


@dataclass(frozen=True)
class Trial:
    task: str
    text: str
    truth: str
    options: dict[str, Any] = field(default_factory=dict)
    units: Units = letters

    def mistakes(self, answer: str) -> int:
        wanted, got = self.units(self.truth), self.units(answer)
        if len(wanted) == len(got):
            return sum(a != b for a, b in zip(wanted, got, strict=True))
        if len(got) > 2 * len(wanted):
            return len(got)
        matches = SequenceMatcher(None, wanted, got, autojunk=False).get_matching_blocks()
        return max(len(wanted), len(got)) - sum(match.size for match in matches)

    def solved_by(self, answer: str) -> bool:
        """Whether an answer is nine-tenths right."""
        return self.mistakes(answer) <= len(self.units(self.truth)) / 10


class Source:
    """Passages that open a sentence, from some texts."""

    def __init__(self, texts: Sequence[str], pack: Pack, seed: int) -> None:
        self.pack, self.alphabet, self.rng = pack, pack.alphabet, random.Random(seed)
        self.texts = [(text, [0, *(match.end() for match in _SENTENCE_START.finditer(text))]) for text in texts]

    def _opening(self, length: int) -> str:
        """At least `length` characters, going round the end of the text if need be."""
        text, starts = self.rng.choice(self.texts)
        start = self.rng.choice(starts)
        return text[start : start + length] + f" {text}"[:length] * ((start + length) // len(text))

    def passage(self, length: int, layout: type[Layout] = Words, *, stops: bool = True) -> str:
        """In a layout's plain form: so many characters, and the rest of the last word."""
        text = layout.plain_form(self._opening(2 * length + 100), self.alphabet)
        text = text if stops else text.replace(".", "")
        return text[: length + len(text[length:].partition(" ")[0]) * (" " in text)]

    def enciphered(
        self, truth: str, layout: type[Layout] = Words, *, change: bool = False, homophonic: bool = False
    ) -> str:
        return encipher(truth, Recipe(self.pack, self.rng, layout, change, homophonic)).text


Maker = Callable[[Source, int], Trial]  # from a source and a length


def _course(source: Source, length: int, *, change: bool) -> Trial:
    truth = source.passage(length, Course)
    return Trial(
        "decode",
        source.enciphered(truth, Course, change=change),
        truth,
        {"layout": "course", "breakpoint": change},
        list,
    )


def _simple(source: Source, length: int, *, layout: type[Layout]) -> Trial:
    truth = source.passage(length, layout)
    return Trial("decode", source.enciphered(truth, layout), truth)


def _bare_words(source: Source, length: int) -> Trial:
    truth = source.passage(length, Course, stops=False)
    return Trial("decode", source.enciphered(truth), truth)


def _homophonic(source: Source, length: int) -> Trial:
    truth = source.passage(length, Tokens)
    return Trial("decode", source.enciphered(truth, Tokens, homophonic=True), truth, {"homophonic": True})


def _of_kind(source: Source, length: int, *, steps: Sequence[Sequence[str]], layouts: Sequence[type[Layout]]) -> Trial:
    """Under one name from each of the `steps`, in turn."""
    rng, layout = source.rng, source.rng.choice(layouts)
    truth = " ".join(source.passage(length, layout).split())
    return Trial(
        "decode",
        catalogue.encipher([*map(rng.choice, steps)], truth, Recipe(source.pack, rng, layout)).ciphertext,
        truth,
    )


def under(name: str) -> Maker:
    """For any name that `encode --cipher` takes. Letters are moved without their spaces, as in most puzzles."""
    return partial(_of_kind, steps=[[name]], layouts=[Unspaced if name in _TRANSPOSITIONS else Words])


def _layers(source: Source, length: int) -> Trial:
    """Up to three codes, around plain text or a substitution."""
    rng = source.rng
    core = rng.choice([(), (), ("caesar",), ("substitution",)] if length > 100 else [(), ("caesar",)])
    codes = [rng.choice(_LETTER_CODES)] * (rng.random() < 0.35) + rng.sample(_EXACT_CODES, rng.randint(1, 2))
    return _of_kind(source, length, steps=[[name] for name in (*core, *codes)], layouts=[Words])


def _all_characters(source: Source, length: int) -> Trial:
    trial = _of_kind(source, length, steps=[["characters"]], layouts=[Words])
    return replace(trial, units=lambda text: re.sub(r"\d", "0", text))


def _anagrammed(source: Source, length: int) -> Trial:
    steps = [["shuffled-words"], ["substitution"]][: source.rng.choice([1, 2, 2])]
    return replace(_of_kind(source, length, steps=steps, layouts=[Words]), units=words)


def _shuffled(source: Source, length: int) -> Trial:
    truth = source.passage(length)
    return Trial("unshuffle", shuffle(truth, source.rng, None), truth, units=words)


def _gap(source: Source, length: int, *, layout: type[Layout]) -> Trial:
    truth = " ".join(source.passage(length, layout).replace("_", " ").split())
    at = source.rng.randrange(len(truth) // 4, max(3 * len(truth) // 4, 1))
    return Trial("fill", f"{truth[:at]}_{truth[at + 1 :]}", truth, units=list)


CLEAN: dict[str, Maker] = {
    "course": partial(_course, change=False),
    "course-break": partial(_course, change=True),
    "words": partial(_simple, layout=Words),
    "bare-words": _bare_words,
    "unspaced": partial(_simple, layout=Unspaced),
    "tokens": partial(_simple, layout=Tokens),
    "homophonic": _homophonic,
    "layers": _layers,
    "rekeyed": partial(_of_kind, steps=[_REKEYINGS], layouts=[Words]),
    "all-characters": _all_characters,
    "key-changes": partial(_of_kind, steps=[["key-changes"]], layouts=[Words, Course, Unspaced]),
    "clear-passages": partial(_of_kind, steps=[["clear-passages"]], layouts=[Words]),
    "damaged": partial(_of_kind, steps=[["substitution"], ["damage"]], layouts=[Tokens, Tokens, Words]),
    "periodic": partial(_of_kind, steps=[_PERIODIC], layouts=[Words, Unspaced]),
    "quagmire": partial(_of_kind, steps=[[f"quagmire-{number}" for number in "1234"]], layouts=[Unspaced]),
    "transposition": partial(_of_kind, steps=[_TRANSPOSITIONS], layouts=[Words, Unspaced, Unspaced]),
    "two-ciphers": partial(_of_kind, steps=[_TRANSPOSITIONS, ["substitution"] * 3 + ["vigenere"]], layouts=[Unspaced]),
    "anagrammed": _anagrammed,
    "unshuffle": _shuffled,
    "fill": partial(_gap, layout=Course),
    "fill-printed": partial(_gap, layout=Words),
}
