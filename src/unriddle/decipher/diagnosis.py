"""A line on what a text that could not be read looks like."""

import re
from collections import Counter
from collections.abc import Sequence

from unriddle import tuning
from unriddle.decipher.answer import Answer
from unriddle.decipher.families.substitution.plausibility import surprise
from unriddle.lm.pack import Pack
from unriddle.ranking.probability import cost_of, probabilities

LOOKED_AT = 5000  # characters
LONGEST_PERIOD = 20
UNEVEN = 0.6  # how far from noise towards the language the index of coincidence is when counts look like prose
SHUFFLED_SURPRISE = 5.0  # up to which counts are the language's own
PARTLY_READ = 0.15  # of a text that reads as language

_CODES = (
    (r"[-.\u00b7\u2013_/|\s]{12,}", "it is made of dots and dashes: perhaps Morse code"),
    (r"[01\s]{24,}", "it is made of zeros and ones: perhaps binary"),
    (r"(?:\(cid:\d+\)\s*){4,}", "it is made of the glyph numbers of a PDF's own font"),
    (r"(?:&#?\w+;\s*){4,}", "it is made of HTML entities"),
    (r"(?:%[0-9A-Fa-f]{2}[^%]{0,12}){4,}", "it has percent escapes: perhaps part of a web address"),
    (
        r"(?i)(?=[^a-f]{0,80}[a-f])(?=\D{0,80}\d)(?:(?:0x)?[0-9a-f]{2}[\s,:]*){12,}",
        "it is hexadecimal: perhaps bytes or a hash",
    ),
    (r"(?=\D{0,80}\d)(?:[A-Z2-7]{24,}=*\s*)+", "it looks like base32"),
    (
        r"(?=(?:[a-z0-9+/]{0,12}[A-Z]){6})(?=[^a-z]{0,40}[a-z])(?:[A-Za-z0-9+/]{24,}+[A-Za-z0-9+/\r\n]*+=*)",
        "it looks like base64",
    ),
)


def _coincidence(symbols: Sequence[int]) -> float:
    """The index of coincidence: the chance that two of the symbols are the same."""
    return sum(count * (count - 1) for count in Counter(symbols).values()) / max(len(symbols) * (len(symbols) - 1), 1)


def _by_counts(answer: Answer, pack: Pack, language: str) -> str:
    cipher, letters = answer.layout.cipher, pack.alphabet.letters
    symbols = [symbol for symbol in cipher.ids[:LOOKED_AT] if symbol >= 0]
    shares = probabilities(pack.unigram_costs[: len(letters)])
    own = Counter(pack.alphabet.reduce(answer.layout.text[:LOOKED_AT]))
    counts = [own[letter] for letter in letters]
    if 2 * sum(counts) > len(symbols) and surprise(counts, [*map(cost_of, shares)]) < SHUFFLED_SURPRISE:
        return f"the letters are as common as in {language}: perhaps a transposition, or shuffled words for unshuffle"
    noise, prose = 1 / max(cipher.symbols, len(letters)), sum(share * share for share in shares)
    uneven = noise + UNEVEN * (prose - noise)
    if _coincidence(symbols) > uneven:
        return (
            "the symbols are as uneven as a language's letters: perhaps another language, which --model reads,"
            " or a substitution together with another step"
        )
    for period in range(2, min(LONGEST_PERIOD, len(symbols) // 15) + 1):
        if sum(_coincidence(symbols[start::period]) for start in range(period)) / period > uneven:
            return f"the symbols' counts repeat every {period} places: perhaps a Vigenère cipher or the like"
    return "the symbols are about equally common: perhaps a cipher whose key keeps changing, or random data"


def diagnosis(answer: Answer) -> str:
    text, pack = answer.layout.text[:LOOKED_AT], answer.pack
    language = "English" if pack.language == "en" else "the pack's language"
    for pattern, verdict in _CODES:
        if 2 * sum(len(match[0]) for match in re.finditer(pattern, text)) > len(text):
            return f"{verdict}; undo that first"
    if answer.hypothesis.margin > tuning.CONVINCING_MARGIN and PARTLY_READ < answer.explained_share < 1 - PARTLY_READ:
        return (
            f"only part of it reads as {language}: perhaps it has several keys, or passages in clear;"
            " try each part alone"
        )
    return _by_counts(answer, pack, language)
