"""How a command meets the process around it: its streams, signals and exit status."""

import errno
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from typing import NoReturn

from unriddle.cli.entry import INTERRUPTED
from unriddle.errors import InputError
from unriddle.options import MAX_CHARACTERS
from unriddle.text.files import to_text

MAX_BYTES = 4 * MAX_CHARACTERS + 4
PIPE_CLOSED = 141  # what a shell reports for any program whose reader has left

# Control characters, and those that reorder a line, as the signs that Unicode has for them.
_HARMLESS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"} | dict.fromkeys(
    [*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD
)


def harmless(text: str) -> str:
    """A text of the same length that a terminal only shows."""
    return text.replace("\r\n", " \n").translate(_HARMLESS)


def say(message: str) -> None:
    """One line on standard error. An answer is not lost for want of somewhere to say more."""
    with suppress(OSError):
        print(harmless(message).replace("\n", " "), file=sys.stderr)


def answer(text: str) -> None:
    print(harmless(text) if sys.stdout.isatty() else text, flush=True)


def without_line_end(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


def _name(path: str | None) -> str:
    return "standard input" if path is None or path == "-" else path


@contextmanager
def opened(path: str | None) -> Iterator[BufferedReader]:
    """A file or, for none or "-", standard input. A failure to read it is bad input."""
    try:
        with open(0 if path is None or path == "-" else path, "rb") as file:  # noqa: PTH123
            yield file
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {_name(path)}: {getattr(error, 'strerror', error)}") from error


def read_text(argument: str | None, path: str | None) -> str:
    """The text from the command line, a file, or standard input."""
    name = _name(path) if argument is None else "the text"
    if argument is None:
        if path is None and os.isatty(0):
            raise InputError("give the text as an argument, with -f FILE, or on standard input")
        with opened(path) as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters")
        argument = without_line_end(to_text(data, name))
    if not argument.strip():
        raise InputError(f"{name} is empty")
    return argument


def _replace_closed_streams() -> None:
    """Otherwise the next file to be opened would take a closed stream's number, and get what was meant for that."""
    while (number := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(number)
    sys.stderr = sys.stderr or open(2, "w", encoding="utf-8")  # noqa: SIM115
    if sys.stdout is None:
        raise OSError(errno.EBADF, "standard output is closed")


def run_and_exit(name: str, command: Callable[[], int]) -> NoReturn:
    """Run a command, turn whatever it raises into one line, and leave without the slow teardown of PyTorch."""
    status = 1
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _replace_closed_streams()
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
        try:
            status = command()
        except SystemExit as leaving:
            status = int(leaving.code or 0)
        sys.stdout.flush()
    except InputError as error:
        say(f"{name}: {error.with_flags}")
        status = 2
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        status = PIPE_CLOSED
    except Exception as error:
        say(f"{name}: {getattr(error, 'strerror', None) or repr(error)}")
        status = 1
    finally:
        os._exit(status)
