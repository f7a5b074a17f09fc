from itertools import pairwise, product

import numpy as np

from crosswise.annotators.punctuation.clauses import Clauses, clause_chances
from crosswise.training.punctuation.loop import clause_gradients

GAPS, LONGEST = 8, 4
SCORES = np.random.default_rng(0).normal(size=(3, GAPS, LONGEST, 2)).astype(np.float32)


def used(breaks):
    """Which scores a division of the text adds up."""
    counts, clauses = np.zeros(SCORES.shape[:3]), list(pairwise(breaks))
    for start, end in clauses:
        counts[0, end, end - start - 1] = counts[1, start, end - start - 1] = 1
    for (start, middle), (_, end) in pairwise(clauses):
        counts[2, middle, end - middle - 1] = end - middle == middle - start
    return counts


def test_chances_are_those_of_listing_every_division():
    divisions = [np.flatnonzero([1, *inner, 1]) for inner in product([0, 1], repeat=GAPS - 2)]
    counts = np.array([used(breaks) for breaks in divisions if np.diff(breaks).max() <= LONGEST])
    weights = np.exp(np.einsum("dkgl,kglr->dr", counts, SCORES))
    expected = np.einsum("dkgl,dr->kglr", counts, weights / weights.sum(0))
    np.testing.assert_allclose(clause_chances(Clauses(*SCORES)), expected, atol=1e-5)


def test_the_gradient_is_each_chance_less_the_truth():
    rows = [[0, 2, 4, 7], [0, 3, 6, 7]]
    ends = np.array([np.isin(range(GAPS), breaks[1:-1]) for breaks in rows])
    truth = np.array(clause_chances(Clauses(*SCORES))) - clause_gradients(Clauses(*SCORES), ends)
    np.testing.assert_allclose(truth, np.stack(list(map(used, rows)), -1), atol=1e-5)
