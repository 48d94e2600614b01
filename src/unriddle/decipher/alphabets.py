"""A substitution's key as solvers write it: two alphabets, and the rule or the keyword that made them."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from unriddle.kernels.cipher import UNMAPPED
from unriddle.lm.pack import Pack
from unriddle.results import Step
from unriddle.text.alphabet import Alphabet, capital

UNKNOWN = "?"
K1, K2, K3 = KEYINGS = "K1", "K2", "K3"  # the plain alphabet is keyed, the cipher alphabet, or both with one word
FEWEST_FOR_A_RULE, FEWEST_FOR_A_WORD = 3, 9  # letters of the key that must be known
IN_ORDER_SPREADS = 2.8  # by which more neighbours must go to neighbours than by chance, for a keyword to be looked for
WORD_MARGIN = 4.0  # a word that is this much rarer than another that fits is passed over
LONGEST_PHRASE = 15  # in distinct letters


def keyed_alphabet(word: bytes, size: int, *, continuing: bool = False) -> bytes:
    """The word's distinct letters, and then the others in order: from the first or, if `continuing`, from its last."""
    start = bytes(dict.fromkeys(word))[-1] if continuing else 0
    return bytes(dict.fromkeys([*word, *range(start, size), *range(start)]))


def keyed_row(keyed: bytes, keying: str, shift: int) -> bytes:
    """The cipher letter under each plain letter, when the cipher alphabet is slid by `shift`."""
    straight = bytes(range(len(keyed)))
    plain, cipher = {K1: (keyed, straight), K2: (straight, keyed), K3: (keyed, keyed)}[keying]
    return bytes(cipher[(plain.index(letter) + shift) % len(keyed)] for letter in straight)


def _inverse(row: bytes) -> bytes:
    return bytes(row.index(letter) if letter in row else UNMAPPED for letter in range(len(row)))


def _known(row: bytes) -> list[tuple[int, int]]:
    return [(plain, cipher) for plain, cipher in enumerate(row) if cipher != UNMAPPED]


def _by_rule(row: bytes) -> tuple[dict[str, Any], bytes] | None:
    size, ((plain, cipher), *others) = len(row), _known(row)
    for step in (1, size - 1, *range(2, size - 1)):
        shift = (cipher - step * plain) % size
        if all((step * a + shift) % size == b for a, b in others) and math.gcd(step, size) == 1:
            name = "caesar" if step == 1 else "atbash" if step == shift == size - 1 else "affine"
            rule = {"rule": name, **({} if name == "atbash" else {"key": shift if step == 1 else f"{step},{shift}"})}
            return rule, bytes((step * each + shift) % size for each in range(size))
    return None


def _is_orderly(row: bytes) -> bool:
    """Whether it has runs of the alphabet, as a keyword leaves. Scanning the lexicon is slow, and few keys need it."""
    pairs = list(pairwise(_known(row)))
    by_chance = sum(c - a + 1 for (a, _), (c, _) in pairs) / (len(row) - 1)
    in_order = sum(0 < (d - b) % len(row) <= c - a + 1 for (a, b), (c, d) in pairs)
    return in_order > by_chance + IN_ORDER_SPREADS * math.sqrt(by_chance)


def _by_word(row: bytes, pack: Pack) -> tuple[dict[str, Any], bytes] | None:
    """Where other words fit nearly as well, only the letters on which they agree are filled in."""
    from unriddle.lm.word_list import keywords_of

    fits = sorted(keywords_of(pack.scorer, pack.anagrams.words, row))
    rows = [
        keyed_row(keyed_alphabet(word, len(row), continuing=continuing), KEYINGS[keying], shift)
        for cost, continuing, keying, shift, word in fits
        if cost < fits[0][0] + WORD_MARGIN
    ]
    if not fits:
        return None
    agreed = bytes(column[0] if len({*column}) == 1 else UNMAPPED for column in zip(*rows, strict=True))
    return {"keyword": pack.alphabet.spell(fits[0][-1]).upper(), "keyed": KEYINGS[fits[0][2]]}, agreed


def _phrases(row: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """The openings, of any turn of a row, that make all the rest of it; each with its length and the whole row."""
    for turn in range(len(row)):
        turned = row[turn:] + row[:turn]
        for length in range(2, min(LONGEST_PHRASE, (turned + bytes([UNMAPPED])).index(UNMAPPED)) + 1):
            for continuing in (False, True):
                whole = keyed_alphabet(turned[:length], len(row), continuing=continuing)
                if (
                    all(whole[at] == letter for at, letter in _known(turned))
                    and len(_known(turned[length:])) >= FEWEST_FOR_A_WORD
                ):
                    yield length, turned[:length], whole[-turn:] + whole[:-turn]


def _by_phrase(row: bytes, pack: Pack) -> tuple[dict[str, Any], bytes] | None:
    """For a keyword that the lexicon lacks, if the text shows all its letters. It is given without its repeats."""
    found = [(*each, K2) for each in _phrases(row)] + [(*each, K1) for each in _phrases(_inverse(row))]
    if not found:
        return None
    _, letters, whole, keying = min(found)
    return {"keyword": pack.alphabet.spell(letters).upper(), "keyed": keying}, _inverse(
        whole
    ) if keying == K1 else whole


def row_of(key: Mapping[str, str], alphabet: Alphabet) -> bytes | None:
    """The cipher letter for each plain one; None unless the key gives letters for letters, one to one."""
    places = {letter: at for at, letter in enumerate(alphabet.letters)}
    sources = {plain: name for name, plain in key.items()}
    if len(sources) < len(key) or not places.keys() >= {*key, *sources}:
        return None
    return bytes(places[sources[letter]] if letter in sources else UNMAPPED for letter in places)


def written(row: bytes, alphabet: Alphabet) -> dict[str, str]:
    cipher = "".join(UNKNOWN if each == UNMAPPED else capital(alphabet.letters[each]) for each in row)
    return {"plain_alphabet": alphabet.letters, "cipher_alphabet": cipher}


def with_alphabets(step: Step, pack: Pack) -> Step:
    """A step with one key of letters gains its two alphabets, and whatever made them."""
    keys = step.get("keys", ())
    if len(keys) != 1 or "cipher_alphabet" in step or not keys[0] or (row := row_of(keys[0], pack.alphabet)) is None:
        return step
    known = len(keys[0])
    found = _by_rule(row) if known >= FEWEST_FOR_A_RULE else None
    if not found and known >= FEWEST_FOR_A_WORD and (_is_orderly(row) or _is_orderly(_inverse(row))):
        found = _by_word(row, pack) or _by_phrase(row, pack)
    origin, row = found or ({}, row)
    return {**step, **written(row, pack.alphabet), **origin}


def whole_key(step: Step, number: int) -> dict[str, str]:
    """One of a step's keys, with the letters that only its alphabets show."""
    pairs = zip(step.get("cipher_alphabet", "").lower(), step.get("plain_alphabet", ""), strict=False)
    return {cipher: plain for cipher, plain in pairs if cipher != UNKNOWN} | dict(step["keys"][number])
