"""Where a mark may go: the rules that hold whatever the network thinks."""

import re
from typing import NamedTuple

import numpy as np
import regex

from crosswise.base.arrays import JOIN, Array, Codes, Flags, Offsets
from crosswise.corpus.editions import NEWLINE, Edition, mark_table, strip_marks
from crosswise.text.codes import from_codes, to_codes
from crosswise.text.kinds import kind_table

_LOST, _JOINER = ord("〓"), 0x200D  # what a notation is read as: one character, and then nothing
_NOTATION_START = re.compile(r"[\u2ff0-\u2fff\u31ef\[&]")
_FOREIGN = regex.compile(r"(?V1)[[\p{L}\p{N}]--\p{Han}]+")
_TITLE = re.compile(r"《[^《》\n]{1,40}》|〈[^〈〉\n]{1,40}〉")
_PAUSES = to_codes("…⋯—")
# A mark goes after accents and closing brackets, but inside quotation marks. None goes beside another sign.
_BETWEEN = regex.compile(
    r"(?V1)([\p{M}\u200d[\p{Pe}--[」』﹂﹄〞〟]]]*+)[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Cf}\s\x22＂¶]*"
)
# A paragraph with a mark in every so many characters is an editor's work, whose usual clauses stay whole.
_EDITED, _USUAL_CLAUSE = 12, 24


class Gaps(NamedTuple):
    """A text's characters, and what is known of the gap after each."""

    edition: Edition
    marked: Flags  # it has a mark or another pause
    open: Flags  # a mark may be added
    offsets: Array  # where in the text that mark would go


def _without_notations(text: str, joins: Offsets | None) -> Codes:
    codes = to_codes(text).copy()
    gaps = np.zeros(len(codes) + 1, np.uint8)
    if _NOTATION_START.search(text):
        from crosswise.kernel.notations import join_notations

        join_notations(to_codes(text), kind_table()[codes], gaps)
    if joins is not None:
        gaps[joins] = JOIN
    inner = np.flatnonzero(gaps == JOIN)
    codes[inner - 1], codes[inner] = _LOST, _JOINER
    return codes


def paragraph_means(values: Array, edition: Edition) -> Array:
    """For each character, the mean over its paragraph. Line feeds must have 0."""
    lengths = edition.lengths
    sums = np.add.reduceat(values, lengths.cumsum() - lengths, dtype=np.float64)
    return np.repeat((sums / (lengths - 1).clip(min=1)).astype(np.float32), lengths)


def _edited(edition: Edition, marked: Flags) -> Flags:
    edges = edition.codes == NEWLINE
    ends = np.flatnonzero(marked | edges)
    lengths = np.diff(ends, prepend=-1)
    usual = np.repeat(marked[ends] & (lengths <= _USUAL_CLAUSE), lengths)
    divided = paragraph_means(marked & ~np.roll(edges, -1), edition) > 0
    return usual & divided & (paragraph_means(marked, edition) * _EDITED >= 1)


def find_gaps(text: str, joins: Offsets | None = None) -> Gaps:
    """`text` ends in a line feed. `joins` are offsets inside the notation for one character."""
    codes = _without_notations(text, joins)
    (edition, places), text = strip_marks(codes), from_codes(codes)
    edges = edition.codes == NEWLINE
    pauses = np.cumsum((mark_table()[codes] > 0) | np.isin(codes, _PAUSES), dtype=np.int32)[places]
    marked = (np.diff(pauses, append=pauses[-1]) > 0) & ~edges

    foreign, in_title = np.zeros(len(codes), bool), np.zeros(len(places), bool)
    for match in _FOREIGN.finditer(text):
        foreign[match.start() : match.end()] = True
    for match in _TITLE.finditer(text):
        first, end = np.searchsorted(places, match.span())
        in_title[first : max(first, end - 1)] = True
    foreign = foreign[places]
    marked &= ~(foreign & np.roll(foreign, -1))  # as in 1,250.5
    open = ~(edges | marked | foreign | in_title | _edited(edition, marked))
    open &= paragraph_means(foreign, edition) < 0.5

    offsets = places + 1
    for at in np.flatnonzero(open[:-1] & (np.diff(places) > 1)).tolist():
        if between := _BETWEEN.fullmatch(text, places[at] + 1, places[at + 1]):
            offsets[at] = between.end(1)
        else:
            open[at] = False
    return Gaps(edition, marked, open, offsets)
