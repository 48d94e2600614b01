"""A substitution that is being solved by hand: the user locks letters, and the rest is solved again around them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher.catalogue import received, replay
from unriddle.decipher.decode import decode
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.substitution.key import NAME, plain_of
from unriddle.decipher.families.substitution.nbest import KeyList
from unriddle.decipher.families.substitution.starts import search_round
from unriddle.decipher.hints import Hints
from unriddle.decipher.layer import Layer
from unriddle.decipher.revealing import HIDDEN, most_helpful
from unriddle.decipher.sample import Sample, worded
from unriddle.errors import InputError
from unriddle.kernels.cipher import UNMAPPED, Scored, Segment, Segments
from unriddle.kernels.deadline import Deadline
from unriddle.layouts import LAYOUTS
from unriddle.lm.languages import Languages
from unriddle.options import MAX_INTERACTIVE, Options
from unriddle.ranking.probability import probabilities
from unriddle.results import Decoded, Step
from unriddle.text.files import tidy

DOUBT_MARGIN = 3.5  # a symbol is doubtful if a key that is this close gives it another letter


class Slot(NamedTuple):
    """A symbol under one of the keys."""

    segment: int
    symbol: int


class State(NamedTuple):
    locks: Mapping[Slot, int]
    segments: Segments
    doubtful: frozenset[Slot]


def _first_reading(text: str, options: Options, deadline: Deadline) -> Decoded:
    """One whose last step is a substitution, or that has no step."""
    if len(text) > MAX_INTERACTIVE:
        raise InputError(f"--interactive takes at most {MAX_INTERACTIVE:,} characters")
    result = decode(text, options, deadline)
    if result.keys and (not result.steps or "keys" in result.steps[-1]):
        return result
    if result.solved:
        raise InputError(f"--interactive is for substitutions, and this text is {result.steps[-1]['cipher']}")
    return decode(text, replace(options, cipher=NAME, key=None, steps=None), deadline)


class Workbench:
    def __init__(self, text: str, options: Options, deadline: Deadline) -> None:
        self.text, self.options = tidy(text), replace(options, hint=None, top=1)
        result = _first_reading(self.text, self.options, deadline)
        unchanged = {"cipher": NAME, "layout": result.layout, "keys": result.keys, "breakpoints": result.breakpoints}
        steps: list[Step] = [*result.steps] or [unchanged]
        *self._outer, self._step = steps
        self.pack, keys = Languages(options).that_read(result), self._step["keys"]
        self.layer, self.alphabet = received(replay(self._outer, self.text, self.pack), self._step), self.pack.alphabet
        homophonic = any(len({*self.alphabet.reduce("".join(key.values()))}) < len(key) for key in keys)
        kind, variant = LAYOUTS[self._step["layout"]], self._step.get("variant", {})
        self.layout = kind(self.layer.text, self.alphabet, homophonic, variant)
        sample = Sample(self.layout, self.pack, Layer(self.layer.text))
        bans = Hints(replace(options, clues=(), cribs=()), self.text, self.alphabet).constrain(sample).cipher.banned
        self.cipher = replace(self.layout.cipher, banned=bans)
        starts = [0, *(sum(each < offset for each in self.layout.offsets) for offset in self._step["breakpoints"])]
        self._solution = tuple(Segment(start, self._ids(key)) for start, key in zip(starts, keys, strict=True))
        self.slots = [
            Slot(number, self.cipher.ids[at])
            for number, run in enumerate(self.cipher.runs(self._solution))
            for at in run
        ]
        self._history = [self._state({}, self._solution)]

    def _ids(self, key: Mapping[str, str]) -> bytes:
        reduced = (
            (self.alphabet.reduce(key[name]) or self.alphabet.letters)[0] if name in key else ""
            for name in self.layout.names
        )
        return bytes(self.alphabet.symbols.index(each) if each else UNMAPPED for each in reduced)

    @property
    def state(self) -> State:
        return self._history[-1]

    def _keys(self, locks: Mapping[Slot, int]) -> KeyList:
        pins = tuple((self.slots.index(slot), letter) for slot, letter in locks.items())
        return KeyList(replace(self.cipher, pins=pins), self.pack, Request(Options(seed=self.options.seed), Deadline()))

    def _state(self, locks: Mapping[Slot, int], segments: Segments) -> State:
        keys, doubtful = self._keys(locks), set[Slot]()
        for start in keys.scored([segments]):
            for other in keys.around(start, DOUBT_MARGIN, 1):
                for number, (ours, theirs) in enumerate(zip(segments, other.segments, strict=True)):
                    doubtful |= {Slot(number, at) for at, letter in enumerate(ours.key) if theirs.key[at] != letter}
        return State(locks, segments, frozenset(doubtful))

    def _solved(self, locks: Mapping[Slot, int], changed: int) -> Segments:
        """The first solution stands while the locks agree with it, since more models chose it than run here."""
        if all(self._solution[slot.segment].key[slot.symbol] == letter for slot, letter in locks.items()):
            return self._solution
        keys, segments = self._keys(locks), self.state.segments
        alone = KeyList(keys.cipher.excerpt([[*self.cipher.runs(segments)][changed]]), self.pack, keys.request)
        fresh = [Segment(segments[changed].start, end.segments[0].key) for end in search_round(alone, 1)[:1]]
        starts = [segments, self._solution, *((*segments[:changed], each, *segments[changed + 1 :]) for each in fresh)]
        if not (ends := [keys.climb(start) for start in dict.fromkeys(keys.scored(starts))]):
            raise InputError("--not or --no-self rules that letter out")
        return min(ends).segments

    def lock(self, position: int, letter: str) -> None:
        """The letter is taken from any other symbol that had it locked. Raises `InputError` if it cannot be had."""
        slot, symbol = self.slots[position], letter if letter in " ." else self.alphabet.fold(letter)
        if len(symbol) != 1 or (plain := self.alphabet.ids(symbol)[0]) >= self.cipher.span:
            raise InputError(f"{letter!r} is not a letter of this cipher")
        locks = {
            other: own
            for other, own in self.state.locks.items()
            if self.cipher.homophonic or (other.segment, own) != (slot.segment, plain)
        } | {slot: plain}
        self._history.append(self._state(locks, self._solved(locks, slot.segment)))

    def unlock(self, position: int) -> None:
        if (slot := self.slots[position]) in self.state.locks:
            locks = {other: own for other, own in self.state.locks.items() if other != slot}
            self._history.append(self._state(locks, self._solved(locks, slot.segment)))

    def undo(self) -> None:
        del self._history[max(len(self._history) - 1, 1) :]

    def hint(self) -> int | None:
        """Put right a lock that the first solution disagrees with, or lock its most helpful letter. Returns where."""
        truth = {slot: self._solution[slot.segment].key[slot.symbol] for slot in self.slots if slot.symbol >= 0}
        wrong = [slot for slot, letter in self.state.locks.items() if truth[slot] != letter]
        open_slots = {
            self.alphabet.symbols[letter]: slot for slot, letter in truth.items() if slot not in self.state.locks
        }
        unsure = (self.alphabet.symbols[truth[slot]] for slot in self._history[0].doubtful if slot in truth)
        ranked = most_helpful(
            self.alphabet.spell(worded(self.cipher, plain_of(self.cipher, self._solution), self.pack)),
            open_slots,
            unsure,
        )
        if not (slots := wrong + [open_slots[letter] for letter in ranked]):
            return None
        self.lock(position := self.slots.index(slots[0]), self.alphabet.symbols[truth[slots[0]]])
        return position

    def letter(self, position: int, *, locked_only: bool = False) -> str:
        slot = self.slots[position]
        if slot.symbol < 0:
            return self.alphabet.symbols[~slot.symbol]
        if locked_only and slot not in self.state.locks:
            return HIDDEN
        return self.alphabet.symbols[self.state.segments[slot.segment].key[slot.symbol]]

    def frequencies(self, position: int) -> list[tuple[int, int]]:
        """For each symbol under the key of a position, commonest first: where it first occurs, and how often."""
        counts = Counter(
            slot for slot in self.slots if slot.symbol >= 0 and slot.segment == self.slots[position].segment
        )
        return [(self.slots.index(slot), count) for slot, count in counts.most_common()]

    def alternatives(self, position: int) -> list[tuple[str, float]]:
        """Each letter that a symbol could be with the other locks kept, and its chance, the likeliest first."""
        slot, found = self.slots[position], dict[int, Scored]()
        locks, segments = {other: own for other, own in self.state.locks.items() if other != slot}, self.state.segments
        keys, (start, key) = self._keys(locks), segments[slot.segment]
        for letter in range(self.cipher.span):
            own = bytearray(
                key if self.cipher.homophonic else key.replace(bytes([letter]), key[slot.symbol : slot.symbol + 1])
            )
            own[slot.symbol] = letter
            for scored in keys.scored(
                [(*segments[: slot.segment], Segment(start, bytes(own)), *segments[slot.segment + 1 :])]
            ):
                if scored.segments[slot.segment].key[slot.symbol] == letter:
                    found[letter] = scored
        shares = probabilities([tuning.WORDS_SCALE * each.cost for each in found.values()])
        return sorted(zip(self.alphabet.spell(bytes(found)), shares, strict=True), key=lambda pair: -pair[1])

    def steps(self) -> list[Step]:
        """As they now stand. A symbol that keeps its letter keeps its case, or its mark, too."""
        keys = []
        for old, (_, before), (_, now) in zip(self._step["keys"], self._solution, self.state.segments, strict=True):
            changed = zip(self.layout.names, before, now, strict=True)
            keys.append({**old, **{name: self.alphabet.symbols[b] for name, a, b in changed if a != b and name in old}})
        return [
            *self._outer,
            {
                name: self._step[name]
                for name in ("cipher", "layout", "variant", "span", "breakpoints")
                if name in self._step
            }
            | {"keys": keys},
        ]

    def result(self, *, locked_only: bool) -> Decoded:
        """With `locked_only`, the symbols that are not locked stay hidden."""
        options = replace(self.options, steps=self.steps(), key=None, cipher=(), clues=(), cribs=(), lm="")
        result = decode(self.text, options, Deadline())
        hidden = [at for at in range(len(self.slots)) if self.letter(at, locked_only=locked_only) == HIDDEN]
        if not hidden:
            return result
        plain = plain_of(self.cipher, self.state.segments)
        chars = list(self.layout.write(plain, plain))
        places = dict(zip(*self.layout.alignment("".join(chars)), strict=False))
        for at in hidden:
            chars[places[self.layout.offsets[at]]] = HIDDEN
        return replace(
            result, plaintext=self.layer.before + "".join(chars) + self.layer.after, doubtful=(), keys=(), steps=()
        )
