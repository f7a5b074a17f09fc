import json

from crosswise.base.arrays import CUT, FREE, JOIN
from crosswise.corpus.sentence import Sentence
from crosswise.evaluation.errors import group_errors


def test_errors_are_grouped_by_string_commonest_first(cli, tmp_path):
    (tmp_path / "gold.txt").write_text("研究 生命 [b] 了\n守仁 曰\n问 守仁 守仁\n", "utf-8")
    (tmp_path / "guess.txt").write_text("研究生 命 [ b] 了\n守 仁 曰\n问 守 仁 守 仁\n", "utf-8")
    (tmp_path / "words.txt").write_text("曰\n", "utf-8")
    command = ["eval", "--corpus", "modern=gold.txt", "--predicted", "guess.txt", "--words", "words.txt"]
    (result,) = json.loads(cli(*command, "--group-errors", 2, "--json"))
    assert result["error_groups"] == [
        {"string": "守仁", "count": 3, "gold": "守仁", "predicted": "守 仁"},
        {"string": "研究生命", "count": 1, "gold": "研究 生命", "predicted": "研究生 命"},
    ]
    rows = [
        " ".join(line.split()) for line in cli(*command, "--group-errors", 5).splitlines() if line.strip()
    ]
    assert rows[-3:] == ["3 守仁 守仁 守 仁", "1 研究生命 研究 生命 研究生 命", "1 [b] [b] [ b]"]


def test_what_is_unknown_is_no_error():
    sentence = Sentence("命守仁往赣州", bytes([CUT, CUT, JOIN, CUT, FREE, FREE, CUT]))
    assert group_errors([sentence], [["命", "守仁", "往赣", "州"]], 5) == []
    (group,) = group_errors([sentence], [["命", "守", "仁往", "赣州"]], 5)
    assert (group["string"], group["predicted"]) == ("守仁", "守 仁往")
