"""The one place where users' files become text."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, cast

from crosswise.base.errors import CrosswiseError
from crosswise.base.streams import descriptor_named
from crosswise.text.decoding import MAX_LINE as MAX_LINE
from crosswise.text.decoding import decode, line_blocks
from crosswise.text.decoding import line_too_long as line_too_long
from crosswise.text.encodings import SAMPLE_BYTES, as_meant, detect_encoding

DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def _chunks(read: Callable[[int], bytes]) -> Iterator[bytes]:
    return iter(partial(read, SAMPLE_BYTES), b"")


def stream_text(
    stream: io.BufferedIOBase, name: str, encoding: str | None = None, errors: str = "strict"
) -> Iterator[str]:
    """The text of standard input, each stretch as soon as it has arrived."""
    return decode(_chunks(stream.read1), name, encoding or "utf-8", errors)


def _open(path: Path) -> io.BufferedIOBase:
    if path.is_socket() and (descriptor := descriptor_named(path)) is not None:
        return open(descriptor, "rb", closefd=False)  # Node's pipes are sockets, which no path opens
    return cast(io.BufferedIOBase, DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb"))


def file_text(path: Path, encoding: str | None = None, errors: str = "strict") -> Iterator[str]:
    """The text of a file, which may be compressed, in stretches. A pipe's come as they arrive."""
    with _open(path) as file:
        chunks = _chunks(file.read if path.is_file() else file.read1)
        try:
            yield from decode(chunks, str(path), encoding, errors)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise CrosswiseError(f"{path}: cannot be read ({error}); check the file") from None


def read_lines(path: Path) -> list[str]:
    return "".join(line_blocks(file_text(path), str(path))).split("\n")[:-1]


def text_files(path: Path) -> list[Path]:
    """A file itself, or every file below a folder, in a fixed order, less the hidden ones.

    Each folder is listed once, under its own name rather than a link's if it has both.
    """
    if not path.is_dir():
        return [path]
    files, seen, folders = [], set(), deque([path])
    while folders:
        folder = folders.popleft()
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        for name in sorted(os.listdir(folder)):
            if name.startswith("."):
                continue
            if not os.path.isdir(entry := folder / name):
                files.append(entry)
            elif not entry.is_symlink():
                folders.appendleft(entry)
            elif not real.is_relative_to(entry.resolve()):  # a link upwards leads out of the input
                folders.append(entry)
    return sorted(files, key=lambda file: file.parts)


def decode_bytes(data: bytes, name: str) -> str:
    """Bytes that were handed over in Python, with their line ends as they are."""
    remedy = "decode it first"
    encoding = detect_encoding(data, name, remedy)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise CrosswiseError(f"{name}: byte {error.start} is not {encoding}; {remedy}") from None
    return as_meant(text, encoding).removeprefix("\ufeff")
