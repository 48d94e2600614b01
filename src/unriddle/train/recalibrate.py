"""Fit a pack's weights again after a change to the code: python -m unriddle.train.recalibrate PACK TRIALS TEXT..."""

import sys
from pathlib import Path

from unriddle.lm.pack import Pack
from unriddle.train import corpus
from unriddle.train.calibration import calibrate
from unriddle.train.writer import PackWriter


def recalibrate(folder: Path, trials: int, held_out: list[Path]) -> None:
    pack, writer = Pack(folder), PackWriter(folder)
    calibration = calibrate(pack, list(corpus.blocks(held_out)), trials, lambda message, _: print(message, flush=True))
    writer.manifest = pack.manifest | {"weights": {}, "calibration": calibration}
    writer.save()


if __name__ == "__main__":
    recalibrate(Path(sys.argv[1]), int(sys.argv[2]), list(map(Path, sys.argv[3:])))
