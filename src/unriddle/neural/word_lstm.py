"""The word LSTM, which gives a second opinion on close readings. It sees further than a trigram.

PyTorch trains it (`train/word_lstm.py`). It runs here, on whole numbers, because it is asked too often to pay for
importing PyTorch. It gives a word's log-likelihood ratio: how much likelier the text so far makes it.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import cython
from cython.cimports.libc.math import fabsf
from cython.cimports.libc.string import memset
from cython.cimports.unriddle.kernels.vectors import four_dots
from cython.cimports.unriddle.lm.scorer import Scorer, log_add
from cython.cimports.unriddle.lm.tables import extend
from cython.cimports.unriddle.lm.types import RARE, Bytes, BytesP, FeaturesP, History, WordP, u16, u32, u64

from unriddle import tuning
from unriddle.lm import tables
from unriddle.text.orthography import MAY_OPEN
from unriddle.text.sequences import shared_opening

ONE = 2047  # weights and outputs are scaled to this, so that 512 products fit 32 bits
WIDEST = 512  # also written out in the arrays below, whose sizes Cython wants as numbers

_ONE = cython.declare(cython.float, ONE)
_STEP = cython.declare(cython.float, tables.COST_STEP)
_UNKNOWN = cython.declare(u64, tables.UNKNOWN_TOKEN)
_MAY_OPEN = cython.declare(cython.int, MAY_OPEN)
_OWN_COST = cython.declare(cython.float, -math.log(tuning.LSTM_SHARE))
_GRAM_COST = cython.declare(cython.float, -math.log(1 - tuning.LSTM_SHARE))
_WEIGHT = cython.declare(cython.float, tuning.LSTM_WEIGHT)
# Written out in an expression, these numbers would be doubles, and halve the speed of its vectors.
_UNIT, _HALF = cython.declare(cython.float, 1), cython.declare(cython.float, 0.5)
_ABOVE = cython.declare(cython.float[3], [135135, 17325, 378])
_BELOW = cython.declare(cython.float[4], [135135, 62370, 3150, 28])

Row = cython.struct(scale=cython.float, bias=cython.float)  # followed by 16-bit weights
Token = cython.struct(key=u32, scale=cython.float)  # followed by an 8-bit vector
LSTMState = cython.struct(history=History, cell=cython.float[512], output=cython.short[512], expected=cython.float[512])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _tanh(values: cython.p_float, count: cython.int, scale: cython.float) -> cython.void:
    """Of each value times `scale`, in place. A continued fraction is within 0.0001, and can be done four at a time."""
    flat: cython.float = 4.97
    for i in range(count):
        x: cython.float = (fabsf(values[i] * scale + flat) - fabsf(values[i] * scale - flat)) * _HALF
        s: cython.float = x * x
        above: cython.float = _ABOVE[0] + s * (_ABOVE[1] + s * (_ABOVE[2] + s))
        values[i] = x * above / (_BELOW[0] + s * (_BELOW[1] + s * (_BELOW[2] + s * _BELOW[3])))


@cython.final
@cython.cclass
class _Matrix:
    data: Bytes
    rows: cython.int
    columns: cython.Py_ssize_t

    def __init__(self, data: Bytes, rows: int, columns: int) -> None:
        if len(data) != rows * (cython.sizeof(Row) + 2 * columns):
            raise ValueError("a table has the wrong size")
        self.data, self.rows, self.columns = data, rows, columns

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_product(self, vector: cython.p_short, scale: cython.float, sums: cython.p_float) -> cython.void:
        """Four rows at a time, so that the vector is loaded a quarter as often."""
        stride: cython.Py_ssize_t = cython.sizeof(Row) // 2 + self.columns
        totals = cython.declare(cython.int[4])
        for first in range(self.rows // 4):
            start = cython.cast(cython.p_short, cython.address(self.data[0])) + 4 * first * stride
            weights: cython.p_short = start + cython.sizeof(Row) // 2
            four_dots(weights, stride, vector, self.columns, totals)
            for i in range(4):
                row = cython.cast(cython.pointer[Row], start + i * stride)
                sums[4 * first + i] += totals[i] * scale * row.scale + row.bias


@cython.final
@cython.cclass
class WordLSTM:
    """Token 0 is the period; then come the classes, which stand for rare words, and the other words by their keys."""

    scorer: Scorer
    words: Bytes
    tokens: cython.int
    word_width: cython.int
    width: cython.int
    input: _Matrix
    recurrent: _Matrix
    output: _Matrix
    opening: LSTMState

    def __init__(self, scorer: Scorer, parts: Mapping[str, Any], word_width: int, width: int) -> None:
        if not all(0 < each <= WIDEST and each % 4 == 0 for each in (word_width, width)):
            raise ValueError("the word LSTM has the wrong shape")
        self.scorer, self.word_width, self.width, self.words = scorer, word_width, width, parts["reader-words"]
        self.tokens = len(self.words) // (cython.sizeof(Token) + word_width)
        if self.tokens <= scorer.classes:
            raise ValueError("a table has the wrong size")
        self.input = _Matrix(parts["reader-input"], 4 * width, word_width)
        self.recurrent = _Matrix(parts["reader-recurrent"], 4 * width, width)
        self.output = _Matrix(parts["reader-output"], word_width, width)
        self.opening.history = scorer.opening.history
        self.take(cython.address(self.opening), self.token(0))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def token(self, number: cython.Py_ssize_t) -> cython.pointer[Token]:
        at: cython.Py_ssize_t = number * (cython.sizeof(Token) + self.word_width)
        return cython.cast(cython.pointer[Token], cython.address(self.words[at]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find(self, word: u64, word_class: cython.int) -> cython.pointer[Token]:
        low: cython.int = 1 + self.scorer.classes
        high: cython.int = self.tokens
        while low < high:
            middle: cython.int = low + (high - low) // 2
            if self.token(middle).key == word >> 32:
                return self.token(middle)
            if self.token(middle).key < word >> 32:
                low = middle + 1
            else:
                high = middle
        return self.token(1 + min(word_class, self.scorer.classes - 1))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def log_ratio(self, state: cython.pointer[LSTMState], token: cython.pointer[Token]) -> cython.float:
        vector = cython.cast(cython.p_schar, token + 1)
        total: cython.float = 0
        for i in range(self.word_width):
            total += state.expected[i] * vector[i]
        total *= token.scale
        return total if -50 < total < 50 else 0  # a damaged table may hold anything

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take(self, state: cython.pointer[LSTMState], token: cython.pointer[Token]) -> cython.void:
        """One step of the LSTM. The gates are in PyTorch's order: input, clear, candidate, output."""
        vector, gates = cython.declare(cython.short[512]), cython.declare(cython.float[2048])
        width: cython.int = self.width
        for i in range(self.word_width):
            vector[i], state.expected[i] = cython.cast(cython.p_schar, token + 1)[i], 0
        memset(gates, 0, 4 * width * cython.sizeof(cython.float))
        self.input.add_product(vector, token.scale, gates)
        self.recurrent.add_product(state.output, 1 / _ONE, gates)
        row: cython.p_float = gates
        for gate in range(4):  # a sigmoid is (1 + tanh(x / 2)) / 2
            _tanh(row + gate * width, width, 1 if gate == 2 else 0.5)
        for i in range(width):
            state.cell[i] = ((_UNIT + row[width + i]) * state.cell[i] + (_UNIT + row[i]) * row[2 * width + i]) * _HALF
            row[i] = state.cell[i]
        _tanh(row, width, 1)
        for i in range(width):
            state.output[i] = cython.cast(cython.short, _ONE * (_UNIT + row[3 * width + i]) * _HALF * row[i])
        self.output.add_product(state.output, 1 / _ONE, state.expected)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def period_cost(self, state: cython.pointer[LSTMState]) -> cython.float:
        return self.scorer.period.share * _STEP - self.log_ratio(state, self.token(0))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def word_cost(
        self,
        state: cython.pointer[LSTMState],
        token: cython.pointer[Token],
        alone: cython.float,
        feature_bits: cython.int,
    ) -> cython.float:
        """What a word costs here, given its cost `alone`, allowing for a sentence's end that the text does not show."""
        cost: cython.float = alone - self.log_ratio(state, token)
        anew: cython.float = self.period_cost(state)
        if feature_bits & _MAY_OPEN and anew + alone - self.log_ratio(cython.address(self.opening), token) < cost + 3:
            stopped: LSTMState = state[0]
            self.take(cython.address(stopped), self.token(0))
            anew += alone - self.log_ratio(cython.address(stopped), token)
            if anew < cost:
                stopped.history = state.history
                state[0] = stopped
            cost = log_add(cost, anew)
        return cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(
        self,
        state: cython.pointer[LSTMState],
        text: BytesP,
        features: FeaturesP,
        start: cython.int,
        stop: cython.int,
        last: cython.int,
    ) -> cython.float:
        """The sum of the corrections for the words that end in a run. The state skips one that ends at `last`."""
        history = cython.address(state.history)
        total: cython.float = 0
        word: u64 = 0
        for at in range(start, stop):
            if text[at] < self.scorer.space:
                word = extend(word, text[at])
            elif word:
                record: WordP = self.scorer.lexicon.find(word)
                word_class: cython.int = record.word_class if record else self.scorer.unknown.word_class
                token = self.find(word, word_class)
                if not record or record.backoff == RARE:
                    word, record = _UNKNOWN, cython.address(self.scorer.unknown)
                by_grams: cython.float = self.scorer.context_cost(history, word, record, word_class, features[at])
                total += _correction(by_grams, self.word_cost(state, token, record.share * _STEP, features[at]))
                if text[at] > self.scorer.space:
                    self.take(state, token)
                    total += _correction(self.scorer.period_cost(history), self.period_cost(state))
                    token = self.token(0)
                if at < last:
                    self.take(state, token)
                word = 0
        return total

    def corrections(self, texts: Sequence[bytes], features: u16[::1]) -> list[float]:
        """What to add to the n-grams' cost of each text, but for the opening words that all share.

        A word counts only if a space or period ends it; `features` has that position's features in any of the texts.
        """
        self.scorer.check(b"".join(texts))
        if not 0 < max(map(len, texts)) <= len(features):
            raise ValueError("the features do not fit the texts")
        letters = bytes(range(self.scorer.space))
        opening: Any = texts[0][: shared_opening(texts)]
        shared: cython.int = len(opening.rstrip(letters))
        symbols: BytesP = texts[0]
        common: LSTMState = self.opening
        with cython.nogil:
            self.read(cython.address(common), symbols, cython.address(features[0]), 0, shared, shared)
        found = []
        for text in texts:
            symbols, state, length = text, common, cython.cast(cython.int, len(text))
            last: cython.int = len(text.rstrip(letters).rstrip(bytes([self.scorer.space])))
            with cython.nogil:
                total: cython.float = self.read(
                    cython.address(state), symbols, cython.address(features[0]), shared, length, last
                )
            found.append(total)
        return found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _correction(by_grams: cython.float, own: cython.float) -> cython.float:
    """From the n-grams' cost of a token to that of their mixture with the LSTM."""
    return _WEIGHT * (log_add(_GRAM_COST + by_grams, _OWN_COST + own) - by_grams)
