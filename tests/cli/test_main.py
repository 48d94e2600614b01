import json
import os
import pty
import random
import re
import shutil
import signal
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import unriddle
from unriddle.text.files import to_text

PLAIN = "\u201cThe café at the far corner isn\u2019t open before four,\u201d she said, so we had to eat at home."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "NFD"])
def test_files_as_people_save_them(command, tmp_path, encoding):
    text = unriddle.encode(PLAIN.replace("é", "#")).replace("#", "é") + "\r\n"
    data = unicodedata.normalize("NFD", text).encode() if encoding == "NFD" else text.encode(encoding)
    (tmp_path / "a.txt").write_bytes(data)
    assert command("decode", "--effort", "fast", "-f", tmp_path / "a.txt")[:2] == (0, PLAIN + "\n")
    assert command("decode", "--effort", "fast", stdin=data)[1] == PLAIN + "\n"


@given(st.text("AB /\\>^\u25d1\u25d2\u00e9\u00c3\u00a9\u20ac\u0416\ud55c\U0001f600", min_size=1, max_size=80))
@example("P/G XGOOM /LC EGG> WLPG G^GOM \u25d1KO>\\>Z XKO L \u25d2GGD, L>C >KEKCM D>G\u25d2 \u25d2/M.")
@example("a" * 300_000 + "\u25d1")
def test_valid_utf8_is_read_as_utf8_however_odd_it_looks(text):
    assert to_text(text.encode(), "a file") == text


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


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "unriddle", *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("| ")[2].strip() for line in done.stderr.splitlines()}
    assert "unriddle.cli.main" in imported
    return imported


@pytest.mark.parametrize("arguments", [["--help"], ["decode", "xqv"], ["unshuffle", "Xqvor eht"], ["fill", "the _at"]])
def test_the_quick_paths_import_nothing_heavy(arguments):
    assert not imported_by(*arguments) & {"numpy", "torch", "rich", "socket", "textual"}


def test_an_ordinary_cryptogram_imports_no_other_family():
    text = unriddle.encode("The ferry had been late every morning for a week, and nobody knew why.", seed=1)
    assert not imported_by("decode", text) & {"unriddle.decipher.codes.bases", "unriddle.decipher.families.quagmire"}


def test_the_help_names_the_ciphers(command):
    assert "quagmire-4" in command("decode", "--help")[1]


def test_a_closed_pipe_ends_quietly(program, story):
    with subprocess.Popen(
        [program(), "shuffle", story * 50], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("closing", ["2>&-", "<&-", "<&- 2>&-", "2>/dev/full"])
@pytest.mark.parametrize(("name", "arguments"), [("unriddle", "decode xqv"), ("decode-cli", "xqv False")])
def test_a_closed_stream_costs_no_answer(program, name, arguments, closing):
    done = subprocess.run(f"'{program(name)}' {arguments} {closing}", shell=True, capture_output=True)
    assert (done.returncode, len(done.stdout)) == (0, 4)


def test_a_closed_output_is_named(program):
    done = subprocess.run(f"'{program()}' decode Uryyb >&-", shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "unriddle: standard output is closed\n")


@pytest.mark.parametrize("entry", ["unriddle", "decode_cli"])
def test_ctrl_c_during_start_up_is_quiet(entry):
    code = f"""
import signal, sys
sys.modules.pop("typing", None)
sys.addaudithook(lambda event, facts: event == "import" and facts[0] == "typing" and signal.raise_signal(signal.SIGINT))
sys.argv = ["", "decode", "abc"]
from unriddle.cli import entry
assert [name for name in sys.modules if name.startswith("unriddle.")] == ["unriddle.cli", "unriddle.cli.entry"]
entry.{entry}()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.parametrize("arguments", [["decode", "Uryyb"], ["train", "story.txt", "--out", "pack"]])
def test_nothing_needs_what_only_unix_has(data, tmp_path, arguments):
    shutil.copy(data / "story.txt", tmp_path)
    code = "import os, signal, sys; del signal.SIGPIPE, os.sched_getaffinity; sys.modules['fcntl'] = None"
    code += "; from unriddle.cli import entry; entry.unriddle()"
    done = subprocess.run([sys.executable, "-c", code, *arguments], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr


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


def test_a_terminal_shows_each_reading_once_with_the_answer_last(program, story):
    plain = "there is a letter on the table and the rest is in the jar"
    _, shown = on_terminal([program(), "decode", "--top", "60", unriddle.encode(plain, seed=1)])
    lines = shown.splitlines()
    readings = [line[-len(plain) :] for line in lines if "letter on" in line]
    assert len(readings) == len(set(readings)) > 2
    assert " 0.0%" not in shown
    (answer,) = [at for at, line in enumerate(lines) if "plain " in line]
    assert (len(lines) - answer < 6, "^" in lines[answer + 1]) == (True, True)

    _, shown = on_terminal([program(), "decode", unriddle.encode(story, cipher=["caesar", "base64"], seed=1)])
    assert " ".join(story.split()) in " ".join(shown.split())
    assert max(map(len, re.sub(r"\x1b\[[0-9;]*m", "", shown).splitlines())) <= 100
    assert "undid base64, then caesar" in shown


def test_the_name_of_a_file_is_pointed_out(command, tmp_path):
    (tmp_path / "puzzle.txt").write_text("Uryyb")
    assert "-f reads" in command("decode", "puzzle.txt", cwd=tmp_path)[2]


def test_errors_name_flags_in_the_command_and_keywords_in_python(command):
    assert "--time-limit takes" in command("decode", "abc", "--time-limit", 0)[2]
    with pytest.raises(unriddle.InputError, match=r"^time_limit takes"):
        unriddle.decode("abc", time_limit=0)
    with pytest.raises(unriddle.InputError, match=r"as in clues=\['QZX=the'\]"):
        unriddle.decode("abc", clues=["ab=c"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_options_read_their_files_as_people_save_them(command, tmp_path, encoding, paragraph):
    made = command("encode", "--json", "--key", "river", paragraph)[1]
    (tmp_path / "key.json").write_text(json.dumps(json.loads(made), indent=1), encoding, newline="\r\n")
    (tmp_path / "words.txt").write_text("\nZORQUIX\n\nO\u2019Xyr \n", encoding, newline="\r\n")
    second = command("encode", "--key", "river", "Be quick")[1]
    assert command("decode", "--key-from", tmp_path / "key.json", stdin=second)[1] == "Be quick\n"
    assert command("unshuffle", "--words", tmp_path / "words.txt", "eAskd quixZor")[1] == "Asked Zorquix\n"


def test_a_hint_prints_only_clues(command, paragraph):
    assert command("decode", "--hint", 2, unriddle.encode(paragraph, key=1)) == (0, "F=e\nP=o\n", "")
