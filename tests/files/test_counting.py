import json
import os
import pty
import subprocess
import sys

import pytest


@pytest.fixture
def books(tmp_path):
    (tmp_path / "a.txt").write_text("我们喜欢北京。我們喜歡上海！\n我们见到了王建国。\n", "utf-8")
    (tmp_path / "b.txt").write_text("寡人不知其然也。\n", "utf-8")
    return "a.txt", "b.txt"


def rows(output):
    return [line.split("\t") for line in output.splitlines()]


def test_both_scripts_are_one_word_and_marks_are_none(cli, books):
    header, *found = rows(cli("count", *books))
    assert header == ["word", "count"] and found[:2] == [["我们", "3"], ["喜欢", "2"]]
    assert not {"。", "！", "我們", ""} & {word for word, _ in found} and ["寡人", "1"] in found


def test_each_group_has_its_own_top(cli, books):
    header, first, second = rows(cli("count", *books, "--by", "era", "--by", "file", "--top", 1))
    assert (header, first) == (["era", "file", "word", "count"], ["modern", "a.txt", "我们", "3"])
    assert second[0] != "modern" and second[1:] == ["b.txt", "寡人", "1"]


def test_tags_list_the_people_and_places(cli, books, tmp_path):
    cli("count", *books, "--tag", "nr", "--tag", "ns", "-o", "names.tsv")
    assert {word for word, _ in rows((tmp_path / "names.tsv").read_text("utf-8"))[1:]} == {
        "北京",
        "上海",
        "王建国",
    }


def test_records_and_empty_input(cli):
    records = "".join(json.dumps({"body": text}) + "\n" for text in ("北京", None, ["北京", "上海"]))
    assert (
        cli("count", "--input", "jsonl", "--field", "body", stdin=records)
        == "word\tcount\n北京\t2\n上海\t1\n"
    )
    assert cli("count", "--by", "file") == "file\tword\tcount\n"


def test_mistakes_are_named_and_lose_nothing(cli, books, tmp_path):
    assert "unknown --tag 'person'" in cli("count", *books, "--tag", "person", status=2)
    assert "file, era" in cli("count", *books, "--by", "line", status=2)
    assert "also an input" in cli("count", *books, "-o", "a.txt", status=1)
    assert "missing.txt" in cli("count", "missing.txt", "b.txt", "-o", "counts.tsv", status=1)
    assert "寡人\t1" in (tmp_path / "counts.tsv").read_text("utf-8")


def test_a_terminal_gets_a_table(books, tmp_path):
    ours, theirs = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "crosswise", "count", "b.txt"], stdout=theirs, cwd=tmp_path, check=True
    )
    shown = os.read(ours, 1 << 16).decode()
    assert "寡人" in shown and "──" in shown and "\t" not in shown
