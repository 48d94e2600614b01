"""What the gaps between a text's tokens are: separators of letters, separators of words, and signs that stay."""

import re
from collections import Counter
from collections.abc import Sequence

from unriddle.text.alphabet import APOSTROPHES

SEPARATORS = "-/|"
SHORT_WORDS = 8  # on average; commas that are rarer than one for so many tokens are punctuation


class Separators:
    def __init__(self, gaps: Sequence[str]) -> None:
        """`gaps` are those between two tokens."""
        counts = Counter(gaps)
        inline = [gap for gap, _ in counts.most_common() if "\n" not in gap]
        self.usual = inline[0] if inline else "\n"
        commas = sum(count for gap, count in counts.items() if "," in gap)
        self._silent = SEPARATORS + self.usual + "," * (commas * SHORT_WORDS > len(gaps) and commas > 1)
        self.commonest_parting = next((gap for gap in inline if self.parts_words(gap) and not self.signs(gap)), "")

    def is_sign(self, char: str) -> bool:
        return not char.isspace() and char not in self._silent

    def signs(self, gap: str) -> str:
        return "".join(filter(self.is_sign, gap))

    def parts_words(self, gap: str) -> bool:
        """Whether a gap is more than the usual separator of letters, or a line wrapped after one."""
        usual = self.usual
        wraps = {usual.strip(), ""} if usual != usual.strip() else {usual}
        return gap != usual and gap not in APOSTROPHES and not ("\n" in gap and gap.strip() in wraps)

    def bare(self, gap: str) -> str:
        """A gap without its signs, each of which may have come with a separator of its own."""
        signs = self.signs(gap)
        return re.sub(f"(?:{re.escape(self.usual)})?[{re.escape(signs)}]", "", gap) if signs else gap

    def written(self, gap: str) -> str:
        """A gap in the answer: its signs, and a space if what is left without them parts words."""
        signs, bare = self.signs(gap), self.bare(gap)
        space = " " * (bool(bare) and self.parts_words(bare))
        closing = signs.rstrip("([\u201c") if space else signs
        return closing + space + signs[len(closing) :]
