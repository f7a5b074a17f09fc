"""A passage's words, in each of the shapes that writers need."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from crosswise.base.arrays import Offsets
from crosswise.formats.pieces import Passage
from crosswise.kernel.strings import word_lists
from crosswise.model.config import ModelConfig
from crosswise.pipeline.analysis import EraSpan, era_spans
from crosswise.pipeline.pipeline import Reading
from crosswise.segmenter import Segmenter

Run = tuple[EraSpan, list[str]]  # an era span, with the words and whitespace that start in it


@dataclass
class Words:
    """Tokens as arrays of offsets into the passage. Whitespace and line feeds are tokens too."""

    passage: Passage
    config: ModelConfig
    reading: Reading
    starts: Offsets
    ends: Offsets

    @property
    def line_ends(self) -> Offsets:
        return np.flatnonzero(self.reading.codes == ord("\n")).astype(np.int32)

    def runs(self) -> Iterator[list[Run]]:
        """Each line's runs."""
        line_ends = self.line_ends
        lines = word_lists(self.passage.text, self.reading.codes, self.starts, self.ends, line_ends)
        line_starts = np.append(0, line_ends[:-1] + 1).tolist()
        spans = era_spans(self.reading, self.config, line_ends)
        for words, eras, line_start in zip(lines, spans, line_starts, strict=True):
            span_starts = np.array([line_start + span.start for span in eras], np.int32)
            edges = np.searchsorted(self.starts, span_starts).tolist()
            parts = pairwise([*(edge - edges[0] for edge in edges), len(words)])
            yield [(span, words[first:last]) for span, (first, last) in zip(eras, parts, strict=True)]


def cut_passage(segmenter: Segmenter, passage: Passage, mode: str) -> Words:
    """The one place where the running text of a file meets the model."""
    return Words(passage, segmenter.model.config, *segmenter.read(passage.text, mode))
