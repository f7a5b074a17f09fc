import shutil

import pytest

from crosswise import CrosswiseError, Segmenter
from crosswise.base.paths import BUNDLED_DICTS
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sentence import Sentence
from crosswise.dictionary.lexicons import Lexicon
from crosswise.dictionary.table import read_dictionaries
from crosswise.dictionary.variants import read_folding
from crosswise.model.folder import ModelFolder
from crosswise.text.folding import standard_folding
from crosswise.training.dictionaries import build_dict
from crosswise.training.sayings import find_sayings, fragments, with_sayings_open


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Writes these files, and builds from them. `c` is the corpus."""
    monkeypatch.chdir(tmp_path)

    def run(files=None, output=tmp_path / "dicts", **options):
        for name, text in ({"c": "諸侯 來 朝\n諸 侯 來\n"} | (files or {})).items():
            (tmp_path / name).write_text(text, "utf-8")
        usual = {"lexicon": [], "raw": [], "variant_lists": [], "ngrams": 100, "shorten": False}
        build_dict(output, corpus=["ancient:mine=c"], **usual | options)
        return read_dictionaries(output)

    return run


def counts(dictionary, column):
    return {word: n for word, n in zip(dictionary.words, dictionary.column(column).tolist()) if n}


def test_dictionaries_hold_corpus_words_lexicons_and_mined_ngrams(build):
    files = {"erya": "初哉 7\n", "raw": "如是我闻，" * 5 + "一时"}
    found = build(files, lexicon=["上古=erya"], raw=["middle=raw"])
    ancient = found["ancient"]
    assert (counts(ancient, "words:mine")["诸侯"], counts(ancient, "seen:mine")["诸侯"]) == (1, 2)
    assert counts(ancient, "list:erya") == {"初哉": 7}
    assert set(found["middle"].words) == {"如是", "是我", "我闻", "如是我", "是我闻"}


def test_lists_of_one_name_are_pooled_and_names_get_their_short_forms(build):
    files = {"a": "王守仁\n李白\n", "b": "唐守仁\n", "p": "太原府\n"}
    lexicon = ["ancient,middle:people=a", "middle:people=b", "middle:places=p"]
    middle = build(files, lexicon=lexicon, shorten=True)["middle"]
    assert set(counts(middle, "list:people")) == {"王守仁", "李白", "唐守仁"}
    assert (*counts(middle, "list:people-short"), *counts(middle, "list:places-short")) == ("守仁", "太原")


def test_only_a_rare_form_is_folded_and_only_into_a_common_one(build, tmp_path):
    files = {"forms": "德 徳\n采 摇\n隂\t陰\tkZVariant\n", "raw": "德采" * 30 + "徳摇隂陰"}
    build(files, raw=["middle=raw"], variant_lists=[tmp_path / "forms"])
    assert read_folding(tmp_path / "dicts").fold("徳摇隂戰麵") == "德摇隂战面"


def test_a_models_own_dictionaries_are_never_replaced(build, toy_model, tmp_path):
    model = shutil.copytree(toy_model, tmp_path / "model")
    (tmp_path / "link").symlink_to(model / "dicts")
    for output in (BUNDLED_DICTS, model / "dicts", tmp_path / "link"):
        with pytest.raises(CrosswiseError, match="choose another -o"):
            build(output=output)
    assert Segmenter(model).lcut("诸侯伐郑") == ["诸侯", "伐", "郑"]


def test_a_users_file_with_a_dictionarys_name_is_kept(build, tmp_path):
    with pytest.raises(CrosswiseError, match=r"modern\.txt: exists and is no era dictionary"):
        build({"modern.txt": "我们 来 了\n"}, output=tmp_path)
    assert (tmp_path / "modern.txt").read_text("utf-8") == "我们 来 了\n"


def test_sayings_are_told_from_foreign_names_by_their_characters():
    idioms = ["一日千里", "耳目一新", "山穷水尽", "为所欲为", "更上一层楼"]
    idioms += ["千里迢迢", "目不转睛", "穷则思变", "欲速不达", "随心所欲", "层出不穷", "鹏程万里", "千方百计"]
    others = ["欲穷千里目", "斯德哥尔摩", "哥斯达黎加", "摩尔曼斯克", *(f"第{n}号文件" for n in range(20))]
    lexicons = [
        Lexicon(name, "modern", dict.fromkeys(own, 1)) for name, own in (("a", idioms), ("b", others))
    ]
    assert find_sayings(lexicons, "a") == {"更上一层楼", "欲穷千里目"}
    assert fragments({"一日千里马"}, lexicons) == {"日千里马", "一日千里马"}


def test_a_corpus_says_nothing_of_the_cuts_inside_a_saying():
    corpus = Corpus("", "modern", "", [Sentence.of_words(["斯德哥尔摩", "更上一層樓", "了"])])
    (sentence,) = with_sayings_open(corpus, {"更上一层楼"}, standard_folding()).sentences
    assert sentence.words == ["斯德哥尔摩", "了"] and sentence.pieces[1] == "更上一層樓"


def test_a_model_leaves_sayings_out_of_its_dictionaries(build, train, tmp_path):
    build({"idioms": "一日千里\n更上一层楼\n"}, lexicon=["modern=idioms"])
    words = ModelFolder(train(dicts="dicts", sayings="idioms", epochs=1)).words("modern")
    assert "一日千里" in words and "更上一层楼" not in words
    with pytest.raises(CrosswiseError, match="no lexicon named other"):
        train(dicts="dicts", sayings="other")
