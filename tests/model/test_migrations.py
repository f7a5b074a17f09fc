"""What release 0.2.0 saved: a toy model, that model adapted, and the cuts that it made with each."""

import json
import shutil
from pathlib import Path

import pytest
import toy

from crosswise import Segmenter
from crosswise.model.folder import ModelFolder, save_model


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    shutil.unpack_archive(Path(__file__).parents[1] / "data/format-1.tar.xz", folder)
    return folder


def assert_cuts_as_before(segmenter, saved, name):
    for before in json.loads((saved / "cuts.json").read_text("utf-8"))[name]:
        text = "".join(before["words"])
        if any("“" in word != "“" for word in before["words"]):  # no model joins a bracket to Han any more
            assert "“" in segmenter.lcut(text)
        else:
            assert segmenter.lcut(text) == before["words"]
        assert [[span.era, span.start, span.end] for span in segmenter.analyze(text).eras] == before["eras"]


@pytest.mark.parametrize("engine", ["kernel", "torch"])
@pytest.mark.parametrize("name", ["scratch", "adapted"])
def test_a_format_1_model_cuts_as_it_did(saved, name, engine):
    assert json.loads((saved / name / "config.json").read_text())["format_version"] == 1
    assert_cuts_as_before(Segmenter(saved / name, engine=engine), saved, name)


def test_saved_again_it_keeps_its_old_numbers(saved, tmp_path):
    save_model(ModelFolder(saved / "adapted").load(), tmp_path)
    assert json.loads((tmp_path / "config.json").read_text())["format_version"] == 2
    assert_cuts_as_before(Segmenter(tmp_path), saved, "adapted")


def test_format_1_dictionaries_serve_a_new_model_whole(saved, train):
    model = ModelFolder(train(dicts=str(saved / "scratch/dicts")))
    assert model.words("middle") == ModelFolder(saved / "scratch").words("middle")
    assert Segmenter(model).lcut("沙门供养世尊。") == ["沙门", "供养", "世尊", "。"]


def test_a_format_1_model_can_be_adapted_further(saved, train, corpora):
    model = train(init=str(saved / "adapted"), corpus=[f"middle:mine={corpora}/middle/sinica.train.txt"])
    before, after = (Segmenter(own, "modern").cut_batch(toy.lines(40)) for own in (saved / "adapted", model))
    assert list(before) == list(after)
    assert ModelFolder(model).config.defaults == dict.fromkeys(toy.WORDS, "custom") | {"middle": "mine"}
