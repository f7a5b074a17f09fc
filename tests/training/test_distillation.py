import itertools
from pathlib import Path

import numpy as np
import pytest
import toy
from crosswise.training.refining import clauses_with_new_words

from crosswise import CrosswiseError, Segmenter
from crosswise.base.arrays import CUT, FREE, JOIN
from crosswise.base.bmes import LEGAL, B, E, S
from crosswise.corpus.corpus import Corpus, Work
from crosswise.model.folder import WEIGHTS, ModelFolder
from crosswise.network.scorer import TorchScorer
from crosswise.text.folding import standard_folding
from crosswise.training.labelling import end_chances, label_lines
from crosswise.training.predicting import predict
from crosswise.training.settings import Settings
from crosswise.training.teacher import text_to_label


@pytest.mark.parametrize("gaps", [[FREE] * 5, [FREE, JOIN, FREE, CUT, FREE]])
def test_end_chances_are_those_of_all_paths_summed(gaps):
    rng = np.random.default_rng(0)
    scores, moves = rng.normal(size=(5, 4)).astype(np.float32), rng.uniform(0.5, 2, (4, 4)) * LEGAL
    paths = np.array(list(itertools.product(range(4), repeat=5)))
    framed = np.pad(paths, ((0, 0), (1, 1)), constant_values=S)
    allowed = (np.where(np.isin(paths, [B, S]), JOIN, CUT) != gaps).all(1)
    weights = np.exp(scores[range(5), paths].sum(1)) * moves[framed[:, :-1], framed[:, 1:]].prod(1) * allowed
    expected = weights @ np.isin(paths, [E, S]) / weights.sum()
    assert end_chances(scores, moves, np.array(gaps, np.uint8)) == pytest.approx(expected, abs=1e-5)


def test_one_pass_labels_each_standard_as_its_own_pass_would():
    scorer, standards = TorchScorer.open(ModelFolder(), "cpu"), ["pku", "general", "msr"]
    lines = ["记者王建国在北京大学采访了三十位学生。", "鑫犇淼垚焱骉羴猋", "增长3.5%"]
    labels = label_lines(scorer, lines, "modern", standards)
    assert [own.sentences for own in labels] == [predict(scorer, lines, "modern", name) for name in standards]
    assert "王 建国" in labels[0].sentences[0] and "王建国" in labels[1].sentences[0]
    for own in labels:
        assert list(map(len, own.doubts)) == list(map(len, lines))
        assert own.doubts[2][2:5] == bytes(3)  # a rule leaves no doubt inside a number
        assert max(own.doubts[1]) > 25 and own.doubts[0][1] < 5


def test_text_that_repeats_itself_is_not_labelled():
    lines = [
        "本条例自公布之日起施行。",
        "本條例自公布之日起施行。",
        "本条例自公布之日起施行",
        "小猫躲在沙发底下。",
    ]
    assert text_to_label("modern", [], [Work("laws", "modern", lines)], standard_folding(), 0.3) == lines[::3]


def test_a_student_learns_the_teachers_words(train, toy_model, tmp_path):
    few = [line for line in toy.sentences("modern", 60) if "计算机" not in line]
    (tmp_path / "few.txt").write_text("\n".join(few), "utf-8")
    (tmp_path / "raw.txt").write_text(
        "\n".join(toy.sentences("modern", 300, "raw")).replace(" ", ""), "utf-8"
    )
    given = {"corpus": [f"modern:msr={tmp_path}/few.txt"], "raw": [f"modern={tmp_path}/raw.txt"], "epochs": 6}
    given["labels"] = str(tmp_path / "labels")
    student = train(**given, teacher=[toy_model])
    assert "计算机" in ModelFolder(student).words("modern")
    assert Segmenter(student).lcut("她买计算机。") == ["她", "买", "计算机", "。"]
    assert Path(train(**given), WEIGHTS).read_bytes() == Path(student, WEIGHTS).read_bytes()

    (doubts,) = tmp_path.glob("labels/modern/*.doubts")
    doubts.write_bytes(doubts.read_bytes()[1:])
    with pytest.raises(CrosswiseError, match="does not fit"):
        train(**given)
    doubts.unlink()
    assert "计算机" in ModelFolder(train(**given)).words("modern")


def test_refining_trains_on_a_lexicons_new_words_and_keeps_the_dictionaries(cli, train, corpora, tmp_path):
    (tmp_path / "list.txt").write_text("葡萄\n软件", "utf-8")
    (tmp_path / "raw.txt").write_text("她买葡萄。\n公司测试软件。\n", "utf-8")
    cli("build-dict", "--corpus", corpora, "--lexicon", "modern=list.txt", "-o", "dicts")
    first = train(dicts=str(tmp_path / "dicts"))
    given = {
        "init": first,
        "teacher": [first],
        "raw": [f"modern={tmp_path}/raw.txt"],
        "refine": {"msr": ["list"]},
    }
    before, after = ModelFolder(first).load(), ModelFolder(refined := train(**given)).load()
    assert Segmenter(refined).lcut("公司测试软件。") == ["公司", "测试", "软件", "。"]
    assert not np.array_equal(*(model.weights["encoder.convolution.weight"] for model in (before, after)))
    assert before.dictionaries["modern"].to_bytes() == after.dictionaries["modern"].to_bytes()

    taught = [Corpus("labels", "modern", "msr", ["她 买 葡萄 。", "公司 测试 软件 。", "她 买 葡萄 。"])]
    chosen = clauses_with_new_words(before, taught, Settings(refine=given["refine"]))
    assert [sentence for corpus in chosen for sentence in corpus.sentences] == ["她 买 葡萄 。"]
    with pytest.raises(CrosswiseError, match="was not trained with other"):
        train(**given | {"refine": {"msr": ["other"]}})
