"""Text to word boundaries: fold, follow the eras, score, decode."""

from typing import NamedTuple, Protocol

import numpy as np

from crosswise.base.arrays import Array, Codes, Gaps, Kinds, Offsets, Scores
from crosswise.base.eras import AUTO, ERAS
from crosswise.kernel.characters import read_characters
from crosswise.kernel.spans import change_costs, follow_eras
from crosswise.kernel.viterbi import viterbi
from crosswise.model.cells import all_cells, route
from crosswise.model.config import ModelConfig
from crosswise.pipeline.rules import apply_rules
from crosswise.text.codes import to_codes

Route = Codes  # [2, eras]: each era's place in `all_cells`, and the era of that cell's dictionary


class Scorer(Protocol):
    """The one part with two forms: the kernel, and the torch network."""

    @property
    def transitions(self) -> Scores: ...

    def encode(self, ids: Codes, detect: bool) -> tuple[Codes, Scores]:
        """What `scores` needs of the text, and if asked its era logits [characters, eras]."""

    def scores(self, encoded: Codes, eras: Array, route: Route) -> Scores:
        """Tag scores [characters, 4], each under the cell that serves the character's era."""


class Reading(NamedTuple):
    """A text with what each stage made of it."""

    text: str
    codes: Codes
    ids: Codes
    kinds: Kinds
    gaps: Gaps
    evidence: Scores  # empty when the era is given
    eras: Array
    scores: Scores
    bounds: Offsets


class Pipeline:
    def __init__(
        self,
        config: ModelConfig,
        scorer: Scorer,
        tables: tuple[Codes, Kinds],
        *,
        era: str = AUTO,
        standard: str | None = None,
    ) -> None:
        """`tables` gives every code point's id and kind."""
        self.scorer, self.transitions = scorer, scorer.transitions
        self._id_of, self._kind_of = tables
        self._era = None if era == AUTO else ERAS.index(era)
        routed = route(config, standard)
        cells = [all_cells(config).index(cell) for cell in routed]
        self.route = np.array([cells, [ERAS.index(cell.era) for cell in routed]], np.uint32)
        # Whoever asks for a standard probably has text of an era that has it.
        asked = [e for s in config.standards if s.name == (standard or "").lower() for e in s.eras]
        self.costs = change_costs(
            [e in config.eras for e in ERAS],
            [e in asked for e in ERAS],
            config.calibration,
            config.era_prices,
        )

    def read(self, text: str) -> Reading:
        codes = to_codes(text)
        ids, kinds, gaps, needs_rules = read_characters(codes, self._id_of, self._kind_of)
        if needs_rules:
            apply_rules(codes, kinds, gaps, needs_rules)
        encoded, evidence = self.scorer.encode(ids, self._era is None)
        if self._era is None:
            eras = follow_eras(evidence, kinds, gaps, self.costs)
        else:
            eras = np.full(len(codes), self._era, np.uint8)
        scores = self.scorer.scores(encoded, eras, self.route)
        bounds = viterbi(scores, self.transitions, gaps)
        return tuple.__new__(Reading, (text, codes, ids, kinds, gaps, evidence, eras, scores, bounds))
