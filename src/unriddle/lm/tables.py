"""Look-ups in a pack's tables, and the placing of entries that they rely on.

A look-up stays inside its table whatever bytes the table holds; only sizes are checked.
"""

from array import array

import cython
from cython.cimports.unriddle.kernels.intrinsics import prefetch
from cython.cimports.unriddle.lm.types import (
    BATCH,
    NEVER,
    RARE,
    TRAITS,
    Bytes,
    BytesP,
    Node,
    NodeP,
    Word,
    WordP,
    u8,
    u32,
    u64,
)

COST_STEP = 0.1  # nats in one unit of a stored byte
GRID_STEP = 0.05  # the same in the dense n-gram tables
GRAM_STEP = 0.125  # the same for the two 7-bit fields of an n-gram
BUCKET = 8
UNKNOWN_TOKEN, PERIOD_TOKEN = 1, 2

# From types.pxd, for the Python that writes tables.
NODE_HEADER = cython.sizeof(Node)
RARE_BACKOFF, NO_TOPIC, TRAIT_COUNT = RARE, NEVER, TRAITS

_COST_STEP = cython.declare(cython.float, COST_STEP)
_GRAM_STEP = cython.declare(cython.float, GRAM_STEP)
_BUCKET = cython.declare(cython.int, BUCKET)
_PROBES = cython.declare(cython.int, 96)


def extend(prefix: u64, item: u64) -> u64:
    """The hash of a sequence from the hash of all but its last item. The empty sequence has hash 0."""
    mixed: u64 = (prefix * cython.cast(u64, 0x2545F4914F6CDD1D) + item + 1) * cython.cast(u64, 0x61C8864680B583EB)
    return mixed ^ (mixed >> 29)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _home(key: u64, slots: u64) -> u64:
    return ((key >> 32) * slots) >> 32


