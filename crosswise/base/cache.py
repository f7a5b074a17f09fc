"""The user's cache folder, which holds compiled code and derived tables. It is never required."""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import platformdirs
from numpy.typing import NDArray

from crosswise.base.atomic import file_digest, whole_file

Arrays = dict[str, NDArray[Any]]
Seals = dict[str, tuple[list[int], str]]
_KEPT_FOLDERS = 8
_SEALS = "seals"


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


def _write(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """The data reaches the disk before the name does, so that a crash leaves no file full of zeros."""
    make_folder(path.parent)
    with whole_file(path) as unfinished, unfinished.open("wb") as file:
        write(file)
        file.flush()
        os.fsync(file.fileno())


def keep_bytes(path: Path, data: bytes) -> None:
    with suppress(OSError):
        _write(path, lambda file: file.write(_checksum(data) + data))


def cached_bytes(path: Path) -> bytes | None:
    """What `keep_bytes` wrote, unless it is missing or damaged."""
    with suppress(OSError):
        kept = path.read_bytes()
        if _checksum(data := kept[4:]) == kept[:4]:
            return data
    return None


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")


def _stamp(path: Path) -> list[int]:
    """Changes with every write, even one that restores the file's length and date."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def _seal(folder: Path, names: Sequence[str], known: Seals) -> Seals:
    """Each table's stamp and digest. A table is read only if its stamp is not the known one."""
    seals = {}
    for name in names:
        stamp = _stamp(path := folder / f"{name}.npy")
        seals[name] = known[name] if name in known and known[name][0] == stamp else (stamp, file_digest(path))
    return seals


def _intact(folder: Path, names: Sequence[str]) -> bool:
    known = json.loads(cached_bytes(folder / _SEALS) or "{}")
    if not known.keys() >= set(names):
        return False
    found = _seal(folder, names, known)
    if any(found[name][1] != known[name][1] for name in names):
        return False
    if any(found[name][0] != known[name][0] for name in names):  # a copy of a good cache
        keep_bytes(folder / _SEALS, json.dumps(known | found).encode())
    return True


def cached_arrays(fingerprint: str, names: Sequence[str], derive: Callable[[], Arrays]) -> Arrays:
    """Arrays mapped from the cache, or if it lacks them or is damaged, derived and kept there if possible."""
    folder = ROOT / f"crosswise.tables-{SOURCE_DIGEST}-{fingerprint}"

    def mapped() -> Arrays:
        # Copy-on-write, because Numba takes read-only arguments more slowly.
        return {name: np.asarray(np.load(folder / f"{name}.npy", "c")) for name in names}

    with suppress(OSError, ValueError, EOFError):
        if _intact(folder, names):
            return mapped()
    arrays = {name: np.asarray(array, order="C") for name, array in derive().items()}
    with suppress(OSError, ValueError):
        for name, array in arrays.items():
            _write(folder / f"{name}.npy", partial(np.save, arr=array))
        keep_bytes(folder / _SEALS, json.dumps(_seal(folder, list(arrays), {})).encode())
        return mapped()
    return arrays
