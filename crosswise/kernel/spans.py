"""Following the era inside a line: a best path over its clauses, with a price on each change."""

import math

import numpy as np

from crosswise.base.arrays import JOIN, Array, Gaps, Kinds, Offsets, Scores
from crosswise.kernel.characters import (
    BREAK,
    CLOSE,
    COLON,
    COMMA,
    NO_PAUSE,
    OPEN,
    PAUSE,
    SPACE,
    STOP,
    STRAIGHT_QUOTE,
)
from crosswise.kernel.jit import compiled, helper, pinned
from crosswise.kernel.vectors import FOUR, larger, load, store
from crosswise.model.config import Calibration, EraPrices

MODERN = 3
NEW_LINE = NO_PAUSE  # as a row of the costs: the price of each era at the start of a line


def change_costs(known: list[bool], favoured: list[bool], fit: Calibration, prices: EraPrices) -> Scores:
    """[pause, era before, era after], in the model's summed logits. It never enters an unknown era."""
    before, after = np.indices((4, 4))
    among_historical = prices.among_historical * ((before != MODERN) & (after != MODERN))
    costs = np.zeros((OPEN + 1, 4, 4), np.float32)
    changes = {COMMA: prices.comma, STOP: prices.stop, COLON: prices.colon, OPEN: prices.quotation}
    for pause, price in changes.items():
        younger = prices.younger_quotation * (pause in (COLON, OPEN)) * (after > before)
        costs[pause] = (before != after) * (price + among_historical + younger)
    costs[CLOSE] = costs[OPEN].T
    costs[NEW_LINE] = np.array(prices.line) - prices.favoured * np.array(favoured)
    costs[:, :, ~np.array(known)] = np.inf
    return costs / np.float32(fit.scale * prices.clause ** (fit.power - 1))


@helper
def _clauses(evidence: Scores, kinds: Kinds, gaps: Gaps) -> tuple[Offsets, Array, Scores, int]:
    """Where each clause starts, the pause before it, its summed evidence, and their number."""
    size = len(kinds)
    starts, pauses = np.empty(size + 1, np.int32), np.empty(size, np.uint8)
    sums = np.empty((size, 4), np.float32)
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
    return starts, pauses, sums, count


@pinned
@compiled
def follow_eras(evidence: Scores, kinds: Kinds, gaps: Gaps, costs: Scores) -> Array:
    """Each character's era, from its era logits [characters, 4]."""
    starts, pauses, best, count = _clauses(evidence, kinds, gaps)
    for clause in range(count):
        row = 4 * pauses[clause]
        reached = load(costs, row, FOUR) * -1
        if row != NEW_LINE:
            reached = reached + best[clause - 1, 0]
            for before in range(1, 4):
                reached = larger(reached, load(costs, row + before, FOUR) * -1 + best[clause - 1, before])
        store(best, clause, load(best, clause, FOUR) + reached)
    eras = np.empty(len(kinds), np.uint8)
    era, pause, filled = 0, NEW_LINE, len(kinds)
    for clause in range(count - 1, -1, -1):
        after, top = era, np.float32(-np.inf)
        for before in range(4):
            score = best[clause, before] - (costs[pause, before, after] if pause else np.float32(0))
            if score > top:
                era, top = before, score
        if era != after:  # whole runs are filled at once
            eras[starts[clause + 1] : filled] = after
            filled = starts[clause + 1]
        pause = pauses[clause]
    eras[:filled] = era
    return eras


@pinned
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
    spans = np.empty((len(eras), 5), np.int32)
    sums = np.empty(4, np.float32)
    count = line_start = 0
    for line in range(len(line_ends)):
        start = line_start
        while start < line_ends[line]:
            era, end, counted = eras[start], start, 0
            for other in range(4):
                sums[other] = 0
            while end < line_ends[line] and eras[end] == era:
                if len(evidence) and gaps[end] != JOIN and not kinds[end] & SPACE:
                    store(sums, 0, load(sums, 0, FOUR) + load(evidence, end, FOUR))
                    counted += 1
                end += 1
            odds, sharpness = 0.0, scale * max(counted, 1) ** (power - 1)
            for other in range(4 if len(evidence) else 0):
                if known >> other & 1:
                    # The context chose this era, so no other can be likelier.
                    odds += math.exp(min((sums[other] - sums[era]) * sharpness, 0.0))
            spans[count, 4] = 1000 / max(odds, 1.0) + 0.5
            spans[count, 0], spans[count, 1] = line, era
            spans[count, 2], spans[count, 3] = start - line_start, end - line_start
            count, start = count + 1, end
        line_start = line_ends[line] + 1
    return spans[:count]
