"""A hypothesis: a plaintext, and the steps that turn it into the user's text.

Its cost is what it takes to write that text down this way, so any two for one text can be compared.
"""

from typing import Protocol

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.sample import Sample, profile, worded
from unriddle.kernels.cipher import Cipher
from unriddle.kernels.transcription import decipher, differences
from unriddle.lm.pack import Pack
from unriddle.ranking.language import Profile, Stretch, saving
from unriddle.results import Step
from unriddle.text.flags import Aside

CHANCE_KEPT = 3  # letters; fewer than one random key in fifty leaves more in place


class Key(Protocol):
    """A family's own account of how a sample was enciphered."""

    @property
    def cost(self) -> float:
        """What it takes to describe."""

    @property
    def changes(self) -> tuple[int, ...]:
        """The positions of the sample at which it changes."""

    def changes_in_whole(self) -> list[int]:
        """The same in the whole text, where a change may lie between the sample's pieces."""

    def undo(self) -> bytes:
        """The plain ids of the whole text."""

    def step(self) -> Step:
        """For the whole text; empty if there is no key. Any "breakpoints" are offsets in the tidy text."""


def typical_rate(cipher: Cipher, pack: Pack) -> float:
    """What a position of this cipher costs when the plaintext is ordinary."""
    return pack.typical_cost * (1 if cipher.spaced else tuning.SYMBOLS_A_LETTER)


def typical_cost(cipher: Cipher, pack: Pack, length: int) -> float:
    """What an ordinary plaintext of this many positions costs."""
    return typical_rate(cipher, pack) * length + tuning.EDGE_COST


def harder_by(ratio: float, pack: Pack) -> float:
    """A ratio of `tuning` to the typical cost, for this pack: a weaker one leaves less room between prose and noise."""
    return 1 + (ratio - 1) * max(pack.entropy / pack.typical_cost - 1, 0.5) / (tuning.NOISE_RATIO - 1)


class Hypothesis:
    """`plain` has the plain ids of the sample, and `text_cost` is theirs if all of them are taken as language."""

    def __init__(self, sample: Sample, key: Key, plain: bytes, text_cost: float | None = None) -> None:
        self.sample, self.key, self.plain = sample, key, plain
        self.text_cost = sum(self.profile.costs) if text_cost is None else text_cost
        self.literal_cost = sample.cost + key.cost + self.text_cost - sum(map(self._gain, sample.asides))

    def _gain(self, aside: Aside) -> float:
        from unriddle.decipher.asides import prefix_gain, tail_gain

        sample, run = self.sample, self.sample.positions_of(aside.span)
        letters = zip(sample.layout.text[aside.span.start :], self.plain[run.start : run.stop], strict=False)
        piece = "".join(char if char.isdigit() else sample.pack.alphabet.symbols[plain] for char, plain in letters)
        return prefix_gain(piece, sample.pack) if aside.is_prefix else tail_gain(piece)

    @cached_property
    def worded(self) -> bytes:
        return worded(self.sample.cipher, self.plain, self.sample.pack)

    @cached_property
    def profile(self) -> Profile:
        return profile(self.sample.cipher, self.worded, self.sample.pack)

    @cached_property
    def unexplained(self) -> list[Stretch]:
        """The stretches that do not read as language."""
        return self.profile.unexplained(self.sample.pack, self.sample.clear_profile)

    @cached_property
    def cost(self) -> float:
        """Unlike `literal_cost`, it pays for an unexplained stretch as for unknown symbols.

        That is only if the rest is clearly language. A hypothesis that explained nothing would be "I don't know".
        """
        lenient = self.literal_cost - saving(self.unexplained, self.sample.unknown_costs)
        return lenient if lenient < self.sample.unknown_cost - tuning.SWITCH_COST else self.literal_cost

    @property
    def margin(self) -> float:
        """By how much it beats "I don't know" in its own layout."""
        return self.sample.unknown_cost - self.cost

    @property
    def reads(self) -> bool:
        """Whether it is clearly language on the whole, so that no quite different cipher need be looked for."""
        typical = typical_cost(self.sample.cipher, self.sample.pack, self.sample.fresh)
        return self.margin > tuning.READ_SHARE * typical and self.sample.layer.whole > 1 / 2

    @property
    def is_hard(self) -> bool:
        """Whether it costs more than even hard prose, as under a key that is only nearly right."""
        pack = self.sample.pack
        return self.text_cost > harder_by(tuning.HARD_PROSE, pack) * typical_cost(
            self.sample.cipher, pack, self.sample.fresh
        )

    @cached_property
    def is_clear(self) -> bool:
        """Whether it leaves every letter as it is."""
        cipher = self.sample.cipher
        return bool(cipher.ranks) and self.plain == decipher(cipher.ids, cipher.ranks)

    @property
    def is_nearly_clear(self) -> bool:
        """Whether it changes some letters, but leaves most as they are."""
        cipher = self.sample.cipher
        changed = len(differences(self.plain, decipher(cipher.ids, cipher.ranks))) if cipher.ranks else 0
        return 0 < 3 * changed < len(self.plain)

    @property
    def keeps_some_letters(self) -> bool:
        """Whether it changes some letters, but leaves more as they are than a random key would."""
        cipher = self.sample.cipher
        if not cipher.ranks or self.is_clear:
            return False
        pairs = set(zip(self.plain, decipher(cipher.ids, cipher.ranks), strict=False))
        return sum(read == written < self.sample.pack.alphabet.space for read, written in pairs) > CHANCE_KEPT

    @property
    def flaws(self) -> list[Stretch]:
        """The stretches that another key might read. In clear text a word or two may be enciphered."""
        excess, worst = self.suspect() if self.is_clear and not self.unexplained else (0, None)
        return [worst] if worst and excess > 2 * tuning.SWITCH_COST else self.unexplained

    def suspect(self) -> tuple[float, Stretch]:
        """The stretch that reads worst, and by how much it is worse than even hard prose."""
        pack = self.sample.pack
        return self.profile.worst(harder_by(tuning.HARD_PROSE, pack) * typical_rate(self.sample.cipher, pack))
