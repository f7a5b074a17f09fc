"""Segmenting with a network that is in memory: for dev scores and a teacher's labels."""

from collections.abc import Sequence
from itertools import pairwise

from crosswise.corpus.reading import Corpus
from crosswise.evaluation.metrics import score
from crosswise.model.model import Model
from crosswise.network.scorer import TorchScorer
from crosswise.pipeline.pipeline import Pipeline, Reading, Scorer
from crosswise.training.examples import kinds


def pipeline_for(model: Model, scorer: Scorer, era: str, standard: str) -> Pipeline:
    return Pipeline(
        model.config, scorer, (model.vocabulary.character_ids, kinds()), era=era, standard=standard
    )


def spaced(reading: Reading) -> list[str]:
    """Each line with spaces between its words."""
    words = [reading.text[start:end] for start, end in pairwise(reading.bounds.tolist())]
    return " ".join(words).split(" \n ")


def predict(scorer: TorchScorer, lines: Sequence[str], era: str, standard: str) -> list[str]:
    return spaced(pipeline_for(scorer.model, scorer, era, standard).read("\n".join(lines)))


def f1_on(scorer: TorchScorer, corpus: Corpus, standard: str | None = None) -> float:
    predicted = predict(scorer, corpus.texts, str(corpus.era), standard or str(corpus.standard))
    return score(map(str.split, corpus.sentences), map(str.split, predicted)).f1
