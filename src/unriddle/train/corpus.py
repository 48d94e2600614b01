"""Reading corpus files, plain or compressed, as they are published."""

import bz2
import gzip
import lzma
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from unriddle.errors import InputError
from unriddle.text.alphabet import MAX_LETTERS, Alphabet, is_alphabetic, small, unaccented
from unriddle.text.files import decoded_line, line_reader, not_text
from unriddle.train.gutenberg import without_boilerplate

BLOCK = 1 << 22
RAREST_LETTER = 2e-5  # a rarer letter is a visitor from another language
RAREST_ACCENT = 2e-4

_OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}
_WIKITEXT = [
    (re.compile(r"^ ?(?:= )+.*(?: =)+ ?$", re.MULTILINE), ""),
    (re.compile(r" @([-,.])@ "), r"\1"),
    (re.compile(r"<unk>"), ""),
    (re.compile(r" (?=(?:'(?:s|t|d|m|re|ve|ll)|n't)\b)"), ""),
]


def _decoded(path: Path) -> Iterator[str]:
    """Blocks of whole lines, so that a file of any size is read in constant memory."""
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as raw, line_reader(raw) as file:
            while block := file.read(BLOCK):
                lines = (block + file.readline(BLOCK)).splitlines(keepends=True)
                if "\0" in block:
                    raise not_text(str(path))
                yield "".join([decoded_line(line, str(path)) for line in lines])
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def blocks(paths: Iterable[Path]) -> Iterator[str]:
    """The prose of these files, a few megabytes at a time."""
    for path in paths:
        for block in without_boilerplate(_decoded(path)):
            if "@ " in block or "<unk>" in block or " = \n" in block:
                for pattern, replacement in _WIKITEXT:
                    block = pattern.sub(replacement, block)
            yield unicodedata.normalize("NFC", block)


def find_alphabet(paths: Sequence[Path], keep_accents: bool) -> Alphabet:
    """The letters that the corpus is written in, judged by the first block of each file."""
    seen: Counter[str] = Counter()
    for path in paths:
        seen.update(next(blocks([path]), ""))
    letters: Counter[str] = Counter()
    for char, count in seen.items():
        if is_alphabetic(char):
            letters[small(char)] += count
    total = letters.total()
    for char, count in list(letters.items()):
        bare = unaccented(char)
        # In other scripts a letter with a mark, like the Cyrillic short i, is a letter in its own right.
        if bare != char and bare.isascii() and not (keep_accents and count >= RAREST_ACCENT * total):
            del letters[char]
            for part in filter(str.isalpha, bare):
                letters[part] += count
    common = [char for char, count in letters.items() if count >= RAREST_LETTER * total]
    if sum(char.isascii() for char in common) > 20 and all(letters[c] < total / 100 for c in common if c > "\u024f"):
        common = list({*(char for char in common if char <= "\u024f"), *"abcdefghijklmnopqrstuvwxyz"})
    if not 2 <= len(common) <= MAX_LETTERS:
        raise InputError(f"the corpus has {len(common)} letters, and a pack takes 2 to {MAX_LETTERS}; see --alphabet")
    return Alphabet("".join(sorted(common)))
