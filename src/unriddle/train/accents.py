"""Counting the table of `lm.accents`."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from unriddle.text.alphabet import Alphabet
from unriddle.text.orthography import LETTERS

MOST_WORDS = 8000
LEAST_SHARE = 0.02  # of a word's uses, for one way to write it
LEAST_ACCENTED = 0.005  # of all words; fewer are visitors from another language
CORPUS_WEIGHT = 0.3  # beside a word list, whose spelling is likelier to be today's


def count(texts: Iterable[str], word_list: Mapping[str, float], alphabet: Alphabet) -> dict[str, float]:
    """Empty for a language that has next to no accents."""
    seen = Counter(word for text in texts for word in re.findall(LETTERS, text.lower()))
    shares: defaultdict[str, float] = defaultdict(
        float, {word: share for word, share in word_list.items() if word.isalpha()}
    )
    weight = CORPUS_WEIGHT / max(seen.total(), 1)
    for word, times in seen.items():
        shares[word] += weight * times
    forms: dict[str, dict[str, float]] = defaultdict(dict)
    for word, share in shares.items():
        if all(map(alphabet.fold, word)):
            forms[alphabet.reduce(word)][word] = share
    accented = {plain: sum(own.values()) - own.get(plain, 0) for plain, own in forms.items()}
    if sum(accented.values()) < LEAST_ACCENTED * sum(shares.values()):
        return {}
    costs: dict[str, float] = {}
    for plain in heapq.nlargest(MOST_WORDS, accented, key=accented.__getitem__):
        total = sum(forms[plain].values())
        if accented[plain] > LEAST_SHARE * total:
            costs |= {
                word: round(math.log(total / share), 1)
                for word, share in forms[plain].items()
                if share > LEAST_SHARE * total
            }
    return costs
