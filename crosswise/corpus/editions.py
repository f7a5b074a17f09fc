"""Punctuated text as its characters and the mark after each: what a punctuator learns and is scored on."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes, Flags
from crosswise.text.codes import CODE_POINTS, every_character, to_codes
from crosswise.text.reading import read_lines, text_files

MARKS = "，。、；：？！"  # numbered from 1; 0 is no mark
FULL_STOP = MARKS.index("。") + 1
NEWLINE = ord("\n")
_OTHER_FORMS = {
    "，": ",﹐︐",
    "。": ".．｡︒",
    "、": "､﹑︑",
    "；": ";﹔︔",
    "：": ":﹕︰︓",
    "？": "?﹖︖",
    "！": "!﹗︕",
}
# Editions put private-use characters and these signs for characters that are rare or lost.
_READ = r"[\p{L}\p{N}\p{Co}\p{Cn}\p{Han}○◯□■〓\ufffd\n]+"


@cache
def read_table() -> Flags:
    """By code point: whether it is text or a line feed, and not punctuation, a symbol or a space."""
    import regex

    table = np.zeros(CODE_POINTS, bool)
    for match in regex.finditer(_READ, every_character()):
        table[match.start() : match.end()] = True
    return table


@cache
def mark_table() -> Array:
    table = np.zeros(CODE_POINTS, np.uint8)
    for number, mark in enumerate(MARKS, 1):
        table[to_codes(mark + _OTHER_FORMS[mark])] = number
    return table


class Edition(NamedTuple):
    """Paragraphs without their punctuation, each ended by a line feed."""

    codes: Codes
    marks: Array  # the first mark between each character and the next

    @property
    def lengths(self) -> Array:
        """Of the paragraphs, with their line feeds."""
        return np.diff(np.flatnonzero(self.codes == NEWLINE), prepend=-1)

    def only(self, paragraphs: Flags) -> Edition:
        kept = np.repeat(paragraphs, self.lengths)
        return Edition(self.codes[kept], self.marks[kept])


def strip_marks(codes: Codes) -> tuple[Edition, Array]:
    """Text that ends in a line feed as an edition, and where each of its characters stood."""
    places = np.flatnonzero(read_table()[codes])
    found = np.flatnonzero(mark_table()[codes])
    owners, first = np.unique(np.searchsorted(places, found) - 1, return_index=True)
    marks = np.zeros(len(places), np.uint8)
    marks[owners] = mark_table()[codes[found[first]]]
    marks[codes[places] == NEWLINE] = 0  # a mark that opens a paragraph follows nothing
    return Edition(codes[places], marks), places


def to_edition(paragraphs: list[str]) -> Edition:
    edition = strip_marks(to_codes("\n".join(paragraphs) + "\n"))[0]
    return edition.only(edition.lengths > 1)


def read_editions(paths: Sequence[Path]) -> list[tuple[Path, Edition]]:
    """Text files, and those below folders."""
    return [(file, to_edition(read_lines(file))) for path in paths for file in text_files(path)]
