import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from crosswise.kernel import word_features as features
from crosswise.kernel.tagger import KernelTagger, tag_words
from crosswise.model.folder import ModelFolder
from crosswise.model.tagger import TaggerModel
from crosswise.network.tagger import TaggerNetwork
from crosswise.tables import tagger as layout
from crosswise.training.tagger_examples import TagExamples
from crosswise.training.tagger_labels import UNLABELLED, Labelled


@pytest.fixture(scope="module")
def model():
    return TaggerModel.from_part(ModelFolder().part("tagger"))


def run(tagger, cell, words):
    codes, bounds = features.laid_out(words)
    return tag_words(tagger.routed([cell] * 4), codes, bounds, np.zeros(len(codes), np.uint8))


@pytest.mark.parametrize("margin", [0.0, 1000.0], ids=["quick", "second look"])
def test_the_kernel_agrees_with_torch(model, margin):
    rng, known = np.random.default_rng(0), model.knowledge.words
    pool = [*known[1:600], *known[5000::400], *(a + b for a, b in zip(toy.TEXT, toy.TEXT[7:])), *["\n"] * 60]
    words = [*(pool[at] for at in rng.integers(len(pool), size=3000)), "\n"]
    unsure = model._replace(weights=model.weights | {"sure_tags": 0 * model.weights["sure_tags"]})
    unsure.config.margin = margin
    tagger, network = KernelTagger(unsure), TaggerNetwork(unsure).eval()
    for number, cell in enumerate(model.config.cells):
        examples = TagExamples(
            unsure, [Labelled("", cell.era, cell.standard, 1, words, [UNLABELLED] * len(words))]
        )
        batches = examples.in_order(examples.teachable)
        scores = np.vstack([network.scores(own.words, own.wanted, margin) for own in batches])
        tags = run(tagger, number, words)
        tags = tags[tags > 0][examples.teachable[examples.is_word]] - 1
        shortfall = scores.max(1) - scores[np.arange(len(tags)), tags]
        assert shortfall.max() < 0.5 and (shortfall > 0).mean() < 0.03  # rounding only decides near ties


@pytest.fixture(scope="module")
def tagger(model):
    return KernelTagger(model)


LINES = st.lists(st.lists(st.sampled_from(["顾宪成", "宪成", "安", "曰", "，", " ", "a1", "😀", "\ud800"])))


@given(LINES)
def test_a_line_is_tagged_alike_alone_and_among_others(tagger, lines):
    together = run(tagger, 1, [word for line in lines for word in (*line, "\n")])
    assert together.tolist() == [tag for line in lines for tag in (*run(tagger, 1, line), 0)]


def test_a_given_name_echoes_the_full_one_within_its_line(model):
    words = ["顾宪成", "字", "叔时", "宪成", "字", "\n", "宪成"]
    rows = features.read_words(*features.laid_out(words), features.make_speller(model))
    echoes = rows[rows[:, features.NUMBER] != features.EDGE, features.ECHO]
    assert echoes.tolist() == [0, layout.RECURS, 0, layout.ENDS_PERSON, layout.RECURS, 0]


def test_a_short_table_never_reaches_the_kernel(model):
    short = model.weights | {"embeddings.weight": model.weights["embeddings.weight"][:-1]}
    with pytest.raises(ValueError, match="embeddings"):
        KernelTagger(model._replace(weights=short))
