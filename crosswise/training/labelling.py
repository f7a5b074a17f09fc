"""What a teacher makes of some lines: their words, and how sure it is of each boundary."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Array, Codes, Gaps, Scores
from crosswise.base.bmes import LEGAL, TAGS, B, E, S
from crosswise.corpus.sentence import FULL_DOUBT
from crosswise.kernel.jit import compiled
from crosswise.network.scorer import TorchScorer
from crosswise.pipeline.pipeline import Route
from crosswise.training.predicting import pipeline_for


class Labels(NamedTuple):
    sentences: list[str]
    doubts: list[bytes]  # for each sentence; see `Corpus`


@compiled
def end_chances(scores: Scores, moves: Array, gaps: Gaps) -> Array:
    """The CRF's chance that a word ends with each character. `moves` are the exponents of its transitions."""
    size = len(scores)
    own, forward = np.empty((size, TAGS)), np.zeros((size + 1, TAGS))
    forward[0, S] = 1
    for i in range(size):
        for tag in range(TAGS):
            barred = gaps[i] == JOIN if tag in (B, S) else gaps[i] & CUT != 0
            own[i, tag] = 0 if barred else np.exp(max(scores[i, tag] - scores[i].max(), -60.0))
            forward[i + 1, tag] = (forward[i] * moves[:, tag]).sum() * own[i, tag]
        forward[i + 1] /= forward[i + 1].sum()
    chances, backward = np.empty(size), moves[:, S].copy()
    for i in range(size - 1, -1, -1):
        both = forward[i + 1] * backward
        chances[i] = (both[E] + both[S]) / both.sum()
        backward = (moves * (own[i] * backward)).sum(1)
        backward /= backward.sum()
    return chances


class _SharedPass:
    """A scorer that runs the encoder once, and then answers for each of several routes."""

    def __init__(self, scorer: TorchScorer) -> None:
        self.transitions, self.encode, self._scorer = scorer.transitions, scorer.encode, scorer
        self.routes: list[Route] = []
        self._scores: list[Scores] = []

    def scores(self, encoded: Codes, eras: Array, route: Route) -> Scores:
        self._scores = self._scores or self._scorer.scores_by_route(encoded, eras, self.routes)
        return self._scores[[own is route for own in self.routes].index(True)]


def label_lines(
    scorer: TorchScorer, lines: Sequence[str], era: str, standards: Sequence[str]
) -> list[Labels]:
    """The lines' labels in each of the standards."""
    shared = _SharedPass(scorer)
    pipelines = [pipeline_for(scorer.model, shared, era, standard) for standard in standards]
    shared.routes = [pipeline.route for pipeline in pipelines]
    moves, labels = np.exp(scorer.transitions.astype(np.float64)) * LEGAL, []
    for pipeline in pipelines:
        reading = pipeline.read("\n".join(lines))
        chances = end_chances(reading.scores, moves, reading.gaps)
        chances[reading.bounds[1:] - 1] -= 1
        doubts = np.rint(FULL_DOUBT * np.abs(chances)).astype(np.uint8).tobytes()
        starts = accumulate((len(line) + 1 for line in lines), initial=0)
        by_line = [doubts[start : start + len(line)] for start, line in zip(starts, lines, strict=False)]
        labels.append(Labels(spaced(reading), by_line))
    return labels
