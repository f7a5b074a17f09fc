import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import toy

import crosswise
from crosswise import CrosswiseError, Segmenter
from crosswise.annotators.universal import universal_tag
from crosswise.model.folder import ModelFolder, save_with_parts


def tags(segmenter, text, mode="default"):
    return {token.word: token.tag for token in segmenter.analyze(text, mode, tags=True).tokens}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("王建国昨天在上海买了三本书。", "王建国/nr 昨天/t 在/p 上海/ns 买/v 了/u 三/m 本/q 书/n 。/w"),
        ("晉侯使士會伐鄭，不克而還。", "晉侯/nr 使/v 伐/v 鄭/ns 不/d 而/c"),
        ("沙門慧遠住於廬山。", "沙門/n 慧遠/nr 於/p 廬山/ns"),
        ("武松拿了哨棒，便往店裏走。", "武松/nr 拿/v 了/u 便/d 往/p"),
        ("我用Python写了😀", "Python/nx 😀/w"),
    ],
)
def test_every_era_has_the_same_tags(segmenter, text, expected):
    assert dict(pair.split("/") for pair in expected.split()).items() <= tags(segmenter, text).items()


def test_context_decides_a_words_tag(segmenter):
    assert tags(segmenter, "我们要大力发展农业。")["发展"] == "v"
    assert tags(segmenter, "农业的发展很快。")["发展"] == "vn"


def test_both_scripts_and_stray_spaces_give_the_same_tags(segmenter):
    texts = "这个问题很难解决。", "這個問題很難解決。", "这个 问题\t很难解决。\r\n"
    assert len({tuple(tags(segmenter, text).values()) for text in texts}) == 1


def test_tokens_gain_fields_only_when_asked():
    assert crosswise.analyze("北京").tokens == [("北京", 0, 2)]
    (token,) = crosswise.analyze("北京", tags=True).tokens
    assert (token.word, token.start, token.end, token.tag, token["tag"]) == ("北京", 0, 2, "ns", "ns")
    assert crosswise.analyze("", tags=True).tokens == crosswise.analyze(" \n", tags=True).tokens == []


def test_confidence_comes_with_tags_or_without():
    (alone,), (both,) = (crosswise.analyze("北京", tags=own, confidence=True).tokens for own in (False, True))
    assert (alone.tag, both.tag) == (None, "ns") and 0.9 < alone.confidence == both.confidence <= 1


@pytest.mark.parametrize("mode", ["search", "all"])
def test_overlapping_words_have_tags_too(segmenter, mode):
    found = tags(segmenter, "他去了图书馆。", mode)
    assert (found["去"], found["图书"], found["图书馆"]) == ("v", "n", "n")


def test_a_users_tag_wins_until_it_is_replaced():
    segmenter = Segmenter()
    segmenter.load_userdict(["星澜科技 100 ORG", "发布 vx", "新品"])
    assert tags(segmenter, "星瀾科技发布了新品") == {"星瀾科技": "ORG", "发布": "vx", "了": "u", "新品": "n"}
    segmenter.add_word("发布", tag="v")
    assert tags(pickle.loads(pickle.dumps(segmenter)), "星澜科技发布了新品")["发布"] == "v"


def test_threads_share_a_tagger(segmenter):
    lines = toy.lines(200)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda line: tags(segmenter, line), lines))
    assert found == [tags(segmenter, line) for line in lines]


def test_a_model_without_a_tagger_borrows_the_bundled_one(toy_model):
    assert tags(Segmenter(toy_model), "我们讨论问题。") == {"我们": "r", "讨论": "v", "问题": "n", "。": "w"}


def test_a_damaged_tagger_stops_only_tagging(toy_model, tmp_path):
    folder = shutil.copytree(toy_model, tmp_path / "model")
    part = ModelFolder().part("tagger")
    save_with_parts(ModelFolder(folder), {"tagger": part._replace(settings={})}, folder)
    assert Segmenter(folder).lcut("我们讨论") == ["我们", "讨论"]
    with pytest.raises(CrosswiseError, match="damaged model"):
        tags(Segmenter(folder), "我们讨论")


def test_every_tag_has_a_universal_one(segmenter):
    assert [tag for tag in segmenter.tag_names if universal_tag(tag) == "X"] == ["x", "nx"]
    assert list(map(universal_tag, ["nrt", "uj", "NOUN", "ORG"])) == ["PROPN", "PART", "NOUN", "X"]
