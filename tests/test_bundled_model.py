from pathlib import Path

import opencc
import pytest

from crosswise import Segmenter

LINES = (Path(__file__).parent / "data/sentences.tsv").read_text("utf-8").splitlines()
CASES = [line.split("\t") for line in LINES if not line.startswith("#")]


@pytest.mark.parametrize(("eras", "words"), CASES, ids=range(len(CASES)))
def test_sentences_that_it_must_get_right(segmenter, eras, words):
    found = segmenter.analyze(words.replace(" ", ""))
    assert " ".join(token.word for token in found.tokens) == words
    assert eras in ("any", " ".join(span.era for span in found.eras))


@pytest.mark.parametrize("conversion", ["s2t", "t2s"])
def test_both_scripts_cut_alike_and_keep_their_characters(segmenter, conversion):
    convert = opencc.OpenCC(conversion).convert
    for text in ["他看著這臺電腦說記憶體不夠運行開發環境", *(words.replace(" ", "") for _, words in CASES)]:
        words = segmenter.lcut(convert(text))
        assert "".join(words) == convert(text)
        assert list(map(len, words)) == list(map(len, segmenter.lcut(text)))


def test_standards_differ_only_in_their_own_eras():
    assert "王建国" in Segmenter().lcut("记者王建国今天在北京报道。")
    assert "建国" in Segmenter(standard="pku").lcut("记者王建国今天在北京报道。")
    assert Segmenter(era="上古").lcut("楚人伐宋。")[:2] == ["楚", "人"]
    assert Segmenter(era="Ancient", standard="evahan").lcut("楚人伐宋。")[0] == "楚人"
    assert Segmenter(standard="pku").lcut("楚人伐宋，晉侯使大夫如齊。")[:2] == ["楚", "人"]


def test_spans_cover_the_line_and_longer_evidence_is_surer(segmenter):
    text = "老师在课堂上引用了一句话：“学而时习之，不亦说乎？”同学们都认真地记了下来。"
    spans = segmenter.analyze(text).eras
    assert [(span.era, span.start, span.end) for span in spans] == [
        ("modern", 0, 13),
        ("ancient", 13, 26),
        ("modern", 26, len(text)),
    ]
    assert segmenter.analyze("山水").eras[0].confidence < 0.8 < spans[0].confidence <= 1


def test_an_era_that_the_context_chose_is_never_the_unlikeliest(segmenter):
    spans = segmenter.analyze("他引了一句：“诸侯之师伐郑。”").eras
    assert [span.era for span in spans] == ["modern", "ancient"]
    assert 0.25 <= spans[0].confidence < spans[1].confidence


def test_a_neutral_sentence_follows_its_context(segmenter):
    for context, era in [
        ("晋侯使大夫如楚，且告伐郑之故也。", "ancient"),
        ("我们公司明年打算开发一款新的软件。", "modern"),
    ]:
        assert [span.era for span in segmenter.analyze(context + "大雨。" + context).eras] == [era]
