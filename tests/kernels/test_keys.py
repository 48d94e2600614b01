"""The kernels over keys, against trying everything."""

import math
import random
import string
from collections import Counter
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle
from unriddle import tuning
from unriddle.decipher.families.substitution.key import plain_of
from unriddle.kernels.annealing import anneal
from unriddle.kernels.beam import beam_search
from unriddle.kernels.cipher import UNMAPPED, Segment
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.hill_climbing import hill_climb, score
from unriddle.kernels.incremental import stepping
from unriddle.kernels.key_change import best_swap, locate
from unriddle.kernels.problem import Problem
from unriddle.layouts.words import Words
from unriddle.lm.pack import open_pack

PLAIN = (
    "a glacier is a river of ice that moves under its own weight. it begins high in the mountains where more snow falls"
)


def true_key(problem, plain, toy, run=slice(None)):
    known = dict(zip(problem.cipher.ids[run], toy.alphabet.ids(plain)[run], strict=True))
    return bytes(known.get(symbol, UNMAPPED) for symbol in range(problem.symbols))


def random_keys(problem, rng, count):
    starts = [0, *sorted(rng.sample(range(1, problem.length), count - 1))]
    draw = rng.choices if problem.cipher.homophonic else rng.sample
    return tuple(Segment(start, bytes(draw(range(problem.span), k=problem.symbols))) for start in starts)


@given(
    st.randoms(use_true_random=False),
    st.integers(1, 3),
    st.sampled_from(["course", "words", "unspaced"]),
    st.booleans(),
)
def test_each_step_changes_the_cost_as_a_full_rescoring_does(problem_of, window_costs, rng, count, layout, homophonic):
    problem = problem_of(PLAIN, layout, homophonic)

    def cost(segments):
        plain = plain_of(problem.cipher, segments)
        letters = Counter(letter for letter, symbol in zip(plain, problem.cipher.ids, strict=True) if symbol >= 0)
        choices = sum(n * math.log(n) for n in letters.values())
        return sum(window_costs(plain, problem.cipher.spaced)) + choices * homophonic

    current = random_keys(problem, rng, count)
    steps = [(slot % (count * problem.symbols), (7 * slot + rng.randrange(3)) % problem.span) for slot in range(40)]
    outcomes = stepping(problem, current, steps)
    assert len(outcomes) > 5
    for change, following in outcomes:
        assert change == pytest.approx(cost(following) - cost(current), abs=0.01)
        current = following


@given(st.randoms(use_true_random=False), st.integers(1, 3))
def test_a_score_is_the_text_and_a_random_choice_of_each_key(problem_of, text_cost, rng, count):
    problem = problem_of(PLAIN)
    segments = random_keys(problem, rng, count)
    (scored,) = score(problem, [segments])
    used = (len(set(problem.cipher.ids[run.start : run.stop])) for run in problem.cipher.runs(segments))
    assert scored.text_cost == pytest.approx(text_cost(plain_of(problem.cipher, segments), 5), abs=0.01)
    assert scored.cost - scored.text_cost == pytest.approx(sum(math.log(math.perm(28, each)) for each in used))


def test_the_beam_the_annealer_and_the_climb_each_find_the_key(problem_of, toy):
    problem = problem_of(unriddle.encode(PLAIN, layout="course"))
    empty, truth = problem.cipher.empty_key, (Segment(0, true_key(problem, PLAIN, toy)),)
    assert beam_search(problem, empty, range(0), empty, range(problem.length), 500, 1) == [truth]
    assert truth[0].key in [anneal(problem, empty, seed, 2000, 4, 1.5) for seed in range(8)]
    spoilt = truth[0].key.translate(bytes.maketrans(toy.alphabet.ids("gvfw"), toy.alphabet.ids("vgwf")))
    assert min(hill_climb(problem, (Segment(0, spoilt),), 0)).segments == truth


