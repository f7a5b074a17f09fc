"""A user's words, as constraints on the gaps: preferred, forced and forbidden."""

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Array, Codes, Flags, Gaps, Index, Kinds, Offsets, Scores
from crosswise.kernel.jit import compiled, helper, routine
from crosswise.kernel.memory import empty, zeros
from crosswise.kernel.trie import LENGTH, START, VALUE
from crosswise.kernel.viterbi import viterbi
from crosswise.kernel.weighing import Judge, Text, hold, outweighs

PREFERRED, FORCED, FORBIDDEN = 1, 2, 3


@helper
def _boundaries(bounds: Offsets) -> Array:
    """For each gap, how many words end at or before it."""
    words = empty(bounds[-1] + 1, np.int32)
    for word in range(len(bounds) - 1):
        for i in range(bounds[word], bounds[word + 1]):
            words[i] = word
    words[-1] = len(bounds) - 1
    return words


@helper
def _agrees(bounds: Offsets, word_at: Array, start: Index, end: Index) -> bool:
    return bounds[word_at[start]] == start and bounds[word_at[start] + 1] == end


@helper
def _weigh(
    judge: Judge, found: Codes, text: Text, scores: Scores, gaps: Gaps, bounds: Offsets, word_at: Array
) -> Flags:
    """For each match, whether it may make the cuts that it needs inside words of the best cut."""
    listed, wins = zeros(len(bounds), np.bool_), zeros(len(found), np.bool_)
    for match in range(len(found)):
        start = np.int64(found[match, START])
        end, kind = start + found[match, LENGTH], found[match, VALUE]
        # A single character is part of too many words to break any, unless it is forced.
        if kind == FORCED or (kind == PREFERRED and end - start > 1):
            listed[word_at[start]] |= _agrees(bounds, word_at, start, end)
            wins[match] = gaps[start] != JOIN and gaps[end] != JOIN
    for match in range(len(found)):
        if not wins[match] or found[match, VALUE] == FORCED:
            continue
        start = np.int64(found[match, START])
        end = start + found[match, LENGTH]
        for gap in (start, end):
            word = word_at[gap]
            if not wins[match] or bounds[word] == gap:
                continue
            first, last = np.int64(bounds[word]), np.int64(bounds[word + 1])
            if listed[word] and first <= start and end <= last:  # a longer entry beats its parts
                wins[match] = False
            else:
                held = hold(scores, judge.transitions, gaps, gap)
                wins[match] = outweighs(judge, text, (start, end), (first, last), gap, held, listed[word])
    return wins


@routine
def _claim(
    judge: Judge,
    found: Codes,
    ids: Codes,
    kinds: Kinds,
    eras: Array,
    scores: Scores,
    bounds: Offsets,
    gaps: Gaps,
) -> bool:
    """Fix the gaps of the words that win: forced before preferred, longest first, then leftmost.

    Among preferred words of one length, those that the model already makes go first. Returns
    whether any cut must change.
    """
    word_at, changed = _boundaries(bounds), False
    wins = _weigh(judge, found, (ids, kinds, eras), scores, gaps, bounds, word_at)
    taken = zeros(len(gaps), np.bool_)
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
                    if not wins[match] or found[match, VALUE] != kind or taken[start]:
                        continue
                    agrees = _agrees(bounds, word_at, start, end)
                    free = agrees or not only_agreeing
                    for i in range(start, end):
                        free &= not taken[i]
                    if free:
                        for i in range(start, end):
                            taken[i], gaps[i] = True, JOIN
                        gaps[start] = gaps[end] = CUT
                        changed |= not agrees
            last = first
    return changed


@routine
def _forbid(found: Codes, bounds: Offsets, scores: Scores, moves: Scores, gaps: Gaps) -> bool:
    """Cut each forbidden word that was made, where asked or else where it holds least."""
    word_at, changed = _boundaries(bounds), False
    for match in range(len(found)):
        start = np.int64(found[match, START])
        end, asked = start + found[match, LENGTH], found[match, VALUE] >> 2
        if found[match, VALUE] < FORBIDDEN or not _agrees(bounds, word_at, start, end):
            continue
        weakest, cut_as_asked = 0, False
        for gap in range(start + 1, end):
            if gaps[gap] == JOIN:
                continue
            if asked >> min(gap - start, 32) & 1:
                gaps[gap], cut_as_asked = CUT, True
            if not weakest or hold(scores, moves, gaps, gap) < hold(scores, moves, gaps, weakest):
                weakest = gap
        if weakest:
            gaps[start] = gaps[end] = CUT
            if not cut_as_asked:
                gaps[weakest] = CUT
            changed = True
    return changed


@compiled
def grant(
    judge: Judge,
    found: Codes,
    ids: Codes,
    kinds: Kinds,
    eras: Array,
    scores: Scores,
    gaps: Gaps,
    bounds: Offsets,
) -> tuple[Offsets, Gaps]:
    """The best cut with the entries `found`, and the gaps with what they fix."""
    if not len(found):
        return bounds, gaps
    gaps, forbids = gaps.copy(), False
    if _claim(judge, found, ids, kinds, eras, scores, bounds, gaps):
        bounds = viterbi(scores, judge.transitions, gaps)
    for match in range(len(found)):
        forbids |= found[match, VALUE] >= FORBIDDEN
    while forbids and _forbid(found, bounds, scores, judge.transitions, gaps):
        bounds = viterbi(scores, judge.transitions, gaps)
    return bounds, gaps
