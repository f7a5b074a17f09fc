"""Who is writing in a folder. The system drops a killed process's locks, so none goes stale.

The locks are on folders: they leave no file behind, and on SMB a lock on a file blocks its writer.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PAUSE = 0.005  # seconds


def _taken_by_another(folder: Path, stack: ExitStack, *, exclusive: bool) -> bool:
    """Try to hold the lock until `stack` closes. Where there are no locks, nobody holds one."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            except OSError as error:
                os.close(descriptor)
                return isinstance(error, BlockingIOError)
            stack.callback(os.close, descriptor)
    return False


@contextmanager
def writing_in(folder: Path, patience: float = 0.05) -> Iterator[None]:
    """Keep others from tidying the folder. The wait is short, since `flock FOLDER COMMAND` never lets go."""
    with ExitStack() as stack:
        deadline = time.monotonic() + patience
        while _taken_by_another(folder, stack, exclusive=False) and time.monotonic() < deadline:
            time.sleep(_PAUSE)
        yield


@contextmanager
def alone_in(folder: Path) -> Iterator[bool]:
    """Yield whether nobody on this machine is writing in the folder. If so, newcomers wait."""
    with ExitStack() as stack:
        yield not _taken_by_another(folder, stack, exclusive=True)
