"""The one exception that bad input raises."""

import re

_FLAG = re.compile(r"(?<![^ (])--([a-z][a-z-]*)(?: (\S+=\w*|(?:auto|course|words|tokens|unspaced|deep)\b))?")
_LISTS = {"clue": "clues", "crib": "cribs", "not": "nots"}


def _as_keyword(flag: re.Match[str]) -> str:
    name, value = flag[1], flag[2]
    keyword = _LISTS.get(name) or {"key-from": "steps"}.get(name) or name.replace("-", "_")
    return f"{keyword}={[value] if name in _LISTS else value!r}" if value else keyword


class InputError(ValueError):
    """The text, an option or a model pack cannot be used. The message is one line that names the cause.

    It is written with the command's flags, and Python and batches show it with their keywords.
    """

    @property
    def with_flags(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return _FLAG.sub(_as_keyword, self.with_flags)
