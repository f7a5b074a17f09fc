"""What readers make of an input: pieces, in order, each small enough to be one thread's work."""

from typing import NamedTuple


class Source(NamedTuple):
    """One input, and so one document. All its pieces share this."""

    name: str
    number: int | None = None  # counted from 1, if several inputs share an output


class Passage(NamedTuple):
    """Running text: whole lines, each ending in a line feed."""

    source: Source
    first_line: int
    text: str

    @property
    def size(self) -> int:
        return len(self.text)


class Records(NamedTuple):
    """Texts that each stand alone, with the records that they were taken from."""

    source: Source
    first_line: int
    written: list[str]  # each record as it stood in the input; empty for a blank line
    texts: list[str]

    @property
    def size(self) -> int:
        return sum(map(len, self.written))


Piece = Passage | Records
PIECE_SIZE = 30_000  # characters
