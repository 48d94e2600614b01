"""The `words` layout: the letters are enciphered, and spaces, case and punctuation are real."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from unriddle.kernels.cipher import Cipher
from unriddle.kernels.transcription import end_words, transcribe
from unriddle.layouts.description import LONGEST, case_cost, gaps_cost, sequence_cost
from unriddle.layouts.layout import Layout, Unfit, Variant
from unriddle.layouts.letters import cipher_letters, ids_of, in_place, ranks_of
from unriddle.text.alphabet import APOSTROPHES, Alphabet, CharMap, capital
from unriddle.text.flags import STAND_INS, Flags, flag_variants
from unriddle.text.orthography import features_of, is_stop, split_words

# These match a text's shape, in which every letter is "a" or "A".
_WORD = re.compile(r"([aA]+(?:'[aA]+)*)")
_BROKEN_WORD = re.compile(r"([aA]+(?:(?:'|-\s{1,3})[aA]+)*)")
_SOFT_HYPHENS = "\u00ad\u2010"


class Words(Layout):
    """In the variant `rejoin`, a hyphen before a blank is a word broken across lines. Flags have variants too."""

    name, prior_cost = "words", 0.0

    @classmethod
    def variants(cls, text: str) -> Iterator[Variant]:
        broken = re.search(rf"[-{_SOFT_HYPHENS}]\s", text)
        for flags in flag_variants(text):
            yield from [flags, {"rejoin": True, **flags}][: 1 + bool(broken)]

    def read(self, homophonic: bool) -> None:
        flags = Flags(self.text, self.variant)
        alphabet, text, self.asides, self._flags_cost = self.alphabet, flags.text, flags.asides, flags.cost
        letters = cipher_letters(Counter(text), alphabet)
        self.names = list(dict.fromkeys(letters.values()))
        self.check_names("letters")
        numbers = ids_of(text, letters, self.names, alphabet)

        def shape_of(char: str) -> str:
            if char in numbers:
                return "A" if STAND_INS.get(char, char).isupper() else "a"
            return "'" if char in APOSTROPHES else "-" if char in _SOFT_HYPHENS else "?" if char in "aA" else char

        parts = split_words(_BROKEN_WORD if self.variant.get("rejoin") else _WORD, text.translate(CharMap(shape_of)))
        shapes, gaps = parts[1::2], parts[::2]
        if self.variant.get("rejoin") and not any("-" in word for word in set(shapes)):
            raise Unfit("no word of the text is broken")
        self._shapes, self._gaps = shapes[:LONGEST], gaps[:LONGEST]
        stops = {gap: is_stop(gap) for gap in set(gaps)}
        ids, self.offsets, features = end_words(
            *transcribe(text, numbers),
            array("i", accumulate(map(len, parts)))[1::2],
            list(map(stops.__getitem__, gaps[1:])),
            features_of(shapes, gaps, [word[0] == "A" for word in shapes]),
            alphabet.space,
        )
        homophonic = homophonic or len(self.names) > alphabet.space
        ranks = b"" if homophonic else ranks_of(self.names, alphabet)
        self.cipher = Cipher(ids, features, len(self.names), alphabet.space, True, homophonic, ranks)

    def print_cost(self) -> float:
        # The language model pays for a space, and for a period before one.
        gaps = [gap.removeprefix(".") or " " for gap in self._gaps]
        inner = {shape: shape.translate({ord("a"): None, ord("A"): None}) for shape in set(self._shapes)}
        signs = sequence_cost([inner[shape] for shape in self._shapes], ["", "'"])
        return (
            self._flags_cost + gaps_cost(gaps) + signs + case_cost([shape.replace("'", "") for shape in self._shapes])
        )

    def write(self, plain: bytes, worded: bytes) -> str:
        return in_place(self, plain)

    def alignment(self, plaintext: str) -> tuple[Sequence[int], Sequence[int]]:
        return range(len(self.text)), range(len(self.text))

    def printed(self, run: range, plain: bytes, worded: bytes) -> str:
        start = self.offsets[run.start] if run.start else 0
        chars = list(self.text[start : self.offsets[run.stop] if run.stop < len(self.offsets) else None])
        for at, letter in zip(run, self.alphabet.spell(plain), strict=True):
            if self.cipher.ids[at] >= 0:
                place = self.offsets[at] - start
                chars[place] = capital(letter) if chars[place].isupper() else letter
        return "".join(chars)

    @classmethod
    def plain_form(cls, text: str, alphabet: Alphabet) -> str:
        def folded(char: str) -> str:
            letters = alphabet.fold(char)
            return "".join(map(capital, letters)) if letters and char.isupper() else letters or char

        return text.translate(CharMap(folded))
