"""Training loses none of a user's files, and names what stops it."""

import errno
import shutil
from pathlib import Path

import pytest

from crosswise import CrosswiseError, Segmenter
from crosswise.training.checkpoint import Checkpoint
from crosswise.training.output import CHECKPOINT, work_folder


@pytest.fixture
def model(toy_model, tmp_path):
    return shutil.copytree(toy_model, tmp_path / "model")


def test_overwriting_keeps_a_users_files_even_the_corpus(train, corpora, model):
    corpus = shutil.copy(corpora / "modern/msr.train.txt", model / "dicts/mine.txt")
    (model / "notes.txt").write_text("mine")
    train(corpus=[f"modern={corpus}"], output=str(model), overwrite=True, epochs=1)
    assert corpus.read_bytes() == (corpora / "modern/msr.train.txt").read_bytes()
    assert (model / "notes.txt").read_text() == "mine"
    assert Segmenter(model).analyze("诸侯伐郑").eras[0].era == "modern"


def test_a_users_file_in_a_dictionarys_place_stops_the_run(train, corpora, model):
    corpus = shutil.copy(corpora / "modern/msr.train.txt", model / "dicts/modern.txt")
    with pytest.raises(CrosswiseError, match="no era dictionary"):
        train(corpus=[f"modern={corpus}"], output=str(model), overwrite=True)


def test_an_existing_folder_is_filled_in_place_and_nothing_is_put_beside_it(train, tmp_path, monkeypatch):
    """As the working folder and a mount point both need."""
    (folder := tmp_path / "here").mkdir()
    monkeypatch.chdir(folder)
    inode, changed = folder.stat().st_ino, tmp_path.stat().st_mtime_ns
    train(output=".", epochs=2)
    assert (folder.stat().st_ino, tmp_path.stat().st_mtime_ns) == (inode, changed)
    assert Segmenter(".").lcut("诸侯伐郑") == ["诸侯", "伐", "郑"]
    assert not list(folder.glob(".*"))


def test_a_folder_of_other_files_is_refused(train, tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(CrosswiseError, match="exists and is not a model"):
        train(output=str(tmp_path), overwrite=True)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-99], lambda data: b"", lambda data: data.replace(b"in", b"on", 3)]
)
def test_a_damaged_checkpoint_is_named(tmp_path, damage):
    Checkpoint(tmp_path, "inputs", []).save({"step": 1})
    (tmp_path / CHECKPOINT).write_bytes(damage((tmp_path / CHECKPOINT).read_bytes()))
    with pytest.raises(CrosswiseError, match="damaged checkpoint"):
        Checkpoint(tmp_path, "inputs", []).restore()


def test_a_full_disk_is_named_and_the_last_checkpoint_stays(tmp_path):
    resource = pytest.importorskip("resource")
    checkpoint = Checkpoint(work_folder(tmp_path), "inputs", [])
    checkpoint.save({"step": 1})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        with pytest.raises(OSError) as raised:
            checkpoint.save({"step": 2})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (raised.value.errno, Path(raised.value.filename).name) == (errno.EFBIG, CHECKPOINT)
    assert checkpoint.restore() == {"step": 1}
