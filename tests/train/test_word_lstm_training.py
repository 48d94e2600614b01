import json
import random

import numpy as np
import torch

from unriddle.lm.pack import Pack
from unriddle.neural.rescorers import word_lstm
from unriddle.text.orthography import no_features
from unriddle.train import word_lstm as training
from unriddle.train.word_counts import count_words
from unriddle.train.writer import PackWriter


def test_what_pytorch_learnt_is_what_the_kernel_runs(command, tmp_path, monkeypatch):
    """No trigram can learn this text: a sentence's last word depends on its first."""
    text = "\n".join(random.Random(0).choices(["cat on the mat.", "dog on the log."], k=500))
    (tmp_path / "a.txt").write_text(text)
    folder = tmp_path / "pack"
    assert command("train", tmp_path / "a.txt", "--out", folder, "--alphabet", "acdeghlmnot")[0] == 0
    monkeypatch.setattr(training, "SHAPE", {"word_width": 16, "width": 32})
    torch.manual_seed(0)
    counted = count_words([text], Pack(folder).alphabet, {})
    task = training.WordTask(Pack(folder), counted, counted)
    optimizer = torch.optim.Adam(task.network.parameters(), 0.02)
    for step in range(300):
        optimizer.zero_grad()
        task.loss(np.random.default_rng(step)).backward()
        optimizer.step()

    writer = PackWriter(folder)
    writer.manifest = json.loads((folder / "manifest.json").read_text())
    writer.manifest["networks"]["reader"] = {"shape": task.store(writer)}
    writer.save()
    pack = Pack(folder)
    for subject, *objects in [("cat", "mat", "log"), ("dog", "log", "mat")]:
        texts = [pack.alphabet.ids(f"{subject} on the {word}.") for word in objects]
        right, wrong = word_lstm(pack).corrections(texts, no_features(len(texts[0])))
        assert right + 0.5 < wrong
