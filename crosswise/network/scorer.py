"""Scoring text with the torch network, in batches of overlapping rows."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from crosswise.base.arrays import Array, Codes, Gaps, Route, Scores
from crosswise.base.bmes import TAGS
from crosswise.base.eras import ERAS
from crosswise.dictionary.table import MAX_WORD_LENGTH
from crosswise.model.cells import Cell, all_cells
from crosswise.model.folder import ModelFolder
from crosswise.model.model import Model, cell_evidence
from crosswise.model.vocabulary import GAP
from crosswise.network.candidates import ProfileTable, consulted_cells
from crosswise.network.encoders import longest_row
from crosswise.network.memory import Candidates
from crosswise.network.network import Batch, Network, pick_device
from crosswise.text.codes import to_codes

Indices = NDArray[np.int64]


class Row(NamedTuple):
    """A stretch given to the encoder, and the part of it whose results are kept."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def plan_rows(ids: Codes, longest: int) -> list[Row]:
    """A row for each run between gaps. Long runs overlap, so that no word is lost at a seam."""
    edges = np.flatnonzero(np.diff(ids != GAP, prepend=False, append=False)).reshape(-1, 2)
    margin = min(MAX_WORD_LENGTH, longest // 5)
    step = longest - 2 * margin
    rows = []
    for start, end in edges.tolist():
        if end - start <= longest:
            rows.append(Row(start, end, start, end))
            continue
        for keep in range(start, end, step):
            seen = max(start, keep - margin), min(end, keep + step + margin)
            rows.append(Row(*seen, keep, min(end, keep + step)))
    return rows


class TorchScorer:
    def __init__(self, model: Model, network: Network) -> None:
        self.model, self._network = model, network
        self._device = network.fusion.weight.device
        self._cells = all_cells(model.config)
        self._folded = np.concatenate([[0, 0], to_codes(model.vocabulary.characters)])
        self._profiles = ProfileTable(model)
        self._entries: dict[Cell, tuple[Indices, Indices]] = {}
        self._lock = threading.Lock()

    @classmethod
    def open(cls, folder: ModelFolder, device: str, *, bfloat16: bool = False) -> TorchScorer:
        target, model = pick_device(device), folder.load()
        try:
            network = Network(model, bfloat16=bfloat16)
        except RuntimeError:
            raise folder.damaged("its weights do not fit its settings") from None
        if network.missing:
            raise folder.damaged(f"{network.missing[0]} is missing")
        return cls(model, network.to(target).eval())

    @property
    def transitions(self) -> Scores:
        return self._network.crf.transitions.detach().cpu().numpy()

    def evidence(self, ids: Codes) -> Scores:
        """Each character's era logits, [characters, eras]."""
        return self._over_rows(ids, lambda rows, _: self._network.evidence(self._tensor(rows)), len(ERAS))

    def encode(self, ids: Codes, detect: bool) -> tuple[Codes, Scores | None]:
        # A long text's states would not fit in memory, so `scores` computes them again.
        return ids, self.evidence(ids) if detect else None

    def scores(self, encoded: Codes, gaps: Gaps, eras: Array, route: Route) -> Scores:
        return self.scores_by_route(encoded, gaps, eras, [route])[0]

    def scores_by_route(
        self, encoded: Codes, gaps: Gaps, eras: Array, routes: Sequence[Route]
    ) -> list[Scores]:
        """Tag scores under each route, from one pass of the encoder. It scores what `gaps` has fixed too."""
        cell_eras = np.array([ERAS.index(cell.era) for cell in self._cells])
        standards = np.array([cell.standard for cell in self._cells])

        def score(rows: Indices, source: Indices) -> Tensor:
            ids, each = self._tensor(rows), []
            states = self._network.encode(ids)
            for route in routes:
                own = route[0, eras[source]]
                era, standard = map(self._tensor, (cell_eras[own], standards[own]))
                each.append(self._network(Batch(ids, era, standard, self._candidates(rows, own)), states))
            return torch.cat(each, dim=2)

        scores = self._over_rows(encoded, score, TAGS * len(routes))
        return [np.ascontiguousarray(own) for own in np.hsplit(scores, len(routes))]

    def _tensor(self, array: Indices) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def _over_rows(self, ids: Codes, compute: Callable[[Indices, Indices], Tensor], columns: int) -> Scores:
        result = np.zeros((len(ids), columns), np.float32)
        rows = np.array(plan_rows(ids, longest_row(self.model.config)), np.int64).reshape(-1, 4)
        rows = rows[np.argsort(rows[:, 0] - rows[:, 1], kind="stable")]
        budget = 1 << (16 if self._device.type == "cuda" else 12)
        with self._lock, torch.inference_mode():
            while len(rows):
                width = rows[0, 1] - rows[0, 0] + 1  # one more, so that every row ends in a gap
                batch, rows = np.split(rows, [budget // width])
                start, end, keep_start, keep_end = batch.T[:, :, None]
                places = start + np.arange(width)
                source = np.minimum(places, end - 1)
                values = compute(np.where(places < end, ids[source], GAP).astype(np.int64), source)
                kept = (places >= keep_start) & (places < keep_end)
                result[places[kept]] = values.cpu().numpy()[kept]
        return result

    def _candidates(self, rows: Indices, cells: NDArray[np.integer]) -> Candidates:
        """The words found by pyahocorasick that lie wholly in one cell's span."""
        parts = [np.zeros((5, 0), np.int64)]
        for at in np.unique(cells):
            codes = self._folded[np.where(cells == at, rows, GAP).ravel()]
            for cell in consulted_cells(self.model.config, self._cells[at]):
                dictionary = self.model.dictionaries[cell.era]
                if cell not in self._entries:
                    profile = self._profiles.add(cell, cell_evidence(self.model, cell))
                    self._entries[cell] = profile, self.model.vocabulary.word_rows(dictionary.words)
                start, length, entry = dictionary.automaton.find(codes)
                profile, word = (column[entry] for column in self._entries[cell])
                era = np.full_like(start, ERAS.index(cell.era))
                parts.append(np.stack([start, length, era, word, profile])[:, profile >= 0])
        start_, length_, era_, word_, profile_ = self._tensor(np.concatenate(parts, axis=1))
        return Candidates(start_, length_, era_, word_, profile_, self._profiles.tensor(self._device))
