"""Which rows an epoch takes, in which batches, and at what learning rate."""

import numpy as np

from crosswise.base.arrays import Array

_WARM_UP = 0.04


def rate_factor(progress: float) -> float:
    return min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))


def row_chances(
    lengths: Array, groups: Array, misses: Array, budgets: tuple[int, int]
) -> tuple[Array, Array]:
    """Each row's chance of being in an epoch, and the weight that corrects for it.

    A group of rows is cut down to its budget: the first for gold text, the second for taught.
    Taught rows on which the student last disagreed with its teacher are preferred.
    """
    chances, weights = np.ones(len(lengths)), np.ones(len(lengths))
    for group in np.unique(groups):
        rows, taught = groups == group, group % 2
        even = min(1.0, budgets[taught] / lengths[rows].sum())
        interest = 1 + 2 * misses[rows] * taught
        chances[rows] = np.minimum(1, interest * budgets[taught] / (interest * lengths[rows]).sum())
        if even == 1:
            chances[rows] = 1
        weights[rows] = even / chances[rows]
    return chances, weights


def plan_batches(rows: Array, lengths: Array, characters: int, rng: np.random.Generator) -> list[Array]:
    """Shuffled batches of about so many characters, each of rows of like length."""
    rows = rng.permutation(rows)
    # The noise lets corpora of short and of long sentences meet in a batch.
    rows = rows[np.argsort(lengths[rows] * rng.uniform(0.8, 1.2, len(rows)), kind="stable")]
    filled = np.cumsum(lengths[rows] + 1) // characters
    batches = np.split(rows, np.flatnonzero(np.diff(filled)) + 1)
    return [batches[at] for at in rng.permutation(len(batches))]
