"""The job of `crosswise punctuate`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from crosswise.annotators.punctuation.punctuator import STYLES
from crosswise.base.errors import CrosswiseError, check_choice
from crosswise.files.inputs import Document
from crosswise.files.job import Job
from crosswise.formats.pieces import Piece, Records
from crosswise.formats.readers import InputOptions
from crosswise.formats.writers import records
from crosswise.segmenter import Segmenter


class Punctuating(Job):
    added = ("punctuated",)
    progress: Callable[[int], object] | None = None  # told the size of each finished piece

    def __init__(self, segmenter: Segmenter, input: InputOptions, marks: str) -> None:
        check_choice("--marks", marks, STYLES)
        self.segmenter, self.input, self.marks = segmenter, input, marks
        self._models = segmenter.model, segmenter.model.with_part("punctuator")
        self.protected = [file for model in self._models for file in model.files.values()]
        self.threaded = segmenter.engine != "torch"

    def prepare(self) -> None:
        self.segmenter.punctuator()

    def render(self, piece: Piece) -> bytes:
        punctuator = self.segmenter.punctuator()
        if isinstance(piece, Records):
            written = records.write(
                piece, {self.added[0]: punctuator.punctuate_each(piece.texts, self.marks)}
            )
        else:
            written = punctuator.punctuate(
                piece.text, self.marks, piece.layout and piece.layout.joins
            ).encode()
        if self.progress:
            self.progress(piece.size)
        return written

    def settings(self) -> object:
        return self.marks, [model.fingerprint for model in self._models]


def size_of_book(documents: Sequence[Document]) -> int | None:
    """In characters, if there is one file that can be read twice. Reading costs little beside punctuating."""
    if len(documents) == 1 and isinstance(file := documents[0].file, Path) and file.is_file():
        with suppress(CrosswiseError, OSError):  # the run itself will report these
            return sum(piece.size for piece in documents[0].pieces())
    return None
