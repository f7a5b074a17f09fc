from collections import Counter

import pytest

from crosswise import Segmenter
from crosswise.annotators import new_words, tallies
from crosswise.annotators.new_words import find_new_words


@pytest.fixture
def found(scripted):
    return lambda *scripts: find_new_words([*map(scripted, scripts)].copy, scripted.model)


def test_a_name_that_is_seldom_whole_is_found_in_either_script(found):
    text = "命|陽/明|往|，|阳/明|曰|，|问|阳~明|。\n" * 2 + "及|青/田|，|青/田|曰|，|青/田|往|。\n"
    assert found(text) == [("陽明", 6), ("青田", 3)]


def test_what_is_no_word_of_the_corpus_is_left_out(found):
    sure_cut, once, number, marks = "命|往|，|" * 20, "青~田|，|", "三/百|，|" * 20, "曰/·/曰|，|" * 20
    assert found(sure_cut + once + number + marks) == []


def test_the_models_own_words_are_left_to_it(found):
    assert found("我/们|，|软件|，|星/澜|，|" * 6) == [("星澜", 6)]


def test_a_part_is_listed_only_if_it_also_stands_alone(found):
    whole = "问|王/阳~明|，|" * 8
    assert [own.word for own in found(whole)] == ["王阳明"]
    assert {own.word for own in found(whole + "阳~明|曰|，|" * 8)} == {"王阳明", "阳明"}


def test_a_name_that_the_model_shatters_is_found_if_its_characters_stay_together(found):
    name = "林/之/洋|，|" * 2 + "林|之|洋|，|" * 38
    assert found(name) == [("林之洋", 40)]
    assert found(name.replace("林/", "林|")) == []  # rather than 之洋
    assert found(name + "林|，|之|，|洋|，|" * 40) == []


def test_mentions_far_apart_are_no_evidence_however_the_text_is_divided(found, monkeypatch):
    monkeypatch.setattr(new_words, "_STRETCH", 20)
    near, far = ["青/田|，\n"] * 4, ["星/澜|，" + "|了" * 20 + "\n"] * 4
    assert found(*near, *far) == found("".join(near + far)) == [("青田", 4)]


def test_counts_stay_bounded_and_keep_what_is_common(monkeypatch):
    monkeypatch.setattr(tallies, "MOST_STRINGS", 10)
    counts = Counter()
    for number in range(100):
        counts.update(["common", str(number)])
        tallies.keep_bounded(counts)
        assert len(counts) <= 10
    assert counts["common"] == 100


def test_the_command_writes_a_dictionary(cli, toy_model, tmp_path):
    text = "".join(f"{a}{b}星澜{c}。\n" for a in ("我们", "她") for b in ("买", "测试") for c in "了吗呢")
    options = ["-m", toy_model, "--era", "modern"]
    assert "星澜 12" in cli("discover", *options, stdin=text).splitlines()
    (tmp_path / "in.txt").write_text(text, "utf-8")
    cli("discover", "in.txt", *options, "-o", "words.txt")
    assert "星澜" in Segmenter(toy_model, "modern", user_dict=tmp_path / "words.txt").lcut("她买星澜了")
    assert "星澜" not in cli("discover", "in.txt", *options, "-u", "words.txt")
    assert cli("discover", *options) == ""

    kept = (tmp_path / "words.txt").read_bytes()
    assert "also an input" in cli("discover", "in.txt", "-u", "words.txt", "-o", "words.txt", status=1)
    assert "gone.txt" in cli("discover", "in.txt", "gone.txt", *options, "-o", "words.txt", status=1)
    assert (tmp_path / "words.txt").read_bytes() == kept
