"""The `unspaced` layout: blanks mean nothing, and the word spaces are restored."""

from bisect import bisect_right
from collections import Counter
from functools import partial

from unriddle.text.alphabet import APOSTROPHES, Alphabet
from unriddle.text.cipher import MAX_HOMOPHONES, Cipher
from unriddle.text.flags import BRACES, letter_codes, with_stand_ins
from unriddle.text.puzzle import (
    Offsets,
    Puzzle,
    Solution,
    cipher_letters,
    no_marks,
    offsets_of,
    ranks_of,
    stray_cost,
    to_ids,
)

UNSPACED_COST, VISIBLE_COST, CUT_COST = 4.0, 3.0, 1.5
BLANK_COST = 3.0  # for each blank that does not part groups of one size

_OPENING = "([\u201c\u00ab\u00bf\u00a1$*"
_JOINING = APOSTROPHES + "-=_/{"


def _blanks_cost(text: str) -> float:
    groups = Counter(len(group) for line in text.splitlines() for group in line.split()[:-1])
    irregular = groups.total() - max(groups.values(), default=0)
    return BLANK_COST * (groups.total() if irregular > groups.total() / 4 else irregular + bool(groups))


def _space_offsets(text: str, between: range) -> list[int]:
    """Where spaces go among the characters that stand, unenciphered, between two words."""
    gap = text[between.start : between.stop]
    if any(char.isdigit() for char in gap):
        return [between.start + (gap[0] in ".,;:!?"), between.stop]
    if len(gap) == 1 and gap in _JOINING:
        return []
    return [between.start + len(gap.rstrip(_OPENING))]


def unspaced(text: str, alphabet: Alphabet, homophonic: bool, *, visible: bool = False) -> Puzzle | None:
    """The cipher symbols are the letters or, with `visible`, all visible characters, capitals being distinct."""
    census = Counter(text)
    letters = cipher_letters(census, alphabet)
    if visible:
        everything = {char: char for char in census if not char.isspace()}
        if len(everything) == len(set(letters.values())):
            return None
        letters = everything
    names = list(dict.fromkeys(letters.values()))
    if not 0 < len(names) <= MAX_HOMOPHONES:
        return None
    numbers = {name: at for at, name in enumerate(names)}
    codes = letter_codes({char: numbers[name] for char, name in letters.items()}, alphabet)
    read = "".join((text if visible else with_stand_ins(text)).split())
    ids = to_ids(read.translate(codes))

    def write(solution: Solution) -> tuple[str, Offsets]:
        packed = "".join(solution.substituted(text, letters).split())
        cuts = solution.word_starts(alphabet.space)
        if len(letters) < len(set(read)):  # some characters are not symbols, so positions and offsets differ
            offsets = [at for at, char in enumerate(read) for _ in codes[ord(char)]]
            flags = {at for flag in BRACES.finditer(packed) for at in range(*flag.span())}
            gaps = [range(offsets[at - 1] + 1, offsets[at]) for at in cuts if offsets[at] not in flags]
            cuts = [cut for gap in gaps if gap.start <= gap.stop for cut in _space_offsets(packed, gap)]
        plaintext = " ".join([packed[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True)])
        return plaintext, lambda: [at + bisect_right(cuts, at) for at in offsets_of(read, letters)]

    homophonic = homophonic or len(names) > alphabet.space
    ranks = b"" if homophonic else ranks_of(names, alphabet)
    cipher = Cipher(ids, no_marks(len(ids)), len(names), alphabet.space, False, homophonic, ranks, cut_cost=CUT_COST)
    mixed = min(sum(n for char, n in census.items() if test(char)) for test in (str.isupper, str.islower))
    overhead = (
        UNSPACED_COST + _blanks_cost(text) + (VISIBLE_COST if visible else stray_cost(census, letters) + 2 * mixed)
    )
    return Puzzle("unspaced", cipher, names, partial(offsets_of, text, letters), write, overhead)
