"""Write what one of the small packs is trained on: language_sources.py CODE CORPUS FOLDER.

FOLDER gets `corpus.txt` and `words.txt`. Puzzles spell a language in more than one way, so both hold a mixture.
"""

import lzma
import sys
from collections import Counter
from pathlib import Path

import wordfreq

OTHER_SPELLINGS = {
    "de": str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"}),
    "la": str.maketrans("vjVJ", "uiUI"),
}
OTHER_SHARE = 1 / 3

# The word lists part `l'eau` into two words, which a pack takes as one. These are the shares of a noun's uses.
ELISIONS = {
    "fr": {"l'": 0.25, "d'": 0.12},
    "it": {"l'": 0.15, "dell'": 0.05, "un'": 0.02, "all'": 0.03},
}
ELIDING = tuple("aàâeéèêhiîoôu")
COMMONEST_NOUN = 3e-4  # commoner words are in the corpus with all their elisions


def corpus(code: str, path: Path) -> str:
    paragraphs = lzma.decompress(path.read_bytes()).decode().split("\n")
    if spelling := OTHER_SPELLINGS.get(code):
        every = round(1 / OTHER_SHARE)
        paragraphs[::every] = [paragraph.translate(spelling) for paragraph in paragraphs[::every]]
    return "\n".join(paragraphs)


def words(code: str) -> Counter[str]:
    shares: Counter[str] = Counter()
    listed = wordfreq.get_frequency_dict(code, "large") if code in wordfreq.available_languages("large") else {}
    for word, share in listed.items():
        if f"{word}'" in ELISIONS.get(code, ()) and len(word) != 2:
            continue
        shares[word] += (1 - OTHER_SHARE) * share
        shares[word.translate(OTHER_SPELLINGS.get(code, {}))] += OTHER_SHARE * share
        if word.startswith(ELIDING) and share < COMMONEST_NOUN:
            shares.update({article + word: part * share for article, part in ELISIONS.get(code, {}).items()})
    return shares


if __name__ == "__main__":
    code, source, folder = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    (folder / "corpus.txt").write_text(corpus(code, source), encoding="utf-8")
    lines = (f"{word} {share}\n" for word, share in words(code).items())
    (folder / "words.txt").write_text("".join(lines), encoding="utf-8")
