"""A model pack: a folder of tables that are mapped, checked and used as they lie. See docs/model-packs.md."""

import json
import math
import mmap
import os
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xxhash import xxh3_64_hexdigest

from unriddle.errors import InputError
from unriddle.lm.anagrams import Anagrams
from unriddle.lm.calibration import read_calibration
from unriddle.lm.scorer import Description, Scorer
from unriddle.text.alphabet import Alphabet

if TYPE_CHECKING:
    from unriddle.lm.accents import Accents
    from unriddle.lm.typography import Typography

FORMAT = 1
ENGLISH = "en"
MANIFEST = "manifest.json"
SCORER_TABLES = ("characters", "spelling", "lexicon", "lexicon-lengths", "grams", "groups")
OPTIONAL_TABLES = ("lexicon-lengths",)  # packs from before 0.4.0 lack it
LSTM_TABLES = ("reader-words", "reader-input", "reader-recurrent", "reader-output")
TABLES = (*SCORER_TABLES, *LSTM_TABLES, "anagram-words", "anagram-starts", "spaced-grid", "unspaced-grid")
NETWORKS = ("gap", "speller", "reader")  # the reader is the word LSTM; only packs from before 0.4.0 have a speller
TYPOGRAPHY, ACCENTS = "typography.json", "accents.json"
FILES = frozenset(
    [MANIFEST, TYPOGRAPHY, ACCENTS, "gap.safetensors", "speller.safetensors", *(f"{name}.npy" for name in TABLES)]
)


# The checksum reads every page, and Linux maps them faster all at once.
_MAPPING: dict[str, Any] = (
    {"flags": mmap.MAP_SHARED | mmap.MAP_POPULATE, "prot": mmap.PROT_READ}
    if hasattr(mmap, "MAP_POPULATE")
    else {"access": mmap.ACCESS_READ}
)


def _finite(text: str) -> float:
    if not abs(float(text)) < 1e6:
        raise ValueError(f"the number {text} is out of range")
    return float(text)


