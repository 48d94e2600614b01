"""Laying the words that the user expects on a reading. No swap reaches a name that has two rare letters wrong."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice

from unriddle.decipher.families.substitution.key import plain_of
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.sample import worded
from unriddle.kernels.cipher import UNMAPPED, Segment, Segments

RARE = 3  # occurrences up to which a symbol may be read afresh
MOST_JOINED = 4  # restored words that one expected word may stand for
MOST_KEYS = 200


def _runs(nbest: NBest, plain: bytes) -> list[range]:
    """The positions of each word; if the spaces were restored, of each few together as well."""
    cipher, space = nbest.cipher, nbest.pack.alphabet.space
    if cipher.spaced:
        return [range(*word.span()) for word in re.finditer(b"[^%s]+" % re.escape(bytes([space, space + 1])), plain)]
    edges = [*accumulate(map(len, worded(cipher, plain, nbest.pack).split(bytes([space]))), initial=0)]
    return [
        range(edges[a], edges[b]) for a in range(len(edges)) for b in range(a + 1, min(a + MOST_JOINED + 1, len(edges)))
    ]


def _keys(nbest: NBest, key: bytes) -> Iterator[Segments]:
    cipher, listed = nbest.cipher, b"\xff".join([b"", *nbest.pack.expected, b""])
    plain, counts = plain_of(cipher, (Segment(0, key),)), nbest.problem.counts(range(len(cipher)))
    for run in _runs(nbest, plain):
        symbols = cipher.ids[run.start : run.stop]
        loose = [symbol >= 0 and counts[symbol] <= RARE for symbol in symbols]
        pattern = b"".join(
            b"[^\xff]" if free else re.escape(plain[at : at + 1]) for at, free in zip(run, loose, strict=True)
        )
        for word in (
            re.findall(b"(?<=\xff)%s(?=\xff)" % pattern, listed) if any(loose) and not nbest.deadline.expired else ()
        ):
            given = {symbol: letter for symbol, letter in zip(symbols, word, strict=True) if symbol >= 0}
            if cipher.homophonic or len({*given.values()}) == len(given):
                taken = () if cipher.homophonic else given.values()
                kept = (UNMAPPED if letter in taken else letter for letter in key)
                yield (Segment(0, bytes(given.get(symbol, letter) for symbol, letter in enumerate(kept))),)


def add_expected_words(nbest: NBest) -> None:
    assert nbest.best
    if len(nbest.best.segments) == 1:
        nbest.add(nbest.scored(list(islice(_keys(nbest, nbest.best.segments[0].key), MOST_KEYS))))
        nbest.climb(nbest.best)
