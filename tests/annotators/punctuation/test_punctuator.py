"""The bundled punctuator, through Python."""

import pickle
import subprocess
import sys

import numpy as np
import opencc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crosswise
from crosswise.annotators.punctuation.guesses import guess
from crosswise.annotators.punctuation.punctuator import open_punctuator
from crosswise.corpus.editions import MARKS, to_edition
from crosswise.model.folder import ModelFolder

PROSE = "王生者，江南人也。少好学，家贫，不能得书。"
POEM = "秋风吹客衣，落日满江城。孤舟何处泊，远寺一钟声。"
TALE = "那汉子听了大怒，提起棒来便打。众人慌忙劝住，扯到店里坐下。"
MISSES_A_BREAK = pytest.mark.xfail(strict=True, reason="it reads 家贫不能得书 as one clause")


def bare(text):
    return "".join(character for character in text if character not in MARKS)


def as_breaks(text):
    return "".join("。" if character in MARKS else character for character in text)


@pytest.mark.parametrize("text", [pytest.param(PROSE, marks=MISSES_A_BREAK), POEM, TALE])
def test_it_finds_the_breaks_of_prose_verse_and_fiction(text):
    full = crosswise.punctuate(bare(text))
    assert as_breaks(full) == crosswise.punctuate(bare(text), marks="breaks") == as_breaks(text)
    assert "，" in full and full.endswith("。")


def test_it_counts_the_lines_of_a_poem_longer_than_a_window():
    lines = as_breaks(POEM).split("。")[:-1] * 20
    assert crosswise.punctuate("".join(lines), "breaks") == "。".join(lines) + "。"


def test_both_scripts_and_old_forms_get_the_same_marks():
    plain = "其人有德而隐于山阴往来者皆敬之年八十余乃卒"
    for written in opencc.OpenCC("s2t").convert(plain), plain.translate(str.maketrans("德阴往", "徳隂徃")):
        assert written != plain
        assert crosswise.punctuate(written).translate(str.maketrans(written, plain)) == crosswise.punctuate(
            plain
        )


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\n",
        PROSE,
        TALE,
        "我们公司今年开发了三款软件用户都觉得很好用所以明年还会继续投资",
        "请问这个手机怎么连接蓝牙耳机",
        "会议定于下周三举行，请各部门提前准备材料",
        "3.14159 1,000,000 2024-01-05",
        "Nothing here is Chinese",
    ],
)
def test_punctuated_text_modern_text_and_numbers_stay_as_they_are(text):
    assert crosswise.punctuate(text) == text


@pytest.mark.parametrize("era", ["ancient", "modern"])
def test_the_segmenters_era_settles_only_a_doubtful_paragraph(era, monkeypatch):
    segmenter, sure = crosswise.Segmenter(era=era), "请问这个手机怎么连接蓝牙耳机"
    assert segmenter.punctuate(f"{bare(POEM)}\n{sure}") == f"{POEM}\n{sure}"
    monkeypatch.setattr(open_punctuator(segmenter.model).config, "modern_doubt", 100)
    assert segmenter.punctuate(bare(POEM)) == (bare(POEM) if era == "modern" else POEM)


@MISSES_A_BREAK
def test_marks_that_are_there_stay_and_the_rest_is_done():
    assert crosswise.punctuate("王生者！" + bare(PROSE)[3:], "breaks") == "王生者！" + as_breaks(PROSE)[4:]


def test_a_mark_that_is_there_stands_in_for_the_one_it_would_add():
    done = crosswise.punctuate(bare(PROSE), "breaks")
    assert done.count("。") > 2
    assert crosswise.punctuate("王生者！" + bare(PROSE)[3:], "breaks") == "王生者！" + done.removeprefix(
        "王生者。"
    )


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from([bare(PROSE), *"曰也，。「」《》 \r\n\ud800&;1a", "&KR01;"]) | st.characters()
    ).map("".join)
)
def test_it_only_ever_inserts_marks(text):
    result = crosswise.punctuate(text)
    assert bare(result) == bare(text)
    remaining = iter(result)
    assert all(character in remaining for character in text)


def test_a_paragraph_does_not_depend_on_its_neighbours():
    model, texts = open_punctuator(ModelFolder()), [bare(POEM), bare(TALE + PROSE) * 12, "曰", bare(PROSE)]
    together = guess(model, to_edition(texts).codes).chances
    apart = np.concatenate([guess(model, to_edition([text]).codes).chances for text in texts])
    np.testing.assert_allclose(together, apart, atol=5e-3)
    texts += ["", f"{texts[0]}\n\n{texts[3]}\n"]
    assert crosswise.Segmenter().punctuator().punctuate_each(texts) == list(map(crosswise.punctuate, texts))


def test_a_segmenter_has_the_method_and_takes_bytes(segmenter):
    copy = pickle.loads(pickle.dumps(segmenter))
    assert copy.punctuate(bare(POEM).encode()) == POEM
    with pytest.raises(crosswise.CrosswiseError, match="full, breaks"):
        segmenter.punctuate("山", marks="all")


def test_cutting_never_loads_it_and_it_never_loads_torch():
    script = """
import sys, crosswise
crosswise.Segmenter()
assert not [name for name in sys.modules if "punctuat" in name]
crosswise.punctuate("山高水长")
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_bundled_part_is_within_its_share_of_the_wheel():
    assert ModelFolder().files["punctuator.safetensors"].stat().st_size < 5_500_000
