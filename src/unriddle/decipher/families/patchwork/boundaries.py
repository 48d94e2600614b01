"""Settling, under the full scorer, exactly where each key gives way to the next."""

from collections.abc import Iterator, Sequence

from unriddle.decipher.families.patchwork.patches import INSIDE_A_WORD_COST, Patch, Patches, joined
from unriddle.kernels.cipher import UNMAPPED
from unriddle.kernels.problem import Problem
from unriddle.kernels.transcription import decipher

REACH, CONTEXT = 16, 20  # symbols
SHORT_PATCH = 60  # a segment up to this long must show that it is worth its changes
CHANGE_COST = 4.0  # about what one more costs
LACKING_COST = 6.0  # for a symbol that its key has no letter for yet


def _piece(state: Patches, patches: Sequence[Patch], window: range) -> bytes:
    stops = [*(patch.start for patch in patches[1:]), window.stop]
    runs = (
        (max(start, window.start), min(stop, window.stop), key)
        for (start, key), stop in zip(patches, stops, strict=True)
    )
    return b"".join(decipher(state.cipher.ids[a:b], state.pool[key].letters) for a, b, key in runs if a < b)


def _cost(state: Patches, patches: Sequence[Patch], window: range, problem: Problem) -> float:
    """Of a window of the text under these patches. A symbol that a key lacks gets its best spare letter."""
    plain = _piece(state, patches, window)
    cost = sum(CHANGE_COST + INSIDE_A_WORD_COST * (not state.is_joint(at)) for at, _ in patches[1:] if at in window)
    if not (lacking := plain.count(UNMAPPED)):
        return float(cost + problem.piece_cost(plain, window.start))
    at = window.start + plain.index(UNMAPPED)
    key = state.pool[[key for start, key in patches if start <= at][-1]].letters
    spare = [letter for letter in range(state.cipher.span) if letter not in key][:8] or [0]
    filled = (plain.replace(bytes([UNMAPPED]), bytes([letter])) for letter in spare[: 1 if lacking > 2 else None])
    return float(cost + LACKING_COST / 3 * lacking + min(problem.piece_cost(each, window.start) for each in filled))


def moves(state: Patches, number: int, problem: Problem) -> Iterator[tuple[float, list[Patch]]]:
    """The ways to move the start of a segment, or to do without a short one, and how much more each costs."""
    patches, length = state.patches, len(state.cipher)
    start, stop = patches[number].start, patches[number + 1].start if number + 1 < len(patches) else length
    first, last = max(number - 8, 0), number + 8
    near = list(patches[first:last])

    def changed(**fields: int) -> list[Patch]:
        return [*near[: number - first], patches[number]._replace(**fields), *near[number - first + 1 :]]

    options: list[tuple[range, list[list[Patch]]]] = []
    if number:
        places = range(max(start - REACH, patches[number - 1].start + 1), min(start + REACH, stop))
        options.append((places, [changed(start=at) for at in places if at != start]))
    if stop - start <= SHORT_PATCH:
        options.append(
            (range(start, stop), [changed(key=each.key) for each in patches[max(number - 1, 0) : number + 2]])
        )
    for run, alternatives in options:
        window = range(max(run.start - CONTEXT, near[0].start), min(run.stop + CONTEXT, length))
        own = _cost(state, near, window, problem)
        for each in alternatives:
            yield _cost(state, joined(each, length), window, problem) - own, [*patches[:first], *each, *patches[last:]]


def settled(state: Patches, problem: Problem) -> Patches:
    number = 0
    while number < len(state.patches) and not problem.deadline.expired:
        more, patches = min(moves(state, number, problem), default=(0, []))
        before, state = len(state.patches), state.with_patches(patches) if more < -1e-3 else state
        number = number + 1 if len(state.patches) == before else max(number - 1, 0)
    return state
