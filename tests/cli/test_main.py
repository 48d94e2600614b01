import json
import os
import pty
import random
import signal
import subprocess
import sys
import unicodedata

import pytest

import unriddle

PLAIN = "\u201cThe café at the far corner isn\u2019t open before four,\u201d she said, so we had to eat at home."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "NFD"])
def test_files_as_people_save_them(command, tmp_path, encoding):
    text = unriddle.encode(PLAIN.replace("é", "#")).replace("#", "é") + "\r\n"
    data = unicodedata.normalize("NFD", text).encode() if encoding == "NFD" else text.encode(encoding)
    (tmp_path / "a.txt").write_bytes(data)
    assert command("decode", "--effort", "fast", "-f", tmp_path / "a.txt")[:2] == (0, PLAIN + "\n")
    assert command("decode", "--effort", "fast", stdin=data)[1] == PLAIN + "\n"


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["decode"], b"", "is empty"),
        (["decode"], b"\x89PNG\0\0\1", "is not text"),
        (["decode", "-f", "missing.txt"], b"", "No such file"),
        (["decode", "-f", "."], b"", "Is a directory"),
        (["decode", "-f", "/dev/zero"], b"", "longer than the limit"),
        (["decode", "abc", "--top", "101"], b"", "--top"),
        (["decode", "abc", "--nonsense"], b"", "--help"),
        (["decode", "abc!", "--layout", "course"], b"", "'!' at offset 3"),
        (["decode", "abc", "--model", "."], b"", "not a model pack"),
        (["unshuffle", "abc", "--beam", "0"], b"", "--beam"),
        (["fill", "abc"], b"", "_"),
        (["encode", "123"], b"", "no letters"),
    ],
)
def test_bad_input_gets_one_line(command, arguments, stdin, cause):
    status, output, errors = command(*arguments, stdin=stdin)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_doubt_is_reported_in_a_pipe_and_certainty_is_not(command, paragraph):
    assert command("decode", unriddle.encode(paragraph)) == (0, paragraph + "\n", "")
    assert "unsure" in command("decode", "xqv", "--effort", "fast")[2]


def test_json_is_the_python_result(command, paragraph):
    text = unriddle.encode(paragraph)
    expected = json.loads(json.dumps(unriddle.decode(text, top=2).record()))
    assert json.loads(command("decode", "--json", "--top", 2, text)[1]) == expected


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_one_core_gives_the_same_answer(command, paragraph):
    arguments = [
        "decode",
        "--json",
        "--top",
        5,
        "--breakpoint",
        unriddle.encode(paragraph[:90], layout="course", breakpoint=60),
    ]
    alone = command(*arguments, preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert alone == command(*arguments)


@pytest.mark.parametrize(
    "arguments", [["--help"], ["decode", "--effort", "fast", "xqv"], ["unshuffle", "--effort", "fast", "Xqvor eht"]]
)
def test_the_quick_paths_import_nothing_heavy(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "unriddle", *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("| ")[2].strip() for line in done.stderr.splitlines()}
    assert "unriddle.cli.main" in imported
    assert not imported & {"numpy", "torch", "rich", "socket"}


def test_a_closed_pipe_ends_quietly(program, story):
    with subprocess.Popen(
        [program(), "shuffle", story * 50], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def on_terminal(arguments, interrupt_at=None):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "NO_COLOR": "1", "TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(arguments, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        shown = b""
        while True:
            try:
                shown += os.read(ours, 65536) or None
            except (OSError, TypeError):
                break
            if interrupt_at and interrupt_at in shown:
                process.send_signal(signal.SIGINT)
                interrupt_at = None
    os.close(ours)
    return process.returncode, shown.decode()


def test_text_stays_text_on_a_terminal(program):
    _, shown = on_terminal(
        [program(), "decode", "--top", "2", "--effort", "fast", "[obyq]Uryyb[/obyq] \x1b]0;gurer\x07, jbeyq!"]
    )
    assert "[bold]Hello[/bold]" in shown
    assert "words layout" in shown
    assert "\x1b]" not in shown
    assert "\x07" not in shown


def test_gaps_are_bars_on_a_terminal(program):
    assert "█" in on_terminal([program(), "fill", "--effort", "fast", "the _at"])[1]


def test_ctrl_c_gives_the_best_so_far(program):
    text = " ".join(map(str, random.Random(0).choices(range(200), k=900)))
    status, shown = on_terminal([program(), "decode", "--effort", "deep", text], interrupt_at=b"Ctrl-C")
    assert status == 130
    assert "unsure: confidence" in shown
    assert "Traceback" not in shown
