"""Following the era inside a line: a best path over its clauses, with a price on each change."""

import math

import numpy as np

from crosswise.base.arrays import JOIN, Array, Gaps, Index, Kinds, Offsets, Scores
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.memory import borrowed, empty, scratch
from crosswise.kernel.vectors import FOUR, larger, load, relu, store
from crosswise.tables.eras import EraTables
from crosswise.text.kinds import (
    BREAK,
    CLOSE,
    COMMA,
    NO_PAUSE,
    OPEN,
    PAUSE,
    SPACE,
    STRAIGHT_QUOTE,
)

NEW_LINE = NO_PAUSE  # as the pause before a clause


@helper
def _clauses(evidence: Scores, kinds: Kinds, gaps: Gaps, starts: Offsets, pauses: Array, sums: Scores) -> int:
    """Write where each clause starts, the pause before it and its summed evidence. Returns their number."""
    size = len(kinds)
    count, i, pause, quoted = 0, 0, NEW_LINE, False
    while i < size:
        starts[count], pauses[count] = i, pause
        summed = load(evidence, i, FOUR) * 0
        pause, has_words = NO_PAUSE, False
        while i < size:
            if not pause and not kinds[i]:  # the common case, a run of Han
                while i < size and not kinds[np.uint64(i)]:
                    summed = summed + load(evidence, i, FOUR) * (gaps[np.uint64(i)] != JOIN)
                    i += 1
                has_words = True
                continue
            mark = kinds[i] & PAUSE
            if mark == STRAIGHT_QUOTE:
                mark = CLOSE if quoted else OPEN
            if gaps[i] != JOIN:  # a long number or Latin word counts once
                if has_words and (mark == OPEN or (pause and not mark and not kinds[i] & SPACE)):
                    pause = max(pause, mark)
                    break
                if kinds[i] & SPACE:
                    mark = COMMA
                else:
                    summed = summed + load(evidence, i, FOUR)
                has_words |= not mark
                pause = max(pause, mark) if has_words else NO_PAUSE
                quoted ^= kinds[i] & PAUSE == STRAIGHT_QUOTE
            i += 1
            if kinds[i - 1] & BREAK:
                pause, quoted = NEW_LINE, False
                break
        store(sums, count, summed)
        count += 1
    starts[count] = size
    return count


@helper
def _reach(tables: EraTables, leanings: Scores, line: Index, pause: int, before: int, score: float) -> Array:
    """The score on entering each era, from the era `before` with its `score`."""
    row = 4 * pause + before
    against = relu(load(leanings, line, FOUR) + -leanings[line, before])
    cost = load(tables.changes, row, FOUR) + load(tables.shares, row, FOUR) * against
    return cost * -1 + score


@compiled
def follow_eras(tables: EraTables, evidence: Scores, kinds: Kinds, gaps: Gaps, leanings: Scores) -> Array:
    """Each character's era, from its era logits [characters, eras].

    `leanings` are a further price for each era: [lines, eras], or one row for all lines.
    """
    evidence, kinds, gaps, leanings = borrowed(evidence), borrowed(kinds), borrowed(gaps), borrowed(leanings)
    starts, pauses = scratch(len(kinds) + 1, np.int32), scratch(len(kinds), np.uint8)
    best = scratch((len(kinds), 4), np.float32)
    count = _clauses(evidence, kinds, gaps, starts, pauses, best)
    each_line = np.int64(len(leanings) > 1)
    line = -each_line
    for clause in range(count):
        pause = pauses[clause]
        if pause == NEW_LINE:
            line += each_line
            reached = (load(tables.starts, 0, FOUR) + load(leanings, line, FOUR)) * -1
        else:
            reached = _reach(tables, leanings, line, pause, 0, best[clause - 1, 0])
            for before in range(1, 4):
                reached = larger(
                    reached, _reach(tables, leanings, line, pause, before, best[clause - 1, before])
                )
        store(best, clause, load(best, clause, FOUR) + reached)
    eras = empty(len(kinds), np.uint8)
    era, pause, filled = 0, NEW_LINE, len(kinds)
    for clause in range(count - 1, -1, -1):
        after, top = era, np.float32(-np.inf)
        for before in range(4):
            score = best[clause, before]
            if pause != NEW_LINE:
                against = max(leanings[line, after] - leanings[line, before], np.float32(0))
                score -= tables.changes[pause, before, after] + tables.shares[pause, before, after] * against
            if score > top:
                era, top = before, score
        if era != after:  # whole runs are filled at once
            eras[starts[clause + 1] : filled] = after
            filled = starts[clause + 1]
        pause = pauses[clause]
        line -= each_line * (pause == NEW_LINE)
    eras[:filled] = era
    return eras


@compiled
def list_spans(
    eras: Array,
    kinds: Kinds,
    gaps: Gaps,
    evidence: Scores,
    line_ends: Offsets,
    known: int,
    scale: float,
    power: float,
) -> Offsets:
    """Runs of one era, as rows of line, era, start, end and confidence in thousandths.

    `known` has a bit for each era that the model can name. See `Calibration` for the rest.
    """
    spans = empty((len(eras), 5), np.int32)
    sums = empty(4, np.float32)
    count = line_start = 0
    for line in range(len(line_ends)):
        start = line_start
        while start < line_ends[line]:
            era, end, counted = eras[start], start, 0
            for other in range(4):
                sums[other] = 0
            while end < line_ends[line] and eras[end] == era:
                if gaps[end] != JOIN and not kinds[end] & SPACE:
                    store(sums, 0, load(sums, 0, FOUR) + load(evidence, end, FOUR))
                    counted += 1
                end += 1
            odds, sharpness = 0.0, scale * max(counted, 1) ** (power - 1)
            for other in range(4):
                if known >> other & 1:
                    # The context chose this era, so no other can be likelier.
                    odds += math.exp(min((sums[other] - sums[era]) * sharpness, 0.0))
            spans[count, 4] = 1000 / max(odds, 1.0) + 0.5
            spans[count, 0], spans[count, 1] = line, era
            spans[count, 2], spans[count, 3] = start - line_start, end - line_start
            count, start = count + 1, end
        line_start = line_ends[line] + 1
    return spans[:count]
