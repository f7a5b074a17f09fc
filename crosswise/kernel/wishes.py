"""A user's words, as constraints on the gaps: preferred, forced and forbidden."""

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Array, Codes, Gaps, Index, Offsets, Scores
from crosswise.base.bmes import B, E, M, S
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.trie import LENGTH, START, VALUE

PREFERRED, FORCED, FORBIDDEN = 1, 2, 3
# How firmly the model must join two characters to overrule a preferred word. A long entry is
# unlikely to match by chance, so each character past two doubles what it takes to cut across it.
_SURE_OF_LONGER_WORD, _SURE = 2.0, 6.0


@helper
def _hold(scores: Scores, gap: int) -> float:
    """How much the model prefers joining at a gap to cutting there."""
    before, after = scores[gap - 1], scores[gap]
    joined = max(before[B], before[M]) + max(after[M], after[E])
    return joined - max(before[E], before[S]) - max(after[B], after[S])


@helper
def _boundaries(bounds: Offsets) -> Array:
    """For each gap, how many words end at or before it."""
    words = np.empty(bounds[-1] + 1, np.int32)
    for word in range(len(bounds) - 1):
        for i in range(bounds[word], bounds[word + 1]):
            words[i] = word
    words[-1] = len(bounds) - 1
    return words


@helper
def _overruled(start: Index, end: int, bounds: Offsets, word_at: Array, scores: Scores) -> bool:
    """Whether a preferred word would break up a longer word, or cut across a sure one."""
    inside = word_at[start] == word_at[end - 1]
    limit = _SURE_OF_LONGER_WORD if inside else _SURE * 2.0 ** min(end - start - 2, 10)
    cuts_left, cuts_right = bounds[word_at[start]] != start, bounds[word_at[end]] != end
    return (cuts_left and _hold(scores, start) > limit) or (cuts_right and _hold(scores, end) > limit)


@compiled
def claim(found: Codes, bounds: Offsets, scores: Scores, gaps: Gaps) -> bool:
    """Fix the gaps of the words that win: forced before preferred, longest first, then leftmost.

    Among preferred words of one length, those that the model already makes go first. Returns
    whether any cut must change.
    """
    word_at, changed = _boundaries(bounds), False
    taken = np.zeros(len(gaps), np.bool_)
    for kind in (FORCED, PREFERRED):
        last = len(found)
        while last:
            first = last - 1
            while first and found[first - 1, LENGTH] == found[last - 1, LENGTH]:
                first -= 1
            for only_agreeing in range(int(kind == PREFERRED), -1, -1):
                for match in range(first, last):
                    start = np.int64(found[match, START])
                    end = start + found[match, LENGTH]
                    if found[match, VALUE] != kind or taken[start] or taken[end - 1]:
                        continue
                    agrees = bounds[word_at[start]] == start and bounds[word_at[start] + 1] == end
                    free = gaps[start] != JOIN and gaps[end] != JOIN and (agrees or not only_agreeing)
                    for i in range(start, end):
                        free &= not taken[i]
                    if free and (kind == FORCED or not _overruled(start, end, bounds, word_at, scores)):
                        for i in range(start, end):
                            taken[i], gaps[i] = True, JOIN
                        gaps[start] = gaps[end] = CUT
                        changed |= not agrees
            last = first
    return changed


@compiled
def forbid(found: Codes, bounds: Offsets, scores: Scores, gaps: Gaps) -> bool:
    """Cut each forbidden word that was made, where asked or else where it holds least."""
    word_at, changed = _boundaries(bounds), False
    for match in range(len(found)):
        start = np.int64(found[match, START])
        end, asked = start + found[match, LENGTH], found[match, VALUE] >> 2
        if bounds[word_at[start]] != start or bounds[word_at[start] + 1] != end:
            continue
        weakest, cut_as_asked = 0, False
        for gap in range(start + 1, end):
            if gaps[gap] == JOIN:
                continue
            if asked >> min(gap - start, 32) & 1:
                gaps[gap], cut_as_asked = CUT, True
            if not weakest or _hold(scores, gap) < _hold(scores, weakest):
                weakest = gap
        if weakest:
            gaps[start] = gaps[end] = CUT
            if not cut_as_asked:
                gaps[weakest] = CUT
            changed = True
    return changed
