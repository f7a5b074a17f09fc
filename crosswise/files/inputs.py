"""A command's inputs: which files they name, and the pieces that those hold."""

import sys
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple, cast

from crosswise.formats.pieces import Piece, Source
from crosswise.formats.readers import InputOptions, read_pieces
from crosswise.text.reading import file_text, stream_text, text_files

STANDARD_STREAM = "-"
File = Path | int  # a path, or standard input's descriptor


class Document(NamedTuple):
    file: File
    source: Source
    options: InputOptions

    @property
    def form(self) -> str | None:
        return self.options.form_of(self.source.name)

    def pieces(self, added: Sequence[str] = ()) -> Iterator[Piece]:
        """Read it. `added` are the fields that its records will gain."""
        encoding, errors = self.options.encoding, self.options.errors
        if isinstance(self.file, Path):
            texts = file_text(self.file, encoding, errors)
        else:
            texts = stream_text(cast(BufferedIOBase, sys.stdin.buffer), self.source.name, encoding, errors)
        return read_pieces(self.source, texts, self.options, added)


def list_documents(names: Sequence[str], options: InputOptions) -> list[Document]:
    """A document for each file, in order. None has been opened yet."""
    files: list[File] = []
    for name in names or [STANDARD_STREAM]:
        files += [0] if name == STANDARD_STREAM else text_files(Path(name))
    shown = [str(file) if isinstance(file, Path) else "standard input" for file in files]
    options = options.for_inputs(shown)
    return [
        Document(file, Source(name, number if len(files) > 1 else None), options)
        for number, (file, name) in enumerate(zip(files, shown, strict=True), 1)
    ]
