"""The programs' entry points. They import nothing until Ctrl-C can no longer print a traceback."""

import gc
import os
import signal

INTERRUPTED = 130
YOUNG_OBJECTS = 50_000  # more than all the imports make, so that a short run never collects


def _begin() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))


def unriddle() -> None:
    _begin()
    from unriddle.cli.main import main

    main()


def decode_cli() -> None:
    _begin()
    from unriddle.cli.grader import main

    main()
