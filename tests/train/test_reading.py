import json
import random

import numpy as np
import torch

from unriddle.lm.pack import Pack
from unriddle.text.puzzle import no_marks
from unriddle.train import reading
from unriddle.train.census import take_census
from unriddle.train.writer import Draft


def test_what_pytorch_learnt_is_what_the_kernel_runs(command, tmp_path, monkeypatch):
    """No trigram can learn this text: a sentence's last word depends on its first."""
    text = "\n".join(random.Random(0).choices(["cat on the mat.", "dog on the log."], k=500))
    (tmp_path / "a.txt").write_text(text)
    folder = tmp_path / "pack"
    assert command("train", tmp_path / "a.txt", "--out", folder, "--alphabet", "acdeghlmnot")[0] == 0
    monkeypatch.setattr(reading, "SHAPE", {"word_width": 16, "width": 32})
    torch.manual_seed(0)
    census = take_census([text], Pack(folder).alphabet, {})
    lesson = reading.Reading(Pack(folder), census, census)
    optimizer = torch.optim.Adam(lesson.network.parameters(), 0.02)
    for step in range(300):
        optimizer.zero_grad()
        lesson.loss(np.random.default_rng(step)).backward()
        optimizer.step()

    draft = Draft(folder)
    draft.manifest = json.loads((folder / "manifest.json").read_text())
    draft.manifest["networks"]["reader"] = {"shape": lesson.store(draft)}
    draft.save()
    pack = Pack(folder)
    for subject, *objects in [("cat", "mat", "log"), ("dog", "log", "mat")]:
        texts = [pack.alphabet.ids(f"{subject} on the {word}.") for word in objects]
        right, wrong = pack.reader.corrections(texts, no_marks(len(texts[0])))
        assert right + 0.5 < wrong
