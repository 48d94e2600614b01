"""Fit a pack's weights again: python -m unriddle.train.recalibrate PACK TRIALS LM TEXT..."""

import sys
from pathlib import Path

from unriddle.lm.pack import Pack
from unriddle.neural.hub import model_folder
from unriddle.train import corpus
from unriddle.train.calibration import calibrate
from unriddle.train.pretrained_calibration import calibrate_with
from unriddle.train.writer import PackWriter


def recalibrate(folder: Path, trials: int, lm: str, held_out: list[Path]) -> None:
    pack, writer = Pack(folder), PackWriter(folder)
    texts = list(corpus.blocks(held_out))
    calibration = calibrate(pack, texts, trials, lambda message, _: print(message, flush=True))
    calibrate_with(pack, model_folder(lm), texts, trials)
    writer.manifest = pack.manifest | {"weights": {}, "calibration": calibration}
    writer.save()


if __name__ == "__main__":
    recalibrate(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3], list(map(Path, sys.argv[4:])))
