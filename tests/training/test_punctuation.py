import msgspec
import numpy as np
import pytest
import torch
import toy

import crosswise
from crosswise.annotators.punctuation.features import FEATURES
from crosswise.annotators.punctuation.network import Network
from crosswise.annotators.punctuation.punctuator import open_punctuator
from crosswise.base.errors import CrosswiseError
from crosswise.evaluation.punctuation import score_editions
from crosswise.model.folder import ModelFolder
from crosswise.model.punctuator import PunctuatorModel
from crosswise.training.checkpoint import Checkpoint
from crosswise.training.punctuation.module import PunctuatorModule, with_shape_of
from crosswise.training.punctuation.run import Sources, train_punctuator
from crosswise.training.punctuation.settings import PunctuatorSettings, load_punctuator_settings
from crosswise.training.punctuation.text import Lessons, read_books

SMALL = PunctuatorSettings(
    width=16, memory=8, blocks=1, feature_width=4, longest_clause=12, row_length=48,
    epochs=3, modern_share=0.3, learning_rate=0.03, modern_doubt=0,
)  # fmt: skip


def write(path, era, count, seed=0, comma="，"):
    path.write_text("\n".join(toy.sentences(era, count, seed)).replace(" ", "").replace("，", comma), "utf-8")
    return path


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editions")
    return Sources(
        [write(folder / "old.txt", "ancient", 300)],
        [write(folder / "new.txt", "modern", 200)],
        None,
        None,
    )


@pytest.fixture(scope="module")
def trained(sources, tmp_path_factory):
    output = tmp_path_factory.mktemp("punctuator")
    train_punctuator(sources, SMALL, output, quiet=True)
    return output


def marks_f1(model, file):
    return score_editions([file], crosswise.Segmenter(model).punctuate)[str(file)]["marks"]["f1"]


def test_it_learns_an_editions_marks_and_to_leave_modern_text_alone(trained, tmp_path):
    assert marks_f1(trained, write(tmp_path / "test.txt", "ancient", 50, seed=1)) > 0.95
    assert crosswise.Segmenter(trained).punctuate("我们开发软件学生研究经济") == "我们开发软件学生研究经济"


def test_adapting_learns_another_editors_manner(cli, trained, tmp_path):
    write(tmp_path / "mine.txt", "ancient", 300, comma="；")
    (tmp_path / "fast.toml").write_text("learning_rate = 0.02\nrow_length = 48")
    cli(
        "train-punctuator",
        "mine.txt",
        "--init",
        trained,
        "--config",
        "fast.toml",
        "--epochs",
        2,
        "-o",
        "mine",
    )
    test = write(tmp_path / "test.txt", "ancient", 50, seed=1, comma="；")
    assert marks_f1(tmp_path / "mine", test) > 0.9 > 0.1 > marks_f1(trained, test)
    assert (
        crosswise.Segmenter(tmp_path / "mine").punctuate("我们开发软件学生研究经济")
        == "我们开发软件学生研究经济"
    )


def test_a_resumed_run_ends_as_a_whole_one(sources, trained, tmp_path, monkeypatch):
    def stop_halfway(checkpoint, progress):
        if progress["step"] == 40:
            save(checkpoint, progress)
            raise KeyboardInterrupt

    save = Checkpoint.save
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "due", True)
        patch.setattr(Checkpoint, "save", stop_halfway)
        train_punctuator(sources, SMALL, tmp_path, quiet=True)
    with pytest.raises(CrosswiseError, match="other data or settings"):
        train_punctuator(sources, msgspec.structs.replace(SMALL, seed=1), tmp_path, resume=True, quiet=True)
    train_punctuator(sources, SMALL, tmp_path, resume=True, quiet=True)
    assert ModelFolder(tmp_path) == ModelFolder(trained)
    with pytest.raises(CrosswiseError, match="finished model"):
        train_punctuator(sources, SMALL, tmp_path, quiet=True)


def test_an_unknown_device_is_refused_before_anything_is_written(sources, tmp_path):
    with pytest.raises(CrosswiseError, match="choose cpu or cuda"):
        train_punctuator(sources, SMALL, tmp_path / "model", device="gpu")
    assert not list(tmp_path.iterdir())


def test_numpy_with_padding_scores_as_torch_does_with_its_fused_lstm(trained):
    model, rng = open_punctuator(ModelFolder(trained)), np.random.default_rng(0)
    ids = rng.integers(model.ids.max(), size=(12, 3))
    features = rng.integers(len(model.weights["features.weight"]), size=(12, 3, FEATURES))
    expected = PunctuatorModule(model, with_shape_of(model, SMALL))(
        torch.tensor(ids[:9]), torch.tensor(features[:9])
    )
    rows = model.weights["characters.weight"][ids], model.weights["features.weight"][features]
    found = Network(np, model.weights, 1).scores(*rows, np.arange(12)[:, None, None] < 9)
    for ours, theirs in zip(found, expected):
        np.testing.assert_allclose(ours[:9], theirs.detach(), atol=1e-4)


def test_saving_rounds_the_weights_and_keeps_the_rest(trained):
    model, rng = open_punctuator(ModelFolder(trained)), np.random.default_rng(0)
    model = model._replace(
        weights={name: rng.random(w.shape, np.float32) for name, w in model.weights.items()}
    )
    opened = PunctuatorModel.from_part(model.to_part(0.04))
    assert (opened.ids == model.ids).all() and (opened.ngrams == model.ngrams).all()
    for name, weight in model.weights.items():
        np.testing.assert_allclose(opened.weights[name], weight, atol=0.0201)


def test_unpunctuated_text_is_left_out_and_full_stops_alone_teach_only_breaks(sources, trained, tmp_path):
    write(tmp_path / "stops.txt", "ancient", 40, comma="。")
    (tmp_path / "white.txt").write_text("山高水长" * 10, "utf-8")
    said = []
    books, dev = read_books([tmp_path], [], SMALL, said.append)
    assert [len(book.edition.lengths) for book in books + dev] == [38, 2] and "white.txt: left out" in said[0]
    batch = Lessons(books, open_punctuator(ModelFolder(trained)).ids, SMALL).batch(0)
    assert batch.marks.any() and not batch.shows_marks.any()
    with pytest.raises(CrosswiseError, match="nothing to learn"):
        read_books([tmp_path / "white.txt"], [], SMALL, said.append)


@pytest.mark.parametrize(
    ("text", "problem"),
    [("widht = 3", "widht"), ("width = ", "docs/punctuation.md"), ("width = 8", "--init keeps")],
)
def test_bad_settings_are_named(tmp_path, text, problem):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(CrosswiseError, match=problem):
        load_punctuator_settings(tmp_path / "a.toml", None, adapting=True)
