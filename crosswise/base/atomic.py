"""Files and folders that appear whole or not at all."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_SUFFIX = ".crosswise-partial"


def _hidden_sibling(path: Path) -> Path:
    return path.with_name(f".{os.urandom(8).hex()}{PARTIAL_SUFFIX}")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write, which becomes `path` if the block succeeds."""
    partial = _hidden_sibling(path)
    try:
        yield partial
        os.replace(partial, path)
    except BaseException as error:
        partial.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.filename in (None, str(partial)):
            error.filename = str(path)
        raise


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Yield a hidden folder to fill, which becomes `path` if the block succeeds.

    What the old folder held under other names is kept.
    """
    path = path.resolve()
    partial, replaced = _hidden_sibling(path), _hidden_sibling(path)
    partial.mkdir(parents=True)
    try:
        yield partial
        if path.exists():
            path.rename(replaced)
        partial.rename(path)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    if replaced.exists():
        for entry in replaced.iterdir():
            if not (path / entry.name).exists():
                entry.rename(path / entry.name)
        shutil.rmtree(replaced)


def file_digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 16):
            digest.update(block)
    return digest.hexdigest()
