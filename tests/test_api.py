import inspect
import itertools
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import jieba
import pytest
import toy

import crosswise
from crosswise import CrosswiseError, Segmenter

METHODS = [
    "cut",
    "cut_for_search",
    "tokenize",
    "load_userdict",
    "add_word",
    "del_word",
    "suggest_freq",
    "initialize",
]


@pytest.mark.parametrize("name", [*METHODS, "setLogLevel", "enable_parallel", "disable_parallel"])
def test_takes_jiebas_arguments(name):
    theirs, ours = (inspect.signature(getattr(module, name)) for module in (jieba, crosswise))
    ours.bind(*theirs.parameters)
    ours.bind(**dict.fromkeys(theirs.parameters))
    for mine, original in zip(ours.parameters.values(), theirs.parameters.values()):
        assert original.default in (inspect.Parameter.empty, mine.default)


def test_results_have_jiebas_shapes():
    text = "我爱 北京"
    assert inspect.isgenerator(crosswise.cut(text))
    assert crosswise.lcut(text, HMM=False) == crosswise.lcut(text.encode()) == ["我", "爱", " ", "北京"]
    assert list(crosswise.Tokenizer().tokenize(text))[2:] == [(" ", 2, 3), ("北京", 3, 5)]


@pytest.mark.parametrize(
    ("word", "parts"),
    [("稳定性", {"稳定"}), ("旅游者", {"旅游"}), ("微生物", {"生物"}), ("小学生", {"小学", "学生"})],
)
def test_search_offers_no_rare_word_that_crosses_a_common_one(segmenter, word, parts):
    assert set(segmenter.lcut_for_search(word)) == {word, *parts}


def test_search_and_all_words_modes(segmenter):
    assert {"图书", "图书馆"} <= set(segmenter.lcut_for_search("我去图书馆"))
    assert "研究生" not in segmenter.lcut_for_search("他们研究生命的起源")
    assert {"研究", "研究生", "生命"} <= set(segmenter.lcut("研究生命起源", cut_all=True))


def test_tuning_words():
    segmenter = Segmenter()
    segmenter.suggest_freq(("图书", "馆"), True)
    assert segmenter.lcut("我去图书馆") == ["我", "去", "图书", "馆"]
    segmenter.add_word("图书馆", segmenter.suggest_freq("图书馆"))
    assert segmenter.lcut("我去图书馆") == ["我", "去", "图书馆"]
    segmenter.suggest_freq("我去", tune=True)
    assert segmenter.lcut("我去图书馆") == ["我去", "图书馆"]


def test_instances_share_no_words():
    first, second = Segmenter(), Segmenter()
    first.del_word("图书馆")
    assert "图书馆" not in first.lcut("我去图书馆")
    assert second.lcut("我去图书馆") == crosswise.lcut("我去图书馆") == ["我", "去", "图书馆"]


def test_pickles_with_its_words_for_a_process_pool():
    segmenter = Segmenter()
    segmenter.lcut("先用一次")
    segmenter.add_word("星河观测站")
    lines = ["他们参观了星河观测站", "今晚月色很好"]
    assert "星河观测站" in pickle.loads(pickle.dumps(segmenter)).lcut(lines[0])
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.map(segmenter.lcut, lines) == list(map(segmenter.lcut, lines))


def test_threads_agree(segmenter):
    lines = toy.lines(2000)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(segmenter.lcut, lines)) == list(segmenter.cut_batch(lines))


def test_cut_batch_is_lazy(segmenter):
    assert next(segmenter.cut_batch(itertools.repeat("我爱北京"))) == ["我", "爱", "北京"]


@pytest.mark.parametrize("value", [None, float("nan"), 3, ["字"]])
def test_a_wrong_type_is_named(segmenter, value):
    for call in (segmenter.lcut, segmenter.analyze, lambda v: list(segmenter.cut_batch(["好", v]))):
        with pytest.raises(TypeError, match=type(value).__name__):
            call(value)


def test_a_standard_that_the_era_lacks_is_refused():
    with pytest.raises(CrosswiseError, match="ancient era has no standard 'pku'; choose evahan or sinica"):
        Segmenter(era="ancient", standard="pku")


def test_a_default_standard_serves_its_eras(train):
    model = train(era="modern", epochs=1)
    assert "".join(Segmenter(model, "ancient", "msr").lcut("诸侯伐郑")) == "诸侯伐郑"


@pytest.mark.parametrize(
    "options", [{"era": "tang"}, {"standard": "ctb"}, {"engine": "x"}, {"model": "none"}]
)
def test_bad_options_fail_at_once(options):
    with pytest.raises(CrosswiseError, match=next(iter(options.values()))):
        Segmenter(**options)