def ones(bits: u64) -> u32:
    """The baseline x86-64 has no instruction that counts bits."""
    bits -= (bits >> 1) & cython.cast(u64, 0x5555555555555555)
    bits = (bits & cython.cast(u64, 0x3333333333333333)) + ((bits >> 2) & cython.cast(u64, 0x3333333333333333))
    bits = (bits + (bits >> 4)) & cython.cast(u64, 0x0F0F0F0F0F0F0F0F)
    return (bits * cython.cast(u64, 0x0101010101010101)) >> 56


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _word_check(key: u64) -> u32:
    """24 bits, never all zero, which marks an empty slot."""
    return max(key & 0xFFFFFF, 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _gram_check(key: u64) -> u32:
    return max(key & 0x3FFFF, 1)


def node_bytes(symbols: int) -> int:
    """The size of an automaton's node with its costs."""
    return NODE_HEADER + (symbols + 3) // 4 * 4


def _entries(data: Bytes, width: int) -> int:
    if len(data) % width or not 0 < len(data) // width < 1 << 31:
        raise ValueError("a table has the wrong size")
    return len(data) // width


class Automaton:
    """A character model whose nodes are contexts; node 0 is the empty one."""

    def __init__(self, data: Bytes, symbols: int) -> None:
        self.data = data
        self.stride = node_bytes(symbols)
        self.count = _entries(data, self.stride)

    def node(self, at: u32) -> NodeP:
        return cython.cast(NodeP, cython.address(self.data[at * self.stride]))

    def costs(self, at: u32) -> BytesP:
        """What each symbol costs in a context, in steps."""
        return cython.cast(BytesP, self.node(at) + 1)

    def cost(self, at: u32, symbol: cython.int) -> cython.float:
        return self.costs(at)[symbol] * _COST_STEP

    def hop(self, at: cython.pointer[u32], symbol: cython.int) -> cython.bint:
        """Go to a node's child for `symbol` if it has one, and else to its suffix. True if that ends the walk."""
        node: NodeP = self.node(at[0])
        children: u64 = cython.cast(u64, node.children_high) << 32 | node.children_low
        child: u32 = node.first_child + ones(children & ((cython.cast(u64, 1) << symbol) - 1))
        found: u32 = children >> symbol & 1
        shorter: u32 = (node.suffix < at[0]) & (1 - found)
        at[0] = child * (found & (child < self.count)) + node.suffix * shorter  # a jump would be hard to predict
        return not shorter

    def follow(self, at: u32, symbol: cython.int) -> u32:
        """The longest stored context that ends the text once `symbol` is added."""
        while not self.hop(cython.address(at), symbol):
            pass
        return at

    def follow_all(self, nodes: cython.pointer[u32], symbols: BytesP, count: cython.int) -> cython.void:
        """`follow` for up to BATCH nodes, in place. They hop in turns, so that their waits for memory overlap."""
        walking = cython.declare(u8[BATCH])
        for i in range(count):
            walking[i] = i
        while count:
            left: cython.int = 0
            for turn in range(count):
                walker: u8 = walking[turn]
                walking[left] = walker
                left += not self.hop(nodes + walker, symbols[walker])
                prefetch(self.node(nodes[walker]))
                prefetch(cython.cast(BytesP, self.node(nodes[walker])) + self.stride - 1)
            count = left

    def walk(self, text: Bytes) -> array:
        """The context before each symbol of a text."""
        nodes = array("I", [0]) * len(text)
        view: u32[::1] = nodes
        for i in range(1, len(text)):
            view[i] = self.follow(view[i - 1], text[i - 1] & 63)
        return nodes


class Lexicon:
    """Word records in an open hash table."""

    def __init__(self, data: Bytes, lengths: Bytes = b"") -> None:
        self.data, self.lengths = data, lengths
        self.count = _entries(data, cython.sizeof(Word))
        if len(lengths) not in (0, self.count):
            raise ValueError("a table has the wrong size")

    def fetch(self, word: u64) -> cython.void:
        """Start to load what `find_spelt` will read."""
        slot: u64 = _home(word, self.count)
        prefetch(cython.address(self.data[slot * cython.sizeof(Word)]))
        if self.lengths.shape[0]:
            prefetch(cython.address(self.lengths[slot]))

    def find(self, word: u64) -> WordP:
        records: WordP = cython.cast(WordP, cython.address(self.data[0]))
        wanted: u32 = _word_check(word)
        slot: u64 = _home(word, self.count)
        for _ in range(_PROBES):
            check: u32 = cython.cast(cython.p_uint, records + slot)[0] & 0xFFFFFF
            if check == wanted:
                return records + slot
            if check == 0:
                break
            slot = slot + 1 if slot + 1 < self.count else 0
        return cython.NULL

    def find_spelt(self, word: u64, length: cython.Py_ssize_t) -> WordP:
        """One string in a million shares a word's check, and a search would find a long one, which saves most."""
        record: WordP = self.find(word)
        if record and self.lengths.shape[0]:
            slot: cython.Py_ssize_t = record - cython.cast(WordP, cython.address(self.data[0]))
            return record if self.lengths[slot] == length else cython.NULL
        return record

    def slots(self, words: u64[::1]) -> array:
        """Where each word's record is, or -1."""
        found = array("q")
        for i in range(len(words)):
            record: WordP = self.find(words[i])
            found.append(record - cython.cast(WordP, cython.address(self.data[0])) if record else -1)
        return found


class Grams:
    """Word bigrams and trigrams in buckets: 18 bits of hash, 7 of cost and 7 of back-off each."""

    def __init__(self, data: Bytes) -> None:
        self.data = data
        self.buckets = _entries(data, 4 * BUCKET)

    def bucket(self, gram: u64) -> cython.pointer[u32]:
        return cython.cast(cython.p_uint, cython.address(self.data[0])) + _home(gram, self.buckets) * _BUCKET

    def find(self, gram: u64, cost: cython.p_float, backoff: cython.p_float) -> cython.bint:
        bucket = self.bucket(gram)
        wanted: u32 = _gram_check(gram)
        for i in range(_BUCKET):
            if bucket[i] >> 14 == wanted:
                cost[0] = (bucket[i] >> 7 & 127) * _GRAM_STEP
                backoff[0] = (bucket[i] & 127) * _GRAM_STEP
                return True
        return False


def word_hashes(words: Bytes, space: cython.int) -> array:
    """The hash of each word in a run of words that each end with `space`."""
    hashes = array("Q")
    word: u64 = 0
    for i in range(len(words)):
        if words[i] == space:
            hashes.append(word)
            word = 0
        else:
            word = extend(word, words[i])
    return hashes


def with_letters(words: Bytes, letters: Bytes, space: cython.int) -> list[bytes]:
    """Of a run of words that each end with `space`, those that have just these letters. A sum of hashes tells."""
    wanted: u64 = 0
    for i in range(letters.shape[0]):
        wanted += extend(letters[i], 0)
    total: u64 = 0
    start: cython.Py_ssize_t = 0
    found = []
    for i in range(words.shape[0]):
        if words[i] != space:
            total += extend(words[i], 0)
            continue
        if total == wanted and i - start == letters.shape[0]:
            found.append(cython.cast(cython.p_char, cython.address(words[start]))[: i - start])
        total, start = 0, i + 1
    return found


def extend_all(prefixes: u64[::1], items: u64[::1]) -> array:
    """`extend` on each pair."""
    hashes = array("Q", [0]) * len(items)
    view: u64[::1] = hashes
    for i in range(min(len(prefixes), len(items))):
        view[i] = extend(prefixes[i], items[i])
    return hashes


def place_words(words: u64[::1], checks: u32[::1]) -> array:
    """A slot for each word, first come first served, or -1. Writes the slots' `checks`, which start as zeros."""
    slots = array("q", [-1]) * len(words)
    count: u64 = len(checks)
    for i in range(len(words)):
        for probe in range(_PROBES):
            slot: u64 = (_home(words[i], count) + probe) % count
            if checks[slot] == 0:
                checks[slot], slots[i] = _word_check(words[i]), slot
                break
    return slots


def place_grams(grams: u64[::1], table: u32[::1]) -> array:
    """The same for n-grams; the table gets their checks, with zeros for cost and back-off."""
    slots = array("q", [-1]) * len(grams)
    view: cython.longlong[::1] = slots
    for i in range(len(grams)):
        first: cython.Py_ssize_t = _home(grams[i], len(table) // _BUCKET) * _BUCKET
        for slot in range(first, first + _BUCKET):
            if table[slot] >> 14 == _gram_check(grams[i]):
                break
            if table[slot] == 0:
                table[slot], view[i] = _gram_check(grams[i]) << 14, slot
                break
    return slots
