import doctest
import lzma
import os
import re
import subprocess
from pathlib import Path

import pytest

import unriddle.api

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted(ROOT.glob("docs/*.md"))]
GERMAN = "Am nächsten Morgen standen die Leute wieder am Ufer und warteten auf das Boot.\n"


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [pytest.param(block, id=page.stem) for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.mark.parametrize("block", blocks("console"))
def test_commands_print_what_is_shown(block, program, story, tmp_path):
    (tmp_path / "book.txt").write_text(story)
    (tmp_path / "de.txt.xz").write_bytes(lzma.compress(GERMAN.encode() * 12))
    environment = {**os.environ, "PATH": f"{Path(program()).parent}:{os.environ['PATH']}"}
    for line, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        shell = ["bash", "-o", "pipefail", "-c", line.replace("scripts/run", "unriddle")]
        done = subprocess.run(shell, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        assert done.stdout == shown or not shown


@pytest.mark.parametrize("block", blocks("pycon"))
def test_python_gives_what_is_shown(block):
    assert doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(block, {}, "docs", None, 0)).failed == 0


def test_docstrings_are_true():
    failed, attempted = doctest.testmod(unriddle.api)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
