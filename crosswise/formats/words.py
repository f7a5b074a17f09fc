"""A piece's words, in each of the shapes that writers and commands need."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise, repeat
from operator import add

import numpy as np

from crosswise.base.arrays import Array, Offsets
from crosswise.formats.pieces import Passage, Piece
from crosswise.kernel.strings import word_lists
from crosswise.model.config import ModelConfig
from crosswise.pipeline.analysis import EraSpan, era_spans
from crosswise.pipeline.batches import join_lines
from crosswise.pipeline.decoding import Reading
from crosswise.text.kinds import SPACE

Run = tuple[EraSpan, list[str]]  # an era span, with the words and whitespace that start in it


@dataclass
class Words:
    """Tokens as offsets into `reading.text`, which has a line for each of the piece's texts.

    Whitespace and the ends of lines are tokens too.
    """

    piece: Piece
    config: ModelConfig
    reading: Reading
    starts: Offsets
    ends: Offsets
    # For each word, if they were asked for. Whitespace has none.
    tags: list[str] | None = None
    confidences: list[float] | None = None

    @cached_property
    def line_ends(self) -> Offsets:
        if isinstance(self.piece, Passage):
            return np.flatnonzero(self.reading.codes == ord("\n")).astype(np.int32)
        return join_lines(self.piece.texts)[1]

    @cached_property
    def is_word(self) -> Array:
        kinds = self.reading.kinds
        return np.asarray(kinds[self.starts] & kinds[self.ends - 1] & SPACE == 0)

    def lists(self) -> list[list[str]]:
        """Each line's words, without whitespace."""
        kept, reading = self.is_word.copy(), self.reading
        kept[np.searchsorted(self.starts, self.line_ends)] = True
        return word_lists(reading.text, reading.codes, self.starts[kept], self.ends[kept], self.line_ends)

    def by_line[Value](self, values: Sequence[Value]) -> list[Sequence[Value]]:
        """A value for each word, divided as `lists` divides the words."""
        stops = np.searchsorted(self.starts[self.is_word], self.line_ends).tolist()
        return [values[start:stop] for start, stop in pairwise([0, *stops])]

    def labels(self, tag: Callable[[str], str], confidence: Callable[[float], str]) -> Iterator[str]:
        """For each word, its tag and then its confidence as these functions spell them; else nothing."""
        tags = repeat("") if self.tags is None else map(cache(tag), self.tags)
        if self.confidences is None:
            return tags
        return map(add, tags, map(cache(confidence), self.confidences), strict=False)

    def places(self) -> list[str | None] | None:
        """For each word of an edition, the last page or line marker before it."""
        if not isinstance(self.piece, Passage) or (layout := self.piece.layout) is None:
            return None
        numbers = np.searchsorted(layout.place_starts, self.starts[self.is_word], "right") - 1
        return [layout.places[number] for number in numbers.tolist()]

    def runs(self) -> Iterator[list[Run]]:
        """Each line's runs."""
        line_ends = self.line_ends
        lines = word_lists(self.reading.text, self.reading.codes, self.starts, self.ends, line_ends)
        line_starts = np.append(0, line_ends + 1)[:-1].tolist()
        spans = era_spans(self.reading, self.config, line_ends)
        for words, eras, line_start in zip(lines, spans, line_starts, strict=True):
            span_starts = np.array([line_start + span.start for span in eras], np.int32)
            edges = np.searchsorted(self.starts, span_starts).tolist()
            parts = pairwise([*(edge - edges[0] for edge in edges), len(words)])
            yield [(span, words[first:last]) for span, (first, last) in zip(eras, parts, strict=True)]
