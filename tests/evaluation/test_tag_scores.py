import pytest

from crosswise.corpus.sentence import Sentence, Tagged
from crosswise.evaluation.tags import score_tags, tag_scores


def test_a_word_needs_both_ends_and_its_tag():
    gold = Sentence.of_words(["王建", "去", "北京"], ["nr", "v", "ns"])
    guess = {(0, 1): "nr", (1, 2): "nr", (2, 3): "n", (3, 5): "ns"}
    assert score_tags([gold], [guess], lambda tag: [tag]) == {
        "tag_f1": pytest.approx(2 / 7),
        "nr_f1": 0,
        "ns_f1": 1,
    }


def test_a_corpus_of_names_counts_every_name_that_is_found(segmenter):
    text = "王建国见到了李小明。"
    gold = Sentence(text, bytes(len(text) + 1), None, (Tagged(0, 3, "person"),))
    assert tag_scores([gold], segmenter) == {"nr_f1": pytest.approx(2 / 3)}
