import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from unriddle.text.alphabet import Alphabet

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

os.environ.pop("UNRIDDLE_LM", None)

DATA = Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def data():
    return DATA


@pytest.fixture(scope="session")
def story():
    return (DATA / "story.txt").read_text(encoding="utf-8").strip()


@pytest.fixture(scope="session")
def prose():
    return (DATA / "prose.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def paragraph(story):
    return story.split("\n")[0]


@pytest.fixture(scope="session")
def clean():
    """Prose in the course's form."""
    return Alphabet("abcdefghijklmnopqrstuvwxyz").clean


@pytest.fixture(scope="session")
def program():
    """The path of an installed command."""
    return lambda name="unriddle": str(Path(sys.executable).with_name(name))


@pytest.fixture(scope="session")
def command(program):
    """Runs an installed command, and gives its status, standard output and standard error."""

    def run(*arguments, stdin=b"", name="unriddle", **keywords):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run([program(name), *map(str, arguments)], input=stdin, capture_output=True, **keywords)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


@pytest.fixture(scope="session")
def small_pack(command, tmp_path_factory):
    """A pack with every network, trained for a moment on the story."""
    folder = tmp_path_factory.mktemp("packs") / "small"
    status, _, errors = command(
        "train", DATA / "story.txt", "--out", folder, "--minutes", 0.005, "--reader-minutes", 0.002
    )
    assert status == 0, errors
    return folder
