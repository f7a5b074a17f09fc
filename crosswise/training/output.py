"""Whether a run may write its model where it was told to."""

import shutil
from pathlib import Path

from crosswise.base.errors import CrosswiseError
from crosswise.model.folder import CONFIG, VOCABULARY
from crosswise.training import checkpoint


def is_finished(output: Path, *, resume: bool, overwrite: bool) -> bool:
    """Whether there is nothing to do. Raises if training would lose something."""
    work = checkpoint.work_folder(output)
    unfinished = (work / checkpoint.FILE).exists()
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        if not ((output / CONFIG).exists() and (output / VOCABULARY).exists()):
            raise CrosswiseError(f"{output}: exists and is not a model; choose another -o")
        if not overwrite and not resume:
            raise CrosswiseError(f"{output}: holds a finished model; choose another -o, or add --overwrite")
        if not overwrite and not unfinished:
            return True
    if unfinished and not resume:
        if not overwrite:
            raise CrosswiseError(f"{output}: a run was stopped; add --resume, or --overwrite to start again")
        shutil.rmtree(work)
    work.mkdir(parents=True, exist_ok=True)  # fail now, not after hours, if it cannot be written
    return False
