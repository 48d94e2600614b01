"""What people bring besides a clean substitution. Confidence is calibrated on these too, readable or not."""

import base64
import html
import string
import urllib.parse
from collections.abc import Callable
from itertools import cycle, pairwise

from unriddle.decipher.families.substitution.enciphering import substituted
from unriddle.kernels.transcription import differences
from unriddle.layouts.course import Course
from unriddle.layouts.layout import Layout
from unriddle.layouts.tokens import Tokens
from unriddle.layouts.unspaced import Unspaced
from unriddle.layouts.words import Words
from unriddle.text.alphabet import capital
from unriddle.train.trials import Maker, Source, Trial, words
from unriddle.unshuffling.shuffling import shuffle

_CODES: tuple[Callable[[str], str], ...] = (
    lambda text: base64.b64encode(text.encode()).decode(),
    lambda text: base64.b32encode(text.encode()).decode(),
    lambda text: text.encode().hex(),
    lambda text: text.encode().hex(" "),
    lambda text: " ".join(f"{byte:08b}" for byte in text.encode()),
    lambda text: "".join(f"&#{ord(char)};" for char in text),
    lambda text: "".join(f"(cid:{ord(char) * 7 % 251})" for char in text),
    lambda text: html.escape(text).replace(" ", "&nbsp;"),
    lambda text: " ".join(f"{ord(char) % 31:b}" for char in text).translate(str.maketrans("01", ".-")),
    lambda text: "-".join(str(ord(char)) for char in text),
    urllib.parse.quote,
    lambda text: text[::-1],
)
_BARE_LAYOUTS: tuple[type[Layout], ...] = (Course, Unspaced)
_LEET = dict(zip("oieast", "013457", strict=True))


def _shifted(text: str, source: Source, shifts: list[int]) -> str:
    """Each letter moved on by the next of the shifts, which go round."""
    alphabet, stream = source.alphabet.letters, cycle(shifts)

    def moved(char: str) -> str:
        if char.lower() not in alphabet:
            return char
        letter = alphabet[(alphabet.index(char.lower()) + next(stream)) % len(alphabet)]
        return capital(letter) if char.isupper() else letter

    return "".join(map(moved, text))


def _by_any_key(text: str, source: Source) -> str:
    """Under a random key or a shift."""
    if source.rng.random() < 0.5:
        return source.enciphered(text)
    return _shifted(text, source, [source.rng.randrange(1, source.alphabet.space)])


def _with_slips(text: str, source: Source, share: float) -> str:
    rng = source.rng
    return "".join(
        rng.choice(source.alphabet.letters) if char.islower() and rng.random() < share else char for char in text
    )


def _random_string(source: Source, length: int) -> str:
    return "".join(source.rng.choices(source.rng.choice([source.alphabet.letters, "0123456789abcdef"]), k=length))


def _plain(source: Source, length: int) -> Trial:
    truth = _with_slips(source.passage(length), source, 0.03)
    if source.rng.random() < 0.2:
        truth += f" https://example.org/{_random_string(source, 12)}"
    return Trial("decode", truth, truth, units=list)


def _shift(source: Source, length: int) -> Trial:
    layout = source.rng.choice(_BARE_LAYOUTS)
    truth = source.passage(length, layout, stops=False)
    return Trial("decode", _shifted(truth, source, [source.rng.randrange(1, source.alphabet.space)]), truth)


def _misspelt(source: Source, length: int) -> Trial:
    """Like old spelling or dialect: the right key gives words that the lexicon lacks."""
    truth = _with_slips(source.passage(length), source, source.rng.uniform(0.01, 0.1))
    return Trial("decode", _by_any_key(truth, source), truth)


def _repeated(source: Source, length: int) -> Trial:
    truth = "\n".join([source.passage(length)] * source.rng.randint(2, 20))
    return Trial("decode", truth if source.rng.random() < 0.3 else source.enciphered(truth), truth)


def _refrain(source: Source, length: int) -> Trial:
    """Like a saying: a few words come back."""
    words = source.passage(length, Course, stops=False).split()
    refrain = words[: source.rng.randint(1, 3)]
    for _ in range(source.rng.randint(1, 3)):
        at = source.rng.randint(len(refrain), len(words))
        words[at:at] = refrain
    truth = " ".join(words)
    return Trial("decode", source.enciphered(truth, Words if source.rng.random() < 0.4 else Unspaced), truth)


def _flag(source: Source, length: int) -> Trial:
    rng = source.rng
    body = "_".join(source.passage(rng.randint(8, 25), Course, stops=False).split())
    share = rng.choice([0, 0.3, 0.7])
    body = "".join(_LEET.get(char, char) if rng.random() < share else char for char in body)
    body += f"_{_random_string(source, 8)}" * (rng.random() < 0.5)
    prefix = "".join(rng.choices(source.alphabet.letters, k=rng.randint(0, 5))) + rng.choice(["CTF", "ctf", "flag"])
    flag, shift = f"{prefix}{{{body}}}", [rng.randrange(1, source.alphabet.space)]
    if length > 100:
        truth = f"{source.passage(length)} {flag}"
        return Trial("decode", _by_any_key(truth, source), truth, units=list)
    text = f"{prefix}{{{_shifted(body, source, shift)}}}" if rng.random() < 0.25 else _shifted(flag, source, shift)
    return Trial("decode", text, flag, units=list)


