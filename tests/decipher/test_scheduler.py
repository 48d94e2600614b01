import math
from typing import NamedTuple

from unriddle.decipher.scheduler import schedule
from unriddle.kernels.deadline import Deadline


class Found(NamedTuple):
    cost: float


class Fake:
    """It promises one cost, and its runs reach the others in turn. It is settled once they are used up."""

    label = "a fake"

    def __init__(self, promise, *costs, log=None):
        self.promise, self.costs, self.budgets, self.log = promise, costs, [], [] if log is None else log

    def optimistic_cost(self, leader):
        return self.promise if len(self.budgets) < len(self.costs) else math.inf

    def reached_cost(self):
        return self.costs[len(self.budgets) - 1]

    def work(self, budget):
        return budget

    def run(self, budget, leader):
        self.budgets.append(budget)
        self.log.append((self, leader))
        return self.reached_cost() and Found(self.reached_cost())


def run(*searches, unknown=1000, work=1e9, deadline=None):
    return schedule(lambda *_: searches, unknown, work, deadline or Deadline())


def test_an_easy_text_never_pays_for_the_other_searches():
    other, easy = Fake(150, 140), Fake(100, 110)
    assert (run(other, easy), other.budgets, easy.budgets) == ([easy], [], [1])


def test_a_search_that_could_win_is_run_and_shown_the_leader():
    first = Fake(100, 160)
    second = Fake(150, 140, log=first.log)
    assert run(first, second) == [second, first]
    assert first.log == [(first, None), (second, Found(160))]


def test_budgets_double_until_the_work_is_gone():
    stuck = Fake(100, *[900] * 9)
    run(stuck, work=10)
    assert stuck.budgets == [1, 2, 4]


def test_a_search_that_keeps_failing_makes_way_and_is_then_dropped():
    failing = Fake(100, *[900] * 9)
    right = Fake(140, 150, log=failing.log)
    assert run(failing, right)[0] is right
    assert [search for search, _ in failing.log] == [failing, right]


def test_what_cannot_beat_not_knowing_is_not_searched_unless_it_is_the_likeliest():
    likeliest, far_fetched = Fake(300, 900), Fake(600, 900)
    assert (run(likeliest, far_fetched, unknown=200), far_fetched.budgets) == ([likeliest], [])


def test_there_is_an_answer_however_late_and_poor():
    late = Deadline()
    late.stop()
    barren, fruitful, spare = Fake(100, None), Fake(500, 900, 800), Fake(600, 600)
    assert run(barren, fruitful, spare, work=0, deadline=late) == [fruitful]
    assert (fruitful.budgets, spare.budgets) == ([1], [])


def test_a_search_may_come_into_play_once_there_is_a_leader():
    first, later = Fake(100, 500), Fake(90, 95)
    assert schedule(lambda found: [first, later][: 1 + bool(found)], 1000, 1e9, Deadline()) == [later, first]


def test_a_delay_changes_only_the_order():
    delayed = Fake(100, 200)
    other = Fake(120, 300, log=delayed.log)
    assert schedule(lambda _: {delayed: 50, other: 0}, 1000, 1e9, Deadline()) == [delayed, other]
    assert [search for search, _ in delayed.log] == [other, delayed]


def test_the_principal_search_gets_its_work_whatever_the_others_have_used():
    greedy, principal = Fake(100, *[900] * 9), Fake(200, *[900] * 9)
    schedule(lambda _: [greedy, principal], 1000, 7, Deadline(), principal)
    assert principal.budgets == [1, 2, 4]
