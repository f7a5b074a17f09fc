"""Calibrated confidence: the chance that a token is a word, under the rules and the user's own words."""

import numpy as np

from crosswise.base.arrays import Offsets, Scores
from crosswise.pipeline.decoding import Reading, word_chances


def tempered(reading: Reading, temperature: float) -> Reading:
    """The same cut, with the scores whose chances are calibrated."""
    scale = np.float32(1 / temperature)
    return reading._replace(scores=reading.scores * scale, transitions=reading.transitions * scale)


def confidences(reading: Reading, starts: Offsets, ends: Offsets, temperature: float) -> Scores:
    return word_chances(tempered(reading, temperature), starts, ends)
