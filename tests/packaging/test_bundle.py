"""The real bundle, named by BUNDLE, run in the root BUNDLE_ROOT as nobody, with no Python and no network."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import unriddle

pytestmark = pytest.mark.skipif("BUNDLE" not in os.environ, reason=".ci/run builds a bundle for these")


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    cache = tmp_path_factory.mktemp("tmp")
    sandbox = f"bwrap --unshare-all --ro-bind {os.environ['BUNDLE_ROOT']} / --dev /dev --proc /proc --bind {cache} /tmp"
    sandbox += f" --ro-bind {os.environ['BUNDLE']} /mnt --chdir /mnt --clearenv --uid 65534 --gid 65534"

    def run(*arguments, stdin=""):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run([*sandbox.split(), *map(str, arguments)], input=stdin, capture_output=True)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


def test_the_root_is_old_and_bare(sealed):
    _, output, _ = sealed(
        "/bin/sh", "-c", "getconf GNU_LIBC_VERSION; id -u; command -v python python3; grep -c : /proc/net/dev"
    )
    _, version, user, interfaces = output.split()
    assert (float(version) <= 2.35, user, interfaces) == (True, "65534", "1")


def test_the_files_are_small_enough():
    sizes = [path.stat().st_size for path in Path(os.environ["BUNDLE"]).iterdir()]
    assert max(sizes) <= 95e6
    assert sum(sizes) <= 220e6


@pytest.mark.parametrize("breakpoint", [False, True])
def test_both_kinds_of_course_cipher(sealed, story, clean, breakpoint):
    text = unriddle.encode(story, layout="course", breakpoint=breakpoint)
    assert sealed("./decode-cli", text, breakpoint) == (0, clean(story) + "\n", "")


def test_deep_effort_goes_through_libtorch(sealed):
    text = unriddle.encode("she told them that she had lost her hat on the van", layout="course")
    expected = unriddle.decode(text, layout="course", breakpoint=False, effort="deep")
    arguments = ["./unriddle", "decode", "--json", "--layout=course", "--no-breakpoint", text]
    assert "libtorch_cpu.so" not in sealed("/usr/bin/env", "LD_DEBUG=files", *arguments)[2]
    _, output, loaded = sealed("/usr/bin/env", "LD_DEBUG=files", *arguments, "--effort=deep")
    assert "libtorch_cpu.so" in loaded
    assert json.loads(output)["confidence"] == pytest.approx(expected.confidence, abs=1e-4)


def test_every_task_answers_as_the_package_does(sealed, command, story):
    requests = [{"text": unriddle.encode(story[:150], layout=layout)} for layout in ("words", "unspaced", "tokens")]
    requests += [{"text": unriddle.encode(story[:600], homophonic=True)}, {"task": "fill", "text": "the _at, née"}]
    requests += [{"task": "unshuffle", "text": unriddle.shuffle("Then Varolinde left."), "effort": "deep"}]
    lines = "\n".join(json.dumps(request, ensure_ascii=False) for request in requests).encode("cp1252")
    (status, ours, errors), theirs = sealed("./unriddle", "batch", stdin=lines), command("batch", stdin=lines)[1]
    assert (status, errors) == (0, "")
    for one, other in zip(map(json.loads, ours.splitlines()), map(json.loads, theirs.splitlines()), strict=True):
        assert one["plaintext"] == other["plaintext"]
        assert one["confidence"] == pytest.approx(other["confidence"], abs=1e-4)
    for name in ("encode", "shuffle"):
        assert sealed("./unriddle", name, "Où est le café?") == command(name, "Où est le café?")


def test_it_draws_on_a_terminal(sealed):
    assert "words layout" in sealed("/usr/bin/script", "-qec", "./unriddle decode 'Uryyb, jbeyq! 😀'", "/dev/null")[1]


@pytest.mark.parametrize("arguments", [["train", "a", "--out", "b"], ["decode", "abc", "--lm", "any"]])
def test_what_it_cannot_do_it_says(sealed, arguments):
    status, _, errors = sealed("./unriddle", *arguments)
    assert (status, errors.count("\n"), "bundle" in errors) == (2, 1, True)
