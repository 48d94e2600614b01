"""One pass over a corpus: its words in order, and what the print says of each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from unriddle.text import orthography
from unriddle.text.alphabet import Alphabet

PERIOD = 0  # its number among the words


@dataclass(frozen=True)
class WordCounts:
    words: list[bytes]  # as symbol ids, without apostrophes
    stream: NDArray[np.int32]  # the corpus as indexes into `words`
    counts: NDArray[np.float64]
    listed: NDArray[np.float64]  # each word's frequency in the word list
    shown: NDArray[np.float64]  # (word, trait): how often the word had the trait
    asked: NDArray[np.float64]  # and how often it could have had it
    places: NDArray[np.uint8]  # letters after the apostrophe in the commonest form that has one

    def text(self, start: int = 0, stop: int | None = None) -> NDArray[np.uint8]:
        """Part of the stream as symbol ids, in the form that `Alphabet.clean` gives."""
        space = bytes([self.words[PERIOD][0] - 1])
        pieces = [self.words[PERIOD], *(space + word for word in self.words[1:])]
        runs = np.array_split(self.stream[start:stop], len(self.stream) // (1 << 20) + 1)
        return np.frombuffer(b"".join(b"".join(map(pieces.__getitem__, run.tolist())) for run in runs), np.uint8)


def _numbered(items: list[str], numbers: defaultdict[str, int]) -> NDArray[np.int32]:
    return np.fromiter(map(numbers.__getitem__, items), np.int32, len(items))


def count_words(blocks: Iterable[str], alphabet: Alphabet, word_list: Mapping[str, float]) -> WordCounts:
    forms: defaultdict[str, int] = defaultdict(count().__next__)
    form_runs, feature_runs, stop_runs = [], [], []
    for block in blocks:
        parts = orthography.WORD.split("\n" + block)
        gaps: defaultdict[str, int] = defaultdict(count().__next__)
        between = _numbered(parts[::2], gaps)
        before, after, stops = np.array(
            [(*orthography.gap_features(gap), orthography.is_stop(gap)) for gap in gaps], np.uint8
        ).T
        form_runs.append(_numbered(parts[1::2], forms))
        feature_runs.append(after[between[:-1]] | before[between[1:]])
        stop_runs.append(stops[between[1:]])
    printed, flags, stops = (
        np.concatenate([np.zeros(0, kind), *runs])
        for kind, runs in ((np.int32, form_runs), (np.uint8, feature_runs), (np.uint8, stop_runs))
    )
    listed = _numbered(list(word_list), forms)

    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    numbers["."]
    word_of = _numbered([alphabet.reduce(form).replace(" ", "") or "." for form in forms], numbers)
    apostrophes = np.array([orthography.apostrophe_features(form) for form in forms], np.int64)
    capitals = np.array([form[0].isupper() for form in forms], bool)

    def by_form(chosen: NDArray[np.bool_] | slice) -> NDArray[np.float64]:
        return np.bincount(printed[chosen], minlength=len(forms)).astype(np.float64)

    def by_word(values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(word_of, values, len(numbers)).astype(np.float64)

    seen, cased, in_list = by_form(slice(None)), by_form(flags & orthography.MAY_OPEN == 0), np.zeros(len(forms))
    in_list[listed] = list(word_list.values())
    known = seen + (in_list > 0)
    beside = [
        by_form(flags & flag != 0)
        for flag in (orthography.PAUSE_BEFORE, orthography.PAUSE_AFTER, orthography.NUMBER_AFTER)
    ]
    places = np.zeros(len(numbers), np.uint8)
    ranked = np.argsort(known, kind="stable")
    ranked = ranked[apostrophes[ranked] != 0]
    places[word_of[ranked]] = apostrophes[ranked] >> orthography.PLACE_SHIFT

    readable = word_of[printed] != PERIOD
    tokens, stops = word_of[printed[readable]], stops[readable]
    stream = np.insert(tokens, np.flatnonzero(stops) + 1, PERIOD)
    return WordCounts(
        words=[alphabet.ids(word) for word in numbers],
        stream=stream,
        counts=np.bincount(stream, minlength=len(numbers)).astype(np.float64),
        listed=by_word(in_list),
        shown=np.stack([by_word(part) for part in (cased * capitals, *beside, known * (apostrophes != 0))], 1),
        asked=np.stack([by_word(part) for part in (cased, seen, seen, seen, known)], 1),
        places=places,
    )
