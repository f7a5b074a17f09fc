from itertools import pairwise, product

import numpy as np
import pytest
from lattices import random_lattice

from crosswise import Segmenter
from crosswise.base.arrays import CUT, FREE, JOIN
from crosswise.base.bmes import B, E, M, S
from crosswise.model.folder import ModelFolder
from crosswise.pipeline.batches import join_lines
from crosswise.pipeline.decoding import Scored, cut_chances, decode, word_chances
from crosswise.pipeline.engine import open_engine
from crosswise.pipeline.pipeline import Fixed, Pipeline


def every_cut(scores, transitions, gaps):
    """Each allowed cut, as its boundaries, with its chance."""
    weights = {}
    for cuts in product(*({FREE: (0, 1), JOIN: (0,), CUT: (1,)}[gap] for gap in gaps)):
        tags = [{(1, 0): B, (0, 0): M, (0, 1): E, (1, 1): S}[pair] for pair in pairwise(cuts)]
        score = scores[range(len(tags)), tags].sum() + transitions[[S, *tags], [*tags, S]].sum()
        weights[tuple(np.flatnonzero(cuts))] = np.exp(score)
    return {bounds: weight / sum(weights.values()) for bounds, weight in weights.items()}


@pytest.mark.parametrize("seed", range(20))
def test_chances_are_sums_over_every_cut(seed):
    scores, transitions, gaps = random_lattice(seed, 8, [0.7, 0.15, 0.15])
    size = len(scores)
    reading = decode(Scored("", None, None, None, gaps, None, None, scores, transitions))
    cuts = every_cut(scores, transitions, gaps)
    assert tuple(reading.bounds) == max(cuts, key=cuts.get)
    expected = [sum(p for bounds, p in cuts.items() if gap in bounds) for gap in range(size + 1)]
    assert cut_chances(reading) == pytest.approx(expected, abs=1e-5)
    spans = [(start, end) for end in range(size + 1) for start in range(end)]
    expected = [sum(p for bounds, p in cuts.items() if span in pairwise(bounds)) for span in spans]
    assert word_chances(reading, *np.array(spans, np.int32).T.copy()) == pytest.approx(expected, abs=1e-5)


def test_chances_see_the_rules_and_a_users_words():
    segmenter = Segmenter()
    segmenter.add_word("究生命", force=True)
    text = "研究生命https://example.org/a\r\n"
    reading, starts, ends = segmenter.read(text)
    assert word_chances(reading, starts, ends) == pytest.approx([1, 1, 1, 1])
    assert np.flatnonzero(cut_chances(reading) > 1e-6).tolist() == reading.bounds.tolist()
    assert cut_chances(segmenter.read("")[0]).tolist() == [1]


def test_chances_do_not_depend_on_the_batch(segmenter):
    line = "南京市长江大桥的乒乓球拍卖完了"
    alone = cut_chances(segmenter.read(line)[0])
    assert ((alone > 0.001) & (alone < 0.999)).any()
    batch = cut_chances(segmenter.read(join_lines(["开头", line, "结尾"])[0])[0])
    assert batch[3 : 4 + len(line)] == pytest.approx(alone, abs=1e-6)


def test_one_pass_serves_several_standards():
    folder, text = ModelFolder(), "记者王建国今天在北京报道。"
    engine = open_engine(folder, "kernel", "cpu")
    pipeline = Pipeline(
        folder.config, engine.scorer, (engine.tables.id_of, engine.tables.kind_of), era="modern"
    )
    found = [reading.bounds.tolist() for reading in pipeline.read_standards(text, ["pku", "general"])]
    assert found == [Segmenter(folder, "modern", s).read(text)[0].bounds.tolist() for s in ("pku", "general")]
    assert found[0] != found[1]


def test_markup_overrules_the_rules(segmenter):
    fixed = Fixed(cuts=np.array([2], np.int32), joins=np.array([0, 5], np.int32))
    assert segmenter.read("abcd(好", fixed=fixed)[0].bounds.tolist() == [0, 2, 4, 6]
