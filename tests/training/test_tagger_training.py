import json
import shutil

import pytest
import toy
import toy_tags

from crosswise import CrosswiseError, Segmenter
from crosswise.model.folder import ModelFolder
from crosswise.training.tagger import train_tagger
from crosswise.training.tagger_settings import TaggerSettings, TagSource, read_tagger_settings

SENTENCE = "我们讨论问题。"
OWN_TAGS, OUR_TAGS = ["SUBJ", "VERB", "OBJ", "MARK"], ["r", "v", "n", "w"]


def tags(model, text=SENTENCE, **options):
    return [token.tag for token in Segmenter(model, **options).analyze(text, tags=True).tokens]


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    return toy_tags.write(tmp_path_factory.mktemp("tagged") / "mine.txt", toy_tags.tagged("modern", 120))


@pytest.fixture(scope="module")
def adapted(train, tagged):
    return train(corpus=[f"modern:mine={tagged}"], init="default", epochs=1)


def test_a_new_model_learns_its_corpus_tags(train, tagged):
    assert tags(train(corpus=[f"modern={tagged}"])) == OWN_TAGS


def test_adapting_changes_the_tags_of_one_standard_alone(adapted):
    assert tags(adapted) == OWN_TAGS
    assert tags(adapted, standard="general") == OUR_TAGS
    assert tags(adapted, "寡人不知其然也。") == tags(None, "寡人不知其然也。")


def test_adapting_without_tags_keeps_the_parts(train, tagged):
    model = ModelFolder(train(corpus=[f"modern:mine={tagged}"], init="default", epochs=1, tags=False))
    assert model.config.parts == ModelFolder().config.parts and tags(model) == OUR_TAGS


def test_a_few_corrections_change_only_their_own_words(train, tmp_path):
    texts = ["我们讨论苹果。", "苹果发布了软件。", "她喜欢苹果。"]
    tokens = ([{"start": (at := text.index("苹果")), "end": at + 2, "tag": "nt"}] for text in texts)
    lines = [json.dumps({"text": text, "tokens": own}) for text, own in zip(texts, tokens)]
    (path := tmp_path / "corrections.jsonl").write_text("\n".join(lines))
    model, other = (
        train(corpus=[f"modern:mine={path}"], init="default", epochs=1),
        "王建国昨天在上海买了三本书。",
    )
    assert tags(model, "我们研究苹果。") == ["r", "v", "nt", "w"]
    assert tags(model, other) == tags(None, other)


def test_eval_scores_tags_where_the_tag_sets_match(cli, adapted, tagged, tmp_path):
    def scores(*options):
        return json.loads(cli("eval", "--corpus", f"modern:mine={tagged}", "--json", *options))[0]

    assert scores("-m", adapted)["tag_f1"] > 0.95
    assert "tag_f1" not in scores()
    wrong = toy_tags.tagged("modern", 120, mark="OTHER")
    share = sum(tag != "OTHER" for own in wrong for _, tag in own) / sum(map(len, wrong))
    assert scores("--predicted", toy_tags.write(tmp_path / "wrong.txt", wrong))["tag_f1"] == pytest.approx(
        share
    )


def test_sets_of_allowed_tags_and_names_teach_together(toy_model, tmp_path):
    """Neither corpus tells a subject's tag alone."""
    first = toy_tags.write(tmp_path / "first.txt", toy_tags.tagged("ancient", 80))
    names = [
        {"text": "".join(own), "names": [[0, len(own[0]), "person"]]}
        for own in map(str.split, toy.sentences("ancient", 80, 1))
    ]
    (second := tmp_path / "second.jsonl").write_text("\n".join(map(json.dumps, names)))
    settings = TaggerSettings(
        sources=[TagSource(files=["first.*"], tags={"SUBJ": "n nr", "OBJ": "n", "V*": "v"})]
    )
    corpora = [f"ancient:sinica={path}" for path in (first, second)]
    train_tagger(corpora, [], settings, ModelFolder(toy_model), tmp_path / "model", print)
    assert tags(tmp_path / "model", "大夫伐郑。", era="ancient") == ["nr", "v", "n", "MARK"]


def test_parts_are_built_and_attached_by_commands(cli, toy_model, tagged, tmp_path):
    (tmp_path / "people.txt").write_text("王建国\n", "utf-8")
    (tmp_path / "raw.txt").write_text("\n".join(["我们讨论软件。"] * 400 + ["我们讨论经济。"]), "utf-8")
    cli(
        "train-tagger",
        "--corpus",
        f"modern={tagged}",
        "--lexicon",
        "people.txt",
        "-m",
        toy_model,
        "-o",
        "tagger",
    )
    cli("build-idf", "--raw", "modern=raw.txt", "-m", toy_model, "-o", "idf")
    assert "--overwrite" in cli("build-idf", "--raw", "modern=raw.txt", "-o", "tagger", status=1)
    model = shutil.copytree(toy_model, tmp_path / "model")
    assert "has no idf" in cli("attach", model, "idf=tagger", status=1)
    cli("attach", model, "tagger=tagger", "idf=idf")
    assert tags(model) == OWN_TAGS
    assert list(dict(Segmenter(model).keywords("软件，经济", 1))) == ["经济"]


def test_a_corpus_without_tags_and_bad_settings_are_refused(corpora, tmp_path):
    with pytest.raises(CrosswiseError, match="has no tags"):
        train_tagger([str(corpora)], [], TaggerSettings(), ModelFolder(), tmp_path / "model", print)
    (tmp_path / "tagger.toml").write_text("epoch = 3")
    with pytest.raises(CrosswiseError, match="unknown field `epoch`"):
        read_tagger_settings(tmp_path / "tagger.toml")
