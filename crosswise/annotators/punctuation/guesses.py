"""Running the network over paragraphs of any length, in batches of bounded size."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crosswise.annotators.punctuation.clauses import Clauses, clause_chances
from crosswise.annotators.punctuation.features import EDGE, Rows, feature_rows, paragraph_places
from crosswise.annotators.punctuation.network import Network
from crosswise.base.arrays import Array, Codes, Flags
from crosswise.model.punctuator import PunctuatorModel

_WINDOW, _MARGIN = 320, 24  # a longer paragraph is read in windows, each with so much context on both sides
_BATCH = 6000  # characters
_PADDING = 0xFFFF  # an id that no character has
_CERTAIN = 25  # added to the score of a break that is known


class Guesses(NamedTuple):
    """For the gap after each character."""

    chances: Array  # of a break
    marks: Array  # the likeliest, if there is one; only a paragraph's end may have none
    modern: Array  # how much the text there looks modern


def _windows(edges: Array) -> Iterator[tuple[int, int, int, int]]:
    """Where each row starts and ends, and the part of it whose results count."""
    for edge, next_edge in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True):
        count = -(-(next_edge - edge - 1) // _WINDOW)
        for number in range(count):
            first, last = (edge + 1 + (next_edge - edge - 1) * at // count for at in (number, number + 1))
            yield max(edge, first - _MARGIN), min(next_edge + 1, last + _MARGIN), first, last


def guess(model: PunctuatorModel, codes: Codes, known: Flags | None = None) -> Guesses:
    """`codes` are an edition's, and `known` the characters that a break is known to follow."""
    ids = np.insert(model.ids[codes], 0, EDGE)
    before, after = paragraph_places(ids)
    breaks = (after == 0) | (False if known is None else np.insert(known, 0, False))
    windows = np.fromiter(_windows(np.flatnonzero(ids == EDGE)), (np.int64, 4))
    windows = windows[np.argsort(windows[:, 0] - windows[:, 1], kind="stable")]
    found = Guesses(*(np.zeros(len(ids), kind) for kind in (np.float32, np.uint8, np.float32)))
    network, weights = Network(np, model.weights, model.config.blocks), model.weights
    while len(windows):
        width = windows[0, 1] - windows[0, 0] + 1  # every row is padded, so that none depends on its batch
        batch, windows = np.split(windows, [_BATCH // width])
        starts, ends, firsts, lasts = batch.T
        places = starts + np.arange(width)[:, None]
        inside, wanted, places = (
            places < ends,
            (places >= firsts) & (places < lasts),
            places.clip(max=ends - 1),
        )
        rows = Rows(np.where(inside, ids[places], _PADDING).T, before[places].T, after[places].T)
        features = weights["features.weight"].take(feature_rows(rows, model.ngrams).swapaxes(0, 1), 0)
        scores = network.scores(weights["characters.weight"][ids[places]], features, inside[..., None])
        scores.closing[breaks[places] | (places == ends - 1)] += _CERTAIN
        # So many certain breaks add up to more than float32 holds exactly.
        clauses = Clauses(*(own.mT.astype(np.float64, order="C") for own in scores[:3]))
        chances = clause_chances(clauses).closing.sum(1)
        scores.marks[after[places] > 0, 0] = -np.inf
        for whole, part in zip(found, (chances, scores.marks.argmax(2), scores.modern), strict=True):
            whole[places[wanted]] = part[wanted]
    return Guesses(*(whole[1:] for whole in found))
