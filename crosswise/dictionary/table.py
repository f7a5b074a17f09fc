"""An era's dictionary, and its plain-text file."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.base.threads import in_threads

if TYPE_CHECKING:
    from crosswise.dictionary.automaton import Automaton

MAX_WORD_LENGTH = 24
OTHER_ERAS, ADAPTED = "@other-eras", "@adapted"
_PIECE = 1 << 19  # bytes

Counts = NDArray[np.int32]


def _parse_rows(body: bytes, columns: int) -> tuple[list[str], Counts]:
    """The words, and their counts [columns, words]. Most cells are empty, so only the others are read."""
    raw = np.frombuffer(b"\n" + body + b"\n", np.uint8)
    is_break = raw == ord("\n")
    is_filled = ~is_break & (raw != ord("\t"))
    edges = np.flatnonzero(is_filled[1:] != is_filled[:-1]) + 1
    rows = np.count_nonzero(is_break) - 1
    if len(raw) - 1 - np.count_nonzero(is_filled) != rows * (columns + 1):
        raise ValueError("a line has not the header's columns")
    starts, sizes = edges[::2], edges[1::2] - edges[::2]
    row, column = np.divmod((starts - 1 - sizes.cumsum() + sizes).astype(np.int32), columns + 1)
    is_word = column == 0
    if np.count_nonzero(is_word) != rows or (is_word != is_break[starts - 1]).any():
        raise ValueError("a word is empty, or a line has not the header's columns")
    # Each filled cell with the separator after it, made a line feed.
    is_filled[edges[1::2]] = True
    cells, of_words = raw[is_filled], np.repeat(is_word, sizes + 1)
    cells[cells == ord("\t")] = ord("\n")
    try:
        numbers = np.fromstring(cells[~of_words].tobytes(), np.int64, sep="\n")
    except ValueError:
        raise ValueError("a count is no whole number") from None
    if len(numbers) != len(starts) - rows or np.abs(numbers).max(initial=0) > np.iinfo(np.int32).max:
        raise ValueError("a count is no number, or too large")
    counts = np.zeros((columns, rows), np.int32)
    counts[column[~is_word] - 1, row[~is_word]] = numbers
    return cells[of_words].tobytes().decode().split("\n")[:-1], counts


def _parse_body(body: bytes, columns: int) -> tuple[list[str], Counts]:
    """In pieces that stay in the processor's cache."""
    stream, words, counts = io.BytesIO(body.rstrip(b"\n")), [], [np.zeros((columns, 0), np.int32)]
    while piece := stream.read(_PIECE) + stream.readline():
        own_words, own_counts = _parse_rows(piece.removesuffix(b"\n"), columns)
        words += own_words
        counts.append(own_counts)
    return words, np.concatenate(counts, axis=1)


@dataclass
class Dictionary:
    """Folded words, with columns of counts.

    `words:S` counts a string as a word in standard S's corpora, and `seen:S` counts it in
    their text, as a word or not. `list:L` is its count in the era's own lexicon L, and
    `borrowed:L` in another era's.
    """

    words: list[str]
    columns: dict[str, Counts]

    def column(self, name: str) -> Counts:
        return self.columns[name] if name in self.columns else np.zeros(len(self.words), np.int32)

    def names(self, kind: str) -> list[str]:
        """The standards or lexicons that have a column of this kind."""
        return [name.partition(":")[2] for name in self.columns if name.startswith(kind + ":")]

    @cached_property
    def automaton(self) -> Automaton:
        from crosswise.dictionary.automaton import Automaton

        return Automaton(self.words)

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.fromiter(map(len, self.words), np.int64, len(self.words))

    def to_bytes(self) -> bytes:
        cells = [[str(n) if n else "" for n in column.tolist()] for column in self.columns.values()]
        rows = ["\t".join(row) for row in zip(self.words, *cells, strict=True)]
        return "\n".join(["\t".join(["word", *self.columns]), *rows, ""]).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Dictionary:
        """Parse a dictionary file, raising ValueError if it is malformed."""
        header, _, body = (b"\n".join(data.splitlines()) if b"\r" in data else data).partition(b"\n")
        first, *names = header.decode("utf-8-sig").split("\t")
        if first != "word":
            raise ValueError("its first line is not the header")
        words, counts = _parse_body(body, len(names))
        dictionary = cls(words, dict(zip(names, counts, strict=True)))
        if not ((dictionary.lengths > 0) & (dictionary.lengths <= MAX_WORD_LENGTH)).all():
            raise ValueError(f"a word is empty, or longer than {MAX_WORD_LENGTH} characters")
        return dictionary


Dictionaries = dict[str, Dictionary]  # by era


def dictionary_file(folder: Path, era: str) -> Path:
    return folder / f"{era}.txt"


def _read(path: Path) -> Dictionary:
    try:
        return Dictionary.from_bytes(path.read_bytes())
    except ValueError as error:
        raise CrosswiseError(f"{path}: not an era dictionary ({error}); make one with build-dict") from None


def read_dictionaries(folder: Path) -> Dictionaries:
    return dict(zip(ERAS, in_threads(_read, [dictionary_file(folder, era) for era in ERAS]), strict=True))
