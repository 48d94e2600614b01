"""The size of a bundle, its first run against unpacking by hand, and later runs against the installed command."""

import os
import tempfile
from statistics import median

from measure.common import Bench, heading, process, row
from unriddle import InputError

BY_HAND = 'sha256sum --quiet -c SHA256SUMS && cat unriddle.tar.gz.* | tar -xzf - -C "$UNRIDDLE_CACHE"'


def measure(bench: Bench) -> None:
    if not bench.arguments.bundle:
        raise InputError("this needs --bundle DIR")
    folder = bench.arguments.bundle[0].resolve()
    texts = [trial.text for trial in bench.trials("course", 1000, 15)]
    first, by_hand, later, installed = [], [], [], []
    for _ in range(3):
        for times, command in ((by_hand, ["sh", "-c", BY_HAND]), (first, ["./decode-cli", texts[0], "False"])):
            with tempfile.TemporaryDirectory() as cache:
                where = {"cwd": folder, "env": {**os.environ, "UNRIDDLE_CACHE": cache}}
                times.append(process(command, **where)[0])
                for text in texts if times is first else ():
                    later.append(process(["./decode-cli", text, "False"], **where)[0])
                    installed.append(process(["decode-cli", text, "False"])[0])
    print(f"{sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.0f} MB in all\n")
    heading("run", "bundle", "compared with", "ratio")
    for name, ours, other in (
        ("First, against unpacking by hand", first, by_hand),
        ("Later, against the package", later, installed),
    ):
        row(name, f"{median(ours):.3f} s", f"{median(other):.3f} s", f"{median(ours) / median(other):.2f}")
