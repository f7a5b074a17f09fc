"""The product's one Viterbi: the best legal tags, under constraints on the gaps."""

import numpy as np

from crosswise.base.arrays import CUT, JOIN, UNSEEN_CUT, Gaps, Offsets, Scores
from crosswise.base.bmes import TAGS, B, E, M, S
from crosswise.kernel.jit import compiled
from crosswise.kernel.memory import empty, scratch
from crosswise.kernel.vectors import FOUR, as_int32, larger, larger_lanes, load, picker

# Integer sums are exact, so a line's cuts cannot depend on the lines before it in a batch.
_UNIT, _NEVER = np.float32(1 << 12), -(1 << 29)
_STRETCH = 32  # characters whose sums fit in 32 bits
# Each tag has two legal predecessors, and the gap before it never bans both.
_FIRST, _SECOND = (E, B, B, E), (S, M, M, S)
_first, _second, _e, _s = picker(*_FIRST), picker(*_SECOND), picker(E, E, E, E), picker(S, S, S, S)
_BANS = np.zeros((UNSEEN_CUT + 1, TAGS), np.int32)  # by the gap before a character
_BANS[JOIN, [B, S]] = _BANS[np.ix_([CUT, UNSEEN_CUT], [M, E])] = _NEVER


@compiled
def viterbi(scores: Scores, transitions: Scores, gaps: Gaps) -> Offsets:
    """Word boundaries, from 0 to the text's length. The text is taken to lie between two S."""
    size, rows, moves = len(scores), np.ascontiguousarray(scores), scratch((3, TAGS), np.int32)
    for tag in range(TAGS):
        moves[0, tag], moves[1, tag] = (
            transitions[_FIRST[tag], tag] * _UNIT,
            transitions[_SECOND[tag], tag] * _UNIT,
        )
        moves[2, tag] = 0 if tag == S else _NEVER
    from_first, from_second, best = load(moves, 0, FOUR), load(moves, 1, FOUR), load(moves, 2, FOUR)
    choices = scratch(size, np.uint8)  # a bit for each tag says whether it took its second predecessor
    for start in range(0, size, _STRETCH):
        for i in range(np.uint64(start), np.uint64(min(size, start + _STRETCH))):
            own = as_int32(load(rows, i, FOUR) * _UNIT) + load(_BANS, gaps[i], FOUR)
            first, second = _first(best) + (from_first + own), _second(best) + (from_second + own)
            choices[i], best = larger_lanes(second, first), larger(first, second)
        best = best + larger(_e(best), _s(best)) * -1
    ends_alone = larger_lanes(_second(best) + from_second, _first(best) + from_first) >> S
    bounds = empty(size + 1, np.int32)
    bounds[size] = size
    first, tag = size, S if ends_alone else E
    for i in range(size - 1, -1, -1):
        starts = (0b1001 >> tag) & 1  # B or S
        bounds[first - 1] = i
        first -= starts & (gaps[i] != UNSEEN_CUT)
        tag = 2 * starts + ((choices[i] >> tag) & 1)
    return bounds[first:]
