"""What readers make of an input: pieces, in order, each small enough to be one thread's work."""

from typing import NamedTuple

from crosswise.base.arrays import Array, Offsets

PIECE_SIZE = 30_000  # characters


class Source(NamedTuple):
    """One input, and so one document. All its pieces share this."""

    name: str
    number: int | None = None  # counted from 1, if several inputs share an output


class Layout(NamedTuple):
    """What an edition's markup says about a passage. Offset i is the gap before character i."""

    cuts: Offsets  # where no word may run across
    joins: Offsets  # inside a notation for one character
    place_starts: Offsets
    places: list[str | None]  # the page or line marker in force from each of those


class Markup(NamedTuple):
    """The stretch of an XML document that a passage was taken from."""

    text: str
    # [runs, 4]: each run's start and end in the passage, then in `text`, or -1 if it is a word already.
    runs: Array
    prefix: str  # of the document's own elements, such as "tei:"


class Passage(NamedTuple):
    """Running text: a paragraph a line, each ending in a line feed."""

    source: Source
    first_line: int
    text: str
    layout: Layout | None = None
    markup: Markup | None = None
    history: str = ""  # the end of the document's earlier text

    @property
    def texts(self) -> list[str]:
        return self.text.split("\n")[:-1]

    @property
    def size(self) -> int:
        return len(self.text)


class Records(NamedTuple):
    """Texts that each stand alone, with the records that they were taken from."""

    source: Source
    first_record: int  # counted from 1
    values: list[str | list[str]]  # each record's field; "" if it is null or missing
    around: list[str]  # the input as it was, divided where each record's new fields belong
    delimiter: str | None  # between a table's cells; None for JSON

    @property
    def texts(self) -> list[str]:
        return [text for value in self.values for text in ([value] if isinstance(value, str) else value)]

    @property
    def size(self) -> int:
        return sum(map(len, self.around))


Piece = Passage | Records
