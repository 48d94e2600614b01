"""A line on what a text that could not be read looks like."""

from collections import Counter
from collections.abc import Sequence

from unriddle import tuning
from unriddle.decipher.answer import Answer
from unriddle.decipher.codes import CODES
from unriddle.decipher.codes.code import NotText, checked
from unriddle.decipher.families.substitution.plausibility import surprise
from unriddle.lm.pack import Pack
from unriddle.ranking.probability import cost_of, probabilities

LOOKED_AT = 5000  # characters
LONGEST_PERIOD = 20
UNEVEN = 0.6  # how far from noise towards the language the index of coincidence is when counts look like prose
SHUFFLED_SURPRISE = 5.0  # up to which counts are the language's own
PARTLY_READ = 0.15  # of a text that reads as language

SHORTEST_CODE = 16  # characters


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


def _code_of_other_bytes(text: str) -> str:
    """The code that a text is in, if it is a well-formed one of bytes that are not text."""
    text = text.strip()
    for code in CODES:
        for guess in code.guesses(text) if len(text) >= SHORTEST_CODE and code.looks_typical(text) else ():
            try:
                checked(code.undo(text, guess.settings))
            except NotText:
                return code.name
            except ValueError:
                continue
    return ""


def diagnosis(answer: Answer) -> str:
    pack, layer = answer.pack, answer.layer
    language = "English" if pack.language == "en" else "the pack's language"
    codes = [step["cipher"] for step in layer.steps if step["cipher"] in {code.name for code in CODES}]
    return f"under {' and '.join(codes)}, " * bool(codes) + _verdict(answer, language)


def _verdict(answer: Answer, language: str) -> str:
    pack = answer.pack
    if code := _code_of_other_bytes(answer.layout.text):
        return f"it is {code}, of bytes that are not text: perhaps a hash, a file, or a modern cipher"
    if answer.hypothesis.margin > tuning.CONVINCING_MARGIN and PARTLY_READ < answer.explained_share < 1 - PARTLY_READ:
        return (
            f"only part of it reads as {language}: perhaps it has several keys, or passages in clear;"
            " try each part alone"
        )
    return _by_counts(answer, pack, language)
