"""A slow teacher's time goes to the clauses where quick ones are unsure, or that hold new strings."""

import re
from collections.abc import Sequence

import numpy as np

from crosswise.base.arrays import Array, Codes, Flags, Scores
from crosswise.text.codes import to_codes
from crosswise.training.distilling.teacher import Teacher
from crosswise.training.settings import Settings

_CLAUSE = re.compile(r".{7,}?[，。！？；：、,!?][”」』]?|.+")
_LEAST_DOUBT = 0.03
_NEW_PAIR = 0.3  # the doubt about a cut through a pair that no corpus has, and that always comes together
_ALWAYS_TOGETHER = 6  # mutual information, in nats


def _pairs(codes: Codes) -> Array:
    """For each gap, the two characters around it."""
    padded = np.pad(codes.astype(np.int64), 1)
    return padded[:-1] << 21 | padded[1:]


def gap_values(codes: Codes, odds: Scores, gold: Codes) -> Array:
    """What a verdict on each gap is worth: more for a common pair, and less each time that it comes again."""
    keys, pair, counts = np.unique(_pairs(codes), return_inverse=True, return_counts=True)
    alone = np.bincount(codes, minlength=1) + 1.0
    together = np.log(counts * len(codes) / alone[keys >> 21] / alone[keys & (1 << 21) - 1])
    new = ~np.isin(keys, _pairs(gold)) * (counts > 1) * (together / _ALWAYS_TOGETHER).clip(0, 1)
    doubts = 1 / (1 + np.exp(np.abs(odds))) + _NEW_PAIR * new[pair] * (odds > 0)
    doubtful = np.flatnonzero(doubts > _LEAST_DOUBT)
    doubtful = doubtful[np.argsort(pair[doubtful], kind="stable")]
    first, after = (pair[doubtful].searchsorted(pair[doubtful], side) for side in ("left", "right"))
    values = np.zeros(len(odds))
    values[doubtful] = doubts[doubtful] * np.log2(1 + after - first) / (1 + np.arange(len(first)) - first)
    return values


def choose_clauses(text: str, values: Array, characters: int) -> list[tuple[int, int]]:
    """The clauses that are worth most for their length, best first."""
    spans = np.array([match.span() for match in _CLAUSE.finditer(text)])
    (start, end), totals = spans.T, np.cumsum(values)
    worth = (totals[end - 1] - totals[start]) / (end - start + 3)  # BERT frames each row
    order = np.argsort(-worth, kind="stable")[: (worth > 0).sum()]
    return list(map(tuple, spans[order[np.cumsum((end - start)[order]) <= characters]].tolist()))


def spread(codes: Codes, judged: Flags, changes: Scores) -> Scores:
    """The changes where there was a verdict, and elsewhere most of their mean for the same pair."""
    _, pair = np.unique(_pairs(codes), return_inverse=True)
    mean = np.bincount(pair, changes * judged) / (np.bincount(pair, judged) + 0.5)
    return np.where(judged, changes, mean[pair]).astype(np.float32)


def correct(
    odds: dict[str, Scores], referee: Teacher, text: str, era: str, gold: Sequence[str], settings: Settings
) -> None:
    """Move the teachers' odds toward the referee's, in the first standard that it knows.

    The other standards follow halfway, wherever the teachers cut them as they cut that one.
    """
    standard = next((name for name in odds if (era, name) in referee.cells), None)
    if standard is None:
        return
    table, before = referee.folder.vocabulary.folding.table, odds[standard].copy()
    codes = table[to_codes(text)]
    values = gap_values(codes, before, table[to_codes("\n".join(gold))])
    if not (spans := choose_clauses(text, values, settings.referee_characters)):
        return
    verdicts = referee.odds([text[start:end] for start, end in spans], era, [standard])[standard]
    gaps = np.concatenate([np.r_[-1, start + 1 : end, -1] for start, end in spans])
    gaps, verdicts = gaps[gaps >= 0], verdicts[gaps >= 0]  # a clause's edges are no verdict
    judged, changes = np.zeros(len(before), bool), np.zeros_like(before)
    judged[gaps], changes[gaps] = True, settings.referee_share * (verdicts - before[gaps])
    changes = spread(codes, judged, changes)
    for name, own in odds.items():
        own += changes if name == standard else changes / 2 * ((own > 0) == (before > 0))
