"""The programs' entry points. They import nothing until Ctrl-C can no longer print a traceback."""

import os
import signal

INTERRUPTED = 130


def _leave_on_interrupt() -> None:
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))


def unriddle() -> None:
    _leave_on_interrupt()
    from unriddle.cli.main import main

    main()


def decode_cli() -> None:
    _leave_on_interrupt()
    from unriddle.cli.grader import main

    main()
