"""The real bundles, BUNDLE and its slim zip, run in the root BUNDLE_ROOT as nobody, with no Python and no network."""

import json
import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

import unriddle

pytestmark = pytest.mark.skipif("BUNDLE" not in os.environ, reason=".ci/run builds the bundles for these")

FULL = Path(os.environ.get("BUNDLE", ""))
SLIM = Path(f"{FULL}-slim.zip")
CLOSE_CALL = "the dentist looked at her teeth and at the bone of her lower jaw"


class Sealed:
    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache

    def __call__(self, *arguments, stdin=""):
        sandbox = f"bwrap --unshare-all --ro-bind {os.environ['BUNDLE_ROOT']} / --dev /dev --proc /proc"
        sandbox += (
            f" --bind {self.cache} /tmp --ro-bind {self.folder} /mnt --chdir /mnt --clearenv --uid 65534 --gid 65534"
        )
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run([*sandbox.split(), *map(str, arguments)], input=stdin, capture_output=True)
        return done.returncode, done.stdout.decode(), done.stderr.decode()


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return Sealed(FULL, tmp_path_factory.mktemp("tmp"))


@pytest.fixture(scope="module")
def slim(tmp_path_factory):
    """As an upload leaves it: only what the grader marks as a program can be run."""
    folder = tmp_path_factory.mktemp("slim")
    zipfile.ZipFile(SLIM).extractall(folder)
    (folder / "decode-cli").chmod(0o755)
    return Sealed(folder, tmp_path_factory.mktemp("tmp"))


@pytest.fixture(params=["full", "slim"])
def sealed(request):
    return request.getfixturevalue(request.param)


def test_the_root_is_old_and_bare(sealed):
    _, output, _ = sealed(
        "/bin/sh", "-c", "getconf GNU_LIBC_VERSION; id -u; command -v python python3; grep -c : /proc/net/dev"
    )
    _, version, user, interfaces = output.split()
    assert (float(version) <= 2.35, user, interfaces) == (True, "65534", "1")


def test_the_files_are_small_enough():
    sizes = [path.stat().st_size for path in FULL.iterdir()]
    assert (max(sizes) <= 95e6, sum(sizes) <= 390e6, SLIM.stat().st_size <= 98e6) == (True, True, True)


def test_the_licences_are_there(slim):
    full_text, slim_text = ((folder / "LICENCES.txt").read_text(encoding="utf-8") for folder in (FULL, slim.folder))
    for name in ("Intel Simplified Software License", "\nlibgomp ", "license: apache-2.0", "\ntorch ", "\ntokenizers "):
        assert (name in full_text, name in slim_text) == (True, False)


@pytest.mark.parametrize("breakpoint", [False, True])
def test_both_kinds_of_course_cipher(sealed, story, clean, breakpoint):
    text = unriddle.encode(story, layout="course", breakpoint=breakpoint)
    assert sealed("./decode-cli", text, breakpoint) == (0, clean(story) + "\n", "")


def test_only_a_close_call_unpacks_and_loads_libtorch(tmp_path, paragraph):
    sealed, text = Sealed(FULL, tmp_path), unriddle.encode(CLOSE_CALL, layout="course")
    assert sealed("./unriddle", "decode", unriddle.encode(paragraph)) == (0, paragraph + "\n", "")
    assert not list(tmp_path.glob("*/*/neural"))
    assert sealed("./decode-cli", text, False) == (0, CLOSE_CALL + "\n", "")
    assert list(tmp_path.glob("*/*/neural/torch/lib/libtorch_cpu.so"))
    watched = ["/usr/bin/env", "LD_DEBUG=files", "./unriddle", "decode", "--json"]
    assert "libtorch" not in sealed(*watched, unriddle.encode(paragraph))[2]
    assert "libtorch" not in sealed(*watched, "--effort", "fast", text)[2]
    _, output, loaded = sealed(*watched, text)
    assert "libtorch_cpu.so" in loaded
    expected = unriddle.decode(text, lm="HuggingFaceTB/SmolLM2-135M").confidence
    assert (
        unriddle.decode(text).confidence + 0.05 < json.loads(output)["confidence"] == pytest.approx(expected, abs=0.05)
    )


def test_the_full_bundle_knows_more_words(full):
    assert full("./unriddle", "unshuffle", "ehT epocseelt saw dteniop ta a tnatsid tars")[1].endswith(" star\n")


