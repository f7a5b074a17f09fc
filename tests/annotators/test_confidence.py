import json
import random

import numpy as np
import pytest
import toy

from crosswise import Segmenter
from crosswise.annotators.confidence import confidences
from crosswise.corpus.sentence import Sentence
from crosswise.evaluation.calibration import calibration_error, errors_in_least_sure_tenth, judged_words
from crosswise.model.folder import ModelFolder


def test_the_measures():
    chances, right = np.array([0.25] * 4 + [0.95] * 16), np.array([False] * 4 + [True] * 16)
    assert calibration_error(chances, right) == pytest.approx(0.2 * 0.25 + 0.8 * 0.05)
    assert errors_in_least_sure_tenth(chances, right) == 0.5


def test_a_word_is_right_only_with_both_ends_and_no_cut_inside(toy_model):
    gold = [Sentence.of_words(line.split()) for line in ("工程 师 测试 软件", "我们 开发车")]
    reading, _, _ = Segmenter(toy_model, "modern").read("工程师测试软件\n我们开发车")
    starts, ends, right = judged_words(gold, reading)
    judged = [(reading.text[a:b], bool(own)) for a, b, own in zip(starts, ends, right)]
    assert [word for word, own in judged if not own] == ["工程师", "开发", "车"]
    assert [word for word, own in judged if own] == ["测试", "软件", "我们"]


def test_a_users_word_stays_certain_at_any_temperature(toy_model):
    segmenter = Segmenter(toy_model, "modern")
    segmenter.add_word("测试软", force=True)
    cool, warm = (confidences(*segmenter.read("工程师测试软件"), temperature) for temperature in (1, 3))
    assert cool[1] == warm[1] == 1 and warm[0] <= cool[0]


def test_training_calibrates_on_the_dev_sets(train, toy_model, cli, tmp_path):
    """The model grows sure of a word that the dev set splits a third of the time."""
    rng, folder = random.Random(0), tmp_path / "corpora/modern"
    folder.mkdir(parents=True)
    (folder / "msr.train.txt").write_text("\n".join(toy.sentences("modern", 200)), "utf-8")
    dev = [s.replace("们", " 们") if rng.random() < 0.33 else s for s in toy.sentences("modern", 400, "dev")]
    (folder / "msr.dev.txt").write_text("\n".join(dev), "utf-8")
    model = train(corpus=[str(folder.parent)], epochs=1, learning_rate=0.03, batch_characters=40)
    temperature = ModelFolder(model).config.temperature
    assert temperature > 1 == ModelFolder(toy_model).config.temperature

    text = toy.TEXT[::-1]  # no words, so that the model is not certain
    shown = json.loads(cli("segment", "-m", model, "--confidence", "--format", "jsonl", stdin=text))
    plain, expected = (confidences(*Segmenter(model).read(text), own) for own in (1, temperature))
    assert [token["confidence"] for token in shown["tokens"]] == pytest.approx(expected, abs=0.001)
    assert expected.mean() < plain.mean()
