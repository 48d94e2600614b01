"""Fitting one key of several to its own segments, with the rest of the text as their context."""

from array import array
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from unriddle import tuning
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.patchwork.patches import Patches, PoolKey, exchange
from unriddle.decipher.families.substitution.nbest import KeyList
from unriddle.decipher.families.substitution.starts import rule_keys
from unriddle.decipher.sample import LONGEST_WHOLE, representative_runs
from unriddle.kernels.assignment import UNKNOWN
from unriddle.kernels.cipher import UNMAPPED, Cipher, Segment
from unriddle.kernels.transcription import symbol_counts
from unriddle.layouts.strays import merged
from unriddle.lm.pack import Pack
from unriddle.ranking.language import mark_repeats

CONTEXT = 24  # symbols on each side
TIED_SHARE = 0.93  # of a key's text on which it must agree with another, but for one exchange, to be tied to that


def key_list(cipher: Cipher, pack: Pack, request: Request) -> KeyList:
    """For a piece that has been cut from a cipher, however long."""
    if len(cipher) > LONGEST_WHOLE:
        cipher = cipher.excerpt(representative_runs(cipher, (), ()))
    mark_repeats(cipher.ids, cipher.features)
    return KeyList(cipher, pack, request)


def _alone(state: Patches, number: int) -> Cipher:
    """The segments of one key and of those tied to it, among context that is given in clear."""
    ids, plain, own = array("i", state.cipher.ids), state.plain(), []
    unknown = {edge for run, key in state.runs() if key == UNKNOWN for edge in (run.start, run.stop)}
    for run, key in state.runs():
        if state.root(key) != number:
            for edge in (run[:CONTEXT], run[-CONTEXT:]):
                ids[edge.start : edge.stop] = array("i", [~letter for letter in plain[edge.start : edge.stop]])
            continue
        own.append((run.start - CONTEXT * (run.start not in unknown), run.stop + CONTEXT * (run.stop not in unknown)))
        if key != number:
            other = dict(zip(pair := state.pool[key].exchanged, reversed(pair), strict=True))
            ids[run.start : run.stop] = array("i", [other.get(each, each) for each in ids[run.start : run.stop]])
    return replace(state.cipher, ids=ids).excerpt(merged(own, len(ids)))


def fitted(state: Patches, number: int, pack: Pack, request: Request, *, thorough: bool) -> KeyList:
    """The keys near this one, scored on its segments."""
    keys, old = key_list(_alone(state, number), pack, request), state.pool[number]
    keys.add(keys.scored([(Segment(0, old.letters),)], bold=not thorough))
    if old.cost < tuning.RULE_COST and keys.cipher.ranks:
        keys.add(rule_keys(keys))
    assert keys.best
    keys.climb(keys.best)
    if thorough and not keys.cipher.homophonic:
        keys.recheck(keys.best)
    return keys


def _counts(state: Patches, number: int) -> list[int]:
    ids = array("i")
    for run, key in state.runs():
        ids += state.cipher.ids[run.start : run.stop] if key == number else array("i")
    return symbol_counts(ids, state.cipher.symbols)


def _disagreement(one: bytes, other: bytes, counts: Sequence[int]) -> int:
    return sum(n for a, b, n in zip(one, other, counts, strict=True) if a != b and UNMAPPED not in (a, b))


def tied(state: Patches) -> list[Patches]:
    """The ways to take a key as an earlier one that has returned, perhaps with two symbols exchanged."""
    found, used = [], sorted({key for _, key in state.patches if state.pool[key].parent is None})
    for first, second in combinations(used, 2):
        one, other, counts = state.pool[first].letters, state.pool[second].letters, _counts(state, second)
        if any(each.parent == second for each in state.pool) or 2 * _disagreement(one, other, counts) > sum(counts):
            continue
        allowed = (1 - TIED_SHARE) * sum(counts)
        if _disagreement(one, other, counts) <= allowed:
            found.append(
                state.with_patches([each._replace(key=first) if each.key == second else each for each in state.patches])
            )
        pairs = combinations([at for at in range(len(counts)) if one[at] != other[at]], 2)
        pair = min(pairs, key=lambda pair: _disagreement(exchange(one, pair), other, counts), default=None)
        if pair and one != state.cipher.ranks and _disagreement(exchange(one, pair), other, counts) <= allowed:
            child = PoolKey(exchange(one, pair), tuning.EXCHANGE_COST, first, pair)
            found.append(replace(state, pool=(*state.pool[:second], child, *state.pool[second + 1 :])))
    return found