def test_the_slim_bundle_runs_on_glibc_2_17_with_nothing_else(slim, story, clean):
    assert slim("./decode-cli", "", False)[0] == 0
    (release,) = slim.cache.glob("*/bundle-*")
    assert not [path for path in release.rglob("*") if path.name.startswith(("torch", "libtorch", "numpy"))]
    libraries = Path(os.environ["OLD_GLIBC"])
    assert (libraries / "libc-2.17.so").exists()
    sandbox = [
        "bwrap",
        "--unshare-all",
        "--ro-bind",
        libraries,
        "/lib64",
        "--ro-bind",
        release,
        "/app",
        "--dev",
        "/dev",
    ]
    sandbox += ["--proc", "/proc", "--clearenv", "--setenv", "LD_LIBRARY_PATH", "/app/_internal", "/app/unriddle"]
    text = unriddle.encode(story, layout="course", breakpoint=True)
    assert (
        subprocess.run([*sandbox, "decode-cli", text, "True"], capture_output=True, text=True).stdout
        == clean(story) + "\n"
    )
    done = subprocess.run(
        [*sandbox, "unriddle", "unshuffle"], input="het dre éfca".encode("cp1252"), capture_output=True
    )
    assert done.stdout.decode() == "the red café\n"


def test_every_task_answers_as_the_package_does(sealed, command, story):
    requests = [{"text": unriddle.encode(story[:150], layout=layout)} for layout in ("words", "unspaced", "tokens")]
    requests += [{"text": unriddle.encode(story[:600], homophonic=True)}, {"task": "fill", "text": "the _at, née"}]
    requests += [{"task": "unshuffle", "text": unriddle.shuffle("Then Varolinde left.")}]
    lines = "\n".join(json.dumps(request, ensure_ascii=False) for request in requests).encode("cp1252")
    (status, ours, errors), theirs = (
        sealed("/usr/bin/env", "UNRIDDLE_LM=", "/bin/sh", "unriddle", "batch", stdin=lines),
        command("batch", stdin=lines)[1],
    )
    assert (status, errors) == (0, "")
    for one, other in zip(map(json.loads, ours.splitlines()), map(json.loads, theirs.splitlines()), strict=True):
        assert one["plaintext"] == other["plaintext"]
        assert one["confidence"] == pytest.approx(other["confidence"], abs=1e-4)
    for name in ("encode", "shuffle"):
        assert sealed("/bin/sh", "unriddle", name, "Où est le café?") == command(name, "Où est le café?")


def test_every_family_and_language_is_there(sealed, paragraph):
    ciphers = ["vigenere", "quagmire-2", "columnar", ["caesar", "morse"], "characters", "shuffled-words", "key-changes"]
    texts = [unriddle.encode(paragraph * 2, cipher=cipher) for cipher in ciphers]
    texts.append(unriddle.encode("Am Morgen standen die Leute wieder am Ufer und warteten auf das Boot."))
    lines = "\n".join(json.dumps({"text": text, "effort": "fast"}) for text in texts)
    found = [json.loads(line) for line in sealed("/bin/sh", "unriddle", "batch", stdin=lines)[1].splitlines()]
    assert [each["plaintext"] for each in found] == [unriddle.decode(text).plaintext for text in texts]
    assert found[-1]["language"] == "de"


def test_it_can_be_solved_by_hand(sealed):
    session = "(sleep 6; printf 'j\\r'; sleep 3) | script -qec 'sh unriddle decode --interactive Uryyb' /dev/null"
    status, shown, _ = sealed("/usr/bin/env", "TERM=xterm", "PATH=/usr/bin:/bin", "sh", "-c", session)
    assert (status, "could be" in shown, "Traceback" in shown) == (0, True, False)
    assert re.search(r"J[a-z]{4}\s*\Z", shown)


def test_it_draws_on_a_terminal(sealed):
    assert "words layout" in sealed("/usr/bin/script", "-qec", "sh unriddle decode 'Uryyb, jbeyq! 😀'", "/dev/null")[1]


@pytest.mark.parametrize("arguments", [["train", "a", "--out", "b"], ["decode", "abc", "--lm", "any"]])
def test_what_it_cannot_do_it_says(sealed, arguments):
    status, _, errors = sealed("/bin/sh", "unriddle", *arguments)
    assert (status, errors.count("\n"), "bundle" in errors) == (2, 1, True)
