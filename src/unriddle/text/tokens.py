"""The `tokens` layout: each letter is a number, or another token, between separators."""

import re
from collections import Counter
from itertools import accumulate
from typing import Literal

from unriddle.text.alphabet import Alphabet
from unriddle.text.cipher import MAX_HOMOPHONES, NEVER_CUT, Cipher
from unriddle.text.marks import MAY_OPEN, is_stop
from unriddle.text.puzzle import Offsets, Puzzle, Solution, code, no_marks, stray_cost, to_ids
from unriddle.text.spaced import hidden_space_oddness
from unriddle.text.unspaced import BLANK_COST, CUT_COST

SEPARATORS = ",-/|"
TOKENS_COST = 3.0
LONGEST_WORDS = 12  # on average; if separators are rarer, they do not part words

_ALPHANUMERIC = re.compile(r"(\w+)")
_ANYTHING = re.compile(r"([^\s,/|]+)")  # Morse-like tokens, in which hyphens are ink


def token_pattern(text: str) -> re.Pattern[str]:
    """What a token looks like in this text, going by its opening."""
    ink = re.sub(r"[\s,/|-]", "", text[:2000])
    return _ALPHANUMERIC if 2 * sum(map(str.isalnum, ink)) > len(ink) else _ANYTHING


def _word_gaps(gaps: list[str], usual: str) -> set[str]:
    """The gaps that are more than the usual separator of letters, or a line wrapped after one."""
    wraps = {usual.strip(), ""} if usual != usual.strip() else {usual}
    return {gap for gap in set(gaps) if gap != usual and not ("\n" in gap and gap.strip() in wraps)}


def _ranks(names: list[str], alphabet: Alphabet) -> bytes:
    """Each token's place in the alphabet, if the tokens number its letters from 0 or 1."""
    if not all(name.isdecimal() and len(name) < 3 for name in names):
        return b""
    numbers = [int(name) for name in names]
    ranks = [number - (min(numbers) > 0) for number in numbers]
    return bytes(ranks) if max(ranks) < alphabet.space and len(set(ranks)) == len(ranks) else b""


def _look_like_code(names: list[str], count: int) -> bool:
    """The words of an ordinary cryptogram are tokens too, but they are of all lengths and seldom repeat."""
    if all(map(str.isdecimal, names)):
        return True
    lengths, ink = {*map(len, names)}, {*"".join(names)}
    return ((len(lengths) == 1 and max(lengths) <= 3) or len(ink) <= 4) and count >= max(1.5 * len(names), 8)


def tokens(
    text: str, alphabet: Alphabet, homophonic: bool, *, spaces: Literal["none", "separator", "token"] = "none"
) -> Puzzle | None:
    """`spaces` says what parts words: nothing, a special separator, or one of the tokens."""
    parts = token_pattern(text).split(text)
    found, gaps = parts[1::2], parts[2:-1:2]
    names = list(dict.fromkeys(found))
    span = alphabet.size if spaces == "token" else alphabet.space
    homophonic = homophonic or len(names) > span
    inline = Counter(gap for gap in gaps if "\n" not in gap)
    usual = inline.most_common(1)[0][0] if inline else "\n"
    parting = _word_gaps(gaps, usual)
    breaks = sum(gap in parting for gap in gaps)
    if not 0 < len(names) <= MAX_HOMOPHONES or (spaces == "token" and (homophonic or breaks)):
        return None
    if spaces == "separator" and (not breaks or len(found) > LONGEST_WORDS * (breaks + 1)):
        return None

    codes = {name: code(at) for at, name in enumerate(names)}
    space, period = code(~alphabet.space), code(~alphabet.period)
    fixed = {gap: period * is_stop(gap) + space for gap in parting if spaces == "separator"}
    symbols = "".join([codes[token] + fixed.get(gap, "") for token, gap in zip(found, [*gaps, ""], strict=True)])
    ids = to_ids(symbols)

    def write(solution: Solution) -> tuple[str, Offsets]:
        plaintext = alphabet.spell(solution.worded)
        return plaintext, lambda: [at for at, char in enumerate(plaintext) if spaces == "token" or char.isalpha()]

    ranks = b"" if homophonic or spaces == "token" else _ranks(names, alphabet)
    marks, cut_cost = no_marks(len(ids), MAY_OPEN * (spaces == "separator")), NEVER_CUT if fixed else CUT_COST
    cipher = Cipher(ids, marks, len(names), span, spaces != "none", homophonic, ranks, cut_cost=cut_cost)
    overhead = TOKENS_COST * (1 + (spaces == "token")) + BLANK_COST * breaks * (not fixed)
    overhead += stray_cost(Counter("".join(gaps)), SEPARATORS + usual)
    oddness = hidden_space_oddness(symbols) if spaces == "token" else 0

    def sources() -> list[int]:
        return list(accumulate(map(len, parts)))[:-1:2]

    return Puzzle("tokens", cipher, names, sources, write, overhead, oddness, not _look_like_code(names, len(found)))
