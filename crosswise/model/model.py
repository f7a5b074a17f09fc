"""A model in memory."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crosswise.base.arrays import Array
from crosswise.dictionary.facts import Evidence, read_evidence, tally_names
from crosswise.dictionary.table import Dictionaries
from crosswise.model.cells import Cell
from crosswise.model.config import ModelConfig, PartName
from crosswise.model.vocabulary import Vocabulary
from crosswise.text.folding import Folding

Weights = dict[str, Array]


class Part(NamedTuple):
    """An optional network beside the segmenter's, with a file of its own."""

    settings: dict[str, Any]
    weights: Weights


@dataclass
class Model:
    config: ModelConfig
    vocabulary: Vocabulary
    dictionaries: Dictionaries
    weights: Weights
    parts: dict[PartName, Part] = field(default_factory=dict)

    @property
    def folding(self) -> Folding:
        return self.vocabulary.folding


def cell_evidence(model: Model, cell: Cell) -> Evidence:
    """A dictionary as one standard's memory cell reads it."""
    standard = model.config.standards[cell.standard]
    tallies = tally_names(standard.base, standard.name) if standard.base else tally_names(standard.name, None)
    return read_evidence(model.dictionaries[cell.era], tallies, model.config.lexicons)
