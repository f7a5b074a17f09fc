import os
import shutil
import time

import numpy as np
import pytest

from crosswise.base import cache

TABLES = {"large": np.arange(50_000).reshape(-1, 4), "unit": np.float32(0.5)}


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Opens the tables and checks them, then says whether they were derived, and which files were read."""
    monkeypatch.setattr(cache, "ROOT", tmp_path / "cache")
    digest, read = cache.file_digest, []
    monkeypatch.setattr(cache, "file_digest", lambda path: read.append(path.stem) or digest(path))

    def open_tables():
        derived = []
        read.clear()
        found = cache.cached_arrays("model", list(TABLES), lambda: derived.append(1) or TABLES)
        assert all(np.array_equal(found[name], table) for name, table in TABLES.items())
        return bool(derived), list(read)

    return open_tables


def damage(path):
    """At the same length, and with the same date."""
    before = path.stat()
    time.sleep(0.02)  # a tick of the file system's clock
    with path.open("r+b") as file:
        file.seek(before.st_size // 2)
        file.write(b"\xff" * 8)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_sound_cache_is_not_read_through(opened):
    assert opened()[0]
    assert opened() == (False, [])


@pytest.mark.parametrize("name", ["large.npy", "unit.npy", "seals"])
def test_damage_at_the_same_length_is_repaired(opened, name):
    opened()
    damage(next(cache.ROOT.rglob(name)))
    assert opened()[0]
    assert opened() == (False, [])


def test_a_copied_cache_is_checked_once(opened, tmp_path, monkeypatch):
    opened()
    monkeypatch.setattr(cache, "ROOT", shutil.copytree(cache.ROOT, tmp_path / "copy"))
    assert opened() == (False, list(TABLES))
    assert opened() == (False, [])


def test_damaged_code_is_not_loaded(opened):
    cache.keep_bytes(path := cache.ROOT / "crosswise.code-0/function", b"code" * 100)
    assert cache.cached_bytes(path) == b"code" * 100
    damage(path)
    assert cache.cached_bytes(path) is None


def test_a_models_files_are_read_again_only_when_they_change(opened, tmp_path, monkeypatch):
    (file := tmp_path / "weights").write_bytes(b"weights" * 100)
    first = cache.digests("model", [file])
    assert not cache.ROOT.exists()  # it might still change unseen
    monkeypatch.setattr(cache, "_SETTLED", -1)
    assert cache.digests("model", [file]) == first
    with monkeypatch.context() as patch:
        patch.setattr(cache, "file_digest", None)
        assert cache.digests("model", [file]) == first
    damage(file)
    assert cache.digests("model", [file]) != first
