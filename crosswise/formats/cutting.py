"""The one place where the text of an input meets the model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from crosswise.annotators.confidence import confidences
from crosswise.base.arrays import Offsets
from crosswise.formats.pieces import Passage, Piece, Records
from crosswise.formats.words import Words
from crosswise.pipeline.batches import join_lines
from crosswise.pipeline.pipeline import Fixed
from crosswise.segmenter import Segmenter


def _divided(starts: Offsets, ends: Offsets, cuts: Offsets) -> tuple[Offsets, Offsets]:
    """A user's word may span a rule's cut, as at a space, but not the edge of an element."""
    firsts, lasts = np.searchsorted(cuts, starts, "right"), np.searchsorted(cuts, ends, "left")
    if (firsts == lasts).all():
        return starts, ends
    edges = cuts.tolist()
    tokens = zip(starts.tolist(), ends.tolist(), firsts.tolist(), lasts.tolist(), strict=True)
    parts = {part for start, end, i, j in tokens for part in pairwise(sorted({start, *edges[i:j], end}))}
    starts, ends = np.array(sorted(parts), np.int32).T.copy()
    return starts, ends


@dataclass(frozen=True)
class Cutter:
    segmenter: Segmenter
    mode: str = "default"
    tags: bool = False
    confidence: bool = False

    def link(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """Give each passage what it needs of its document's earlier text, so that any thread can cut it."""
        source, history = None, ""
        for piece in pieces:
            if isinstance(piece, Passage):
                if piece.source != source:
                    source, history = piece.source, ""
                piece, history = piece._replace(history=history), self.segmenter.recent(history + piece.text)
            yield piece

    def cut(self, piece: Piece) -> Words:
        """The words of a piece that has been linked."""
        if isinstance(piece, Records):
            text = join_lines(texts)[0] if (texts := piece.texts) else ""
            reading, starts, ends = self.segmenter.read(text, self.mode)
        else:
            fixed = Fixed(piece.layout.cuts, piece.layout.joins) if piece.layout else None
            reading, starts, ends = self.segmenter.read(piece.text, self.mode, piece.history, fixed)
            if fixed:
                starts, ends = _divided(starts, ends, fixed.cuts)
        words = Words(piece, self.segmenter.model.config, reading, starts, ends)
        if self.tags:
            tags = self.segmenter.tags(reading, starts, ends)
            words.tags = np.array(tags.names, object)[tags.numbers[words.is_word]].tolist()
        if self.confidence:
            chances = confidences(reading, starts, ends, words.config.temperature)[words.is_word]
            words.confidences = chances.astype(float).round(3).tolist()
        return words

    def cut_all(self, pieces: Iterable[Piece]) -> Iterator[Words]:
        return map(self.cut, self.link(pieces))
