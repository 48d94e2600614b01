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
