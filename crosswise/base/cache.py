"""The user's cache folder, which holds compiled code and derived tables. It is never required."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from crosswise.base.atomic import whole_file

Arrays = dict[str, NDArray[Any]]
_KEPT_FOLDERS = 8


def _source_digest() -> str:
    """Covers every module, wherever it lies, since any may feed compiled code or a table."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


ROOT = Path(os.environ.get("CROSSWISE_CACHE") or platformdirs.user_cache_dir("crosswise"))
SOURCE_DIGEST = _source_digest()


def make_folder(folder: Path) -> None:
    """Make a folder in the cache, and drop the oldest of its kind so the cache stays bounded."""
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        kind = folder.name.partition("-")[0]
        siblings = sorted(ROOT.glob(f"{kind}-*"), key=os.path.getmtime)
        for old in siblings[:-_KEPT_FOLDERS]:
            shutil.rmtree(old, ignore_errors=True)


def cached_arrays(fingerprint: str, names: Sequence[str], derive: Callable[[], Arrays]) -> Arrays:
    """Arrays mapped from the cache, or else derived and kept there if possible."""
    folder = ROOT / f"crosswise.tables-{SOURCE_DIGEST}-{fingerprint}"

    def mapped() -> Arrays:
        # Copy-on-write, because Numba takes read-only arguments more slowly.
        return {name: np.asarray(np.load(folder / f"{name}.npy", "c")) for name in names}

    with suppress(OSError, ValueError, EOFError):
        return mapped()
    arrays = {name: np.ascontiguousarray(array) for name, array in derive().items()}
    with suppress(OSError, ValueError):
        make_folder(folder)
        for name, array in arrays.items():
            with whole_file(folder / f"{name}.npy") as partial, partial.open("wb") as file:
                np.save(file, array)
        return mapped()
    return arrays