def _with_table(source: Source, length: int) -> Trial:
    """Numbers that are just numbers."""
    numbers = " ".join(str(source.rng.randrange(2000)) for _ in range(source.rng.randint(5, length // 4 + 5)))
    truth = f"{source.passage(length)}\n{numbers}"
    return Trial("decode", _by_any_key(truth, source), truth)


def _many_keys(source: Source, length: int) -> Trial:
    """Pieces under keys of their own, or in clear, or under the first key with two letters exchanged."""
    rng, letters, truth = source.rng, source.alphabet.letters, source.passage(length)
    cuts = [0, *sorted(rng.sample(range(len(truth)), rng.randint(1, 4))), len(truth)]
    whole, pair = source.enciphered(truth), "".join(rng.sample(letters, 2))
    other = rng.choice([truth, truth, whole.translate(str.maketrans(pair, pair[::-1])), ""])
    if other in (truth, "") and rng.random() < 0.5:  # a few words only
        start = rng.randrange(len(truth))
        cuts = [0, start, start + rng.randint(10, 40), len(truth)]
    pieces = [
        whole[a:b] if not at % 2 and (other or not at) else other[a:b] or substituted(truth[a:b], letters, rng)
        for at, (a, b) in enumerate(pairwise(cuts))
    ]
    if len(differences(whole.encode(), "".join(pieces).encode())) < 4:
        return Trial("decode", whole, truth)  # nothing could tell so few letters from slips
    return Trial("decode", "".join(pieces), truth)


def _damaged(source: Source, length: int) -> Trial:
    """A number cipher with unreadable symbols and nulls."""
    rng, truth = source.rng, source.passage(length, Tokens)
    unreadable, nulls = (rng.choice([0, rng.uniform(0, 0.08)]) for _ in range(2))
    tokens = []
    for token in source.enciphered(truth, Tokens).split():
        tokens.append("?" if rng.random() < unreadable else str(100 + int(token)))
        tokens += [str(rng.randint(200, 202))] * (rng.random() < nulls)
    return Trial("decode", " ".join(tokens), truth)


def _coded(source: Source, length: int) -> Trial:
    rng, truth = source.rng, source.passage(length)
    text = truth if rng.random() < 0.6 else _by_any_key(truth, source)
    for code in rng.sample(_CODES, rng.choice([1, 1, 2])):
        text = code(text)
    title = f"{source.passage(rng.randint(5, 40))}\n" * (rng.random() < 0.4)
    return Trial("decode", title + text[:3000], title + truth, units=list)


def _all_characters(source: Source, length: int) -> Trial:
    truth, symbols = source.passage(length), string.printable[:95]
    key = source.rng.sample(symbols, len(symbols)) if source.rng.random() < 0.6 else [*symbols[1:], symbols[0]]
    return Trial("decode", truth.translate(str.maketrans(symbols, "".join(key))), truth, units=list)


def _other_cipher(source: Source, length: int) -> Trial:
    """A periodic key, up to a one-time pad; or moved letters, perhaps under a substitution."""
    rng, size = source.rng, source.alphabet.space
    layout = rng.choice(_BARE_LAYOUTS)
    truth = source.passage(length, layout, stops=False)
    width = rng.randint(2, 12)
    text = rng.choice(
        [
            _shifted(truth, source, rng.sample(range(size), min(width, size))),
            _shifted(truth, source, rng.choices(range(size), k=len(truth))),
            "".join(truth[column::width] for column in rng.sample(range(width), width)),
            source.enciphered(shuffle(truth, rng, None)),
        ]
    )
    return Trial("decode", layout.typeset(text, source.alphabet) if rng.random() < 0.6 else text, truth)


def _noise(source: Source, length: int) -> Trial:
    most = source.rng.randint(10, 80)
    return Trial("decode", " ".join(str(source.rng.randint(1, most)) for _ in range(length)), source.passage(length))


def _not_shuffled(source: Source, length: int) -> Trial:
    """Given to `unshuffle`: plain text, or a cryptogram."""
    truth = source.passage(length)
    return Trial("unshuffle", truth if source.rng.random() < 0.5 else source.enciphered(truth), truth, units=words)


MESSY: dict[str, Maker] = {
    "plain": _plain,
    "shift": _shift,
    "misspelt": _misspelt,
    "repeated": _repeated,
    "refrain": _refrain,
    "flag": _flag,
    "table": _with_table,
    "many-keys": _many_keys,
    "damaged": _damaged,
    "coded": _coded,
    "all-characters": _all_characters,
    "other-cipher": _other_cipher,
    "noise": _noise,
    "not-shuffled": _not_shuffled,
}
