"""Random inputs for the decoders."""

import numpy as np

from crosswise.base.arrays import CUT, FREE, JOIN
from crosswise.base.bmes import IMPOSSIBLE, LEGAL


def random_lattice(seed, longest, shares):
    """Scores, transitions and gaps, with these shares of free, joined and cut gaps."""
    rng = np.random.default_rng(seed)
    size = rng.integers(1, longest + 1)
    scores = rng.normal(size=(size, 4)).astype(np.float32)
    transitions = np.where(LEGAL, rng.normal(size=(4, 4)), IMPOSSIBLE).astype(np.float32)
    gaps = rng.choice([FREE, JOIN, CUT], size + 1, p=shares).astype(np.uint8)
    gaps[[0, -1]] = CUT
    return scores, transitions, gaps
