"""How well confidence tells right words from wrong ones."""

from collections.abc import Sequence

import numpy as np

from crosswise.base.arrays import CUT, Flags, Offsets, Scores
from crosswise.corpus.sentence import Run, Sentence
from crosswise.pipeline.decoding import Reading
from crosswise.text.kinds import SPACE

_BINS = 10


def judged_words(gold: Sequence[Sentence], reading: Reading) -> tuple[Offsets, Offsets, Flags]:
    """Each word's start and end in a reading of these sentences, one a line, and whether it is right."""
    is_word = reading.kinds[reading.bounds[:-1]] & SPACE == 0
    starts, ends = reading.bounds[:-1][is_word], reading.bounds[1:][is_word]
    cut = Run.of(gold).gaps == CUT
    cuts_so_far = np.cumsum(cut)
    return starts, ends, cut[starts] & cut[ends] & (cuts_so_far[ends] - cuts_so_far[starts] == 1)


def calibration_error(confidences: Scores, right: Flags) -> float:
    """The mean distance between confidence and the share of right words, over ten bands of confidence."""
    bands = np.minimum((confidences * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bands, confidences - right)).sum() / len(right))


def errors_in_least_sure_tenth(confidences: Scores, right: Flags) -> float:
    least_sure = np.argsort(confidences, kind="stable")[: len(right) // 10]
    return float((~right[least_sure]).sum() / max(int((~right).sum()), 1))
