import json
import os
import socket
import sys

import pytest

import unriddle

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
    with pytest.raises(unriddle.InputError, match="--lm cannot load"):
        unriddle.decode("Uryyb", lm=tmp_path)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(unriddle.InputError, match=r'pip install ".\[lm\]"'):
        unriddle.decode("Uryyb", lm="any")


def test_a_models_own_code_is_never_run(command, tmp_path):
    classes = {"AutoConfig": "own.Own", "AutoModelForCausalLM": "own.Own", "AutoTokenizer": ["own.Own", None]}
    for name in ("config.json", "tokenizer_config.json"):
        (tmp_path / name).write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    environment = {**os.environ, "HF_MODULES_CACHE": str(tmp_path / "modules")}
    status, output, errors = command("batch", "--lm", tmp_path, stdin="y\n" * 9, env=environment)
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
        unriddle.decode("Uryyb", lm="someone/pickled")
    assert asked == []
