"""The standard streams, which may be closed, broken, or named by a path."""

import errno
import io
import os
import re
import sys
from pathlib import Path
from typing import Any, NoReturn

_MOST_LINKS = 40


def descriptor_named(path: Path) -> int | None:
    """N, if `path` leads to /dev/fd/N as /dev/stdout does. Resolving it would pass that by."""
    own = re.compile(rf"/(?:dev|proc/{os.getpid()}(?:/task/\d+)?)/fd/(\d{{1,9}})")
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if found := own.fullmatch(str(path)):
            return int(found[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


class _Closed(io.BufferedIOBase):
    """Fails when used, so a command that does not need the stream still runs."""

    def __init__(self, name: str) -> None:
        self.name = name

    def readable(self) -> bool:
        return True

    def _refuse(self, *_: Any) -> NoReturn:
        raise OSError(errno.EBADF, "is closed; redirect it, or name a file", self.name)

    writable = readable
    read = read1 = write = _refuse


def _discard(descriptor: int, access: int = os.O_WRONLY) -> None:
    if (null := os.open(os.devnull, access)) != descriptor:
        os.dup2(null, descriptor)
        os.close(null)
    os.set_inheritable(descriptor, True)


def prepare_standard_streams() -> None:
    """Write UTF-8, and plug closed streams, whose numbers the next opened files would take."""
    if sys.stdin is None:
        _discard(0, os.O_WRONLY)
        sys.stdin = io.TextIOWrapper(_Closed("standard input"))
    if sys.stdout is None:
        _discard(1, os.O_RDONLY)
        sys.stdout = io.TextIOWrapper(_Closed("standard output"), write_through=True)
    if sys.stderr is None:
        _discard(2)
        sys.stderr = open(2, "w", closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def abandon_output() -> None:
    """Python flushes standard output as it exits, which would fail again, loudly."""
    _discard(1)


def report(message: str) -> None:
    """Tell the user, if anyone is listening."""
    try:
        print(f"crosswise: {message}", file=sys.stderr, flush=True)
    except OSError:
        _discard(2)
