from pathlib import Path

import opencc
import pytest

from crosswise import Segmenter

LINES = (Path(__file__).parent / "data/sentences.tsv").read_text("utf-8").splitlines()
CASES = [line.split("\t") for line in LINES if not line.startswith("#")]


def case(given, words, miss=None):
    return pytest.param(given, words, marks=[pytest.mark.xfail(reason=miss, strict=True)] if miss else [])


@pytest.mark.parametrize(("eras", "words"), [case(*row) for row in CASES], ids=range(len(CASES)))
def test_sentences_that_it_must_get_right(segmenter, eras, words):
    found = segmenter.analyze(words.replace(" ", ""))
    assert " ".join(token.word for token in found.tokens) == words
    assert eras in ("any", " ".join(span.era for span in found.eras))


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("顾宪成，字叔时，无锡人。", "顾宪成 叔时 无锡"),
        ("守仁遣伍文定趋南昌。", "守仁 伍文定 南昌"),
        case("释慧远，雁门楼烦人也。", "慧远 雁门", "释 is joined to the name"),
        ("我用微信付款，他在抖音上看直播", "微信 抖音 直播"),
        ("这个网红的视频太给力了", "网红 视频 给力"),
        ("服用布洛芬缓释胶囊", "布洛芬 胶囊"),
        ("烟酰胺精华补水面膜", "精华 面膜"),
        ("连衣裙", "连衣裙"),
        ("夏季碎花连衣裙", "连衣裙"),
        ("做完B超再去买个U盘", "B超 U盘"),
        ("穿着T恤去拍X光", "T恤 X光"),
    ],
)
def test_names_and_todays_words_are_whole(segmenter, text, whole):
    assert set(whole.split()) <= set(segmenter.lcut(text))


@pytest.mark.parametrize("era", ["auto", "middle", "modern"])
@pytest.mark.parametrize("verse", ["欲窮千里目，更上一層樓。", "海内存知己，天涯若比邻。", "每逢佳节倍思亲"])
def test_a_verse_is_no_word(verse, era):
    assert max(map(len, Segmenter(era=era).lcut(verse))) <= 3


def test_an_old_glyph_form_cuts_as_the_usual_one():
    old, usual = "呉王濞反，徳行不脩，乗隂而徃㑹", "吳王濞反，德行不脩，乘陰而往會"
    segmenter = Segmenter()
    assert list(map(len, segmenter.lcut(old))) == list(map(len, segmenter.lcut(usual)))
    segmenter.add_word("乘阴而往")
    assert "乗隂而徃" in segmenter.lcut(old)


@pytest.mark.parametrize("conversion", ["s2t", "t2s"])
def test_both_scripts_cut_alike_and_keep_their_characters(segmenter, conversion):
    convert = opencc.OpenCC(conversion).convert
    for text in [
        "他看著這臺電腦說記憶體不夠運行開發環境",
        *(words.replace(" ", "") for _, words, *_ in CASES),
    ]:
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


@pytest.mark.parametrize("quotation", ["学而时习之", "诸侯之师伐郑"])
def test_an_era_that_the_context_chose_is_never_the_unlikeliest(segmenter, quotation):
    spans = segmenter.analyze(f"他引了一句：“{quotation}。”").eras
    assert [span.era for span in spans] == ["modern", "ancient"]
    assert 0.25 <= spans[0].confidence < spans[1].confidence


def test_a_neutral_sentence_follows_its_context(segmenter):
    for context, era in [
        ("晋侯使大夫如楚，且告伐郑之故也。", "ancient"),
        ("我们公司明年打算开发一款新的软件。", "modern"),
    ]:
        assert [span.era for span in segmenter.analyze(context + "大雨。" + context).eras] == [era]
