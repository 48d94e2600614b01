import asyncio

import pytest
from textual.events import Key

import unriddle
from unriddle.cli.interactive import Solver
from unriddle.decipher.workbench import Workbench
from unriddle.kernels.deadline import Deadline
from unriddle.options import Options

PLAIN = "there is a letter on the table and the rest is in the jar"


def played(text, *keys, blank=False, **options):
    """What the screen shows after these keys, at 80 by 24, and the plaintext that leaving would print."""
    solver = Solver(Workbench(text, Options(**options), Deadline()), blank=blank)

    async def play():
        async with solver.run_test(size=(80, 24)) as pilot:
            await pilot.pause()
            await pilot.press(*keys)
            shown = {name: str(solver.query_one(f"#{name}").content) for name in ("text", "counts", "status")}
            await pilot.press("enter")
            return shown

    shown = asyncio.run(play())
    return shown, solver.bench.result(locked_only=solver.return_value).plaintext


def test_a_typed_letter_is_locked_and_can_be_undone():
    text = unriddle.encode(PLAIN, seed=1)
    before, first = played(text)
    assert before["text"].split("\n")[:2] == [text, first]
    assert ("^" in before["text"], first != PLAIN) == (True, True)
    after, printed = played(text, "left", "left", "left", "j")
    assert (after["text"].split("\n")[1], printed) == (PLAIN.replace("j", "J"), PLAIN)
    for taking_back in ("ctrl+z", "delete"):
        assert played(text, "left", "left", "left", "j", taking_back)[1] == first


def test_the_rest_is_solved_again_around_a_lock():
    assert played("Kvx wbq", "t", "right", "right", "right", "f", "right", "o", "right", "x")[1] == "The fox"


def test_keys_that_are_typed_ahead_keep_their_order():
    solver = Solver(Workbench("Kvx wbq", Options(), Deadline()), blank=True)

    async def play():
        async with solver.run_test() as pilot:
            await pilot.pause()
            for key in ("t", "right", "h", "right", "right", "f", "enter"):
                solver.post_message(Key(key, None))
            await pilot.pause()

    asyncio.run(play())
    assert solver.bench.result(locked_only=True).plaintext == "Th_ f__"


def test_a_blank_start_shows_only_hints_and_what_was_typed():
    text = unriddle.encode(PLAIN, seed=1)
    shown, printed = played(text, "question_mark", "question_mark", blank=True)
    assert printed == "".join(char if char in "et " else "_" for char in PLAIN)
    assert "could be" not in shown["status"]
    assert played(text, "tab", blank=True)[1][:-3] == PLAIN[:-3]


def test_a_hint_puts_a_wrong_lock_right():
    assert played(unriddle.encode(PLAIN, seed=1), "z", "question_mark", blank=True)[1].startswith("t____ __")


def test_counts_and_alternatives_are_shown():
    shown, _ = played(unriddle.encode(PLAIN, seed=1), "left", "left", "left")
    assert [line.split()[1] for line in shown["counts"].split("\n")[1:]] == [str(PLAIN.count("e")), "e"]
    assert shown["status"].count("%") > 2


def test_a_refused_letter_is_explained():
    assert "not a letter" in played(unriddle.encode(PLAIN), "7")[0]["status"]


@pytest.mark.parametrize(
    "making",
    [
        {"layout": "course", "breakpoint": 300},
        {"layout": "unspaced"},
        {"homophonic": True},
        {"cipher": ["substitution", "base64"]},
        {"cipher": "characters"},
    ],
)
def test_every_kind_of_substitution_can_be_worked_on(story, making):
    text = unriddle.encode(story[:700], **making)
    assert played(text, "down", "up", "question_mark")[1] == unriddle.decode(text).plaintext
    assert played(text, "q")[1][0] in "qQ"


def test_other_kinds_are_refused(paragraph, command):
    with pytest.raises(unriddle.InputError, match="this text is vigenere"):
        played(unriddle.encode(paragraph, cipher="vigenere"))
    assert "needs a terminal" in command("decode", "--interactive", "Uryyb")[2]
