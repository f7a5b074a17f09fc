"""A model's era prices as tables, in the units of the summed era logits."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Flags, Scores
from crosswise.base.eras import ERAS
from crosswise.model.config import ModelConfig
from crosswise.text.kinds import CLOSE, COLON, COMMA, OPEN, STOP

_MODERN = ERAS.index("modern")


class EraTables(NamedTuple):
    starts: Scores  # [eras]: the price of starting a line in each; infinite for one that the model lacks
    changes: Scores  # [pauses, era before, era after]: the price of a change, likewise
    shares: Scores  # [pauses, era before, era after]: what part of the line's leaning a change pays too
    level: Scores  # [1, eras]: the leaning of lines with nothing before them, which is none
    known: Flags  # [eras]: those that the model can name
    imagined: Array  # float64 [eras]: the votes that a document starts with
    weight: float  # of the logarithm of an era's votes
    half_life: int
    passage: int
    head_start: float  # of the modern era in a vote, for each Han character


def era_tables(config: ModelConfig, standard: str | None) -> EraTables:
    prices, fit = config.era_prices, config.calibration
    known = np.array([era in config.eras for era in ERAS])
    before, after = np.indices((len(ERAS), len(ERAS)))
    among_historical = prices.among_historical * ((before != _MODERN) & (after != _MODERN))
    changes, shares = np.zeros((2, OPEN + 1, len(ERAS), len(ERAS)), np.float32)
    pauses = {COMMA: prices.comma, STOP: prices.stop, COLON: prices.colon, OPEN: prices.quotation}
    for pause, price in pauses.items():
        quoting = pause in (COLON, OPEN)
        younger = prices.younger_quotation * quoting * (after > before)
        changes[pause] = (before != after) * (price + among_historical + younger)
        shares[pause] = np.where(quoting & (after < before), prices.context_quotation, prices.context_change)
    changes[CLOSE], shares[CLOSE] = changes[OPEN].T, prices.context_change
    changes[:, _MODERN, :_MODERN] += prices.leave_modern
    lone = prices.lone_line * (np.arange(len(ERAS)) != _MODERN)
    # Whoever asks for a standard probably has text of an era that has it.
    asked = [era for own in config.standards if own.name == (standard or "").lower() for era in own.eras]
    starts = (prices.line + lone - prices.favoured * np.isin(ERAS, asked)).astype(np.float32)
    starts[~known] = changes[:, :, ~known] = np.inf
    unit = np.float32(fit.scale * prices.clause ** (fit.power - 1))
    return EraTables(
        starts=starts / unit,
        changes=changes / unit,
        shares=shares,
        level=np.zeros((1, len(ERAS)), np.float32),
        known=known,
        imagined=prices.context_doubt * np.exp(-lone) / np.exp(-lone).sum(),
        weight=float(prices.context / unit),
        half_life=prices.half_life,
        passage=prices.passage,
        head_start=float(prices.archaic_style / prices.clause / unit),
    )
