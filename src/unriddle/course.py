"""The function that the grader of MIT's 6.7800 course calls."""

import re

from unriddle.errors import InputError
from unriddle.kernels.deadline import Deadline
from unriddle.options import Options, check_text


def decode(ciphertext: str, has_breakpoint: bool) -> str:
    """The plaintext, symbol for symbol. The ciphertext may hold only a-z, spaces and periods."""
    check_text(ciphertext)
    if stray := re.search(r"[^a-z .]", ciphertext):
        raise InputError(f"{stray[0]!r} at position {stray.start()}, counting from 0, is not a-z, space or period")
    from unriddle.decipher import decode as deciphering
    from unriddle.layouts.course import StrictCourse

    return deciphering.decode(
        ciphertext, Options(layout="course", breakpoint=bool(has_breakpoint)), Deadline(), StrictCourse
    ).plaintext
