"""What an epoch draws its rows from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sentence import Sentence
from crosswise.model.cells import Cell, named_cells
from crosswise.model.config import ModelConfig
from crosswise.training.settings import Settings

_MISSED_ROW = 3


class Source(NamedTuple):
    """Sentences of one kind in one cell."""

    cell: Cell
    sentences: list[Sentence]
    budget: int  # the most characters that an epoch takes
    weight: float = 1  # of its rows in the loss
    miss_weight: int = 1  # how much likelier a row is taken if it was last cut wrongly
    counted: bool = True  # whether the model's dictionaries counted these sentences


def _by_cell(config: ModelConfig, corpora: Sequence[Corpus]) -> Iterable[tuple[Cell, list[Sentence]]]:
    for key, cell in named_cells(config).items():
        if sentences := [s for corpus in corpora if corpus.cell == key for s in corpus.sentences]:
            yield cell, sentences


def gold_sources(config: ModelConfig, corpora: Sequence[Corpus], settings: Settings) -> list[Source]:
    """Partly known sentences have a budget of their own, so that they never crowd out whole ones."""
    sources = []
    for cell, sentences in _by_cell(config, corpora):
        share = settings.standard_shares.get(config.standards[cell.standard].name, 1)
        if whole := [sentence for sentence in sentences if sentence.is_complete]:
            sources.append(Source(cell, whole, int(share * settings.epoch_characters)))
        if partial := [sentence for sentence in sentences if not sentence.is_complete]:
            sources.append(
                Source(cell, partial, int(share * settings.partial_characters), settings.partial_weight)
            )
    return sources


def taught_sources(config: ModelConfig, corpora: Sequence[Corpus], settings: Settings) -> list[Source]:
    shares = [settings.standard_shares.get(standard.name, 1) for standard in config.standards]
    return [
        Source(cell, own, int(shares[cell.standard] * settings.taught_characters), miss_weight=_MISSED_ROW)
        for cell, own in _by_cell(config, corpora)
    ]
