"""A dictionary as one standard's memory cell reads it."""

from crosswise.dictionary.facts import Evidence, read_evidence, tally_names
from crosswise.model import Cell, Model, Standard


def standard_tallies(standard: Standard) -> tuple[str, str, str]:
    if standard.base is None:
        return tally_names(standard.name, None)
    return tally_names(standard.base, standard.name)


def cell_evidence(model: Model, cell: Cell) -> Evidence:
    tallies = standard_tallies(model.config.standards[cell.standard])
    return read_evidence(model.dictionaries[cell.era], tallies, model.config.lexicons)
