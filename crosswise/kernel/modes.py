"""Search and all-words modes: the dictionary words that the best cut leaves out."""

import numpy as np

from crosswise.base.arrays import DICTIONARIES, JOIN, Array, Codes, Gaps, Index, Kinds, Offsets, Route
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.memory import empty, zeros
from crosswise.kernel.trie import LENGTH, START, VALUE, walk
from crosswise.kernel.wishes import FORBIDDEN
from crosswise.model.vocabulary import GAP
from crosswise.tables.layout import COMMON, LISTED, TRUSTED, TextTables
from crosswise.text.kinds import CONNECTOR, DIGIT, LETTER


@helper
def _dictionary_words(
    tables: TextTables, ids: Codes, eras: Array, route: Route, bounds: Offsets, search: bool
) -> Codes:
    """Matches, with their standing in their era's dictionary; for search, only inside long words."""
    symbols, origin = empty(2 * len(ids), np.uint32), empty(2 * len(ids), np.uint32)
    used = 0
    for word in range(len(bounds) - 1):
        if not search or bounds[word + 1] - bounds[word] > 2:
            for i in range(bounds[word], bounds[word + 1]):
                symbols[used], origin[used] = ids[i], i
                used += 1
            symbols[used], origin[used] = GAP, i  # no word holds a gap
            used += search
    found = walk(tables.nodes, tables.levels, symbols[:used])
    for match in range(len(found)):
        start = found[match, START] = origin[found[match, START]]
        found[match, VALUE] = tables.standing[route[DICTIONARIES, eras[start]], found[match, VALUE]]
    if search:
        _drop_accidents(found, len(ids))
    return found


@helper
def _drop_accidents(found: Codes, size: int) -> None:
    """A rare word that crosses a common one is there by chance, as 游者 is in 旅游者."""
    # For each gap: the least that a common word over it reaches forward, and backward.
    ahead, behind = empty(size + 1, np.uint8), empty(size + 1, np.uint8)
    ahead[:] = behind[:] = 255
    for match in range(len(found)):
        if found[match, VALUE] == COMMON:
            start, length = np.int64(found[match, START]), np.int64(found[match, LENGTH])
            for inside in range(1, length):
                ahead[start + inside] = min(ahead[start + inside], length - inside)
                behind[start + inside] = min(behind[start + inside], inside)
    for match in range(len(found)):
        start, length = np.int64(found[match, START]), np.int64(found[match, LENGTH])
        if found[match, VALUE] == TRUSTED and min(ahead[start], behind[start + length]) < length:
            found[match, VALUE] = LISTED


@helper
def _may_end(kinds: Kinds, gaps: Gaps, gap: Index, is_own: bool) -> bool:
    """A user's word may also end where letters meet digits or punctuation, as in Nova15 and Nova-15."""
    if gaps[gap] != JOIN:
        return True
    before, after = kinds[gap - 1], kinds[gap]
    return is_own and (before ^ after) & LETTER != 0 and (before | after) & (DIGIT | CONNECTOR) != 0


@compiled
def overlapping_words(
    tables: TextTables,
    route: Route,
    ids: Codes,
    kinds: Kinds,
    gaps: Gaps,
    eras: Array,
    bounds: Offsets,
    own: Codes,
    search: bool,
) -> tuple[Offsets, Offsets]:
    """Starts and ends of the cut's words and the matches, ordered by start and then by end.

    Search keeps the matches inside one word. All-words mode keeps every match, and drops the
    single characters that one covers.
    """
    size, known = bounds[-1], _dictionary_words(tables, ids, eras, route, bounds, search)
    # For each start, a bit for each length up to 63; only the cut's own words are longer.
    lengths, word_end = zeros(size, np.int64), empty(size, np.int32)
    for word in range(len(bounds) - 1):
        for i in range(bounds[word], bounds[word + 1]):
            word_end[i] = bounds[word + 1]
    for found, is_own in ((known, False), (own, True)):
        for match in range(len(found)):
            start: Index = np.int64(found[match, START])
            length: Index = np.int64(found[match, LENGTH])
            if not (found[match, VALUE] and 1 < length < 63):
                continue
            if not (_may_end(kinds, gaps, start, is_own) and _may_end(kinds, gaps, start + length, is_own)):
                continue
            if is_own and found[match, VALUE] >= FORBIDDEN:
                lengths[start] &= ~(1 << length)
            elif (is_own or found[match, VALUE] >= TRUSTED) and (
                not search or start + length <= word_end[start]
            ):
                lengths[start] |= 1 << length
    room = len(bounds) + len(known) + len(own)
    starts, ends = empty(room, np.int32), empty(room, np.int32)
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
