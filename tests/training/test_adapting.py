import json
import re

import pytest
import toy

from crosswise import Segmenter
from crosswise.base.eras import ERAS
from crosswise.corpus.sentence import Sentence
from crosswise.model.folder import ModelFolder, save_with_parts
from crosswise.model.model import Part
from crosswise.training import run
from crosswise.training.adapting.gain import describe_gain
from crosswise.training.settings import load_settings


def in_own_standard(era, count=200):
    """It splits 委员会 and 诸侯, and joins 了 and 也 to the word before."""
    text = "\n".join(toy.sentences(era, count)) + "\n"
    return re.sub(" ([了也])", r"\1", text).replace("委员会", "委员 会").replace("诸侯", "诸 侯")


def corrections(*sentences, **more):
    """JSON Lines from sentences whose known words are in brackets."""
    lines = []
    for marked in sentences:
        text, tokens = "", []
        for at, part in enumerate(re.split("[][]", marked)):
            tokens += [{"start": len(text), "end": len(text + part)}] * (at % 2)
            text += part
        lines.append(json.dumps({"text": text, "tokens": tokens} | more))
    return "\n".join(lines) + "\n"


def cuts(model, era, standard=None):
    return list(Segmenter(model, era, standard).cut_batch(toy.lines(80, "new")))


def cut(model, text, era="auto"):
    return " ".join(Segmenter(model, era, engine="kernel").lcut(text))


@pytest.fixture
def adapt(toy_model, tmp_path, capsys):
    """Adapts a model to a file with this text. Returns the new model, and what was printed."""

    def adapted(text, init=toy_model, label=""):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        (path := folder / "my.txt").write_text(text, "utf-8")
        run.train(load_settings(corpus=[f"{label}{path}"], init=str(init), output=str(folder / "model")))
        return folder / "model", capsys.readouterr().err

    return adapted


def test_the_bundled_model_learns_a_standard_and_keeps_the_others(adapt):
    model, _ = adapt(in_own_standard("modern"), "default")
    assert cut(model, "委员会讨论问题了。") == "委员 会 讨论 问题了 。"
    for era, standard in (("modern", "general"), ("modern", "msr"), ("ancient", None), ("middle", None)):
        assert cuts(model, era, standard) == cuts(None, era, standard)


def test_only_the_eras_of_the_corpus_change(adapt, toy_model):
    model, said = adapt(in_own_standard("ancient", 600))
    assert cut(model, "诸侯伐郑也。") == "诸 侯 伐 郑也 。"
    assert list(ModelFolder(model).config.defaults.values()) == ["custom", "sinica", "sinica", "msr"]
    assert all(cuts(model, era) == cuts(toy_model, era) for era in ERAS[1:])
    figures = re.search(r"F1 on 60 held-out sentences .*: (\S+) before, (\S+) after \(\+", said)
    assert float(figures[1]) < 90 < 98 < float(figures[2])

    # A second adaptation, in another era, leaves the first alone.
    second, _ = adapt(in_own_standard("modern"), model)
    assert cut(second, "委员会买车了。") == "委员 会 买 车了 。"
    assert all(cuts(second, era) == cuts(model, era) for era in ERAS[:3])


@pytest.mark.parametrize(("modern", "defaults"), [(150, "custom-2"), (10, "msr")])
def test_a_mixed_file_adapts_each_era_that_it_has_much_of(adapt, modern, defaults):
    model, _ = adapt(in_own_standard("ancient") + in_own_standard("modern", modern))
    assert list(ModelFolder(model).config.defaults.values()) == ["custom", "sinica", "sinica", defaults]
    assert cut(model, "委员会买车。").startswith("委员 会" if modern > 10 else "委员会")


def test_corrections_reach_other_mentions_and_nothing_else(adapt, toy_model):
    first = corrections("我们讨论[星澜车]了。", "她买[工程][师]吗。", era="modern", standard="msr")
    model, said = adapt(first)
    assert "too few" in said
    assert cut(model, "公司测试星澜车。工程师买车。") == "公司 测试 星澜车 。 工程 师 买 车 。"
    untouched = [line for line in toy.lines(200, "new") if "工程师" not in line]
    assert list(Segmenter(model).cut_batch(untouched)) == list(Segmenter(toy_model).cut_batch(untouched))

    # The next round keeps what this one taught.
    second, _ = adapt(corrections("我们[买车]了。"), model, "modern=")
    assert cut(second, "公司测试星澜车。学生买车。") == "公司 测试 星澜车 。 学生 买车 。"
    assert [standard.name for standard in ModelFolder(second).config.standards] == ["sinica", "msr", "custom"]


def test_held_out_corrections_are_learnt_too(adapt):
    names = [first + second for first in "赵钱孙李周" for second in "梅兰竹菊"]
    model, said = adapt(corrections(*(f"我们讨论[{name}车]了。" for name in names)), label="modern=")
    assert "F1 on 2 held-out sentences" in said and "too few to tell" in said
    assert all(f"{name}车" in cut(model, f"她研究{name}车。", "modern").split() for name in names)


def test_corrections_belong_to_the_era_that_they_were_reviewed_in(adapt):
    model, _ = adapt(corrections("我们[买车]了。", era="middle", standard="sinica"))
    assert list(ModelFolder(model).config.defaults.values()) == ["sinica", "custom", "sinica", "msr"]


def test_the_optional_parts_are_kept(adapt, toy_model, tmp_path):
    import numpy as np

    save_with_parts(ModelFolder(toy_model), {"idf": Part({"a": 1}, {"b": np.ones(2)})}, tmp_path / "base")
    model, _ = adapt(in_own_standard("modern", 20), tmp_path / "base")
    settings, weights = ModelFolder(model).part("idf")
    assert settings == {"a": 1} and weights["b"].tolist() == [1, 1]


def test_a_gain_within_the_noise_is_too_few_to_tell():
    right, wrong = ["我们", "买", "车"] * 3, ["我", "们买", "车"] * 3
    gold, before = [Sentence.of_words(right)] * 20, [wrong] * 10 + [right] * 10
    assert "66.7 before, 100.0 after (+33.3 ± " in describe_gain(gold, before, [right] * 20)
    assert describe_gain(gold, before, [right] * 11 + [wrong] * 9).endswith("too few to tell")
