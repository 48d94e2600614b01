"""Making substitution puzzles."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from unriddle.decipher.alphabets import K1, K2, K3, keyed_alphabet, keyed_row, written
from unriddle.decipher.families.substitution.key import NAME
from unriddle.decipher.kind import Puzzle, Recipe
from unriddle.errors import InputError
from unriddle.layouts.layout import Layout
from unriddle.results import Step
from unriddle.text.alphabet import Alphabet, capital, small

LETTERS_A_HOMOPHONE, FEWEST_EXTRA, MOST_HOMOPHONES = 8, 6, 90


def mapped(text: str, symbols: str, key: str) -> str:
    """The text with each of the symbols replaced by its character of the key. Capitals follow their small letters."""
    pairs = dict(zip(symbols, key, strict=True))
    return text.translate(str.maketrans({capital(a): capital(b) for a, b in pairs.items() if capital(a) != a} | pairs))


def random_key(symbols: str, rng: random.Random) -> str:
    return "".join(rng.sample(symbols, len(symbols)))


def step_of_row(row: bytes, alphabet: Alphabet) -> Step:
    """For the cipher letter under each plain one."""
    key = dict(zip(alphabet.spell(row), alphabet.letters, strict=True))
    return {"cipher": NAME, "layout": "words", "keys": [key], "breakpoints": [], **written(row, alphabet)}


def steps_for_key(key: str, alphabet: Alphabet) -> list[Step]:
    """A number is a shift. Letters are the cipher alphabet or its keyword, which may key the plain one, or both."""
    size, word = alphabet.space, alphabet.only_letters(alphabet.ids(alphabet.reduce(key)))
    if key.strip().removeprefix("-").isdecimal():
        return [step_of_row(bytes((letter + int(key)) % size for letter in range(size)), alphabet)]
    if not word:
        raise InputError(f"the key {key!r:.40} has no letters of the alphabet")
    if len(word) == len({*word}) == size:
        return [step_of_row(keyed_row(word, keying, 0), alphabet) for keying in (K2, K1)]
    return [
        {
            **step_of_row(keyed_row(keyed_alphabet(word, size, continuing=continuing), keying, shift), alphabet),
            "keyword": alphabet.spell(word).upper(),
            "keyed": keying,
        }
        for shift in range(size)
        for continuing in (False, True)
        for keying in (K2, K1, K3)
        if shift or keying != K3
    ]


def under_keys(plain: str, keys: Sequence[tuple[int, str]], layout: type[Layout], alphabet: Alphabet) -> Puzzle:
    """Each key has where it starts in the plain form, and the cipher symbol for each that the layout enciphers."""
    symbols, edges = layout.enciphered_symbols(alphabet), [*(start for start, _ in keys), len(plain)]
    sides = [plain[start:stop] for start, stop in pairwise(edges)]
    hidden = "".join(mapped(side, symbols, key) for side, (_, key) in zip(sides, keys, strict=True))
    shown, starts = [], []
    for side, (start, key) in zip(sides, keys, strict=True):
        used = {*map(small, set(side))}
        if pairs := {layout.typeset(a, alphabet).lower(): b for a, b in zip(key, symbols, strict=True) if b in used}:
            first = start + next(at for at, char in enumerate(side) if small(char) in symbols)
            shown.append(pairs)
            starts.append(
                first
                and len(layout.typeset(hidden[: first + 1], alphabet)) - len(layout.typeset(hidden[first], alphabet))
            )
    step = {"cipher": NAME, "layout": layout.name, "keys": shown, "breakpoints": starts[1:]}
    if len(keys) == 1 and symbols == alphabet.letters and not layout.open_ended:
        step |= written(alphabet.ids(keys[0][1]), alphabet)
    return Puzzle(layout.typeset(hidden, alphabet), step)


def _homophones(letters: str, rng: random.Random) -> list[int]:
    """A number for each letter; the commoner letters have more to choose from."""
    counts = Counter(letters)
    shares = Counter(counts.keys())
    wanted = min(max(len(letters) // LETTERS_A_HOMOPHONE, len(counts) + FEWEST_EXTRA), MOST_HOMOPHONES)
    for _ in range(wanted - len(counts) if counts else 0):
        shares[max(counts, key=lambda letter: counts[letter] / shares[letter])] += 1
    numbers = rng.sample(range(shares.total()), shares.total())
    owned = {letter: [numbers.pop() for _ in range(share)] for letter, share in shares.items()}
    return [rng.choice(owned[letter]) for letter in letters]


def _under_homophones(sides: Sequence[str], layout: type[Layout], rng: random.Random) -> Puzzle:
    chosen, typeset = [_homophones(side, rng) for side in sides], layout.typeset_homophones
    numbers = [number for own in chosen for number in own]
    keys = [
        {typeset([number]): letter for number, letter in dict(zip(own, side, strict=True)).items()}
        for own, side in zip(chosen, sides, strict=True)
    ]
    starts = [len(typeset(numbers[: at + 1])) - len(typeset([numbers[at]])) for at in accumulate(map(len, sides[:-1]))]
    variant = {} if layout.open_ended else {"variant": {"visible": True}}
    return Puzzle(
        typeset(numbers), {"cipher": NAME, "layout": layout.name, **variant, "keys": keys, "breakpoints": starts}
    )


def plain_form(text: str, recipe: Recipe) -> str:
    plain = recipe.layout.plain_form(text, recipe.pack.alphabet)
    if not recipe.pack.alphabet.reduce(plain).strip(" ."):
        raise InputError("the text has no letters to encipher")
    return plain


def under_step(text: str, step: Step, recipe: Recipe) -> Puzzle:
    """For a step with both alphabets. Where the layout enciphers spaces and periods, these stand for themselves."""
    alphabet, layout = recipe.pack.alphabet, recipe.layout
    key = step["cipher_alphabet"].lower() + layout.enciphered_symbols(alphabet)[alphabet.space :]
    made = under_keys(plain_form(text, recipe), [(0, key)], layout, alphabet)
    return Puzzle(made.text, {**made.step, **{name: step[name] for name in ("keyword", "keyed") if name in step}})


def encipher(text: str, recipe: Recipe) -> Puzzle:
    alphabet, layout, rng, plain = recipe.pack.alphabet, recipe.layout, recipe.rng, plain_form(text, recipe)
    if recipe.key is not None:
        if recipe.change is not False or recipe.homophonic:
            raise InputError("--key is one simple key, and does not go with --breakpoint or --homophonic")
        return under_step(text, steps_for_key(recipe.key, alphabet)[0], recipe)
    at = rng.randint(0, len(plain)) if recipe.change is True else int(recipe.change)
    if at > len(plain):
        raise InputError(f"the breakpoint {at} is past the end of the {len(plain)} symbols")
    if recipe.homophonic:
        return _under_homophones([side for side in (plain[:at], plain[at:]) if side], layout, rng)
    keys = [(start, random_key(layout.enciphered_symbols(alphabet), rng)) for start in (0, at)]
    return under_keys(plain, keys[not at :], layout, alphabet)
