"""The kernel against its twins: pyahocorasick, torch and pytorch-crf."""

import json
import os
import subprocess
import sys
from functools import partial
from itertools import pairwise
from pathlib import Path

import ahocorasick
import numpy as np
import pytest
import torch
import toy
from hypothesis import given
from hypothesis import strategies as st
from lattices import random_lattice
from torchcrf import CRF

from crosswise import Segmenter
from crosswise.base.arrays import CUT, FREE, JOIN
from crosswise.base.bmes import IMPOSSIBLE, B, E, M, S
from crosswise.dictionary.automaton import Automaton
from crosswise.kernel.trie import walk
from crosswise.kernel.viterbi import viterbi
from crosswise.tables.trie import VALUE, build_trie
from crosswise.text.codes import to_codes

SENTENCES = (Path(__file__).parents[1] / "data/sentences.tsv").read_text("utf-8").splitlines()
REAL_LINES = [line.split("\t")[1].replace(" ", "") for line in SENTENCES if "\t" in line]


@given(
    st.lists(st.text("abc", min_size=1, max_size=6), min_size=1, unique=True), st.text("abcd", max_size=80)
)
def test_walk_finds_what_pyahocorasick_finds(words, text):
    reference = ahocorasick.Automaton()
    for entry, word in enumerate(words):
        reference.add_word(word, entry)
    reference.make_automaton()
    expected = sorted((end + 1 - len(words[at]), len(words[at]), at) for end, at in reference.iter(text))
    lengths = np.array([len(word) for word in words])
    nodes, levels, last = build_trie(to_codes("".join(words)), lengths, 128)
    nodes[last, VALUE] = np.arange(len(words)) + 1
    found = walk(nodes, levels, to_codes(text).copy())
    assert sorted((start, length, value - 1) for start, length, value, _ in found.tolist()) == expected
    assert sorted(zip(*(part.tolist() for part in Automaton(words).find(to_codes(text))))) == expected


@pytest.mark.parametrize("seed", range(30))
def test_viterbi_agrees_with_pytorch_crf(seed):
    scores, transitions, gaps = random_lattice(seed, 39, [0.8, 0.1, 0.1])
    constrained = scores.copy()
    for gap, banned in ((JOIN, [B, S]), (CUT, [M, E])):
        constrained[np.ix_(gaps[:-1] == gap, banned)] = IMPOSSIBLE
    crf = CRF(4, batch_first=True)
    weights = {
        "transitions": transitions,
        "start_transitions": transitions[S],
        "end_transitions": transitions[:, S],
    }
    crf.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    (tags,) = crf.decode(torch.tensor(constrained)[None])
    expected = [at for at, tag in enumerate(tags) if tag in (B, S)] + [len(scores)]
    assert viterbi(scores, transitions, gaps).tolist() == expected


def assert_twins(model, text, **options):
    kernel, network = (Segmenter(model, engine=e, **options).read(text)[0] for e in ("kernel", "torch"))
    undecided = np.minimum(kernel.gaps[:-1], kernel.gaps[1:]) == FREE
    assert (kernel.eras == network.eras).mean() > 0.999
    assert np.abs(kernel.scores - network.scores)[undecided].mean() < 0.05
    assert len(set(kernel.bounds.tolist()) ^ set(network.bounds.tolist())) <= len(text) / 1000


@pytest.mark.parametrize("options", [{}, {"era": "middle"}, {"standard": "evahan"}, {"standard": "msr"}])
def test_bundled_scores_agree_with_torch(options):
    # Shuffled pieces give enough different positions for one in a thousand to count.
    rng = np.random.default_rng(0)
    pieces = [
        [line[at : at + size] for at in range(0, len(line), size)]
        for line in REAL_LINES
        for size in (1, 2, 3, 4)
    ]
    varied = ["".join(rng.permutation(own)) for own in pieces for _ in range(10)]
    assert_twins(None, "\n".join([*dict.fromkeys(varied), "".join(REAL_LINES)]), **options)


@pytest.mark.parametrize("shape", [{"fusion": "concat"}, {"memory": False}, {"width": 12}, {"width": 40}])
def test_every_shape_agrees_with_torch(train, shape):
    assert_twins(train(**shape), "\n".join([*toy.lines(100), "".join(toy.lines(200))]))


def test_a_cut_does_not_depend_on_where_blocks_end(segmenter):
    line = "".join(REAL_LINES)
    alone = segmenter.read(line)[0]
    for before, after in pairwise(range(0, 400, 37)):
        moved = segmenter.read("\n" * after + line + "\n" * before)[0]
        assert np.array_equal(moved.scores[after:][: len(line)], alone.scores)


@pytest.mark.parametrize("options", [{}, {"era": "middle"}, {"standard": "pku"}])
def test_one_call_gives_what_the_stages_do(leaning_model, options):
    segmenter = Segmenter(leaning_model, **options)
    for line in ["", "\ud800𠀤 a1", "见a.b", *REAL_LINES]:
        quick, (staged, starts, ends) = segmenter.read(line)[0], segmenter.read(line, history="")
        assert all(map(np.array_equal, quick, staged))
        assert segmenter.lcut(line) == [line[start:end] for start, end in zip(starts, ends)]


@pytest.mark.parametrize("has_words", [False, True])
def test_one_call_gives_what_a_batch_does_in_every_mode(has_words):
    segmenter = Segmenter()
    if has_words:
        for line in REAL_LINES:
            segmenter.add_word(line[1:4], tag="own")
            segmenter.del_word(line[-3:-1])
    lines = [*REAL_LINES, "见a.b 👍🏽", "好\n" * 3, "".join(REAL_LINES) * 20, "", "好的".encode()]
    calls = {
        "default": segmenter.lcut,
        "search": segmenter.lcut_for_search,
        "all": partial(segmenter.lcut, cut_all=True),
    }
    for mode, call in calls.items():
        assert list(map(call, lines)) == list(segmenter.cut_batch(lines, mode))


def test_a_long_unbroken_text_is_decoded_without_overflow():
    scores = np.tile(np.array([[900, 0, 0, 0], [0, 0, 900, 0]], np.float32), (5000, 1))
    bounds = viterbi(scores, np.zeros((4, 4), np.float32), np.zeros(len(scores) + 1, np.uint8))
    assert bounds.tolist() == list(range(0, len(scores) + 1, 2))


def test_viterbi_takes_any_memory_order(segmenter):
    reading = segmenter.read(REAL_LINES[0])[0]
    scores, transitions = map(np.asfortranarray, (reading.scores, reading.transitions))
    assert np.array_equal(viterbi(scores, transitions, reading.gaps), reading.bounds)


def test_the_build_without_bounds_checks_cuts_alike(segmenter):
    """Users run that build, and every other test the checked one."""
    lines = [*REAL_LINES, "".join(REAL_LINES), "见https://example.org/a和🇸🇬，⿰口爾", ""]
    script = """
import json, sys, crosswise
lines = json.load(sys.stdin)
print(json.dumps([list(crosswise.cut_batch(lines, "search")), list(map(crosswise.lcut, lines))]))
"""
    unchecked = os.environ | {"NUMBA_BOUNDSCHECK": "0"}
    done = subprocess.check_output(
        [sys.executable, "-c", script], input=json.dumps(lines).encode(), env=unchecked
    )
    assert json.loads(done) == [list(segmenter.cut_batch(lines, "search")), list(map(segmenter.lcut, lines))]
