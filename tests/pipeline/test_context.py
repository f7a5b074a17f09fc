"""A lone line leans modern, and a document's lines toward the eras before them."""

import random

import msgspec
import numpy as np
import pytest
import toy

from crosswise import Segmenter
from crosswise.base.eras import ERAS
from crosswise.model.config import Architecture
from crosswise.model.folder import ModelFolder
from crosswise.pipeline.eras import recent_text

ANCIENT = "晋侯使大夫如楚，且告伐郑之故也。\n" * 20
MODERN = "我们公司明年打算开发一款新的软件。\n" * 20
NEUTRAL = "大雨。"


def last_era(segmenter, text, history=None):
    return ERAS[segmenter.read(text, history=history)[0].eras[-1]]


def test_a_doubtful_line_follows_the_lines_before_it(leaning_model):
    segmenter = Segmenter(leaning_model)
    assert last_era(segmenter, NEUTRAL) == last_era(segmenter, MODERN + NEUTRAL) == "modern"
    assert last_era(segmenter, ANCIENT + NEUTRAL) == last_era(segmenter, NEUTRAL, ANCIENT) == "ancient"
    assert segmenter.analyze(NEUTRAL + "\n" + ANCIENT).eras[0].era == "modern"


def test_a_clear_line_overcomes_its_document(leaning_model):
    segmenter = Segmenter(leaning_model)
    assert last_era(segmenter, MODERN[:17], ANCIENT * 9) == "modern"
    assert last_era(segmenter, ANCIENT[:16], MODERN * 9) == "ancient"


def test_a_passage_that_is_only_a_little_archaic_votes_modern(leaning_model):
    assert last_era(Segmenter(leaning_model), NEUTRAL, ANCIENT) == "ancient"
    strict = ModelFolder(leaning_model.path)
    strict.config.era_prices = msgspec.structs.replace(strict.config.era_prices, archaic_style=1000)
    assert last_era(Segmenter(strict), NEUTRAL, ANCIENT) == "modern"


def test_earlier_text_fades(leaning_model):
    segmenter = Segmenter(leaning_model)
    assert last_era(segmenter, NEUTRAL, MODERN * 9 + ANCIENT * 9) == "ancient"
    assert last_era(segmenter, NEUTRAL, ANCIENT + "\n" * segmenter.history_size) == "modern"
    assert last_era(segmenter, NEUTRAL, ANCIENT.replace("\n", "") * 40 + "\n") == "ancient"


def test_without_context_each_line_stands_alone(leaning_model):
    segmenter = Segmenter(leaning_model, context=False)
    assert last_era(segmenter, ANCIENT + NEUTRAL) == last_era(segmenter, NEUTRAL, ANCIENT) == "modern"
    assert segmenter.recent(ANCIENT) == ""


def test_an_encoder_that_sees_whole_lines_gets_them_as_history(leaning_model):
    config, text = leaning_model.config, "一二三\n四五六\n七\n"
    assert recent_text(text, 4, config) == "六\n七\n"
    wide = msgspec.structs.replace(config, architecture=Architecture(encoder="bilstm"))
    assert recent_text(text, 4, wide) == "四五六\n七\n"
    assert recent_text(text, 0, wide) == ""


def document(seed):
    """Runs of one era, with lines of every length and many too short to tell."""
    rng, lines = random.Random(seed), []
    for _ in range(40):
        own = "".join(toy.sentences(rng.choice(ERAS), 900, rng.random())).replace(" ", "")
        for size in rng.choices([0, 2, 3, 5, 30, 1500, 7000], [20, 60, 60, 60, 30, 2, 0.3], k=25):
            start = rng.randrange(100)
            lines.append(own[start : start + size])
    return lines


@pytest.mark.parametrize("seed", range(3))
def test_chunks_give_exactly_what_the_whole_does(leaning_model, seed):
    segmenter, lines, rng = Segmenter(leaning_model), document(seed), random.Random(seed)
    whole = segmenter.read("".join(line + "\n" for line in lines))[0].eras
    alone = Segmenter(leaning_model, context=False).read("".join(line + "\n" for line in lines))[0].eras
    assert (whole != alone).any()
    history, parts = "", []
    while lines:
        count = rng.choice([1, 2, 9])
        chunk, lines = "".join(line + "\n" for line in lines[:count]), lines[count:]
        parts.append(segmenter.read(chunk, history=history)[0].eras)
        history = segmenter.recent(history + chunk)
    assert np.array_equal(np.concatenate(parts), whole)


def test_a_batch_is_one_document_only_when_asked(leaning_model):
    segmenter, lines = Segmenter(leaning_model), document(0)
    together = list(segmenter.cut_batch(lines, context=True))
    assert [word for words in together for word in [*words, "\n"]][:-1] == segmenter.lcut("\n".join(lines))
    items = ["\n".join(lines[at : at + 3]) for at in range(0, len(lines), 3)]
    assert list(segmenter.cut_batch(items)) == list(map(segmenter.lcut, items))
    assert list(segmenter.cut_batch(lines)) == list(map(segmenter.lcut, lines)) != together
