"""Cells: which dictionary and which standard serve a span of each era."""

from typing import NamedTuple

from crosswise.base.eras import ERAS
from crosswise.base.errors import UsageError
from crosswise.model.config import ModelConfig


class Cell(NamedTuple):
    """The dictionary and the standard that serve a span."""

    era: str
    standard: int


def all_cells(config: ModelConfig) -> list[Cell]:
    return [Cell(era, at) for at, standard in enumerate(config.standards) for era in standard.eras]


def named_cells(config: ModelConfig) -> dict[tuple[str, str], Cell]:
    """Each cell under its era and its standard's name, which is how a corpus names its own."""
    return {(cell.era, config.standards[cell.standard].name): cell for cell in all_cells(config)}


def route(config: ModelConfig, standard: str | None) -> list[Cell]:
    """For each era, its cell: the named standard where the era has it, else the default."""
    names = [known.name for known in config.standards]
    if standard is not None and (standard := standard.lower()) not in names:
        raise UsageError(f"unknown standard {standard!r}; this model has {', '.join(names)}")
    cells = []
    for era in ERAS:
        at = names.index(config.defaults[era])
        if standard is not None and era in config.standards[names.index(standard)].eras:
            at = names.index(standard)
        nearest = min(config.standards[at].eras, key=lambda e: abs(ERAS.index(e) - ERAS.index(era)))
        cells.append(Cell(nearest, at))
    return cells
