import gzip
import json
import re
import subprocess

import pytest

import unriddle


def test_counts_alone_make_a_pack_in_any_alphabet(command, data, tmp_path):
    assert command("train", data / "russian.txt", "--out", tmp_path / "ru")[0] == 0
    plain = (data / "russian.txt").read_text(encoding="utf-8").split("\n")[0]
    model = {"model": tmp_path / "ru"}
    assert unriddle.decode(unriddle.encode(plain, **model), **model).plaintext == plain
    assert unriddle.unshuffle(unriddle.shuffle(plain), **model).plaintext == plain
    assert unriddle.fill("старый па_ом опять", **model).plaintext == "старый паром опять"


def test_the_largest_alphabet_works(command, story, clean, tmp_path):
    other = str.maketrans("abcdefghijklmnopqrstuvwxyz", "".join(map(chr, range(0x10D0, 0x10D0 + 26))))
    plain = " ".join(word.translate(other) if len(word) % 2 else word for word in clean(story).split())
    (tmp_path / "mixed.txt").write_text(plain, encoding="utf-8")
    letters = "бвгджзиклм" + "".join(map(chr, [*other, *other.values()]))
    assert command("train", tmp_path / "mixed.txt", "--out", tmp_path / "big", "--alphabet", letters)[0] == 0
    text = unriddle.encode(plain, model=tmp_path / "big", layout="course")
    assert unriddle.decode(text, model=tmp_path / "big").plaintext[:60] == plain[:60]


@pytest.mark.parametrize("content", [b"", b"too few words", b"\0\1\2"])
def test_a_bad_corpus_leaves_nothing(command, tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content)
    assert command("train", tmp_path / "a.txt", "--out", tmp_path / "pack")[0] == 2
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_training_resumes_after_a_kill(command, program, data, tmp_path):
    arguments = ["train", data / "story.txt", "--out", tmp_path / "pack", "--minutes"]
    with subprocess.Popen([program(), *arguments, "0.16"], stderr=subprocess.PIPE, text=True) as first:
        reached = next(line for line in first.stderr if "training loss" in line)
        first.kill()
    assert not (tmp_path / "pack").exists()
    status, _, errors = command(*arguments, "0.001")
    assert status == 0
    assert re.search(r"loss \S+", reached)[0] in errors


def test_adapting_learns_the_names_of_a_book(command, story, tmp_path):
    (tmp_path / "book.txt").write_text(story.replace("the stranger", "Xolvrenna").replace("the old man", "Xolvrenna"))
    arguments = ["train", tmp_path / "book.txt", "--from", "en", "--out", tmp_path / "book", "--minutes", "0.002"]
    assert command(*arguments)[0] == 0
    text = "nehT Xnnarevlo tnew aawy"
    assert "Xolvrenna" not in unriddle.unshuffle(text).plaintext
    assert unriddle.unshuffle(text, model=tmp_path / "book").plaintext == "Then Xolvrenna went away"
    assert set(json.loads((tmp_path / "book/manifest.json").read_text())["networks"]) == {"gap", "reader"}


def test_held_out_text_calibrates_a_pack(command, data, story, tmp_path):
    (tmp_path / "dev.txt").write_text(f"{story}\n" * 3)
    assert (
        command("train", data / "story.txt", "--dev", tmp_path / "dev.txt", "--trials", 12, "--out", tmp_path / "p")[0]
        == 0
    )
    assert {"solved", "exact", "cipher", "unshuffled"} <= set(
        json.loads((tmp_path / "p/manifest.json").read_text())["calibration"]
    )


def test_a_pack_is_kept_within_its_size(command, data, tmp_path):
    status, _, errors = command("train", data / "prose.txt", "--out", tmp_path / "p", "--megabytes", 0.5, "--trials", 0)
    assert status == 0, errors
    assert sum(len(gzip.compress(path.read_bytes())) for path in (tmp_path / "p").iterdir()) < 500_000
    text = unriddle.encode((data / "prose.txt").read_text(encoding="utf-8")[:600])
    assert (
        unriddle.decode(text, model=tmp_path / "p").plaintext[:40]
        == (data / "prose.txt").read_text(encoding="utf-8")[:40]
    )
