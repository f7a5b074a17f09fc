import shutil
from pathlib import Path

import numpy as np
import pytest

from crosswise import CrosswiseError
from crosswise.model.folder import ModelFolder, save_with_parts
from crosswise.model.model import Part


def part(number):
    return Part({"number": number}, {"weights": np.full(3, number)})


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "data/format-1.tar.xz", tmp_path)
    return ModelFolder(tmp_path / "scratch")


@pytest.mark.parametrize("name", ["scratch", "new"])
def test_parts_are_added_and_replaced_in_place_or_in_a_copy(old, tmp_path, name):
    words, path = old.words("middle"), tmp_path / name
    save_with_parts(old, {"tagger": part(1), "idf": part(2)}, path)
    save_with_parts(ModelFolder(path), {"idf": part(3)}, path)
    saved = ModelFolder(path)
    found = {name: (own.settings["number"], own.weights["weights"][0]) for name, own in saved.parts().items()}
    assert found == {"tagger": (1, 1), "idf": (3, 3)}
    assert saved.words("middle") == words


def test_copying_does_not_hide_a_damaged_part(old, tmp_path):
    save_with_parts(old, {"tagger": part(1)}, old.path)
    (old.path / "tagger.safetensors").write_bytes(b"broken")
    save_with_parts(ModelFolder(old.path), {"idf": part(2)}, tmp_path / "new")
    with pytest.raises(CrosswiseError, match="damaged model"):
        ModelFolder(tmp_path / "new").part("tagger")
