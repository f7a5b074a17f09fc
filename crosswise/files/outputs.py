"""A command's single output, which never lands on an input."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from crosswise.base.atomic import remove_abandoned, whole_file
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.base.streams import descriptor_named
from crosswise.files.inputs import File
from crosswise.text.reading import DECOMPRESSORS


def _identity(file: File) -> tuple[int, int] | None:
    """What all names and links of one regular file share."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.stat(file)).st_mode):
            return status.st_dev, status.st_ino
    return None


def refuse_overwriting(inputs: Iterable[File], outputs: Iterable[File]) -> None:
    read = set(map(_identity, inputs)) - {None}
    for output in outputs:
        if _identity(output) in read:
            name = output if isinstance(output, Path) else "standard output"
            raise CrosswiseError(f"{name}: the output is also an input; choose another -o")


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, another stream, or a file that appears whole or not at all."""
    if path is None:
        yield sys.stdout.buffer
    elif path.suffix.lower() in DECOMPRESSORS:
        raise UsageError(f"{path}: output is plain UTF-8; pipe it into a compressor instead")
    elif (descriptor := descriptor_named(path)) is not None or (path.exists() and not path.is_file()):
        # Opening a descriptor's file anew would empty it, or lose the place that the shell gave us.
        try:
            with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
                yield file
        except OSError as error:
            error.filename = error.filename or str(path)
            raise
    else:
        path = Path(os.path.realpath(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as unfinished, unfinished.open("wb") as file:
            yield file
        remove_abandoned(path.parent)
