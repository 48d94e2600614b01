"""scripts/benchmark: choose a measurement, and the text to cut its puzzles from."""

import argparse
import sys
from ast import literal_eval
from importlib import import_module
from pathlib import Path
from subprocess import CalledProcessError

from unriddle import InputError, tuning

MEASUREMENTS = {
    "accuracy": "errors and time for each kind of puzzle, by length",
    "ciphers": "the same for every name that encode --cipher takes",
    "speed": "time and peak memory of each interface, from 20 characters up",
    "peer": "unriddle beside subbreaker, on the same cryptograms",
    "stages": "what each model and search stage buys",
    "spelling": "what restricted decoding with --lm buys, alone and in unshuffle",
    "calibration": "confidence against how often the answer is right; --plot draws it",
    "bundle": "the size of a bundle, and its first and later runs",
}

listing = "\n".join(f"  {name:12} {job}" for name, job in MEASUREMENTS.items())
parser = argparse.ArgumentParser(
    "scripts/benchmark", epilog=f"measurements:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
)
parser.add_argument("measurement", choices=MEASUREMENTS, metavar="MEASUREMENT")
parser.add_argument(
    "texts", nargs="+", type=Path, metavar="TEXT", help="prose that no pack was trained on, in any language"
)
parser.add_argument("--cases", type=int, default=100, help="puzzles for each row (100)")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--kind", action="append", help="accuracy, speed: only this kind of puzzle")
parser.add_argument("--length", type=int, action="append", help="accuracy, ciphers, speed: only this length")
parser.add_argument("--model", help="measure this pack")
parser.add_argument("--lm", help="stages, spelling: also this pretrained model")
parser.add_argument("--bundle", type=Path, action="append", default=[], help="speed, bundle: the folder of a bundle")
parser.add_argument("--plot", type=Path, help="calibration: write a picture here")
parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="try another number of tuning.py")
arguments = parser.parse_args()
for name, _, value in (setting.partition("=") for setting in arguments.set):
    if not hasattr(tuning, name) or arguments.measurement in ("speed", "peer", "bundle"):
        parser.error(f"--set takes a name in tuning.py, and no measurement of whole processes: {name}")
    try:
        setattr(tuning, name, literal_eval(value))
    except (SyntaxError, ValueError):
        parser.error(f"--set {name}= takes a Python literal, not {value!r}")
try:
    common = import_module("measure.common")  # only now, as kernels read the numbers when they are imported
    for bench in common.benches(arguments):
        print(f"\nLanguage: {bench.pack.language}\n")
        import_module(f"measure.{arguments.measurement}").measure(bench)
except InputError as error:
    sys.exit(f"benchmark: {error}")
except CalledProcessError as error:
    sys.exit(f"benchmark: {error.stderr.decode().splitlines()[0]}")
