"""The one place where users' files become text."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

from crosswise.base.errors import CrosswiseError, UsageError

BLOCK_BYTES = 1 << 18
MAX_LINE = 10_000_000
DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def line_too_long(place: str) -> CrosswiseError:
    return CrosswiseError(f"{place} is over the limit of {MAX_LINE:,} characters; add line breaks")


def check_encoding(name: str) -> str:
    try:
        b" ".decode(name, "ignore")
    except LookupError:
        raise UsageError(f"unknown encoding {name!r}; try utf-8, gb18030 or cp950") from None
    return name


def detect_encoding(sample: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(
        sample,
        max_bytes=BLOCK_BYTES,
        include_encodings=["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs"],
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise CrosswiseError(
            f"{name}: this is a binary file, not text; save it as plain text, "
            "or name its encoding with --encoding"
        )
    return "cp950" if encoding == "big5hkscs" else encoding  # cp950 is what Windows writes


def _decode(read: Callable[[int], bytes], name: str, encoding: str | None, errors: str) -> Iterator[str]:
    """Blocks of whole lines, each ending in a line feed."""
    data = read(BLOCK_BYTES)
    encoding = encoding or detect_encoding(data, name)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)
    line, unfinished, waiting = 1, list[str](), 0
    while True:
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
            raise CrosswiseError(
                f"{name}: line {line}: invalid bytes for {encoding}; repair the file, "
                "or segment it with --encoding NAME or --errors replace"
            ) from None
        if line == 1 and not waiting:
            text = text.removeprefix("\ufeff")
        if not data and (waiting or text) and not text.endswith("\n"):
            text += "\n"
        end = text.rfind("\n") + 1
        if waiting + (text.find("\n") if end else len(text)) > MAX_LINE:
            raise line_too_long(f"{name}: line {line}")
        if end:
            yield "".join([*unfinished, text[:end]])
            line, unfinished, waiting = line + text.count("\n"), [], 0
        if not data:
            return
        unfinished.append(text[end:])
        waiting += len(text) - end
        data = read(BLOCK_BYTES)


def stream_blocks(
    stream: io.BufferedIOBase, name: str, encoding: str | None = None, errors: str = "strict"
) -> Iterator[str]:
    """Blocks of whole lines from a pipe or terminal, each as soon as it has arrived."""
    return _decode(stream.read1, name, encoding or "utf-8", errors)


def file_blocks(path: Path, encoding: str | None = None, errors: str = "strict") -> Iterator[str]:
    """Blocks of whole lines from a file, which may be compressed."""
    with cast(io.BufferedIOBase, DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb")) as file:
        try:
            yield from _decode(file.read, str(path), encoding, errors)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise CrosswiseError(f"{path}: cannot be read ({error}); check the file") from None


def read_lines(path: Path) -> list[str]:
    return "".join(file_blocks(path)).split("\n")[:-1]


def text_files(path: Path) -> list[Path]:
    """A file itself, or every file below a folder, in a fixed order, less the hidden ones."""
    if not path.is_dir():
        return [path]
    files = []
    for entry in sorted(path.iterdir()):
        if entry.name.startswith("."):
            continue
        if not entry.is_dir():
            files.append(entry)
        elif not path.resolve().is_relative_to(entry.resolve()):  # a link upwards never ends
            files += text_files(entry)
    return files


def decode_bytes(data: bytes, name: str) -> str:
    """Bytes that were handed over in Python, with their line ends as they are."""
    encoding = detect_encoding(data, name)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise CrosswiseError(f"{name}: byte {error.start} is not {encoding}; decode it first") from None