class Pack:
    """Each part is opened, and its checksum compared, when it is first used."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / MANIFEST).is_file():
            raise InputError(f"{folder} is not a model pack: it has no {MANIFEST}; see --model")
        with self.reading():
            self.manifest = json.loads((folder / MANIFEST).read_bytes(), parse_float=_finite, parse_constant=_finite)
            version = int(self.manifest["format"])
        if version > FORMAT:
            raise InputError(f"the model pack {folder} has format {version} and needs a newer unriddle than this one")
        with self.reading():
            self.alphabet = Alphabet(self.manifest["letters"])
            self.language = str(self.manifest.get("language", ""))
            self.calibration = read_calibration(self.manifest)
            self.networks: dict[str, Any] = dict(self.manifest["networks"])
            self.typical_cost = float(self.manifest["typical_cost"])
            if not 0 < self.typical_cost < 100:
                raise ValueError("its typical cost is out of range")
            for name, entry in self.manifest["files"].items():
                if Path(name).name != name or (folder / name).stat().st_size != entry["bytes"]:
                    raise ValueError(f"{name} has the wrong size")
        self._mapped: dict[str, memoryview] = {}
        self.expected: Sequence[bytes] = ()

    def expecting(self, words: Sequence[str]) -> "Pack":
        """The same pack for a text that is likely to have these words, whether or not its lexicon does."""
        twin, spelt = copy(self), self.alphabet.reduce(" ".join(words)).replace(".", " ").split()
        twin.expected = list(dict.fromkeys(map(self.alphabet.ids, spelt)))
        for part in ("scorer", "anagrams"):
            vars(twin).pop(part, None)
        return twin

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report whatever goes wrong inside as damage to this pack."""
        try:
            yield
        except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError) as error:
            if isinstance(error, InputError) and str(self.folder) in str(error):
                raise
            cause = f"{MANIFEST} lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
            raise InputError(f"the model pack {self.folder} is damaged: {cause}") from error

    def file(self, name: str) -> memoryview:
        """A file's bytes, from where its data starts."""
        if name not in self._mapped:
            with self.reading(), (self.folder / name).open("rb") as file:
                entry = self.manifest["files"][name]
                data = memoryview(mmap.mmap(file.fileno(), 0, **_MAPPING))
                if xxh3_64_hexdigest(data) != entry["xxh3"]:
                    raise ValueError(f"{name} does not match its checksum")
                self._mapped[name] = data[entry["offset"] :]
        return self._mapped[name]

    def table(self, name: str) -> memoryview:
        return self.file(f"{name}.npy")

    @cached_property
    def scorer(self) -> Scorer:
        with self.reading():
            lacking = [name for name in OPTIONAL_TABLES if f"{name}.npy" not in self.manifest["files"]]
            tables = {name: self.table(name) for name in SCORER_TABLES if name not in lacking}
            return Scorer(self.alphabet.size, tables, self.manifest["words"], self.expected)

    @cached_property
    def anagrams(self) -> Anagrams:
        with self.reading():
            tables = self.table("anagram-words"), self.table("anagram-starts")
            return Anagrams(*tables, self.alphabet.space, self.expected)

    @cached_property
    def typography(self) -> "Typography":
        """A pack without a table of its own takes the English one, less what that knows of words."""
        from unriddle.lm.typography import Typography

        owner = self if TYPOGRAPHY in self.manifest["files"] else open_pack(None)
        with owner.reading():
            table = json.loads(bytes(owner.file(TYPOGRAPHY)), parse_float=_finite, parse_constant=_finite)
            return Typography(table if owner is self else table | {"affinities": {}}, self.scorer, self.alphabet)

    @cached_property
    def accents(self) -> "Accents | None":
        if ACCENTS not in self.manifest["files"]:
            return None
        from unriddle.lm.accents import Accents

        with self.reading():
            return Accents(
                json.loads(bytes(self.file(ACCENTS)), parse_float=_finite, parse_constant=_finite), self.alphabet
            )

    @cached_property
    def letter_costs(self) -> "array[float]":
        """What each letter costs out of context, in a text without spaces."""
        costs = self.unigram_costs[: self.alphabet.space]
        return array("f", [cost + math.log(sum(math.exp(-each) for each in costs)) for cost in costs])

    @cached_property
    def unigram_costs(self) -> list[float]:
        """What each symbol costs out of context."""
        return self.scorer.unigram_costs()

    @cached_property
    def entropy(self) -> float:
        """What a symbol of ordinary text costs out of context, on average."""
        return sum(cost * math.exp(-cost) for cost in self.unigram_costs)

    def describe(self, word: str) -> Description | None:
        """What the lexicon knows of a word as it is printed."""
        return self.scorer.describe(self.alphabet.ids(self.alphabet.reduce(word)))

    def word_cost(self, ids: bytes) -> float:
        """A word's cost out of context; infinite if the lexicon lacks it."""
        cost: float = self.scorer.listed_cost(ids)
        return cost

    def grid(self, spaced: bool) -> tuple[memoryview, int, int]:
        """The dense n-gram table of all symbols or of letters alone, how many symbols that is, and its order."""
        table = self.table("spaced-grid" if spaced else "unspaced-grid")
        base = self.alphabet.size if spaced else self.alphabet.space
        with self.reading():
            order = round(math.log(len(table), base))
            if base**order != len(table) or not 1 <= order <= 8 or len(table) >> 31:
                raise ValueError("a table has the wrong size")
        return table, base, order


@lru_cache(maxsize=8)
def _opened(folder: Path, _stamp: tuple[int, int] | None) -> Pack:
    return Pack(folder)


@cache
def installed_folder() -> Path:
    spec = find_spec("unriddle.models")
    assert spec and spec.submodule_search_locations
    return Path(spec.submodule_search_locations[0])


@cache
def installed_pack(name: str) -> Pack:
    return Pack(installed_folder() / name)


def open_pack(folder: str | os.PathLike[str] | None) -> Pack:
    """The pack in a folder, or the English one. It is opened again only if it has been replaced."""
    if folder is None:
        return installed_pack(ENGLISH)
    path = Path(folder).absolute()
    try:
        status = (path / MANIFEST).stat()
    except (OSError, ValueError):
        return _opened(path, None)
    return _opened(path, (status.st_ino, status.st_mtime_ns))
