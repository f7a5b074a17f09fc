"""Whether a run may write its model or its dictionaries where it was told to."""

import re
import shutil
from pathlib import Path

from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.dictionary import variants
from crosswise.dictionary.table import dictionary_file
from crosswise.model.folder import DICTS, is_model

CHECKPOINT, _WORK = "checkpoint.pt", ".training"


def work_folder(output: Path) -> Path:
    """Inside an output that exists, since nothing beside a mount point need be writable; else beside it."""
    output = output.resolve()
    beside = output.parent / f".{output.name}{_WORK}"
    return output / _WORK if output.is_dir() and not beside.exists() else beside


def check_dictionaries_only(folder: Path) -> None:
    """Under the names that dictionaries have, a user's own file is never replaced."""
    for path in [*(dictionary_file(folder, era) for era in ERAS), folder / variants.FILE]:
        if path.exists() and not re.match(rb"word(\t\S+:|\r?\n\Z)|variant\tusual\r?\n", path.read_bytes()):
            raise CrosswiseError(f"{path}: exists and is no era dictionary; move it, or choose another -o")


def _holds_something(output: Path) -> bool:
    return not output.is_dir() or any(entry.name not in (_WORK, "lost+found") for entry in output.iterdir())


def is_finished(output: Path, *, resume: bool, overwrite: bool) -> bool:
    """Whether there is nothing to do. Raises if training would lose something."""
    work = work_folder(output)
    unfinished = (work / CHECKPOINT).exists()
    if output.exists() and _holds_something(output):
        if not is_model(output):
            raise CrosswiseError(f"{output}: exists and is not a model; choose another -o")
        if not overwrite and not resume:
            raise CrosswiseError(f"{output}: holds a finished model; choose another -o, or add --overwrite")
        if not overwrite and not unfinished:
            return True
        check_dictionaries_only(output / DICTS)
    if unfinished and not resume:
        if not overwrite:
            raise CrosswiseError(f"{output}: a run was stopped; add --resume, or --overwrite to start again")
        shutil.rmtree(work)
    work.mkdir(parents=True, exist_ok=True)  # fail now, not after hours, if it cannot be written
    return False
