import json
import shutil

import pytest

from crosswise import CrosswiseError, Segmenter
from crosswise.model.folder import ModelFolder, save_model


@pytest.fixture
def model(toy_model, tmp_path):
    return shutil.copytree(toy_model, tmp_path / "model")


@pytest.mark.parametrize(
    "name", ["config.json", "vocabulary.json", "weights.safetensors", "dicts/middle.txt"]
)
def test_a_truncated_file_is_refused(model, name):
    (model / name).write_bytes((model / name).read_bytes()[:-20])
    with pytest.raises(CrosswiseError, match="damaged model"):
        Segmenter(model)


def test_a_newer_format_asks_for_an_upgrade(cli, model):
    (model / "config.json").write_text('{"format_version": 99}')
    assert "upgrade crosswise" in cli("segment", "-m", model, status=1)


@pytest.mark.parametrize("engine", ["kernel", "torch"])
@pytest.mark.parametrize("change", [{"width": 64}, {"fusion": "concat"}, {"pair_width": 3}])
def test_settings_that_do_not_fit_the_weights(model, engine, change):
    config = json.loads((model / "config.json").read_text())
    config["architecture"] |= change
    (model / "config.json").write_text(json.dumps(config))
    with pytest.raises(CrosswiseError, match="damaged model"):
        Segmenter(model, engine=engine).lcut("诸侯伐郑。")


@pytest.mark.parametrize("name", ["encoder.characters.weight", "encoder.pairs.weight", "memory.words.weight"])
def test_a_short_table_never_reaches_the_kernel(model, name):
    loaded = ModelFolder(model).load()
    loaded.weights[name] = loaded.weights[name][:3]
    save_model(loaded, model)
    with pytest.raises(CrosswiseError, match="damaged model"):
        Segmenter(model).lcut("诸侯伐郑。")
