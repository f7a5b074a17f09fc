import json

import crosswise

TEA = "茶叶需要雨水，茶叶也需要阳光。"


def test_a_line_for_each_file_with_its_name_if_there_are_several(cli, tmp_path):
    (tmp_path / "a.txt").write_text(text := "电池很贵。\n" + (TEA + "\n") * 3000, "utf-8")
    (tmp_path / "b.txt").write_text("", "utf-8")
    assert cli("keywords", "a.txt") == "\t".join(dict(crosswise.keywords(text))) + "\n"
    assert cli("keywords", "a.txt", "b.txt", "--top", 1) == "a.txt\t茶叶\nb.txt\n"


def test_a_line_for_each_record(cli, tmp_path):
    records = [{"body": TEA}, {}, {"body": ["电池很贵", "电池很重"]}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")
    assert cli("keywords", "a.jsonl", "--field", "body", "--top", 1) == "茶叶\n\n电池\n"
