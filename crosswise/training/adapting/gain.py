"""What adapting gained, and whether the held-out sentences can tell."""

from collections.abc import Sequence

import numpy as np

from crosswise.corpus.sentence import Sentence
from crosswise.evaluation.metrics import score

Cuts = Sequence[Sequence[str]]
_FEWEST_SENTENCES, _FEWEST_WORDS = 10, 100
_NEGLIGIBLE = 1.0  # points of F1


def _margin(gold: Sequence[Sentence], before: Cuts, after: Cuts) -> float:
    """Two standard errors of the gain, from resampling the sentences."""
    scores = [[score([s], [cut]) for cut in cuts] for s, *cuts in zip(gold, before, after, strict=True)]
    counts = np.array([[(2 * own.correct, own.gold + own.predicted) for own in pair] for pair in scores])
    rng = np.random.default_rng(0)
    sums = np.array([counts[rng.integers(len(gold), size=len(gold))].sum(axis=0) for _ in range(200)])
    return float(200 * np.diff(sums[..., 0] / np.maximum(sums[..., 1], 1)).std())


def describe_gain(gold: Sequence[Sentence], before: Cuts, after: Cuts) -> str:
    if not gold:
        return "too few sentences to hold any out, so there is no F1 before and after to tell the gain"
    first, last = score(gold, before), score(gold, after)
    gain, margin = 100 * (last.f1 - first.f1), _margin(gold, before, after)
    size = f"{len(gold):,} held-out sentence{'s' * (len(gold) > 1)} ({first.gold:,} words)"
    figures = f"F1 on {size}: {100 * first.f1:.1f} before, {100 * last.f1:.1f} after"
    if len(gold) < _FEWEST_SENTENCES or first.gold < _FEWEST_WORDS or margin > max(abs(gain), _NEGLIGIBLE):
        return f"{figures}; that is too few to tell"
    return f"{figures} ({gain:+.1f} ± {margin:.1f})"
