"""`decode-cli CIPHERTEXT HAS_BREAKPOINT`, the course grader's entry point. Success prints nothing on standard error."""

import os
import sys
from typing import NoReturn

from unriddle import course
from unriddle.cli.process import answer, run_and_exit, without_line_end
from unriddle.errors import InputError


def _decode() -> int:
    if len(sys.argv) != 3:
        raise InputError("usage: decode-cli CIPHERTEXT True|False")
    # Some graders read standard error as part of the answer, and libtorch can write to it from C.
    errors = os.dup(2)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        answer(course.decode(without_line_end(sys.argv[1]), sys.argv[2].lower() == "true"))
    finally:
        os.dup2(errors, 2)
    return 0


def main() -> NoReturn:
    run_and_exit("decode-cli", _decode)
