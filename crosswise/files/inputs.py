"""A command's inputs: which files they name, and the pieces that those hold."""

import sys
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from crosswise.base.errors import CrosswiseError, describe
from crosswise.formats.pieces import Piece, Source
from crosswise.formats.readers import InputOptions, read_pieces
from crosswise.text.reading import file_text, stream_text, text_files

STANDARD_STREAM = "-"
File = Path | int  # a path, or an open descriptor


def list_inputs(names: Sequence[str]) -> list[File]:
    names = names or [STANDARD_STREAM]
    return [file for name in names for file in ([0] if name == STANDARD_STREAM else text_files(Path(name)))]


def read_inputs(
    files: Sequence[File],
    options: InputOptions,
    *,
    added: Sequence[str] = (),
    failures: list[str] | None = None,
) -> Iterator[Piece]:
    """Every file's pieces, in order. With `failures`, a bad file is noted there and the rest are read."""
    for number, file in enumerate(files, 1):
        name = str(file) if isinstance(file, Path) else "standard input"
        try:
            if isinstance(file, Path):
                texts = file_text(file, options.encoding, options.errors)
            else:
                stream = cast(BufferedIOBase, sys.stdin.buffer)
                texts = stream_text(stream, name, options.encoding, options.errors)
            source = Source(name, number if len(files) > 1 else None)
            yield from read_pieces(source, texts, options, added)
        except (CrosswiseError, OSError) as error:
            if failures is None:
                raise
            failures.append(describe(error))
