"""The packs that a request may be read with: the one that it names, or else every installed one."""

from collections.abc import Callable
from functools import cache, lru_cache

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.errors import InputError
from unriddle.lm.pack import ENGLISH, MANIFEST, Pack, installed_folder, installed_pack, open_pack
from unriddle.options import AUTO, Options
from unriddle.results import Decoded


@cache
def installed() -> list[str]:
    """The names of the packs: a language's code and then, if it has a second alphabet, a hyphen and that one's size."""
    return sorted(path.parent.name for path in installed_folder().glob(f"*/{MANIFEST}"))


def _names(language: str) -> list[str]:
    if names := [name for name in installed() if language in (name, name.partition("-")[0])]:
        return names
    raise InputError(f"--language takes {AUTO} or one of {', '.join(installed())}, not {language!r:.40}")


@lru_cache(maxsize=16)
def _expecting(pack: Pack, words: tuple[str, ...]) -> Pack:
    return pack.expecting(words) if words else pack


class Languages:
    """Only the `first` is opened until the `others` are asked for."""

    def __init__(self, options: Options, only: Pack | None = None) -> None:
        self._language, self._words = options.language.lower(), tuple(options.words)
        self._alone = bool(only) or options.model is not None
        if self._alone or self._language == AUTO:
            self.first = only or _expecting(open_pack(options.model), self._words)
            if options.model is not None and self._language not in (AUTO, self.first.language.lower()):
                raise InputError("--model and --language each choose a pack: give only one")
        else:
            self.first = _expecting(installed_pack(_names(self._language)[0]), self._words)

    @cached_property
    def others(self) -> list[Pack]:
        if self._alone:
            return []
        names = (
            [name for name in installed() if name != ENGLISH] if self._language == AUTO else _names(self._language)[1:]
        )
        return [_expecting(installed_pack(name), self._words) for name in names]

    def rivals(self, shown: str) -> list[Pack]:
        """The others; but one with a further letter only if this text shows that letter."""
        seen = {*shown.lower(), *self.first.alphabet.letters}
        return [pack for pack in self.others if seen >= {*pack.alphabet.letters}]

    def cost(self, pack: Pack) -> float:
        """What a hypothesis pays for being read with this pack."""
        other_alphabet = pack.alphabet.letters != self.first.alphabet.letters
        return tuning.LANGUAGE_COST * (pack.language != self.first.language) + tuning.ALPHABET_COST * other_alphabet

    def that_read(self, result: Decoded) -> Pack:
        """The pack of a result's language that has all the letters of its keys."""
        packs = [self.first, *(self.others if result.language != ENGLISH else ())]
        own = [pack for pack in packs if pack.language == result.language] or packs
        used = {plain for key in result.keys for plain in key.values() if plain.islower()}
        used |= {letter for step in result.steps for letter in step.get("plain_alphabet", "").lower()}
        return next((pack for pack in own if used <= {*pack.alphabet.letters}), own[0])

    def likeliest(self, text_cost: Callable[[Pack], float], ordinary: float) -> Pack:
        """That under which a text costs least. If that is `ordinary` or less under the first, no other is asked."""
        if (own := text_cost(self.first)) <= ordinary:
            return self.first
        costs = {self.first: own} | {pack: text_cost(pack) + self.cost(pack) for pack in self.others}
        return min(costs, key=costs.__getitem__)
