"""What people bring besides a clean substitution. Confidence is calibrated on these too, readable or not."""

import base64
import re
from collections import defaultdict
from itertools import cycle, pairwise

from unriddle.decipher.families.substitution.enciphering import mapped, random_key
from unriddle.kernels.transcription import differences
from unriddle.layouts.course import Course
from unriddle.layouts.layout import Layout
from unriddle.layouts.unspaced import Unspaced
from unriddle.layouts.words import Words
from unriddle.text.alphabet import capital
from unriddle.train.trials import CLEAN, Maker, Source, Trial, words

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
        whole[a:b]
        if not at % 2 and (other or not at)
        else other[a:b] or mapped(truth[a:b], letters, random_key(letters, rng))
        for at, (a, b) in enumerate(pairwise(cuts))
    ]
    if len(differences(whole.encode(), "".join(pieces).encode())) < 4:
        return Trial("decode", whole, truth)  # nothing could tell so few letters from slips
    return Trial("decode", "".join(pieces), truth)


def _titled(source: Source, length: int) -> Trial:
    """A code or a cipher under a title in clear."""
    inner, title = (
        CLEAN[source.rng.choice(["layers", "unspaced", "periodic"])](source, length),
        source.passage(source.rng.randint(5, 40)),
    )
    return Trial("decode", f"{title}\n\n{inner.text}", f"{title}\n\n{inner.truth}")


def _other_bytes(source: Source, length: int) -> Trial:
    data = source.rng.randbytes(length)
    return Trial("decode", source.rng.choice([data.hex(), base64.b64encode(data).decode()]), source.passage(length))


def _other_cipher(source: Source, length: int) -> Trial:
    """Kinds that cannot be read: a one-time pad, a key on pairs of letters, and letters in any order at all."""
    rng, letters = source.rng, source.alphabet.letters
    layout = rng.choice(_BARE_LAYOUTS)
    truth = source.passage(length, layout, stops=False)
    pairs = defaultdict[str, str](lambda: "".join(rng.choices(letters, k=2)))
    text = rng.choice(
        [
            _shifted(truth, source, rng.choices(range(len(letters)), k=len(truth))),
            re.sub(r"\w\w", lambda pair: pairs[pair[0]], truth),
            "".join(rng.sample(truth, len(truth))),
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
    "titled": _titled,
    "other-bytes": _other_bytes,
    "other-cipher": _other_cipher,
    "noise": _noise,
    "not-shuffled": _not_shuffled,
}
