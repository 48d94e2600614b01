import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

GOOD = [
    ({"id": 1, "text": "Uryyb, jbeyq!"}, "Hello, world!"),
    ({"id": "é", "task": "unshuffle", "text": "het dre éfca"}, "the red café"),
    ({"id": [3], "task": "fill", "text": "wind_w", "top": 2}, "window"),
]
KEYS = [
    "text",
    "task",
    "top",
    "effort",
    "time_limit",
    "seed",
    "layout",
    "breakpoint",
    "clues",
    "cribs",
    "beam",
    "lm",
    "x",
]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("ab_= \ud800", max_size=4)
    | st.sampled_from(["fill", "course"]),
    st.lists,
    max_leaves=3,
)


def answers(output):
    return [json.loads(line) for line in output.split("\n")[:-1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_answers_come_in_order(command, encoding):
    lines = "\r\n\r\n".join(json.dumps(request, ensure_ascii=False) for request, _ in GOOD)
    status, output, errors = command("batch", "--effort", "fast", stdin=lines.encode(encoding))
    assert (status, errors) == (0, "")
    assert [(each["id"], each["plaintext"]) for each in answers(output)] == [(r["id"], plain) for r, plain in GOOD]


def test_a_bad_record_never_stops_the_batch(command):
    bad = [
        "{",
        "[]",
        '{"id": 7}',
        '{"text": 5}',
        '{"text": "a", "colour": 1}',
        '{"text": "a", "model": "."}',
        "[" * 99999,
        '{"id": 1e999, "text": "a"}',
    ]
    status, output, _ = command("batch", stdin="\n".join([*bad, json.dumps(GOOD[0][0])]))
    *failed, last = answers(output)
    assert (status, len(failed), last["plaintext"], failed[2]["id"]) == (1, len(bad), GOOD[0][1], 7)
    assert all(set(each) <= {"id", "error"} and not each["error"].startswith("failed") for each in failed)


@pytest.mark.parametrize("filler", "a ")
def test_a_line_past_the_limit_is_one_failed_record(command, filler):
    lines = [filler * 61_000_000 + "{}", json.dumps(GOOD[0][0])]
    status, output, _ = command("batch", stdin="\n".join(lines))
    refused, answered = answers(output)
    assert (status, "line 1 is longer than" in refused["error"], answered["plaintext"]) == (1, True, GOOD[0][1])


def test_an_endless_line_is_given_up(command):
    status, output, errors = command("batch", "-f", "/dev/zero")
    assert (status, len(answers(output)), "has no end" in errors) == (2, 1, True)


@settings(max_examples=4)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2), min_size=40, max_size=40))
def test_any_record_gets_an_answer_or_a_reason(command, requests):
    lines = "\n".join(json.dumps({"text": "a_b", **request}) for request in requests)
    found = answers(command("batch", "--effort", "fast", stdin=lines)[1])
    assert len(found) == len(requests)
    assert not [each for each in found if each.get("error", "").startswith("failed")]


def test_each_line_is_answered_as_it_arrives(program):
    with subprocess.Popen(
        [program(), "batch", "--effort", "fast"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as batch:
        for request, plain in GOOD:
            print(json.dumps(request), file=batch.stdin, flush=True)
            assert json.loads(batch.stdout.readline())["plaintext"] == plain


def test_flags_are_defaults_that_a_record_can_change(command):
    lines = '{"text": "Uryyb"}\n{"text": "Uryyb", "top": 1}'
    found = answers(command("batch", "--top", 3, "--effort", "fast", stdin=lines)[1])
    assert [len(each["alternatives"]) for each in found] == [2, 0]


def test_null_stands_for_the_default(command):
    request = dict.fromkeys(["task", "top", "effort", "seed", "layout", "clues", "language", "key", "breakpoint"])
    (found,) = answers(command("batch", "--top", 2, stdin=json.dumps({**request, "text": "Uryyb, jbeyq!"}))[1])
    assert (found["plaintext"], len(found["alternatives"])) == ("Hello, world!", 1)
