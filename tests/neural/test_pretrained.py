import json
import os
import socket
import subprocess
import sys

import pytest

import unriddle
from unriddle.kernels.deadline import Deadline
from unriddle.lm.pack import open_pack
from unriddle.neural import llama, rounding
from unriddle.neural.hub import chosen_model, model_folder
from unriddle.neural.other_models import TransformersModel
from unriddle.neural.pretrained import pretrained
from unriddle.neural.rescorers import PretrainedRescorer
from unriddle.neural.restricted import Blank
from unriddle.options import Options

MODEL = "HuggingFaceTB/SmolLM2-135M"


def test_meaning_decides_close_calls():
    plain = "the dentist looked at her teeth and at the bone of her lower jaw"
    judged = unriddle.decode(unriddle.encode(plain), lm=MODEL)
    assert judged.plaintext == plain
    assert judged.confidence > unriddle.decode(unriddle.encode(plain)).confidence
    text = "The baker bought flour, eggs and butter for the _akes"
    assert unriddle.fill(text, lm=MODEL).gaps[0]["c"] > unriddle.fill(text).gaps[0]["c"]
    text = "The telescope was pointed at a distant tars"
    assert unriddle.unshuffle(unriddle.shuffle(text), lm=MODEL).plaintext.endswith("star")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(unriddle.InputError, match="lm cannot load"):
        unriddle.decode("Uryyb", lm=tmp_path)


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [
        ("lm", ["decode", "Uryyb", "--lm", "any"]),
        ("torch", ["decode", "Uryyb", "--effort", "deep"]),
        ("torch", ["train", "a.txt", "--out", "b", "--minutes", "1"]),
    ],
)
def test_a_missing_extra_is_named_in_one_line(extra, arguments):
    code = "import sys; sys.modules['torch'] = None; from unriddle.cli import entry; entry.unriddle()"
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), f'pip install ".[{extra}]"' in done.stderr) == (2, 1, True)


TEXTS = ["The cat sat on the mat.", "The cat sat on the hat all day.", "The dog sat", "A café in Łódź"]


def test_the_tree_of_tokens_gives_what_transformers_gives():
    model = pretrained(model_folder(MODEL))
    ours, theirs = model.session(), TransformersModel(model_folder(MODEL)).session()
    for weight in (weight for weight in theirs.model.parameters() if weight.dim() == 2):
        weight.data = rounding.rounded(weight.data).rows(list(range(len(weight))))
    for groups in ([TEXTS[:2]], [TEXTS[:3], TEXTS]):  # the second pass builds on the first
        wanted = [pytest.approx(costs, abs=0.05) for costs in model.costs(theirs, groups, Deadline())]
        assert model.costs(ours, groups, Deadline()) == wanted


def test_products_of_integers_and_of_floats_agree(monkeypatch):
    model, costs = pretrained(model_folder(MODEL)), []
    for integers in (False, True):
        monkeypatch.setattr(rounding, "INTEGER_PRODUCTS", integers)
        costs += model.costs(model.session(), [TEXTS], Deadline())
    assert costs[0] == pytest.approx(costs[1], abs=0.05)


def test_a_full_tree_starts_afresh(monkeypatch):
    model = pretrained(model_folder(MODEL))
    monkeypatch.setattr(llama, "MOST_NODES", 3)
    session = model.session()
    first, _, again = (model.costs(session, [texts], Deadline())[0] for texts in (TEXTS[:2], TEXTS[2:], TEXTS[:2]))
    assert first == again


@pytest.mark.parametrize("width", [1, 4])
def test_restricted_decoding_uses_each_letter_once(width):
    blanks = [Blank("I sent her the money on PayPal, Zelle or ", "V", "omne"), Blank("(", "", "zqxj")]
    spelt = PretrainedRescorer(open_pack(None), model_folder(MODEL)).spell(blanks, width, Deadline())
    assert spelt[0][0] == "Venmo"
    for (_, opening, rest), words in zip(blanks, spelt, strict=True):
        assert 0 < len(set(words)) == len(words) <= width
        assert all(word.startswith(opening) and sorted(word) == sorted(opening + rest) for word in words)


def test_the_model_spells_a_name_that_the_lexicon_lacks():
    plain = "The neural network was trained with TensorFlow and then deployed with Kubernetes."
    assert unriddle.unshuffle(unriddle.shuffle(plain), lm=MODEL).plaintext.endswith("Kubernetes.")


def test_the_default_model_is_for_its_own_language_and_not_for_fast_effort(monkeypatch):
    monkeypatch.setenv("UNRIDDLE_LM", MODEL)
    assert chosen_model(Options(), "en") == chosen_model(Options(lm=MODEL), "de") == model_folder(MODEL)
    assert [
        chosen_model(Options(), "de"),
        chosen_model(Options(effort="fast"), "en"),
        chosen_model(Options(lm=""), "en"),
    ] == [None] * 3


def test_a_clear_answer_does_not_load_the_model(paragraph):
    code = "import sys, unriddle; unriddle.decode(sys.argv[1]); sys.exit('torch' in sys.modules)"
    environment = {**os.environ, "UNRIDDLE_LM": str(model_folder(MODEL))}
    assert subprocess.run([sys.executable, "-c", code, unriddle.encode(paragraph)], env=environment).returncode == 0


def test_a_models_own_code_is_never_run(command, tmp_path):
    classes = {"AutoConfig": "own.Own", "AutoModelForCausalLM": "own.Own", "AutoTokenizer": ["own.Own", None]}
    for name in ("config.json", "tokenizer_config.json"):
        (tmp_path / name).write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    environment = {**os.environ, "HF_MODULES_CACHE": str(tmp_path / "modules")}
    status, output, errors = command("fill", "the _at", "--lm", tmp_path, stdin="y\n" * 9, env=environment)
    assert (status, output, errors.count("\n"), "custom code" in errors) == (2, "", 1, True)
    assert not (tmp_path / "ran").exists()


def test_weights_of_another_kind_are_not_sent_for_conversion(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    asked = []

    def refuse(*address, **_):
        asked.append(address)
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: str(tmp_path))
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    with pytest.raises(unriddle.InputError, match="safetensors"):
        unriddle.fill("the _at", lm="someone/pickled")
    assert asked == []
