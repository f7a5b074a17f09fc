"""Segmenting with a network that is in memory: for dev scores and a teacher's labels."""

from collections.abc import Sequence
from itertools import pairwise

from crosswise.corpus import Corpus
from crosswise.network.scorer import TorchScorer
from crosswise.pipeline.pipeline import Pipeline
from crosswise.scoring import score
from crosswise.training.examples import kinds


def predict(scorer: TorchScorer, lines: Sequence[str], era: str, standard: str) -> list[str]:
    """Each line with spaces between its words."""
    tables = scorer.model.vocabulary.character_ids, kinds()
    text = "\n".join(lines)
    bounds = Pipeline(scorer.model.config, scorer, tables, era=era, standard=standard).read(text).bounds
    return " ".join([text[start:end] for start, end in pairwise(bounds.tolist())]).split(" \n ")


def f1_on(scorer: TorchScorer, corpus: Corpus, standard: str | None = None) -> float:
    predicted = predict(scorer, corpus.texts, str(corpus.era), standard or str(corpus.standard))
    return score(map(str.split, corpus.sentences), map(str.split, predicted)).f1
