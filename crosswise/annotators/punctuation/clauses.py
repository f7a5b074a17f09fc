"""The chance of every clause, summed over all the ways to divide a text: a semi-Markov CRF.

Each gap has three scores for each length: for closing a clause so long, for opening one, and for doing
both. The last lets a poem or a parallel passage keep its measure.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from crosswise.base.arrays import Array

_IMPOSSIBLE = -1e6
_MATCHING_RANGE = -8, 20  # beyond it, float32 loses the other clauses


class Clauses(NamedTuple):
    """Scores or chances, each (gap, length - 1, row)."""

    closing: Array
    opening: Array
    matching: Array


def _sweep(closing: Array, opening: Array, gain: Array) -> tuple[Array, Array]:
    """The log weight of all that goes before each gap: up to a clause's close, and up to one's opening."""
    gaps, longest, rows = closing.shape
    by_end = np.full((gaps + longest, longest, rows), _IMPOSSIBLE, closing.dtype)
    gap_step, length_step, row_step = by_end.strides
    # The same numbers, each under the gap where its clause opens.
    opened = as_strided(by_end[1:], closing.shape, (gap_step, gap_step + length_step, row_step))
    opened[0] = opening[0]
    for gap in range(1, gaps):
        closed = by_end[gap] + closing[gap]
        most = closed.max(0)
        weights = np.exp(closed - most)
        opened[gap] = np.log(weights.sum(0) + gain[gap] * weights) + most + opening[gap]
    return by_end[:gaps] + closing, opened


def clause_chances(scores: Clauses) -> Clauses:
    """Every row is taken to break at its first gap and at its last."""
    closing, opening, matching = scores._replace(matching=scores.matching.clip(*_MATCHING_RANGE))
    gain, rows = np.expm1(matching), closing.shape[2]
    # Backwards, opening is closing; both directions go through the loop together.
    pairs = (closing, opening), (opening, closing), (gain, gain)
    closed, opened = _sweep(*(np.concatenate([ahead, back[::-1]], 2) for ahead, back in pairs))
    total = np.logaddexp.reduce(closed[-1, :, :rows], 0)
    before, after = closed[..., :rows] - total, closed[::-1, :, rows:]
    return Clauses(
        np.exp(before + opened[::-1, :, rows:] - closing),
        np.exp(opened[..., :rows] - total + after - opening),
        np.exp(before + matching + after),
    )
