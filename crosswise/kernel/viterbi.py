"""The product's one Viterbi: the best legal tags, under constraints on the gaps."""

import numpy as np

from crosswise.base.arrays import CUT, JOIN, UNSEEN_CUT, Gaps, Offsets, Scores
from crosswise.base.bmes import B, E, M, S
from crosswise.kernel.jit import compiled

# Integer sums are exact, so a line's cuts cannot depend on the lines before it in a batch.
_UNIT = np.float32(1 << 16)
_NEVER = -(1 << 62)


@compiled
def viterbi(scores: Scores, transitions: Scores, gaps: Gaps) -> Offsets:
    """Word boundaries, from 0 to the text's length. The text is taken to lie between two S."""
    size = len(scores)
    bm, be = int(transitions[B, M] * _UNIT), int(transitions[B, E] * _UNIT)
    mm, me = int(transitions[M, M] * _UNIT), int(transitions[M, E] * _UNIT)
    eb, es = int(transitions[E, B] * _UNIT), int(transitions[E, S] * _UNIT)
    sb, ss = int(transitions[S, B] * _UNIT), int(transitions[S, S] * _UNIT)
    # Each tag has two legal predecessors; a bit for each tag says whether it took the second.
    choices = np.empty(size, np.uint8)
    b, m, e, s = _NEVER, _NEVER, _NEVER, 0
    for i in range(size):
        choices[i] = (
            (s + sb > e + eb) << B | (m + mm > b + bm) << M | (m + me > b + be) << E | (s + ss > e + es) << S
        )
        joined, cut = gaps[i] == JOIN, gaps[i] & CUT != 0
        b, m, e, s = (
            _NEVER if joined else max(e + eb, s + sb) + int(scores[i, B] * _UNIT),
            _NEVER if cut else max(b + bm, m + mm) + int(scores[i, M] * _UNIT),
            _NEVER if cut else max(b + be, m + me) + int(scores[i, E] * _UNIT),
            _NEVER if joined else max(e + es, s + ss) + int(scores[i, S] * _UNIT),
        )
    bounds = np.empty(size + 1, np.int32)
    bounds[size] = size
    first, tag = size, S if s + ss > e + es else E
    for i in range(size - 1, -1, -1):
        starts = (0b1001 >> tag) & 1  # B or S
        bounds[first - 1] = i
        first -= starts & (gaps[i] != UNSEEN_CUT)
        tag = 2 * starts + ((choices[i] >> tag) & 1)
    return bounds[first:]
