"""Files and folders that appear whole or not at all."""

import errno
import hashlib
import os
import platform
import shutil
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from crosswise.base.locks import alone_in, writing_in

PARTIAL_SUFFIX = ".crosswise-partial"
_MACHINE = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
_LONG_SILENCE = 3600  # seconds


def _hidden_sibling(path: Path) -> Path:
    return path.with_name(f".{os.urandom(8).hex()}-{_MACHINE}{PARTIAL_SUFFIX}")


def _copy_permissions(old: os.stat_result, path: Path) -> None:
    """As far as the user's rights and the file system allow."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, -1, old.st_gid)
            os.chown(path, old.st_uid, -1)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def whole_file(path: Path, *, locked: bool = False) -> Iterator[Path]:
    """Yield a hidden path to write, which becomes `path` if the block succeeds.

    A replaced file keeps its mode. `locked` says that the caller already holds the folder's lock.
    """
    partial = _hidden_sibling(path)
    with nullcontext() if locked else writing_in(path.parent):
        try:
            if old := path.stat() if path.is_file() else None:
                partial.touch(0o600)  # private text stays private meanwhile
            yield partial
            if old:
                _copy_permissions(old, partial)
            os.replace(partial, path)
        except BaseException as error:
            with suppress(OSError):
                partial.unlink()
            if isinstance(error, OSError) and error.filename in (None, str(partial)):
                error.filename = str(path)
            raise


def remove_abandoned(folder: Path) -> None:
    """Delete the partial files that killed runs left, unless a live one is writing in the folder."""
    partials = list(folder.glob(f".*{PARTIAL_SUFFIX}"))
    with alone_in(folder) as alone:
        if not alone:
            return
    for partial in partials:
        # Another machine's locks cannot be seen from here.
        elsewhere = partial.name.removesuffix(PARTIAL_SUFFIX).partition("-")[2] not in ("", _MACHINE)
        with suppress(OSError):
            if not elsewhere or time.time() - partial.stat().st_mtime > _LONG_SILENCE:
                partial.unlink()


def _moves(source: Path, folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each written entry with its place. A folder that is already there is entered, not replaced."""
    for entry in sorted(source.iterdir()):
        place = folder / entry.name
        if place.is_symlink() or not place.exists() or not (place.is_dir() or entry.is_dir()):
            yield entry, place
        elif place.is_dir() and entry.is_dir():
            yield from _moves(entry, place)
        else:
            raise FileExistsError(errno.EEXIST, "is in the way; move it", str(place))


def _swap_in(moves: list[tuple[Path, Path]], aside: Path) -> None:
    """Make all the moves, or none. What they replace ends up in `aside`."""
    done: list[tuple[Path, Path]] = []
    try:
        for number, (entry, place) in enumerate(moves):
            if place.is_file() and entry.is_file():
                _copy_permissions(place.stat(), entry)
            for origin, goal in ((place, aside / str(number)), (entry, place)):
                if os.path.lexists(origin):
                    done.append((origin, goal))
                    os.replace(origin, goal)
    except BaseException:
        for origin, goal in reversed(done):
            if not os.path.lexists(origin):
                os.replace(goal, origin)
        raise


@contextmanager
def whole_folder(path: Path, last: str = "config.json") -> Iterator[Path]:
    """Yield a hidden folder to fill. If the block succeeds, its files move into `path`, with `last` last.

    The folder itself is never replaced, as it may be a mount point or the working folder, and
    its other files stay. After a failure it is as it was.
    """
    created = not path.exists()
    partial, aside = _hidden_sibling(path / last), _hidden_sibling(path / last)
    try:
        partial.mkdir(parents=True)
        aside.mkdir()
        yield partial
        for written in filter(Path.is_file, partial.rglob("*")):
            with written.open("r+b") as file:
                os.fsync(file.fileno())  # some file systems report a full disk only now
        _swap_in(sorted(_moves(partial, path), key=lambda move: move[1] == path / last), aside)
        shutil.rmtree(aside, ignore_errors=True)
    except OSError as error:
        if error.filename is None or PARTIAL_SUFFIX in str(error.filename):
            error.filename = str(path)
        raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        for empty in (aside, path) if created else (aside,):
            with suppress(OSError):
                empty.rmdir()


def file_digest(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
