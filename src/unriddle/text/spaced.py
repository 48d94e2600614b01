"""The layouts whose word spaces are in the text: `course`, where they are enciphered, and `words`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from unriddle.text.alphabet import APOSTROPHES, Alphabet, CharMap, small
from unriddle.text.cipher import MAX_HOMOPHONES, Cipher
from unriddle.text.flags import letter_codes, with_stand_ins
from unriddle.text.marks import is_stop, marks_of
from unriddle.text.puzzle import (
    Offsets,
    Puzzle,
    Solution,
    cipher_letters,
    code,
    no_marks,
    offsets_of,
    ranks_of,
    stray_cost,
    to_ids,
)

COURSE_COST, CAPITALS_COST, CUT_COST = 6.0, 5.0, 5.0
NO_SIGN_ODDNESS = 30.0  # a course cipher seldom lacks both space and period
LONG_WORD, WORDS_A_SYMBOL = 13, 0.15

# These match a text's shape, in which every letter is "a" or "A".
_WORD = re.compile(r"([aA]+(?:'[aA]+)*)")
_BROKEN_WORD = re.compile(r"([aA]+(?:(?:'|-\s{1,3})[aA]+)*)")


def outside_course(text: str, alphabet: Alphabet) -> int:
    """The offset of the first character that `course` cannot take, or -1."""
    outside = [char for char in set(text) if small(char) not in alphabet.symbols and char not in "\r\n\u00a0"]
    return min(map(text.index, outside), default=-1)


def _oddness(words: Sequence[str]) -> float:
    """Nats for what prose seldom has: words that are empty, very long, all of one length, or too few for the text."""
    lengths = Counter(map(len, words))
    commonest = max(lengths.values())
    excess = sum(n * max(length - LONG_WORD, 0) for length, n in lengths.items())
    missing = WORDS_A_SYMBOL * sum(n * (length + 1) for length, n in lengths.items()) - len(words)
    return 15 * lengths[0] + 2 * excess + 4 * max(missing, 0) + 4 * commonest * (commonest >= max(4, 0.8 * len(words)))


def hidden_space_oddness(symbols: str) -> float:
    """The same for a text in which one of the commonest symbols is meant to be the space."""
    spaces = [space for space, _ in Counter(symbols).most_common(3)]
    return min((_oddness(symbols.strip(space).split(space)) for space in spaces), default=0)


def course(text: str, alphabet: Alphabet, homophonic: bool, *, line_end: str = "") -> Puzzle | None:
    """`line_end` is the symbol, if any, that was lost where the text was wrapped."""
    if outside_course(text, alphabet) >= 0 or (line_end and "\n" not in text.strip("\r\n")):
        return None
    body = text.strip("\r\n").replace("\r\n", "\n")
    symbols = body.translate(CharMap(lambda c: line_end if c in "\r\n" else " " if c.isspace() else small(c)))
    names = list(dict.fromkeys(symbols))
    ids = to_ids(symbols.translate({ord(name): at for at, name in enumerate(names)}))

    def sources() -> Sequence[int]:
        lead = len(text) - len(text.lstrip("\r\n"))
        kept = set(text) - set("\r" if line_end else "\r\n")
        return [at for at in offsets_of(text.rstrip("\r\n"), kept) if at >= lead]

    def write(solution: Solution) -> tuple[str, Offsets]:
        return alphabet.spell(solution.plain), partial(range, len(ids))

    cipher = Cipher(ids, no_marks(len(ids)), len(names), alphabet.size, True, homophonic, cut_cost=CUT_COST)
    overhead = COURSE_COST + CAPITALS_COST * (not text.islower()) * (1 if text.isupper() else 10) + len(line_end)
    oddness = hidden_space_oddness(symbols) + NO_SIGN_ODDNESS * {" ", "."}.isdisjoint(names)
    return Puzzle("course", cipher, names, sources, write, overhead, oddness) if names else None


def words(text: str, alphabet: Alphabet, homophonic: bool, *, rejoin: bool = False) -> Puzzle | None:
    """With `rejoin`, a hyphen before a blank is a word broken across lines."""
    if rejoin and not re.search(r"[-\u00ad\u2010]\s", text):
        return None
    census = Counter(text)
    letters = cipher_letters(census, alphabet)
    names = list(dict.fromkeys(letters.values()))
    if not 0 < len(names) <= MAX_HOMOPHONES:
        return None
    numbers = {name: at for at, name in enumerate(names)}
    codes = letter_codes({char: numbers[name] for char, name in letters.items()}, alphabet)

    def shape_of(char: str) -> str:
        if codes[ord(char)]:
            return "A" if char.isupper() else "a"
        return "'" if char in APOSTROPHES else "-" if char in "\u00ad\u2010" else "?" if char in "aA" else char

    read = with_stand_ins(text)
    shape = read.translate(CharMap(shape_of))
    parts = (_BROKEN_WORD if rejoin else _WORD).split(shape)
    shapes, gaps = parts[1::2], parts[::2]
    if rejoin and not any("-" in word for word in set(shapes)):
        return None
    marks = marks_of(shapes, gaps, [word[0] == "A" for word in shapes])
    space, period = code(~alphabet.space), code(~alphabet.period)
    ends = {gap: period + space if is_stop(gap) else space for gap in set(gaps)}
    edges = list(accumulate(map(len, parts)))
    spelt = [read[start:stop].translate(codes) for start, stop in zip(edges[::2], edges[1::2], strict=False)]
    ids = to_ids("".join([word + ends[gap] for word, gap in zip(spelt, gaps[1:], strict=True)])[:-1])
    placed, at = no_marks(len(ids)), 0
    for word, gap, mark in zip(spelt, gaps[1:], marks, strict=True):
        placed[at + len(word)] = mark
        at += len(word) + len(ends[gap])
    sources = partial(offsets_of, text, letters)

    def write(solution: Solution) -> tuple[str, Offsets]:
        return solution.substituted(text, letters), sources

    homophonic = homophonic or len(names) > alphabet.space
    ranks = b"" if homophonic else ranks_of(names, alphabet)
    cipher = Cipher(ids, placed, len(names), alphabet.space, True, homophonic, ranks)
    overhead = stray_cost(census, [*letters, "."]) + 3 * shape.count("aA")
    return Puzzle("words", cipher, names, sources, write, overhead, _oddness(shapes) + 5 * gaps[1:-1].count("."))
