"""Finding each span's era: the model's prices, and what a document's earlier lines add to them."""

import numpy as np

from crosswise.base.arrays import Array, Codes, Gaps, Kinds, Scores
from crosswise.base.eras import ERAS
from crosswise.kernel.context import STEPS, line_leanings, sum_lines
from crosswise.kernel.spans import NEW_LINE, PRICE, SHARE, follow_eras
from crosswise.model.config import EraPrices, ModelConfig
from crosswise.text.kinds import CLOSE, COLON, COMMA, OPEN, SEPARATOR, STOP

_MODERN = ERAS.index("modern")
_LEVEL = np.zeros((1, len(ERAS)), np.float32)  # for every line, a leaning toward no era


def history_size(prices: EraPrices) -> int:
    """How far back a line's leaning can reach: to a line, the passage that it ends, and that one's start."""
    return (STEPS + 2) * prices.half_life + 1 if prices.context else 0


def _changes(prices: EraPrices, known: Array, favoured: Array) -> Scores:
    """[PRICE or SHARE, pause, era before, era after], in calibrated logits. No unknown era is entered."""
    before, after = np.indices((len(ERAS), len(ERAS)))
    among_historical = prices.among_historical * ((before != _MODERN) & (after != _MODERN))
    changes = np.zeros((2, OPEN + 1, len(ERAS), len(ERAS)), np.float32)
    costs, shares = changes[PRICE], changes[SHARE]
    pauses = {COMMA: prices.comma, STOP: prices.stop, COLON: prices.colon, OPEN: prices.quotation}
    for pause, price in pauses.items():
        quoting = pause in (COLON, OPEN)
        younger = prices.younger_quotation * quoting * (after > before)
        costs[pause] = (before != after) * (price + among_historical + younger)
        shares[pause] = np.where(quoting & (after < before), prices.context_quotation, prices.context_change)
    costs[CLOSE], shares[CLOSE] = costs[OPEN].T, prices.context_change
    costs[:, _MODERN, :_MODERN] += prices.leave_modern
    lone = prices.lone_line * (np.arange(len(ERAS)) != _MODERN)
    costs[NEW_LINE] = np.array(prices.line) + lone - prices.favoured * favoured
    costs[:, :, ~known] = np.inf
    return changes


class EraFinder:
    def __init__(self, config: ModelConfig, standard: str | None, *, context: bool) -> None:
        prices, fit = config.era_prices, config.calibration
        self.has_context = context and prices.context > 0
        known = np.array([era in config.eras for era in ERAS])
        # Whoever asks for a standard probably has text of an era that has it.
        asked = [e for s in config.standards if s.name == (standard or "").lower() for e in s.eras]
        self._changes = _changes(prices, known, np.array([era in asked for era in ERAS]))
        unit = fit.scale * prices.clause ** (fit.power - 1)  # of the summed logits, which the kernel has
        self._changes[PRICE] /= np.float32(unit)
        lone = np.exp(-prices.lone_line * (np.arange(len(ERAS)) != _MODERN))
        self._prices, self._weight = prices, prices.context / unit
        self._imagined, self._known = prices.context_doubt * lone / lone.sum(), known

    def follow(self, evidence: Scores, kinds: Kinds, gaps: Gaps, leanings: Scores = _LEVEL) -> Array:
        """Each character's era."""
        return follow_eras(evidence, kinds, gaps, self._changes, leanings)

    def _leanings(self, ends: Array, counts: Array, sums: Scores, last: Array) -> Scores:
        rules = self._prices.half_life, self._prices.passage, self._known, self._imagined, self._weight
        return line_leanings(ends, counts, sums, last, *rules)

    def leanings(self, evidence: Scores, kinds: Kinds, codes: Codes) -> Scores:
        """[lines, eras], where each text of a batch is a document."""
        ends, counts, sums = sum_lines(evidence, kinds, self._prices.half_life)
        return self._leanings(ends, counts, sums, codes.take(ends, mode="clip") == ord(SEPARATOR))

    def leanings_after(self, history: tuple[Scores, Kinds], evidence: Scores, kinds: Kinds) -> Scores:
        """[lines, eras], where they continue the lines of `history`."""
        earlier = [column[:-1] for column in sum_lines(*history, self._prices.half_life)]
        earlier[0] -= len(history[1])
        own = sum_lines(evidence, kinds, self._prices.half_life)
        ends, counts, sums = map(np.concatenate, zip(earlier, own, strict=True))
        return self._leanings(ends, counts, sums, np.zeros(len(ends), bool))[len(earlier[0]) :]
