"""What the punctuator's network is told of each character, in training and in use."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array

UNKNOWN, EDGE = 0, 1  # the ids of a rare character and of a line feed
ORDERS = 2, 3  # of the n-grams
_LONGEST_POEM, _NEAR_EDGE, _NEAR_TWIN = 128, 48, 16
# Rows of the table of features: for unknown n-grams, then for each kind of cue, then for known n-grams.
_CUE_ROWS = _LONGEST_POEM * (_LONGEST_POEM + 1) // 2 + 1, _NEAR_EDGE, _NEAR_EDGE, _NEAR_TWIN, _NEAR_TWIN, 4
_CUE_STARTS = np.cumsum([len(ORDERS), *_CUE_ROWS])
FIRST_NGRAM, FEATURES = int(_CUE_STARTS[-1]), len(ORDERS) + len(_CUE_ROWS)


class Rows(NamedTuple):
    """Equally long stretches of text, each array (row, place)."""

    ids: Array
    before: Array  # how many characters of its paragraph precede each one,
    after: Array  # and how many follow


def paragraph_places(ids: Array) -> tuple[Array, Array]:
    """`before` and `after` for text that ends in an edge. They stop counting where no feature cares."""
    lengths = np.diff(np.flatnonzero(ids == EDGE), prepend=-1).astype(np.int32)
    ends = np.cumsum(lengths, dtype=np.int32)
    places, inside = np.arange(len(ids), dtype=np.int32), ids != EDGE
    before, after = places - np.repeat(ends - lengths, lengths), np.repeat(ends - 2, lengths) - places
    return tuple((own.clip(0, _LONGEST_POEM) * inside).astype(np.uint8) for own in (before, after))


def ngram_keys(ids: Array, order: int) -> Array:
    """A number for the n-gram whose last character but one is at each place. Orders share no number."""
    padded = np.pad(ids, [(0, 0)] * (ids.ndim - 1) + [(order - 2, 1)], constant_values=EDGE)
    keys = np.ones(ids.shape, np.int64)
    for start in range(order):
        keys = keys << 16 | padded[..., start : start + ids.shape[-1]]
    return keys


def _ngram_rows(ids: Array, ngrams: Array, order: int) -> Array:
    keys = ngram_keys(ids, order)
    found = np.searchsorted(ngrams, keys).clip(max=len(ngrams) - 1)
    return np.where(ngrams[found] == keys, FIRST_NGRAM + found, ORDERS.index(order))


def _repeats(ids: Array) -> list[Array]:
    """How far back and ahead the same character stands, and whether its n-grams come twice in the row."""
    back, ahead, twice = np.zeros((3, *ids.shape), np.int64)
    for distance in range(_NEAR_TWIN - 1, 0, -1):
        same = ids[:, distance:] == ids[:, :-distance]
        back[:, distance:][same] = ahead[:, :-distance][same] = distance
    for bit, order in enumerate(ORDERS):
        keys = ngram_keys(ids, order) + (np.arange(len(ids))[:, None] << 50)
        _, kind, counts = np.unique(keys, return_inverse=True, return_counts=True)
        twice |= (counts[kind] > 1) << bit
    return [back, ahead, twice]


def feature_rows(rows: Rows, ngrams: Array) -> Array:
    """(row, place, feature): rows of the table of features. `ngrams` are the known keys, in order."""
    before, after = rows.before.astype(np.int64), rows.after.astype(np.int64)
    last = before + after
    # A lyric's length all but names its tune, and so the places of its breaks.
    in_poem = np.where(last < _LONGEST_POEM, 1 + last * (last + 1) // 2 + before, 0)
    cues = [in_poem, before.clip(max=_NEAR_EDGE - 1), after.clip(max=_NEAR_EDGE - 1), *_repeats(rows.ids)]
    known = [_ngram_rows(rows.ids, ngrams, order) for order in ORDERS]
    return np.stack(known + [cue + start for cue, start in zip(cues, _CUE_STARTS, strict=False)], 2)
