"""The user's cache folder, which holds compiled code and derived tables. It is never required."""

import hashlib
import json
import os
import shutil
import time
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
from crosswise.base.threads import in_threads

Arrays = dict[str, NDArray[Any]]
Seal = tuple[str, str]  # a stamp and a digest
Seals = dict[str, Seal]  # by a file's name
_KEPT_FOLDERS = 8
_SEALS = "seals"
_SETTLED = 2  # seconds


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


def _stamp(path: Path) -> str:
    """Changes with every write, even one that restores the file's length and date."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _seal(path: Path, known: Seals) -> Seal:
    """A file's stamp and digest. It is read only if its stamp is not the known one."""
    stamp = _stamp(path)
    return (
        known[path.name]
        if path.name in known and known[path.name][0] == stamp
        else (stamp, file_digest(path))
    )


def _known_seals(folder: Path) -> Seals:
    return {
        name: (stamp, digest)
        for name, (stamp, digest) in json.loads(cached_bytes(folder / _SEALS) or "{}").items()
    }


def _keep_seals(folder: Path, seals: Seals) -> None:
    keep_bytes(folder / _SEALS, json.dumps(seals).encode())


def digests(fingerprint: str, files: Sequence[Path]) -> list[str]:
    """Those of a model's files, which are read again only when they change."""
    known = _known_seals(folder := ROOT / f"crosswise.seals-{fingerprint}")
    found = {file.name: _seal(file, known) for file in files}
    # A second write within one tick of the file system's clock would leave the stamp as it is.
    if found.items() - known.items() and all(time.time() - file.stat().st_ctime > _SETTLED for file in files):
        _keep_seals(folder, known | found)
    return [found[file.name][1] for file in files]


def _intact(folder: Path, files: Sequence[Path]) -> bool:
    known = _known_seals(folder)
    if not all(file.name in known for file in files):
        return False
    found = {file.name: _seal(file, known) for file in files}
    if any(digest != known[name][1] for name, (_, digest) in found.items()):
        return False
    if found.items() - known.items():  # a copy of a good cache
        _keep_seals(folder, known | found)
    return True


def cached_arrays(fingerprint: str, names: Sequence[str], derive: Callable[[], Arrays]) -> Arrays:
    """Arrays mapped from the cache, or if it lacks them or is damaged, derived and kept there if possible."""
    folder = ROOT / f"crosswise.tables-{SOURCE_DIGEST}-{fingerprint}"
    files = {name: folder / f"{name}.npy" for name in names}

    def mapped() -> Arrays:
        # Copy-on-write, because Numba takes read-only arguments more slowly.
        return {name: np.asarray(np.load(file, "c")) for name, file in files.items()}

    def keep(name: str) -> tuple[str, Seal]:
        _write(files[name], partial(np.save, arr=arrays[name]))
        return files[name].name, _seal(files[name], {})

    with suppress(OSError, ValueError, EOFError):
        if _intact(folder, list(files.values())):
            return mapped()
    arrays = {name: np.asarray(array, order="C") for name, array in derive().items()}
    with suppress(OSError, ValueError):
        _keep_seals(folder, dict(in_threads(keep, names)))
        return mapped()
    return arrays
