"""`decode-cli CIPHERTEXT HAS_BREAKPOINT`, the course grader's entry point. Success prints nothing on standard error."""

import sys
import warnings
from typing import NoReturn

from unriddle import course
from unriddle.cli.process import answer, run_and_exit, without_line_end
from unriddle.errors import InputError


def _decode() -> int:
    if len(sys.argv) != 3:
        raise InputError("usage: decode-cli CIPHERTEXT True|False")
    warnings.simplefilter("ignore")
    answer(course.decode(without_line_end(sys.argv[1]), sys.argv[2].lower() == "true"))
    return 0


def main() -> NoReturn:
    run_and_exit("decode-cli", _decode)
