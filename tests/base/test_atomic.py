"""Files and folders appear whole or not at all, and take nothing else with them."""

import errno
import os
from pathlib import Path

import pytest

from crosswise.base.atomic import PARTIAL_SUFFIX, remove_abandoned, whole_file, whole_folder

OLD = {"config.json": "old", "dicts/a": "old", "dicts/mine.txt": "mine", "notes.txt": "mine"}
NEW = {"config.json": "new", "dicts/a": "new", "weights": "new"}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    assert not list(folder.rglob(".*"))
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_folder_gains_only_what_was_written_with_its_config_last(tmp_path, monkeypatch):
    fill(tmp_path, OLD)
    monkeypatch.chdir(tmp_path)
    goals, replace, inode = [], os.replace, tmp_path.stat().st_ino
    monkeypatch.setattr(os, "replace", lambda origin, goal: (goals.append(goal), replace(origin, goal)))
    with whole_folder(Path(".")) as partial:
        assert partial.resolve().parent == tmp_path  # so on the same file system, even under a mount point
        fill(partial, NEW)
    assert contents(tmp_path) == OLD | NEW
    assert (tmp_path.stat().st_ino, goals[-1]) == (inode, Path("config.json"))


@pytest.mark.parametrize(("call", "failing"), [("fsync", 1), *(("replace", at) for at in range(5))])
def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path, monkeypatch, call, failing):
    fill(tmp_path, OLD)
    real, calls = getattr(os, call), iter(range(99))

    def full(*arguments):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(*arguments)

    monkeypatch.setattr(os, call, full)
    with pytest.raises(OSError) as raised, whole_folder(tmp_path) as partial:
        fill(partial, NEW)
    assert (raised.value.filename, contents(tmp_path)) == (str(tmp_path), OLD)


def test_a_users_folder_in_a_files_place_is_kept(tmp_path):
    fill(tmp_path, {"weights/mine": "mine"})
    with pytest.raises(OSError, match="in the way"), whole_folder(tmp_path) as partial:
        fill(partial, NEW)
    assert contents(tmp_path) == {"weights/mine": "mine"}


def test_a_failed_new_folder_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), whole_folder(tmp_path / "model"):
        raise KeyboardInterrupt
    assert os.listdir(tmp_path) == []


def test_only_a_dead_runs_partial_file_is_removed(tmp_path):
    (tmp_path / f".dead{PARTIAL_SUFFIX}").touch()
    with whole_file(tmp_path / "a") as partial:
        partial.write_text("a")
        remove_abandoned(tmp_path)
    remove_abandoned(tmp_path)
    assert contents(tmp_path) == {"a": "a"}
