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

if TYPE_CHECKING:
    from crosswise.dictionary.automaton import Automaton

MAX_WORD_LENGTH = 24
OTHER_ERAS, ADAPTED = "@other-eras", "@adapted"

Counts = NDArray[np.int32]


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
    def automaton(self) -> "Automaton":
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
    def from_bytes(cls, data: bytes) -> "Dictionary":
        """Parse a dictionary file, raising ValueError if it is malformed."""
        header, _, body = data.replace(b"\r\n", b"\n").partition(b"\n")
        first, *names = header.decode("utf-8-sig").split("\t")
        if first != "word":
            raise ValueError("its first line is not the header")
        words = [line.partition("\t")[0] for line in body.decode().split("\n")[:-1]]
        counts = np.zeros((len(words), len(names)), np.int32)
        if counts.size:
            filled = body.replace(b"\t", b"\t0")  # an empty cell is zero
            counts[:] = np.loadtxt(
                io.BytesIO(filled), np.int32, None, "\t", ndmin=2, encoding="latin-1",
                usecols=range(1, len(names) + 1),
            )  # fmt: skip
        dictionary = cls(words, dict(zip(names, counts.T.copy(), strict=True)))
        if not ((dictionary.lengths > 0) & (dictionary.lengths <= MAX_WORD_LENGTH)).all():
            raise ValueError(f"a word is empty, or longer than {MAX_WORD_LENGTH} characters")
        return dictionary


Dictionaries = dict[str, Dictionary]  # by era


def dictionary_file(folder: Path, era: str) -> Path:
    return folder / f"{era}.txt"


def read_dictionaries(folder: Path) -> Dictionaries:
    dictionaries = {}
    for era in ERAS:
        path = dictionary_file(folder, era)
        try:
            dictionaries[era] = Dictionary.from_bytes(path.read_bytes())
        except ValueError as error:
            message = f"{path}: not an era dictionary ({error}); make one with build-dict"
            raise CrosswiseError(message) from None
    return dictionaries
