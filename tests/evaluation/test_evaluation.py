import json

import pytest


@pytest.fixture(autouse=True)
def files(tmp_path):
    texts = {
        "gold.txt": "我们 去 图书馆\n天 天 向上\n",
        "guess.txt": "我们 去 图书 馆\n天天 向上\n",
        "words.txt": "我们\n去\n天\n",
        "other.txt": "我们 去 图书馆\n天天 向下\n",
        "short.txt": "我们 去 图书馆\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")


def test_scores_follow_sighan(cli):
    (result,) = json.loads(
        cli(
            "eval",
            "--corpus",
            "modern=gold.txt",
            "--predicted",
            "guess.txt",
            "--words",
            "words.txt",
            "--json",
        )
    )
    expected = {
        "precision": 3 / 6,
        "recall": 3 / 6,
        "f1": 0.5,
        "oov_rate": 2 / 6,
        "oov_recall": 1 / 2,
        "iv_recall": 2 / 4,
    }
    assert {name: result[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("known", "rate"), [("gold.txt", "0.00"), ("", "100.00")])
def test_the_recall_of_no_words_is_blank(cli, tmp_path, known, rate):
    words = (tmp_path / known).read_text("utf-8").split() if known else ["无"]
    (tmp_path / "known.txt").write_text("\n".join(words), "utf-8")
    table = cli("eval", "--corpus", "modern=gold.txt", "--predicted", "guess.txt", "--words", "known.txt")
    assert table.split()[-6:] == ["gold.txt", "50.00", "50.00", "50.00", rate, "50.00"]


@pytest.mark.parametrize("predicted", ["other.txt", "short.txt"])
def test_differing_text_is_refused(cli, predicted):
    assert f"{predicted}: line 2" in cli("eval", "--corpus", "gold.txt", "--predicted", predicted, status=1)


def test_errors_are_shown_aligned(cli):
    shown = cli("eval", "--corpus", "modern=gold.txt", "--predicted", "guess.txt", "--show-errors", "1")
    assert [line.rstrip() for line in shown.splitlines()[-3:]] == [
        "gold.txt: line 1",
        "  gold      我们 去 [图书馆]",
        "  predicted 我们 去 [图书 馆]",
    ]


def test_era_confusion(cli, corpora, toy_model):
    results = json.loads(cli("eval", "--corpus", corpora, "-m", toy_model, "--era", "auto", "--json"))
    assert [result["detected_eras"][result["era"]] for result in results] == [20] * 4
    assert "Era confusion" in cli("eval", "--corpus", corpora, "-m", toy_model, "--era", "auto")
