"""Finding a title or a note around the coded part of a text."""

import re
from collections.abc import Iterator

from unriddle import tuning
from unriddle.decipher.layer import Layer
from unriddle.decipher.plain import as_it_stands
from unriddle.layouts.description import spelling_cost
from unriddle.lm.pack import Pack
from unriddle.text.orthography import WORD

LONGEST_NOTE = 1000  # characters on each side
SHORTEST_PART = 8
COMMON_WORD_COST = 12.5

_LINE, _TOKEN = re.compile(r"[^\r\n]+"), re.compile(r"\S+")
_LEAD_IN = re.compile(r"[^\r\n:]{1,200}:\s+")
_SET_OFF = re.compile(r"[:\n]\s*\Z")
_ENCLOSED = re.compile(r"""(?s)["'`\u201c(\[](.*)["'`\u201d)\]][.,;!?]?""")


def _is_prose(piece: str, pack: Pack) -> bool:
    """Whether most of it is common words."""
    known = (word for word in WORD.findall(piece) if (found := pack.describe(word)) and found.cost < COMMON_WORD_COST)
    weights = [len(word) for word in known if len(word) > 1 or piece.strip() == word]
    return 2 * sum(weights) > sum(map(str.isalpha, piece)) + sum(map(str.isdigit, piece)) / 2


def _without_prose(text: str, start: int, stop: int, piece: re.Pattern[str], pack: Pack) -> tuple[int, int]:
    """A span without the lines, or the tokens, of prose at its ends. A stray one among them does not stop that."""
    cuts: list[int] = []
    for end in (text[start : min(start + LONGEST_NOTE, stop)], text[max(stop - LONGEST_NOTE, start) : stop][::-1]):
        cut = misses = 0
        for match in piece.finditer(end):
            if _is_prose(match[0][::-1] if cuts else match[0], pack) and match.end() < LONGEST_NOTE:
                cut, misses = match.end(), 0
            elif (misses := misses + len(match[0])) >= SHORTEST_PART:
                break
        cuts.append(cut)
    return _stripped(text, start + cuts[0], stop - cuts[1])


def _stripped(text: str, start: int, stop: int) -> tuple[int, int]:
    inner = text[start:stop]
    return stop - len(inner.lstrip()), start + len(inner.rstrip())


def _spans(text: str, pack: Pack) -> Iterator[tuple[int, int]]:
    start, stop = _without_prose(text, 0, len(text), _LINE, pack)
    if stop - start < SHORTEST_PART:
        start, stop = _stripped(text, 0, len(text))
    yield start, stop
    if heading := re.compile(r"[^\r\n]{1,80}(?:\r?\n\s*){2}").match(text, start, stop):
        yield heading.end(), stop
    if lead_in := _LEAD_IN.match(text, start, stop):
        yield (start := lead_in.end()), stop
    yield (inner := _without_prose(text, start, stop, _TOKEN, pack))
    if enclosed := _ENCLOSED.fullmatch(text, *inner):
        yield enclosed.span(1)
    if text.strip() and len(text) < 4 * LONGEST_NOTE:
        yield max(_TOKEN.finditer(text), key=lambda token: len(token[0])).span()


def note_cost(note: str, pack: Pack) -> float:
    """What it takes to write down a title or a note, and to say where it ends."""
    if not note.strip():
        return 0.0
    reading = as_it_stands(Layer(note), pack)
    return tuning.SWITCH_COST + min(spelling_cost(note), reading.cost if reading else 1e9)


def parts(layer: Layer, pack: Pack) -> list[tuple[int, int]]:
    """The spans of a text that may be all that is coded, the longest first. None is the whole."""
    whole = _stripped(layer.text, 0, len(layer.text))
    spans = {span for span in _spans(layer.text, pack) if span != whole and span[1] - span[0] >= SHORTEST_PART}
    return sorted(spans, key=lambda span: (span[0] - span[1], span))


def framed(layer: Layer, span: tuple[int, int], pack: Pack) -> Layer:
    start, stop = span
    return layer.part(start, stop, note_cost(layer.text[:start], pack) + note_cost(layer.text[stop:], pack))


def without_title(layer: Layer, pack: Pack) -> Layer | None:
    """The body of a text that has a title or a note on lines of its own, or a lead-in with a colon."""
    text = layer.text
    for start, stop in parts(layer, pack):
        lead, sequel = text[:start], text[stop:]
        set_off = _SET_OFF.search(lead[-20:]) or not lead.strip(), not sequel.strip() or sequel[0] in "\r\n"
        if all(set_off) and 2 * (stop - start) > len(text):
            return framed(layer, (start, stop), pack)
    return None
