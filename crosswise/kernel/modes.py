"""Search and all-words modes: the dictionary words that the best cut leaves out."""

import numpy as np

from crosswise.base.arrays import JOIN, Array, Codes, Gaps, Index, Offsets
from crosswise.kernel.jit import compiled, pinned
from crosswise.kernel.trie import LENGTH, START, VALUE, walk
from crosswise.kernel.wishes import FORBIDDEN
from crosswise.model.vocabulary import GAP


@pinned
@compiled
def dictionary_words(
    ids: Codes,
    eras: Array,
    route: Codes,
    bounds: Offsets,
    search: bool,
    nodes: Codes,
    levels: Codes,
    entries: Codes,
) -> Codes:
    """Matches, with their class in their era's dictionary; for search, only inside long words."""
    symbols, origin = np.empty(2 * len(ids), np.uint32), np.empty(2 * len(ids), np.uint32)
    used = 0
    for word in range(len(bounds) - 1):
        if not search or bounds[word + 1] - bounds[word] > 2:
            for i in range(bounds[word], bounds[word + 1]):
                symbols[used], origin[used] = ids[i], i
                used += 1
            symbols[used], origin[used] = GAP, i  # no word holds a gap
            used += search
    found = walk(nodes, levels, symbols[:used])
    for match in range(len(found)):
        start = found[match, START] = origin[found[match, START]]
        found[match, VALUE] = entries[found[match, VALUE], route[1, eras[start]]]
    return found


@pinned
@compiled
def merge_words(
    bounds: Offsets, gaps: Gaps, known: Codes, trusted: Array, own: Codes, search: bool
) -> tuple[Offsets, Offsets]:
    """Starts and ends of the cut's words and the matches, ordered by start and then by end.

    Search keeps the matches inside one word. All-words mode keeps every match, and drops the
    single characters that one covers.
    """
    size = bounds[-1]
    # For each start, a bit for each length up to 63; only the cut's own words are longer.
    lengths, word_end = np.zeros(size, np.int64), np.empty(size, np.int32)
    for word in range(len(bounds) - 1):
        for i in range(bounds[word], bounds[word + 1]):
            word_end[i] = bounds[word + 1]
    for found, is_own in ((known, False), (own, True)):
        for match in range(len(found)):
            start: Index = np.int64(found[match, START])
            length: Index = np.int64(found[match, LENGTH])
            if not (found[match, VALUE] and 1 < length < 63):
                continue
            if gaps[start] == JOIN or gaps[start + length] == JOIN:
                continue
            if is_own and found[match, VALUE] >= FORBIDDEN:
                lengths[start] &= ~(1 << length)
            elif (is_own or trusted[found[match, VALUE]]) and (
                not search or start + length <= word_end[start]
            ):
                lengths[start] |= 1 << length
    room = len(bounds) + len(known) + len(own)
    starts, ends = np.empty(room, np.int32), np.empty(room, np.int32)
    count = covered = 0
    for start in range(size):
        own_end = word_end[start] if start == 0 or word_end[start - 1] == start else 0
        bits: Index = lengths[start]
        end: Index = start
        if not search and own_end == start + 1 and (bits or covered > start):
            own_end = 0
        while bits or own_end:
            end, bits = (end + 1, bits >> 1) if bits else (own_end, 0)
            if bits & 1 or end == own_end:
                starts[count], ends[count] = start, end
                count, covered = count + 1, max(covered, end)
                bits, own_end = bits & ~1, own_end * (end != own_end)
    return starts[:count], ends[:count]
