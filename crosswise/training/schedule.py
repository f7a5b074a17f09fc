"""Which rows an epoch takes, in which batches, and at what learning rate."""

import numpy as np

from crosswise.base.arrays import Array
from crosswise.training.examples import Examples

_WARM_UP = 0.04


def rate_factor(progress: float) -> float:
    return min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))


def row_chances(examples: Examples, misses: Array) -> tuple[Array, Array]:
    """Each row's chance of being in an epoch, and the weight that corrects for it."""
    chances, weights = np.ones(len(misses)), np.ones(len(misses))
    for number, source in enumerate(examples.sources):
        rows = examples.source_of == number
        lengths = examples.lengths[rows]
        if lengths.sum() > source.budget:
            interest = np.where(misses[rows], source.miss_weight, 1)
            chances[rows] = np.minimum(1, interest * source.budget / (interest @ lengths))
            weights[rows] = source.budget / lengths.sum() / chances[rows]
        weights[rows] *= source.weight
    return chances, weights


def plan_batches(rows: Array, lengths: Array, characters: int, rng: np.random.Generator) -> list[Array]:
    """Shuffled batches of about so many characters, each of rows of like length."""
    rows = rng.permutation(rows)
    # The noise lets corpora of short and of long sentences meet in a batch.
    rows = rows[np.argsort(lengths[rows] * rng.uniform(0.8, 1.2, len(rows)), kind="stable")]
    filled = np.cumsum(lengths[rows] + 1) // characters
    batches = np.split(rows, np.flatnonzero(np.diff(filled)) + 1)
    return [batches[at] for at in rng.permutation(len(batches))]