@pytest.mark.parametrize("homophonic", [False, True])
def test_a_climb_without_spaces_costs_its_best_key_exactly_and_the_others_nearly(problem_of, toy, homophonic):
    problem = problem_of(letters := PLAIN.replace(" ", "").replace(".", ""), "unspaced", homophonic)
    truth = true_key(problem, letters, toy)
    spoilt = truth.translate(bytes.maketrans(toy.alphabet.ids("gvfw"), toy.alphabet.ids("vgwf")))
    met = hill_climb(problem, (Segment(0, spoilt),), 40, 3)
    assert [min(met)] == score(problem, [(Segment(0, truth),)])
    gaps = sorted(abs(each.cost - score(problem, [each.segments])[0].cost) for each in met)
    assert (len(gaps) > 20, gaps[len(gaps) // 2]) == (True, pytest.approx(0, abs=0.5))


@given(st.integers(1, len(PLAIN) - 1), st.integers(0, 99), st.booleans())
def test_a_change_is_located_where_trying_every_place_finds_it(problem_of, toy, window_costs, at, seed, second_known):
    problem = problem_of(unriddle.encode(PLAIN, layout="course", breakpoint=at, seed=seed))
    before = true_key(problem, PLAIN, toy, slice(at))
    after = true_key(problem, PLAIN, toy, slice(at, None)) if second_known else problem.cipher.empty_key

    def excess(key, run):
        plain = plain_of(problem.cipher, (Segment(0, key),))[run]
        windows = [plain[start : start + 4] for start in range(len(plain) - 3)]
        costs = [window_costs(window)[0] for window in windows if UNMAPPED not in window]
        return sum(min(cost, 3 * tuning.NEUTRAL_COST) - tuning.NEUTRAL_COST for cost in costs)

    totals = [excess(before, slice(place)) + excess(after, slice(place, None)) for place in range(len(PLAIN) + 1)]
    assert totals[locate(problem, before, after)] == pytest.approx(min(totals), abs=0.01)


@pytest.mark.parametrize("side", [slice(300), slice(300, None)])
def test_two_letters_that_change_places_midway_are_found(problem_of, toy, prose, side):
    plain = toy.alphabet.clean(prose[:600])
    text = list(plain)
    text[side] = plain[side].translate(str.maketrans("dt", "td"))
    problem = problem_of("".join(text))
    segments = best_swap(problem, true_key(problem, "".join(text), toy))
    assert toy.alphabet.spell(plain_of(problem.cipher, segments)) == plain


def key_cost(pack, text, key):
    cipher = Words(text, pack.alphabet, False, {}).cipher
    (scored,) = score(Problem(cipher, pack.scorer, pack.grid(True), Deadline()), [(Segment(0, bytes(key)),)])
    return scored.cost - scored.text_cost


def rule_made_keys(size):
    """Every key that the prior knows a rule for, as the plain letter of each cipher letter, with its probability."""
    letters, keys = range(size), Counter()
    for step, shift in ((step, shift) for step in range(1, size) for shift in letters):
        key = tuple((step * letter + shift) % size for letter in letters)
        if step == 1:
            keys[key] += tuning.SHIFT_SHARE / (size - 1) if shift else tuning.PLAIN_SHARE
        else:
            keys[key] += tuning.REVERSED_SHARE if step == shift == size - 1 else 2 * tuning.AFFINE_SHARE / size**2
    for keyword in (
        word for length in range(tuning.KEYWORD_LENGTHS.start, size) for word in permutations(letters, length)
    ):
        for first, share in ((0, 0.7), (keyword[-1], 0.3)):
            rest = [(first + at) % size for at in letters if (first + at) % size not in keyword]
            for turn in letters:
                row = [[*keyword, *rest][(at - turn) % size] for at in letters]
                chance = share * (0.5 / size + 0.5 * (turn == 0)) / math.perm(size, len(keyword))
                for key in (tuple(row), tuple(map(row.index, letters))):
                    keys[key] += tuning.KEYWORD_SHARE / 2 * chance / len(tuning.KEYWORD_LENGTHS)
    return keys


def test_the_key_prior_agrees_with_listing_every_rule(command, tmp_path):
    letters, rng = "abcdefg", random.Random(0)
    (tmp_path / "a.txt").write_text(" ".join("".join(rng.choices(letters, k=3)) for _ in range(300)))
    assert command("train", tmp_path / "a.txt", "--out", tmp_path / "p", "--alphabet", letters)[0] == 0
    pack, made = open_pack(tmp_path / "p"), rule_made_keys(7)
    shares = (tuning.PLAIN_SHARE, tuning.SHIFT_SHARE, tuning.REVERSED_SHARE, tuning.AFFINE_SHARE, tuning.KEYWORD_SHARE)
    chances = {key: (1 - sum(shares)) / math.factorial(7) + made[key] for key in permutations(range(7))}
    assert 0.85 < sum(chances.values()) <= 1.05
    for key in [tuple(range(7)), tuple(range(6, -1, -1)), *rng.sample(sorted(chances), 100)]:
        assert key_cost(pack, letters, key) == pytest.approx(-math.log(chances[key]), abs=1e-3)
    # A text that lacks some letters pays for all the keys that agree on the rest. The prior leaves out a few of them.
    for shown in rng.sample(list(combinations(range(7), 5)), 10):
        key = rng.sample(range(7), 5)
        total = sum(chance for whole, chance in chances.items() if [whole[at] for at in shown] == key)
        assert -1e-3 <= key_cost(pack, "".join(letters[at] for at in shown), key) + math.log(total) < 0.1


def test_english_keys_cost_more_the_less_rule_there_is_in_them(toy):
    letters = string.ascii_lowercase
    keyword = "".join(dict.fromkeys("glacier" + letters))
    keys = [letters, letters[3:] + letters[:3], keyword, "".join(random.Random(0).sample(letters, 26))]
    costs = [key_cost(toy, letters, toy.alphabet.ids(key)) for key in keys]
    assert (costs == sorted(costs), costs[-1]) == (True, pytest.approx(math.lgamma(27) - math.log(0.45), abs=0.01))
