"""Segmenting with a network that is in memory: for dev scores and a teacher's labels."""

from collections.abc import Sequence

from crosswise.corpus.corpus import Corpus
from crosswise.evaluation.metrics import score
from crosswise.kernel.strings import word_lists
from crosswise.model.folder import ModelFolder
from crosswise.model.model import Model
from crosswise.network.scorer import TorchScorer
from crosswise.pipeline.batches import join_lines
from crosswise.pipeline.pipeline import Pipeline, Scorer
from crosswise.text.kinds import kind_table


def pipeline_for(model: Model | ModelFolder, scorer: Scorer, era: str, standard: str) -> Pipeline:
    by_code = model.vocabulary.character_ids, kind_table(model.config.pauses_apart)
    return Pipeline(model.config, scorer, by_code, era=era, standard=standard)


def predict(scorer: TorchScorer, lines: Sequence[str], era: str, standard: str) -> list[list[str]]:
    text, line_ends = join_lines(lines)
    reading = pipeline_for(scorer.model, scorer, era, standard).read(text)
    return word_lists(text, reading.codes, reading.bounds[:-1], reading.bounds[1:], line_ends)


def f1_on(scorer: TorchScorer, corpus: Corpus, standard: str | None = None) -> float:
    predicted = predict(scorer, corpus.texts, str(corpus.era), standard or str(corpus.standard))
    return score(corpus.sentences, predicted).f1
