"""How a line leans toward the eras of the lines before it.

Each line votes for an era, from the evidence alone, with a vote for each Han character. Votes are whole
numbers, and old ones drop out altogether. So a leaning is an exact function of a bounded stretch of text,
and a document can be cut in chunks.
"""

import math

import numpy as np

from crosswise.base.arrays import Array, Flags, Kinds, Scores
from crosswise.base.eras import ERAS
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.memory import empty, zeros
from crosswise.kernel.vectors import FOUR, load, store
from crosswise.tables.eras import EraTables
from crosswise.text.kinds import BREAK

_MODERN = ERAS.index("modern")
STEPS = 4  # votes halve at each half-life, and after so many count for nothing


@compiled
def sum_lines(evidence: Scores, kinds: Kinds, reach: int) -> tuple[Array, Array, Scores]:
    """Where each line ends, and over the Han in its last `reach` characters, their number and evidence.

    What follows the last line break is a line too, even if it is empty.
    """
    size, lines = len(kinds), 1
    for i in range(size):
        lines += kinds[i] & BREAK != 0
    ends, counts, sums = (
        empty(lines, np.int64),
        empty(lines, np.int64),
        zeros((lines, 4), np.float32),
    )
    start = 0
    for line in range(lines):
        end = start
        while end < size and not kinds[np.uint64(end)] & BREAK:
            end += 1
        count, summed = 0, load(sums, line, FOUR)
        for i in range(max(start, end - reach), end):
            han = kinds[np.uint64(i)] == 0
            count, summed = count + han, summed + load(evidence, i, FOUR) * han
        ends[line], counts[line], start = end, count, end + 1
        store(sums, line, summed)
    return ends, counts, sums


@helper
def _vote(
    tables: EraTables, ends: Array, counts: Array, sums: Scores, first: int, line: int, pooled: Scores
) -> int:
    """A line's era. A short line says too little, so it is read with those just before it."""
    count, summed, other = counts[line], load(sums, line, FOUR), line - 1
    while count < tables.passage and other >= first and ends[line] - ends[other] < tables.half_life:
        count, summed, other = count + counts[other], summed + load(sums, other, FOUR), other - 1
    store(pooled, 0, summed)
    pooled[_MODERN] += tables.head_start * count
    best = -1
    for era in range(4):
        if tables.known[era] and (best < 0 or pooled[era] > pooled[best]):
            best = era
    return best


@compiled
def line_leanings(tables: EraTables, ends: Array, counts: Array, sums: Scores, last: Flags) -> Scores:
    """[lines, eras]: a further price for each era. `last` lines end a document.

    A lone line has only the `imagined` votes, to which the real ones are added.
    """
    lines, half_life = len(ends), tables.half_life
    leanings, pooled = empty((lines, 4), np.float32), empty(4, np.float32)
    votes = zeros((lines + 1, 4), np.int64)  # of all the lines before each
    oldest, first = zeros(STEPS, np.int64), 0  # the oldest line within so many half-lives
    for line in range(lines):
        for step in range(STEPS):
            oldest[step] = max(oldest[step], first)
            while oldest[step] < line and ends[line - 1] - ends[oldest[step]] >= (step + 1) * half_life:
                oldest[step] += 1
        for era in range(4):
            total, newer = 0.0, line
            for step in range(STEPS):
                total += (votes[newer, era] - votes[oldest[step], era]) / (1 << step)
                newer = oldest[step]
            leanings[line, era] = (
                -tables.weight * math.log(1 + total / tables.imagined[era]) if total else 0.0
            )
            votes[line + 1, era] = votes[line, era]
        if last[line]:
            first = line + 1
        elif counts[line]:
            era = _vote(tables, ends, counts, sums, first, line, pooled)
            votes[line + 1, era] += counts[line]
    return leanings
