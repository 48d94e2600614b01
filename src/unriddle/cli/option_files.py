"""The options that name a file: what they hold, as the keywords that Python takes."""

import json
from typing import Any

from unriddle.cli.process import read_text
from unriddle.errors import InputError


def words_in(path: str) -> list[str]:
    return read_text(None, path).split()


def steps_in(path: str) -> Any:
    """Of a result of `decode --json` or `encode --json`, or of a batch's one reply."""
    try:
        record = json.loads(read_text(None, path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not one result of --json: {getattr(error, 'msg', 'it is nested too deeply')}"
        ) from error
    if not isinstance(record, dict) or not isinstance(record.get("steps"), list):
        raise InputError(f"{path} has no steps: --key-from takes what decode --json or encode --json has printed")
    return record["steps"]
