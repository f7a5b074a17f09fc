"""Dictionary matches as the tensors that the memory takes."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from crosswise.base.eras import ERAS
from crosswise.dictionary.facts import TALLIES, Evidence, profiles
from crosswise.model.cells import Cell, route
from crosswise.model.config import ModelConfig
from crosswise.model.model import Model


def consulted_cells(config: ModelConfig, cell: Cell) -> Sequence[Cell]:
    """The cells whose candidates a span in `cell` needs."""
    if not config.architecture.memory:
        return []
    if config.architecture.switch == "hard":
        return [cell]
    routed = route(config, config.standards[cell.standard].name)
    return [other for era, other in zip(ERAS, routed, strict=True) if other.era == era]


class ProfileTable:
    """The distinct rows of facts met so far, numbered across all cells."""

    def __init__(self, model: Model) -> None:
        self._rules = model.config.facts
        self._parts = [np.zeros((0, 2 + TALLIES + len(model.config.lexicons)), np.uint8)]

    def add(self, cell: Cell, evidence: Evidence) -> NDArray[np.int64]:
        """Each word's row in the table, or -1 if it is no candidate."""
        bands, profile = profiles(evidence, cell.era, self._rules)
        first = sum(map(len, self._parts))
        self._parts.append(np.insert(bands, 0, cell.standard, axis=1))
        return np.where(profile < 0, -1, profile + first)

    def tensor(self, device: torch.device) -> Tensor:
        return torch.from_numpy(np.concatenate(self._parts)).to(device)
