"""The stages in order: fold, apply the rules, follow the eras, score, decode."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Array, Codes, Gaps, Kinds, Offsets, Route, Scores
from crosswise.base.eras import AUTO, ERAS
from crosswise.kernel.binding import bind
from crosswise.kernel.characters import read_characters
from crosswise.kernel.rules import apply_rules
from crosswise.kernel.scorer import KernelScorer
from crosswise.kernel.short import SHORT, Setup, read_short
from crosswise.kernel.spans import follow_eras
from crosswise.model.cells import all_cells, route
from crosswise.model.config import ModelConfig
from crosswise.pipeline.decoding import Reading, Scored, decode
from crosswise.pipeline.eras import leanings_after, leanings_apart
from crosswise.tables.eras import era_tables
from crosswise.text.codes import to_codes
from crosswise.text.kinds import SEPARATOR


class Scorer(Protocol):
    """The one part with two forms: the kernel, and the torch network."""

    @property
    def transitions(self) -> Scores: ...

    def encode(self, ids: Codes, detect: bool) -> tuple[Codes, Scores | None]:
        """What `scores` needs of the text, and if asked its era logits [characters, eras]."""

    def scores(self, encoded: Codes, gaps: Gaps, eras: Array, route: Route) -> Scores:
        """Tag scores [characters, 4], each under the cell that serves the character's era."""

    def scores_by_route(
        self, encoded: Codes, gaps: Gaps, eras: Array, routes: Sequence[Route]
    ) -> list[Scores]:
        """The same under several routes, sharing what work it can."""


class Fixed(NamedTuple):
    """Gaps that markup has decided, whatever the rules say. Offset i is the gap before character i."""

    cuts: Offsets
    joins: Offsets


def _route(config: ModelConfig, standard: str | None) -> Route:
    routed = route(config, standard)
    cells = [all_cells(config).index(cell) for cell in routed]
    return np.array([cells, [ERAS.index(cell.era) for cell in routed]], np.uint32)


class Pipeline:
    def __init__(
        self,
        config: ModelConfig,
        scorer: Scorer,
        tables: tuple[Codes, Kinds],
        *,
        era: str = AUTO,
        standard: str | None = None,
        context: bool = True,
    ) -> None:
        """`tables` gives every code point's id and kind."""
        self.config, self.scorer, self.transitions = config, scorer, scorer.transitions
        self._id_of, self._kind_of = tables
        self._era = None if era == AUTO else ERAS.index(era)
        self._prices = bind(era_tables(config, standard))
        self._has_context = context and self._era is None and config.era_prices.context > 0
        self.route = _route(config, standard)
        self.setup = None  # what the kernel needs to do all stages in one call
        if isinstance(scorer, KernelScorer):
            choice = self._era is None, self._era or 0, self._has_context
            self.setup = bind(Setup(scorer.tables, self._prices, self.route, *choice))

    def _history(self, text: str) -> tuple[Scores, Kinds]:
        """Its evidence and kinds, which are all that later lines need of it."""
        text += "" if text.endswith(("\n", SEPARATOR)) else "\n"
        ids, kinds, _, _ = read_characters(to_codes(text), self._id_of, self._kind_of)
        _, evidence = self.scorer.encode(ids, True)
        assert evidence is not None
        return evidence, kinds

    def _encode(
        self, text: str, history: str | None, fixed: Fixed | None
    ) -> tuple[Codes, Gaps, Array, tuple[Any, ...]]:
        """What the scorer takes, and the fields of `Scored` before `scores`."""
        codes = to_codes(text)
        ids, kinds, gaps, needs_rules = read_characters(codes, self._id_of, self._kind_of)
        if needs_rules:
            apply_rules(codes, kinds, gaps, needs_rules)
        if fixed is not None:
            gaps[fixed.joins], gaps[fixed.cuts], gaps[[0, -1]] = JOIN, CUT, CUT
        encoded, evidence = self.scorer.encode(ids, self._era is None)
        if evidence is None:
            eras = np.full(len(codes), self._era, np.uint8)
        else:
            leanings = self._prices.level
            if self._has_context and history is not None:
                leanings = leanings_after(self._prices, self._history(history), evidence, kinds)
            elif self._has_context and "\n" in text:
                leanings = leanings_apart(self._prices, evidence, kinds, codes)
            eras = follow_eras(self._prices, evidence, kinds, gaps, leanings)
        return encoded, gaps, eras, (text, codes, ids, kinds, gaps, evidence, eras)

    def score(self, text: str, history: str | None = None, fixed: Fixed | None = None) -> Scored:
        """Everything but the cut.

        With a `history`, even an empty one, `text` continues that document. Without one, each text of a
        batch is a document of its own.
        """
        encoded, gaps, eras, stages = self._encode(text, history, fixed)
        scores = self.scorer.scores(encoded, gaps, eras, self.route)
        return tuple.__new__(Scored, (*stages, scores, self.transitions))

    def read(self, text: str, history: str | None = None, fixed: Fixed | None = None) -> Reading:
        setup = self.setup if history is None and fixed is None and len(text) <= SHORT else None
        if setup is None or (arrays := read_short(setup, id(text))) is None:
            return decode(self.score(text, history, fixed))
        codes, (ids, kinds, gaps, evidence, eras, scores, bounds) = arrays
        stages = text, codes, ids, kinds, gaps, evidence if self._era is None else None, eras, scores
        return tuple.__new__(Reading, (*stages, self.transitions, gaps, bounds))

    def read_standards(self, text: str, standards: Sequence[str]) -> list[Reading]:
        """A reading in each standard, from one pass of the encoder. All have the same eras."""
        encoded, gaps, eras, stages = self._encode(text, None, None)
        each = self.scorer.scores_by_route(
            encoded, gaps, eras, [_route(self.config, name) for name in standards]
        )
        return [decode(Scored._make((*stages, scores, self.transitions))) for scores in each]
