import copy
import gc
import inspect
import pickle
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crosswise
from crosswise import posseg


@pytest.mark.parametrize("text", ["我们建立了以客户为中心的流程", "", "学而时习之\r\n a.b@c.cn\x1e"])
def test_tagging_gives_the_words_of_cutting(text):
    assert [pair.word for pair in posseg.cut(text, HMM=False, use_paddle=True)] == crosswise.lcut(text)


@given(st.text())
def test_any_text_joins_back(text):
    assert "".join(word for word, _ in posseg.lcut(text)) == text


def test_short_and_long_texts_get_the_same_tags():
    line = "王建国昨天到了上海。"
    expected = [posseg.pair(token.word, token.tag) for token in crosswise.analyze(line, tags=True).tokens]
    assert posseg.lcut(line) == expected == posseg.lcut((line + "\n") * 50)[: len(expected)]


def test_pairs_act_as_jiebas():
    assert inspect.isgenerator(crosswise.posseg.cut("我"))
    first, space, second = posseg.lcut("我 我".encode())
    assert (str(first), repr(space), first.encode("utf-8")) == ("我/r", "pair(' ', 'x')", "我/r".encode())
    assert first == second == posseg.pair("我", "r") == pickle.loads(pickle.dumps(first)) == copy.copy(first)
    assert len({first, second}) == 1 and space < first
    first.flag = "n"
    assert tuple(first) == ("我", "n") and second.flag == "r"


def test_pairs_hold_and_release_their_strings():
    flag = posseg.lcut("图书馆")[0].flag
    tag = posseg.lcut("国务院")[0].flag
    before = sys.getrefcount(tag)
    pairs = posseg.lcut("国务院，" * 50)
    gc.collect()
    assert sys.getrefcount(tag) == before + 50 and flag == "n"
    del pairs
    assert sys.getrefcount(tag) == before


def test_a_tokenizer_of_its_own_has_words_of_its_own():
    tagger = posseg.POSTokenizer(crosswise.Tokenizer())
    tagger.add_word("云栖盒子", tag="box")
    assert posseg.pair("云栖盒子", "box") in pickle.loads(pickle.dumps(tagger)).lcut("我买了云栖盒子")
    assert "box" not in [pair.flag for pair in posseg.lcut("我买了云栖盒子")]
