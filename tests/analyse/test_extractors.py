import inspect

import jieba.analyse
import pytest

from crosswise import CrosswiseError, Tokenizer, analyse
from crosswise.posseg import pair

TEXT = "王建国在杭州种植茶叶。茶叶需要雨水，茶叶也需要阳光。The tea is good，价格是120元。"


@pytest.mark.parametrize(
    "name", ["extract_tags", "tfidf", "textrank", "set_stop_words", "set_idf_path", "TFIDF"]
)
def test_takes_jiebas_arguments(name):
    theirs, ours = (inspect.signature(getattr(own, name)).parameters for own in (jieba.analyse, analyse))
    assert [(p.name, p.default) for p in ours.values()] == [(p.name, p.default) for p in theirs.values()]


@pytest.mark.parametrize("extract", [analyse.extract_tags, analyse.textrank])
def test_results_have_jiebas_shapes(extract):
    assert extract(TEXT, 1) == ["茶叶"] and extract("") == extract("，。 ") == []
    words, weights = zip(*extract(TEXT, topK=None, withWeight=True))
    assert list(weights) == sorted(weights, reverse=True) and {type(weight) for weight in weights} == {float}
    assert not {"The", "is", "120", "在", "。"} & set(words)
    assert extract(TEXT, 1, allowPOS=("n",), withFlag=True) == [pair("茶叶", "n")]


def test_tags_choose_the_words():
    assert set(analyse.extract_tags(TEXT, allowPOS=["nr", "ns"])) == {"王建国", "杭州"}
    assert analyse.extract_tags(TEXT, allowPOS="ns") == ["杭州"]
    assert analyse.extract_tags(TEXT, allowPOS=("eng",)) == ["tea", "good"]


def test_a_bare_number_is_no_keyword():
    found = analyse.extract_tags("电池容量5000，电池续航36小时，电池售价1999", None)
    assert "电池" in found[:3] and not any(map(str.isdigit, found))


def test_a_listed_compound_is_one_keyword():
    assert analyse.extract_tags("他研究神经网络。", 1) == ["神经网络"]


def test_each_age_has_its_own_rarity():
    def weight(text):
        return dict(analyse.extract_tags(text, withWeight=True))["寡人"]

    assert weight("寡人不知其然也。") < weight("他说的是“寡人”吗？他又说了吧？")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_stop_words_match_in_either_script_and_case(tmp_path, encoding):
    (path := tmp_path / "stop.txt").write_bytes("茶葉 \r\n\r\nTEA".encode(encoding))
    for extractor in (analyse.TFIDF(), analyse.TextRank()):
        extractor.set_stop_words(str(path))
        assert not {"茶叶", "tea"} & set(found := extractor.extract_tags(TEXT)) and "雨水" in found
    assert "茶叶" in analyse.extract_tags(TEXT)


def test_a_users_idf_gives_the_weights(tmp_path):
    (path := tmp_path / "idf.txt").write_text("茶叶 1\n\n雨水\t9.0\n杭州 3\n", "utf-8")
    found = analyse.TFIDF(path).extract_tags("茶叶，茶叶，雨水，阳光", withWeight=True)
    assert found == [("雨水", 9 / 4), ("阳光", 3 / 4), ("茶叶", 2 / 4)]


@pytest.mark.parametrize(
    ("content", "cause"), [("茶叶 1\n雨水\n", "line 2"), ("茶叶 nan", "line 1"), ("\n", "empty")]
)
def test_a_bad_idf_file_is_refused(tmp_path, content, cause):
    (path := tmp_path / "idf.txt").write_text(content, "utf-8")
    with pytest.raises(CrosswiseError, match=cause):
        analyse.TFIDF(path)


def test_an_extractor_can_be_changed_as_jiebas_can():
    tfidf = analyse.TFIDF()
    tfidf.tokenizer = Tokenizer()
    tfidf.tokenizer.add_word("种植茶叶", force=True)
    tfidf.idf_freq["阳光"] = 100
    assert tfidf.extract_tags(TEXT, 1) == ["阳光"] and "种植茶叶" in tfidf.extract_tags(TEXT)

    class AnyLength(analyse.TextRank):
        def pairfilter(self, wp):
            return wp.flag != "w"

    assert "在" in AnyLength().textrank(TEXT, None)
