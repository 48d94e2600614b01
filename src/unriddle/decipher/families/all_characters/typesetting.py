"""From a key that gives only small letters, spaces and periods, to one that gives capitals, punctuation and digits.

Each symbol in turn takes the character under which the words around its first few places cost least as print.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from unriddle import tuning
from unriddle.decipher.sample import Sample
from unriddle.kernels.cipher import UNMAPPED
from unriddle.kernels.deadline import Deadline
from unriddle.lm.typography import MARKS, surroundings
from unriddle.ranking.probability import probabilities
from unriddle.text.alphabet import capital

DIGIT = "0"  # stands for any, until the end
DIGITS = "1029384756"  # given out in this order, to the commonest symbols first
PLACES, PASSES = 8, 3
FREQUENT = 15  # occurrences from which a letter is surely right, and only its case is open
WORDS_AROUND, LONGEST_REACH = 2, 24
MARGIN = 18.0  # needed: a character that falls this far behind is not tried at further places
SCALE = 0.6  # of costs that are taken as probabilities
DIGIT_COST = 2.0  # needed
SHARED_COST = 9.0  # needed: for a character that another symbol has too
UNMOVED_GAIN = 6.0  # for a sign that stands for itself, in a text whose space does
CHARACTER_COST = math.log(70)  # in the key


class Setting(NamedTuple):
    chars: list[str]  # for each symbol
    doubtful: set[int]  # symbols
    chance: float  # that every character but the digits is right
    cost: float  # of the key


class _Typesetter:
    def __init__(self, sample: Sample, key: bytes) -> None:
        self.pack, self.names = sample.pack, sample.layout.names
        alphabet, count = self.pack.alphabet, len(key)
        # A line end reads as a space, and the text starts after a sentence's end: three more symbols, which are fixed.
        space, word, period = count, count + 1, count + 2
        self.ids = [word, period, space, *(space if each < 0 else each for each in sample.cipher.ids), space, word]
        self.places: list[list[int]] = [[] for _ in range(count + 3)]
        for at, symbol in enumerate(self.ids):
            self.places[symbol].append(at)
        self.order = sorted(range(count), key=lambda symbol: -len(self.places[symbol]))
        self.cased = sample.cipher.homophonic
        self.chars = [*(alphabet.symbols[0 if plain == UNMAPPED else plain] for plain in key), " ", "", "."]
        self.chars[word] = alphabet.letters[0]
        self.leaders = {self.chars[symbol]: symbol for symbol in reversed(self.order)}
        for symbol in self.order:
            if self.leaders[char := self.chars[symbol]] != symbol:
                self.chars[symbol] = capital(char) if char.isalpha() else ","
        capitals = "".join(map(capital, alphabet.letters)) * self.cased
        self.repertoire = list(dict.fromkeys(alphabet.letters + capitals + " ." + MARKS + DIGIT))
        self.unmoved = self.names[self.leaders.get(" ", 0)] == " "
        self.window_cost = lru_cache(None)(self._window_cost)

    def _window_cost(self, text: str, opener: str, unclosed: str) -> float:
        alphabet, edge = self.pack.alphabet, self.pack.alphabet.letters[0]
        padded = f"{edge} " * (not text[0].isalpha()) + text + f" {edge}" * (not text[-1].isalpha())
        cost = self.pack.scorer.cost(alphabet.ids(alphabet.clean(text) + " ")) + DIGIT_COST * text.count(DIGIT)
        return float(cost + self.pack.typography.cost(padded, opener, unclosed, cased=self.cased))

    def _windows(self, symbols: Sequence[int]) -> Iterator[tuple[range, tuple[str, str]]]:
        """Whole words around the first places of some symbols, each run with its `surroundings`."""
        text, done = "".join([self.chars[symbol] for symbol in self.ids]), 0
        for at in sorted(at for symbol in symbols for at in self.places[symbol][:PLACES]):
            if at >= done:
                lead, sequel = text[max(at - LONGEST_REACH, 0) : at], text[at + 1 : at + 1 + LONGEST_REACH]
                starts = [word.start() for word in re.finditer(r"(?<![^ ])[^\W\d]", lead)][-WORDS_AROUND:] or [0]
                stops = [word.end() for word in re.finditer(r" \S*[^\W\d]", sequel)][:WORDS_AROUND] or [len(sequel)]
                run = range(at - len(lead) + starts[0], at + 1 + stops[-1])
                done = run.stop
                yield run, surroundings(text, run.start)

    def _costs(self, symbols: Sequence[int], options: Sequence[Sequence[str]]) -> list[float]:
        """For each way to write these symbols."""
        costs, chars = [0.0] * len(options), self.chars.copy()
        for run, context in self._windows(symbols):
            bar, ids = min(costs) + MARGIN, self.ids[run.start : run.stop]
            for number, option in enumerate(options):
                for symbol, char in zip(symbols, option, strict=True):
                    chars[symbol] = char
                live = costs[number] < bar
                costs[number] += self.window_cost("".join([chars[each] for each in ids]), *context) if live else 1e3
        return costs

    def row(self, symbol: int) -> dict[str, float]:
        """What each character would cost for a symbol, with all the others as they are."""
        char, options = self.chars[symbol], self.repertoire
        if len(self.places[symbol]) >= FREQUENT and char.isalpha() and self.leaders.get(char.lower()) == symbol:
            options = [each for each in options if each.lower() == char.lower()]
        name = self.names[symbol] if self.unmoved and not self.names[symbol].isalpha() else ""
        row = dict(zip(options, self._costs([symbol], options), strict=True))
        if (own := DIGIT if name.isdigit() else name) in row:
            row[own] -= UNMOVED_GAIN / (1 + name.isdigit())
        return row

    def find_numbers(self) -> None:
        """The digits of a number must change together."""
        text = "".join([self.chars[symbol] for symbol in self.ids])
        for word in re.finditer(r"(?<![^ ])[^ ]{2,8}(?= )", text):
            for stop in (word.end(), word.end() - 1):
                symbols = [*{*self.ids[word.start() : stop]}]
                if len(symbols) > 1 and all(
                    each in self.order and len(self.places[each]) < FREQUENT for each in symbols
                ):
                    own, digits = self._costs(symbols, [[self.chars[each] for each in symbols], DIGIT * len(symbols)])
                    for symbol in symbols if digits < own else ():
                        self.chars[symbol] = DIGIT

    def priced(self, row: dict[str, float], taken: Counter[str]) -> dict[str, float]:
        """A row with what it costs to have each character, as there are ten digits and one of all else."""
        free = math.log(max(len(DIGITS) - taken[DIGIT], 1e-3))
        return {char: cost + (-free if char == DIGIT else SHARED_COST * taken[char]) for char, cost in row.items()}

    def assign(self, first: bool, deadline: Deadline) -> dict[int, dict[str, float]]:
        """One pass. Each symbol first takes what it likes; then those that would lose most choose first."""
        rows = {}
        for symbol in (symbol for symbol in self.order if self.places[symbol] and not deadline.expired):
            rows[symbol] = row = self.row(symbol)
            common = Counter(self.chars[other] for other in (rows if first else self.order) if other != symbol)
            self.chars[symbol] = min(priced := self.priced(row, common), key=priced.__getitem__)

        def regret(symbol: int) -> float:
            best, second, *_ = *sorted(rows[symbol].values()), math.inf
            return second - best + len(self.places[symbol])

        taken: Counter[str] = Counter()
        for symbol in sorted(rows, key=regret, reverse=True):
            self.chars[symbol] = min(priced := self.priced(rows[symbol], taken), key=priced.__getitem__)
            taken[self.chars[symbol]] += 1
        return rows


def _chance(symbol: int, rows: dict[int, dict[str, float]], setter: _Typesetter) -> float:
    """That a symbol has the right character, when it could take a free one or exchange with another symbol."""
    chars, own = setter.chars, setter.chars[symbol]
    costs = setter.priced(rows[symbol], Counter(chars[other] for other in rows if other != symbol))
    for other, row in rows.items():
        if chars[other] in costs and chars[other] != own and own in row:
            exchange = rows[symbol][chars[other]] - rows[symbol][own] + row[own] - row[chars[other]]
            costs[chars[other]] = min(costs[chars[other]], costs[own] + exchange)
    return probabilities([SCALE * cost for cost in costs.values()])[list(costs).index(own)]


def typeset(sample: Sample, key: bytes, deadline: Deadline) -> Setting:
    setter, rows = _Typesetter(sample, key), dict[int, dict[str, float]]()
    for number in range(PASSES):
        before = setter.chars.copy()
        setter.find_numbers()
        rows = setter.assign(number == 0, deadline) or rows
        if setter.chars == before:
            break
    chances = {symbol: _chance(symbol, rows, setter) if symbol in rows else 0.5 for symbol in setter.order}
    chars, names = setter.chars[: len(key)], sample.layout.names
    digits = [symbol for symbol in setter.order if chars[symbol] == DIGIT]
    real = setter.unmoved and all(names[symbol].isdigit() for symbol in digits)
    for rank, symbol in enumerate(digits):
        chars[symbol] = names[symbol] if real else DIGITS[rank % len(DIGITS)]
    doubtful = {*digits, *(symbol for symbol, chance in chances.items() if chance < 1 - tuning.DOUBTFUL_CHANCE)}
    cost = sum(CHARACTER_COST if char != name else 1 for name, char in zip(names, chars, strict=True))
    for char, sharing in Counter(chars).items():
        if sharing > 1:  # each place must say which of the symbols it has
            counts = [len(setter.places[symbol]) for symbol in setter.order if chars[symbol] == char]
            cost += sum(count * math.log(sum(counts) / count) for count in counts if count)
    return Setting(chars, doubtful, math.prod(chances.values()), cost)
