import pytest

import crosswise
from crosswise import CrosswiseError

SOLAR = (
    "太阳能电池的效率逐年提高。新型太阳能电池采用钙钛矿材料，而钙钛矿材料怕水。我们改进了太阳能电池的封装。"
)


def phrases(text, top=10):
    return [phrase for phrase, _ in crosswise.keywords(text, top)]


def test_keywords_are_phrases_and_the_best_come_first():
    found, weights = zip(*crosswise.keywords(SOLAR, 4))
    assert found[0] == "太阳能电池" and "钙钛矿材料" in found
    assert weights[0] == 1 and list(weights) == sorted(weights, reverse=True) and len(set(found)) == 4


def test_a_bare_number_is_no_keyword():
    found = phrases("电池容量5000，电池续航36小时，电池售价1999", None)
    assert "电池" in found[:3] and not any(character.isdigit() for character in "".join(found))


def test_both_scripts_are_one_phrase():
    assert phrases("计算机很贵。計算機很快。我买了计算机和桌子。", None).count("计算机") == 1
    assert "計算機" not in phrases("计算机很贵。計算機很快。我买了计算机和桌子。", None)


def test_no_phrase_crosses_a_line_or_a_mark():
    assert set(phrases("苹果\n香蕉，葡萄 西瓜", None)) == {"苹果", "香蕉", "葡萄", "西瓜"}


def test_a_classical_text_is_about_its_people():
    assert phrases("趙盾弒其君。趙盾曰：非我也。太史書之，趙盾出奔，未出境而還。")[0] == "趙盾"


@pytest.mark.parametrize("text", ["", " \n", "。", "的了", "123"])
def test_a_text_may_have_none(text):
    assert crosswise.keywords(text) == []


def test_a_long_texts_batches_change_nothing(monkeypatch):
    whole = dict(crosswise.keywords(SOLAR, None))
    monkeypatch.setattr("crosswise.annotators.keywords._BATCH", 2)
    assert dict(crosswise.keywords(SOLAR, None)) == pytest.approx(whole)


def test_top_is_checked():
    assert crosswise.keywords(SOLAR, 0) == []
    with pytest.raises(CrosswiseError, match="top must be"):
        crosswise.keywords(SOLAR, -1)
