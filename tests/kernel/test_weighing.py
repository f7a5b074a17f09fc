import numba
import numpy as np
import pytest

from crosswise.base.arrays import CUT, FREE, JOIN
from crosswise.base.bmes import IMPOSSIBLE, LEGAL, B, E, M, S
from crosswise.kernel.viterbi import viterbi
from crosswise.kernel.weighing import hold

hold_at = numba.njit(lambda scores, moves, gaps, gap: hold(scores, moves, gaps, gap))


@pytest.mark.parametrize("seed", range(20))
def test_hold_is_what_the_best_cut_loses_by_cutting(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(8, 4)).astype(np.float32)
    moves = np.where(LEGAL, rng.normal(size=(4, 4)), IMPOSSIBLE).astype(np.float32)
    moves[S, [B, S]] = moves[E, S] = 0  # `hold` leaves out the moves across its window's edges
    gaps = rng.choice([FREE, JOIN], 9, p=[0.8, 0.2]).astype(np.uint8)
    gaps[[0, -1]] = CUT

    def best(choice):
        gaps[4] = choice
        tags = [
            t
            for n in np.diff(viterbi(scores, moves, gaps))
            for t in ([S] if n == 1 else [B, *[M] * (n - 2), E])
        ]
        return scores[range(8), tags].sum() + moves[tags[:-1], tags[1:]].sum()

    expected, gaps[4] = best(JOIN) - best(CUT), FREE
    assert hold_at(scores, moves, gaps, 4) == pytest.approx(expected, abs=1e-3)
