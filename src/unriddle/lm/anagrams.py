"""The lexicon's words, found by their letters in any order."""

import zlib
from array import array
from collections.abc import Sequence
from itertools import accumulate

from unriddle.lm.tables import with_letters

WORDS_A_BUCKET = 6


def _bucket(sorted_letters: bytes, buckets: int) -> int:
    return zlib.crc32(sorted_letters) % buckets


def index(words: Sequence[bytes], space: int) -> tuple[bytes, "array[int]"]:
    """The two tables of `Anagrams`: the words, bucket by bucket, each ending in a space; and the buckets' offsets."""
    buckets = [bytearray() for _ in range(len(words) // WORDS_A_BUCKET + 1)]
    for word in words:
        buckets[_bucket(bytes(sorted(word)), len(buckets))] += word + bytes([space])
    return b"".join(buckets), array("I", accumulate(map(len, buckets), initial=0))


class Anagrams:
    def __init__(self, words: memoryview, starts: memoryview, space: int, more: Sequence[bytes] = ()) -> None:
        if len(starts) < 8 or len(starts) % 4:
            raise ValueError("a table has the wrong size")
        self.words, self.starts, self.space = words, starts.cast("I"), space
        self._more: dict[bytes, list[bytes]] = {}
        for word in more:
            self._more.setdefault(bytes(sorted(word)), []).append(word)

    def find(self, letters: bytes) -> list[bytes]:
        """The words that have exactly these letters."""
        wanted = bytes(sorted(letters))
        at = _bucket(wanted, len(self.starts) - 1)
        found = with_letters(self.words[self.starts[at] : self.starts[at + 1]], wanted, self.space)
        return list(dict.fromkeys(found + self._more.get(wanted, []))) if self._more else found
