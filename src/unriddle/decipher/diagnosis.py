"""A line on what a text that could not be read looks like."""

from collections import Counter
from collections.abc import Sequence

from unriddle import tuning
from unriddle.decipher.answer import Answer
from unriddle.decipher.codes import CODES
from unriddle.decipher.codes.code import NotText, checked
from unriddle.decipher.families.substitution.plausibility import surprise
from unriddle.decipher.periods import coincidence, is_uneven, likely_periods
from unriddle.lm.pack import ENGLISH, Pack
from unriddle.options import MAX_PERIOD

LOOKED_AT = 5000  # characters
SHUFFLED_SURPRISE = 5.0  # up to which counts are the language's own
PARTLY_READ = 0.15  # of a text that reads as language
SHORTEST_CODE = 16  # characters
FEWEST_FOR_PAIRS, FEWEST_FOR_A_SQUARE = 100, 250  # letters
PAIRED = 1.5  # how much oftener pairs repeat in step than out of step, when the cipher takes letters in pairs


def _code_of_other_bytes(text: str) -> str:
    """The code that a text is in, if it is a well-formed one of bytes that are not text."""
    for code in CODES:
        for guess in code.guesses(text) if len(text) >= SHORTEST_CODE and code.looks_typical(text) else ():
            try:
                checked(code.undo(text, guess.settings))
            except NotText:
                return code.name
            except ValueError:
                continue
    return ""


def _by_pairs(symbols: Sequence[int], pack: Pack) -> str:
    """For the ciphers that work on pairs of letters or on a square; else nothing."""
    in_step, out_of_step = (
        [a * 1000 + b for a, b in zip(symbols[start::2], symbols[start + 1 :: 2], strict=False)] for start in (0, 1)
    )
    kinds, doubled = len(set(symbols)), sum(pair // 1000 == pair % 1000 for pair in in_step)
    if len(symbols) < FEWEST_FOR_PAIRS:
        return ""
    if kinds in (5, 6):
        return f"it has only {kinds} symbols: perhaps ADFGX or ADFGVX, which is a Polybius square and a transposition"
    if coincidence(in_step) > PAIRED * coincidence(out_of_step):
        if not doubled:
            return "its letters go in pairs, and no pair is a double: perhaps a Playfair cipher"
        return "its letters go in pairs: perhaps a Hill, two-square or four-square cipher"
    if kinds == pack.alphabet.space - 1 and len(symbols) >= FEWEST_FOR_A_SQUARE and not is_uneven(symbols, pack):
        return "it lacks just one letter of the alphabet: perhaps a bifid cipher, or another that uses a square"
    return ""


def _by_counts(answer: Answer, pack: Pack, language: str) -> str:
    symbols = [symbol for symbol in answer.layout.cipher.ids[:LOOKED_AT] if symbol >= 0]
    own = Counter(pack.alphabet.reduce(answer.layout.text[:LOOKED_AT]))
    counts = [own[letter] for letter in pack.alphabet.letters]
    if 2 * sum(counts) > len(symbols) and surprise(counts, pack.letter_costs) < SHUFFLED_SURPRISE:
        return f"the letters are as common as in {language}: perhaps a double transposition, or another of a rare kind"
    periods = likely_periods(symbols, MAX_PERIOD, pack)
    if periods and not is_uneven(symbols, pack):
        return f"the symbols' counts repeat every {periods[0]} places: perhaps a periodic key with alphabets of its own"
    if by_pairs := _by_pairs(symbols, pack):
        return by_pairs
    if is_uneven(symbols, pack):
        return (
            "the symbols are as uneven as a language's letters: perhaps a language that no installed pack knows,"
            " or a substitution together with another step"
        )
    return (
        "the symbols are about equally common: perhaps a key that never repeats, as in a running key,"
        " Solitaire or a rotor machine; or random data"
    )


def _verdict(answer: Answer) -> str:
    language = "English" if answer.pack.language == ENGLISH else "the pack's language"
    if code := _code_of_other_bytes(answer.layout.text.strip()):
        return f"it is {code}, of bytes that are not text: perhaps a hash, a file, or a modern cipher"
    if answer.hypothesis.margin > tuning.CONVINCING_MARGIN and PARTLY_READ < answer.explained_share < 1 - PARTLY_READ:
        return f"only part of it reads as {language}: perhaps the rest is another cipher; try that part alone"
    return _by_counts(answer, answer.pack, language)


def diagnosis(answer: Answer) -> str:
    """`answer` reads the innermost text that is known for sure, and guesses at no further step."""
    codes = [step["cipher"] for step in answer.layer.steps]
    return f"under {' and '.join(codes)}, " * bool(codes) + _verdict(answer)
