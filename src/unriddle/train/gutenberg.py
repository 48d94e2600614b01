"""Leaving Project Gutenberg's header and licence out of a corpus. What is not surely one of them stays."""

import re
from collections.abc import Iterable, Iterator

LONGEST_HEADER, LONGEST_LICENCE = 5000, 40_000  # characters; about twice the longest that are published

_START = r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG.*"
_END = r"(?:\*\*\* ?END OF TH(?:E|IS) |End of (?:the )?)PROJECT GUTENBERG.*"
_TITLE = r"\ufeff?(?:The Project Gutenberg E-?(?:Book|text)|Project Gutenberg's)"
_LAST_WORDS = r"hear\s+about\s+new\s+eBooks\.|\*\*\* ?END: FULL LICENSE ?\*\*\*"


def _lines(pattern: str) -> re.Pattern[str]:
    return re.compile(f"^(?:{pattern})", re.MULTILINE | re.IGNORECASE)


_HEADER = _lines(rf"{_TITLE}(?s:(?!^{_TITLE}).){{0,{LONGEST_HEADER}}}?^{_START}")
_LICENCE = _lines(rf"{_END}(?s:(?!^{_START}).){{0,{LONGEST_LICENCE}}}?(?:{_LAST_WORDS})")
_MARK = _lines(f"{_START}|{_END}")


def without_boilerplate(blocks: Iterable[str]) -> Iterator[str]:
    """The blocks of one file. The end of each is held back if it may open a header or licence that the next closes."""
    held = ""
    for block in blocks:
        text, held = held + block, ""
        if "GUTENBERG" in text or "Project Gutenberg" in text:
            text = _HEADER.sub("", _LICENCE.sub("", text))
            cut = text.rfind("\n", 0, max(len(text) - LONGEST_LICENCE, 0)) + 1
            text, held = _MARK.sub("", text[:cut]), text[cut:]
        if text:
            yield text
    if held:
        yield _MARK.sub("", held)
