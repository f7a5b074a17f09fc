"""The network against the paper's equations, worked by hand."""

from math import e, log

import pytest
import torch

from crosswise.base.arrays import CUT, FREE, JOIN
from crosswise.base.bmes import B, E
from crosswise.model.config import Architecture
from crosswise.model.folder import ModelFolder
from crosswise.network.memory import Candidates, Memory, attend
from crosswise.network.network import NOMINAL_SENTENCE, Labels, Network, joint_loss
from crosswise.network.switcher import Discriminator, switch_weights

T = torch.tensor


def test_attention_is_a_softmax_over_each_cells_keys_and_the_no_word_key():
    h = T([[1.0, 0.0], [0.0, 2.0]])
    keys = T([[1.0, 5.0], [2.0, 5.0], [3.0, 5.0], [9.0, -1.0]])
    weights = attend(h, position=T([0, 0, 0, 1]), era=T([0, 0, 2, 0]), keys=keys)
    first_cell = 1 + e + e**2
    assert weights.tolist() == pytest.approx(
        [e / first_cell, e**2 / first_cell, 1 / (1 + e**-3), 1 / (1 + e**2)]
    )


@pytest.mark.parametrize(
    ("mode", "expected"), [("hard", [0, 1, 0, 0]), ("soft", [0.1, 0.2, 0.1, 0.6]), ("mean", [0.25] * 4)]
)
def test_switch(mode, expected):
    assert switch_weights(mode, T([1]), T([[0.1, 0.2, 0.1, 0.6]]))[0].tolist() == pytest.approx(expected)


def test_memory_sums_values_by_attention_and_cells_by_the_switch():
    memory = Memory(
        Architecture(width=2, fact_width=2), fields=1, standards=1, words=0, key_scale=1, dropout=0
    )
    with torch.no_grad():
        for parameter in memory.parameters():
            parameter.zero_()
        memory.places[:3] = T([[1.0, 0.0], [0.0, 1.0], [2.0, 2.0]])  # single, begins, ends
        memory.key.weight.copy_(torch.eye(2))
        memory.value.weight.copy_(10 * torch.eye(2))
    # 海口: the first cell knows 海 and 海口, and the last only 口. A third character is in no word.
    nothing = T([0, 0, 0])
    found = Candidates(T([0, 0, 1]), T([1, 2, 1]), T([0, 0, 3]), nothing, nothing, T([[0, 0]]))
    h = T([[log(2), log(5)], [log(3), 0.0], [1.0, 1.0]])
    o = memory(h, found, T([[0.1, 0.2, 0.1, 0.6]] * 3))
    first = [0.1 * 10 * 2 / 8, 0.1 * 10 * 5 / 8]
    second = [0.1 * 20 * 9 / 10 + 0.6 * 10 * 3 / 4, 0.1 * 20 * 9 / 10]
    assert o.flatten().tolist() == pytest.approx([*first, *second, 0, 0])


def test_discriminator_reads_the_mean_without_padding():
    layer = Discriminator(1)
    layer.load_state_dict(
        {"weight": T([[1.0], [2.0], [0.0], [-1.0]]), "bias": T([0.0, 0.0, 1.0, 0.0])}, strict=False
    )
    assert layer.logits(T([[[1.0], [3.0], [99.0]]]), T([[True, True, False]])).tolist() == [[2, 4, 1, -2]]


def test_joint_loss():
    assert joint_loss(T(2.0), T(10.0), 0.7).item() == pytest.approx(4.4)


GAPS = {"|": CUT, "-": JOIN, "?": FREE}


@pytest.fixture
def network(toy_model):
    return Network(ModelFolder(toy_model).load())


def loss_of(network, gaps, doubts=(0, 0)):
    """Of three characters with fixed scores. `gaps` are the two between them."""
    scores = torch.randn(1, 4, 4, generator=torch.Generator().manual_seed(0))
    labels = Labels(T([[GAPS[gap] for gap in f"|{gaps}|"]]), T([[0.0, *doubts, 0.0]]))
    return network.segmentation_loss(scores, labels, T([[5, 6, 7, 0]]), T([1.0])).item()


def test_segmentation_loss_is_the_negative_log_likelihood(network):
    with torch.no_grad():
        network.crf.transitions[network.crf.transitions > -100] = 0
    # After a gap, two characters are B E (e² · e) or S S (1 · 1).
    scores = T([[[0.0] * 4] * 2 + [[0.0] * 4] * 2])
    scores[0, 1, B], scores[0, 2, E] = 2, 1
    labels = Labels(T([[CUT, CUT, JOIN, CUT]]), torch.zeros(1, 4))
    loss = network.segmentation_loss(scores, labels, T([[0, 5, 6, 0]]), T([1.0]))
    assert loss.item() == pytest.approx(-log(e**3 / (e**3 + 1)) * NOMINAL_SENTENCE / 16, rel=1e-3)


@pytest.mark.parametrize(("gaps", "allowed"), [("-?", ["--", "-|"]), ("?|", ["-|", "||"])])
def test_an_unknown_gap_sums_the_chances_of_the_cuts_that_it_allows(network, gaps, allowed):
    def chance(own):
        return e ** (-loss_of(network, own) * 16 / NOMINAL_SENTENCE)

    assert chance(gaps) == pytest.approx(sum(map(chance, allowed)), rel=1e-3)


def test_a_doubted_label_costs_the_mean_of_the_cuts_that_it_allows(network):
    cuts = {"-|": 0.75 * 0.9, "||": 0.25 * 0.9, "--": 0.75 * 0.1, "|-": 0.25 * 0.1}
    mean = sum(chance * loss_of(network, gaps) for gaps, chance in cuts.items())
    assert loss_of(network, "-|", (0.25, 0.1)) == pytest.approx(mean, rel=1e-4)
