import json

import pytest

from crosswise.base.errors import CrosswiseError
from crosswise.corpus.editions import MARKS, to_edition
from crosswise.evaluation.punctuation import score_editions
from crosswise.text.codes import from_codes


def test_an_edition_keeps_the_first_mark_of_each_gap():
    edition = to_edition(["客曰：「善！」，遂行。", "……", "。《诗》 云,"])
    assert from_codes(edition.codes) == "客曰善遂行\n诗云\n"
    assert "".join(f"_{MARKS}"[mark] for mark in edition.marks) == "_：！_。__，_"


def test_breaks_and_marks_are_scored_without_each_paragraphs_last(tmp_path):
    (tmp_path / "a.txt").write_text("山高，水长。路远，人稀。\n", "utf-8")
    (tmp_path / "b.txt").write_text("风起，云涌。\n", "utf-8")
    guesses = {"山高水长路远人稀\n": "山高，水长，路远人稀！\n", "风起云涌\n": "风、起云涌\n"}
    results = score_editions([tmp_path], guesses.get)
    assert results[str(tmp_path / "a.txt")]["breaks"] == {"precision": 1, "recall": 2 / 3, "f1": 0.8}
    assert results[str(tmp_path)]["marks"] == {"precision": 1 / 3, "recall": 1 / 4, "f1": 2 / 7}


@pytest.mark.parametrize("text", ["", "山高水长\n"])
def test_text_with_no_marks_is_refused(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    with pytest.raises(CrosswiseError, match="no punctuation"):
        score_editions([tmp_path], str)


def test_the_command(cli, tmp_path):
    (tmp_path / "[b].txt").write_text("秋风吹客衣，落日满江城。孤舟何处泊，远寺一钟声。\n", "gb18030")
    assert json.loads(cli("eval-punctuator", "[b].txt", "--json"))["[b].txt"]["marks"]["f1"] == 1
    assert cli("eval-punctuator", "[b].txt").split()[-7:] == ["[b].txt", *["100.0"] * 6]
