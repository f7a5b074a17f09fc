"""Inputs that are read twice, although a pipe can be read only once."""

import pickle
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from crosswise.base.errors import CrosswiseError, FailedInputs, describe
from crosswise.files.inputs import Document
from crosswise.formats.cutting import Cutter
from crosswise.formats.pieces import Passage, Piece
from crosswise.pipeline.decoding import Reading
from crosswise.segmenter import Segmenter


class KeptText:
    """The pieces of some documents, in a temporary file."""

    def __init__(self, file: IO[bytes], segmenter: Segmenter) -> None:
        self._file, self._cutter, self._count = file, Cutter(segmenter), 0

    def add(self, piece: Piece) -> None:
        text_only = piece._replace(markup=None) if isinstance(piece, Passage) else piece._replace(around=[])
        pickle.dump(text_only, self._file)
        self._count += 1

    def pieces(self) -> Iterator[Piece]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def readings(self) -> Iterator[Reading]:
        """One for each piece."""
        return (words.reading for words in self._cutter.cut_all(self.pieces()))


@contextmanager
def kept_text(documents: Sequence[Document], segmenter: Segmenter) -> Iterator[KeptText]:
    """Every bad input is reported before any text is cut."""
    with tempfile.TemporaryFile() as file:
        kept, failures = KeptText(file, segmenter), []
        for document in documents:
            try:
                for piece in document.pieces():
                    kept.add(piece)
            except (CrosswiseError, OSError) as error:
                failures.append(describe(error))
        if failures:
            raise FailedInputs(*failures)
        yield kept
