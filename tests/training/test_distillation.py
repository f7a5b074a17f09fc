from pathlib import Path

import numpy as np
import pytest
import toy

from crosswise import CrosswiseError, Segmenter
from crosswise.corpus.corpus import Corpus, Work
from crosswise.corpus.sentence import Sentence
from crosswise.model.folder import WEIGHTS, ModelFolder
from crosswise.text.codes import to_codes
from crosswise.text.folding import standard_folding
from crosswise.training.distilling.labels import as_sentences, read_labels, write_labels
from crosswise.training.distilling.letters import LetterWords
from crosswise.training.distilling.referee import choose_clauses, gap_values, spread
from crosswise.training.distilling.run import pool
from crosswise.training.distilling.teacher import Teacher
from crosswise.training.distilling.text import text_to_label
from crosswise.training.plans.refine import clauses_with_new_words
from crosswise.training.settings import Settings


def test_one_pass_labels_each_standard_as_its_own_pass_would(tmp_path):
    lines = ["记者王建国在北京大学采访了三十位学生。", "鑫犇淼垚焱骉羴猋", "增长3.5%"]
    teacher = Teacher("default", tmp_path, Settings(), quiet=True)
    odds = teacher.odds(lines, "modern", ["pku", "general", "sinica"])
    assert list(odds) == ["pku", "general"]
    for standard, own in odds.items():
        sentences = as_sentences(lines, own)
        assert sentences[0].words == Segmenter(era="modern", standard=standard).lcut(lines[0])
        assert ("王建国" in sentences[0].words) == (standard == "general")
        assert sentences[2].doubts[3:5] == bytes(2)  # a rule leaves no doubt inside a number
        assert max(sentences[1].doubts) > 25 and sentences[0].doubts[2] < 5


def test_a_teachers_work_is_kept_and_redone_if_cut_short(tmp_path):
    def odds():
        return Teacher("default", tmp_path, Settings(), quiet=True).odds(["她买车"], "modern", ["msr"])["msr"]

    first, (kept,) = odds(), tmp_path.iterdir()
    kept.write_bytes(bytes(4))
    assert not odds().any()
    kept.write_bytes(bytes(3))
    assert np.array_equal(odds(), first)


def test_labels_come_back_from_their_files(tmp_path):
    taught = Corpus("", "modern", "msr", as_sentences(["计算机", "车"], np.array([0, -1, 2, 0, 0, 0], float)))
    assert [sentence.words for sentence in taught.sentences] == [["计算", "机"], ["车"]]
    assert list(taught.sentences[0].doubts) == [0, 68, 30, 0]
    write_labels(taught, tmp_path)
    assert read_labels(tmp_path, [taught])[0].sentences == taught.sentences


def test_a_teacher_may_count_for_more_where_it_joins():
    assert pool([(np.array([4.0, -4.0]), 1), (np.array([-2.0, 2.0]), 3)]).tolist() == [-0.5, -1]


def test_the_referee_gets_doubtful_clauses_and_new_strings_once_each():
    clauses = [
        "我们今天去学校了，",
        "他们明天去公司了，",
        "他们明天去公司了。",
        "大家都喜欢吃榴莲，",
        "你也喜欢吃榴莲吗？",
    ]
    text, odds = "".join(clauses), np.full(46, 6.0)
    odds[[15, 24]] = 0.5  # inside 公司
    values = gap_values(to_codes(text), odds, to_codes("".join(clauses).replace("榴莲", "")))
    chosen = [text[start:end] for start, end in choose_clauses(text, values, 100)]
    assert chosen[0] == clauses[1] and sorted(chosen) == sorted(clauses[1:])
    assert values[15] == 2 * values[24]
    assert len(choose_clauses(text, values, 20)) == 2


def test_a_verdict_spreads_to_the_same_pair_elsewhere():
    judged = np.arange(6) == 1
    assert spread(to_codes("榴莲和榴莲"), judged, judged * -9.0).tolist() == [0, -9, 0, 0, -6, 0]


def test_a_listed_word_of_a_letter_and_han_is_joined_where_it_stands_alone(cli, corpora, tmp_path):
    (tmp_path / "list.txt").write_text("X光\nK歌\n光线", "utf-8")
    cli("build-dict", "--corpus", corpora, "--lexicon", "modern=list.txt", "-o", "dicts")
    text, odds = "照Ｘ光用X光线和MAX光", np.ones(13)
    odds[[6, 9, 10]] = -1
    letters = LetterWords(tmp_path / "dicts", "modern", "list")
    letters.join(odds, text)
    assert as_sentences([text], odds)[0].words == ["照", "Ｘ光", "用", "X", "光线", "和", "MAX", "光"]
    made = letters.examples([Sentence.of_words(["去", "照", "X光"]), Sentence.of_words(["X", "光线"])])
    assert sorted(sentence.words for sentence in made) == [["去", "照", "a光"], ["去", "照", "a歌"]]


def test_a_referee_overrules_the_teacher(train, toy_model, tmp_path):
    few = [line for line in toy.sentences("modern", 60) if "计算机" not in line]
    (tmp_path / "few.txt").write_text("\n".join(few), "utf-8")
    (tmp_path / "raw.txt").write_text("\n".join(toy.sentences("modern", 300, 1)).replace(" ", ""), "utf-8")
    (tmp_path / "wrong.txt").write_text(
        "\n".join(toy.sentences("modern", 99)).replace("计算", "计 算 "), "utf-8"
    )
    given = {"corpus": [f"modern:msr={tmp_path}/few.txt"], "raw": [f"modern={tmp_path}/raw.txt"], "epochs": 6}
    given["teacher"] = [train(corpus=[f"modern:msr={tmp_path}/wrong.txt"], epochs=6)]
    assert "计算机" not in Segmenter(train(**given)).lcut("她买计算机。")
    assert "计算机" in Segmenter(train(**given, referee=toy_model, referee_share=1)).lcut("她买计算机。")


def test_text_that_repeats_itself_is_not_labelled():
    lines = [
        "本条例自公布之日起施行。",
        "本條例自公布之日起施行。",
        "本条例自公布之日起施行",
        "小猫躲在沙发底下。",
    ]
    chosen = text_to_label([Work("laws", "modern", lines)], standard_folding(), Settings(novelty=0.3))
    assert set(chosen) == set(lines[::3])


def test_weightier_works_are_labelled_first():
    works = [Work(era, era, [line.replace(" ", "") for line in toy.sentences(era, 20)]) for era in toy.WORDS]
    chosen = text_to_label(works, standard_folding(), Settings(cue_weights={"middle": 1e6, "ancient": 0}))
    assert chosen[0] in works[1].lines and chosen[-1] in works[0].lines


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
    with pytest.raises(CrosswiseError, match="is missing"):
        train(**given)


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

    lines = ["她 买 葡萄 。", "公司 测试 软件 。", "她 买 葡萄 。"]
    taught = [Corpus("labels", "modern", "msr", [Sentence.of_words(line.split()) for line in lines])]
    chosen = clauses_with_new_words(before, taught, Settings(refine=given["refine"]))
    assert [sentence.words for corpus in chosen for sentence in corpus.sentences] == [lines[0].split()]
    with pytest.raises(CrosswiseError, match="was not trained with other"):
        train(**given | {"refine": {"msr": ["other"]}})
