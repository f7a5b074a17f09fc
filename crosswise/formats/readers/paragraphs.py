"""An edition's paragraphs, put together from the runs of text between its markup."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from crosswise.formats.pieces import PIECE_SIZE, Layout, Passage, Source
from crosswise.text.decoding import MAX_LINE, line_too_long


@dataclass
class Paragraph:
    parts: list[str] = field(default_factory=list)
    length: int = 0
    cuts: list[int] = field(default_factory=list)
    joins: list[int] = field(default_factory=list)
    places: list[tuple[int, str | None]] = field(default_factory=list)
    origins: list[tuple[int, int]] = field(default_factory=list)  # each part's, in an XML document
    notes: list[Paragraph] = field(default_factory=list)

    def add(self, text: str, place: str | None, *, whole: bool = False) -> None:
        if not self.places or self.places[-1][1] != place:
            self.places.append((self.length, place))
        if whole:
            self.joins += range(self.length + 1, self.length + len(text))
        self.parts.append(text)
        self.length += len(text)

    def cut(self) -> None:
        self.cuts.append(self.length)

    def with_notes(self) -> Iterator[Paragraph]:
        """Itself and then its notes, less those with no text."""
        if self.length:
            yield self
        for note in self.notes:
            yield from note.with_notes()


def _passage(source: Source, first_line: int, paragraphs: list[Paragraph]) -> Passage:
    cuts, joins, place_starts, places, start = list[int](), list[int](), list[int](), list[str | None](), 0
    for paragraph in paragraphs:
        if paragraph.length > MAX_LINE:
            raise line_too_long(f"{source.name}: a paragraph")
        cuts += (start + at for at in paragraph.cuts)
        joins += (start + at for at in paragraph.joins)
        place_starts += (start + at for at, _ in paragraph.places)
        places += (place for _, place in paragraph.places)
        start += paragraph.length + 1
    layout = Layout(
        np.array(cuts, np.int32), np.array(joins, np.int32), np.array(place_starts, np.int32), places
    )
    text = "".join("".join(paragraph.parts) + "\n" for paragraph in paragraphs)
    return Passage(source, first_line, text, layout)


def passages(source: Source, paragraphs: Iterable[Paragraph]) -> Iterator[tuple[Passage, list[Paragraph]]]:
    """At least one passage, each with its paragraphs. A note stays with the text that it interrupts."""
    gathered, size, line = list[Paragraph](), 0, 1
    for paragraph in paragraphs:
        if size >= PIECE_SIZE:
            yield _passage(source, line, gathered), gathered
            gathered, size, line = [], 0, line + len(gathered)
        for shown in paragraph.with_notes():
            gathered.append(shown)
            size += shown.length
    yield _passage(source, line, gathered), gathered
