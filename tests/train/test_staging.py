import json
import os
import resource
import shutil

import pytest

import unriddle


@pytest.fixture
def train(command, data):
    return lambda *arguments, **keywords: command("train", data / "russian.txt", "--out", *arguments, **keywords)


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_pack_is_replaced_only_when_asked(train, small_pack, tmp_path):
    out = shutil.copytree(small_pack, tmp_path / "pack")
    before = contents(out)
    assert train(out)[0] == 2
    (out / "notes.txt").write_text("mine")
    assert "notes.txt" in train(out, "--force")[2]
    (out / "notes.txt").unlink()
    assert contents(out) == before
    assert train(out, "--force")[0] == 0
    assert {path.name for path in out.iterdir()} - {"manifest.json"} == set(
        json.loads((out / "manifest.json").read_text())["files"]
    )
    assert unriddle.fill("старый па_ом опять", model=out).plaintext == "старый паром опять"
    assert [path.name for path in tmp_path.iterdir()] == ["pack"]


@pytest.mark.parametrize(
    "files",
    [
        {"y/manifest.json": '{"files": ["story.txt"]}', "y/story.txt": "mine"},
        {"y/manifest.json": '{"files": {}}'},
        {"y/manifest.json": '{"format": 1, "letters": "ab", "files": {"a": {"xxh3": "0"}}}', "y/a": "mine"},
        {
            "y/manifest.json": '{"format": 1, "letters": "ab", "files": {"grams.npy": {"xxh3": "0"}}}',
            "y/grams.npy/a": "mine",
        },
        {"y": "mine"},
        {"y.partial": "mine"},
        {"y.partial/job.json": "{}", "y.partial/thesis.txt": "mine"},
        {"y.partial/gap.pt": "mine"},
        {"y.partial/unriddle-job.json": "", "y.partial/thesis.txt": "mine"},
        {"y.partial/unriddle-job.json": "", "y.partial/pack/thesis.txt": "mine"},
    ],
)
def test_what_is_not_surely_ours_is_left_alone(train, tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    before = contents(tmp_path)
    status, _, errors = train(tmp_path / "y", "--force")
    assert (status, errors.count("\n"), contents(tmp_path)) == (2, 1, before)


def test_the_folder_that_a_shell_stands_in_stays(train, tmp_path):
    (tmp_path / "here").mkdir()
    standing = os.open(tmp_path / "here", os.O_RDONLY)
    for arguments in ([], ["--force"]):
        assert train(".", *arguments, cwd=tmp_path / "here")[0] == 0
        assert os.stat("manifest.json", dir_fd=standing).st_size
    os.close(standing)


def test_a_replacement_that_was_killed_midway_is_undone(train, small_pack, tmp_path):
    out = shutil.copytree(small_pack, tmp_path / "y")
    before, old = contents(tmp_path), tmp_path / "y.partial/old"
    old.mkdir(parents=True)
    (old.parent / "unriddle-job.json").write_text("")
    for name in ("manifest.json", "grams.npy"):
        (out / name).rename(old / name)
    assert (train(out)[0], contents(tmp_path)) == (2, before)


@pytest.mark.parametrize(("room", "arguments"), [(10_000, []), (20_000_000, ["--minutes", "0.001"])])
def test_a_disk_without_room_is_named_and_the_old_pack_kept(train, small_pack, tmp_path, room, arguments):
    out = shutil.copytree(small_pack, tmp_path / "pack")
    before = contents(tmp_path)
    status, _, errors = train(
        out, "--force", *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert (status, errors.splitlines()[-1]) == (1, f"unriddle: cannot write {out}: File too large")
    assert contents(tmp_path) == before
