"""Calibrating word confidence on dev sets. It changes no cut."""

from collections.abc import Sequence

import numpy as np

from crosswise.annotators.confidence import confidences
from crosswise.corpus.corpus import Corpus
from crosswise.evaluation.calibration import calibration_error, judged_words
from crosswise.network.scorer import TorchScorer
from crosswise.pipeline.batches import join_lines
from crosswise.training.predicting import pipeline_for

_TEMPERATURES = [twentieths / 20 for twentieths in range(16, 51)]
_MOST_SENTENCES = 1500  # of each corpus
_FEWEST_ERRORS = 30


def fit_temperature(scorer: TorchScorer, dev: Sequence[Corpus]) -> float:
    """The one with the least mean error over the corpora, or the model's own if they show too few errors."""
    errors = []
    for corpus in dev:
        if gold := [sentence for sentence in corpus.sentences if sentence.is_complete][:_MOST_SENTENCES]:
            pipeline = pipeline_for(scorer.model, scorer, str(corpus.era), str(corpus.standard))
            reading = pipeline.read(join_lines([sentence.text for sentence in gold])[0])
            starts, ends, right = judged_words(gold, reading)
            if (~right).sum() >= _FEWEST_ERRORS:
                each = (confidences(reading, starts, ends, temperature) for temperature in _TEMPERATURES)
                errors.append([calibration_error(own, right) for own in each])
    return _TEMPERATURES[np.mean(errors, axis=0).argmin()] if errors else scorer.model.config.temperature
