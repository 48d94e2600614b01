import torch
from hypothesis import given
from hypothesis import strategies as st

from unriddle.lm.pack import open_pack
from unriddle.neural.inference import gap_costs, gap_network
from unriddle.neural.networks import REACH

ENGLISH = open_pack(None)


@given(st.lists(st.integers(0, 28), min_size=2 * REACH + 1, max_size=2 * REACH + 1))
def test_the_gap_network_cannot_see_the_hidden_symbol(window):
    outputs = []
    for centre in range(29):
        window[REACH] = centre
        outputs.append(gap_network(ENGLISH)(torch.tensor([window])))
    assert all(torch.equal(outputs[0], output) for output in outputs)


def test_the_gap_network_predicts_from_both_sides():
    text = ENGLISH.alphabet.ids("she opened the window")
    assert ENGLISH.alphabet.spell(bytes(gap_costs(ENGLISH, [text], [[6, 15]])[0].argmin(1).tolist())) == "ew"
