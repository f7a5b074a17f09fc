"""Weighing a user's preferred word against the words of the best cut that it would break."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import CUT, DICTIONARIES, JOIN, Array, Codes, Gaps, Index, Kinds, Route, Scores
from crosswise.base.bmes import B, E, M, S
from crosswise.kernel.jit import helper
from crosswise.kernel.trie import look_up
from crosswise.tables.layout import ABSENT, TRUSTED, TextTables
from crosswise.text.kinds import DIGIT, LETTER

_REACH = 4  # characters on each side of a gap whose tags may change with it
_NEVER = np.float32(-1e9)
Text = tuple[Codes, Kinds, Array]  # ids, kinds and eras
Span = tuple[Index, Index]


class Judge(NamedTuple):
    tables: TextTables
    route: Route
    transitions: Scores
    bonuses: Scores  # [whether the dictionary has the entry, whether it breaks a real word, its length - 2]


@helper
def _allowed(gaps: Gaps, gap: Index, joined: float, cut: float) -> tuple[Index, Index]:
    return _NEVER if gaps[gap] & CUT else joined, _NEVER if gaps[gap] == JOIN else cut


@helper
def hold(scores: Scores, moves: Scores, gaps: Gaps, gap: Index) -> float:
    """How much better the best cut nearby is if it joins at a free gap than if it cuts there."""
    first, last = gap - 1, gap
    while first > gap - _REACH and not gaps[first] & CUT:
        first -= 1
    while last < gap + _REACH - 1 and not gaps[last + 1] & CUT:
        last += 1
    # The best score up to the gap, by the tag just before it.
    inside, starting = _allowed(gaps, first, 0.0, 0.0)
    b, s = starting + scores[first, B], starting + scores[first, S]
    m, e = inside + scores[first, M], inside + scores[first, E]
    for i in range(first + 1, gap):
        to_m, to_b = _allowed(
            gaps, i, max(b + moves[B, M], m + moves[M, M]), max(e + moves[E, B], s + moves[S, B])
        )
        to_e, to_s = _allowed(
            gaps, i, max(b + moves[B, E], m + moves[M, E]), max(e + moves[E, S], s + moves[S, S])
        )
        b, m, e, s = to_b + scores[i, B], to_m + scores[i, M], to_e + scores[i, E], to_s + scores[i, S]
    # The best score from the gap on, by the same tag.
    from_b = from_m = from_e = from_s = 0.0
    for i in range(last, gap - 1, -1):
        from_b, from_e = _allowed(gaps, i + 1, from_b, from_e)
        from_m, from_s = _allowed(gaps, i + 1, from_m, from_s)
        next_b, next_m = from_b + scores[i, B], from_m + scores[i, M]
        next_e, next_s = from_e + scores[i, E], from_s + scores[i, S]
        from_b = max(moves[B, M] + next_m, moves[B, E] + next_e)
        from_m = max(moves[M, M] + next_m, moves[M, E] + next_e)
        from_e = max(moves[E, B] + next_b, moves[E, S] + next_s)
        from_s = max(moves[S, B] + next_b, moves[S, S] + next_s)
    return max(b + from_b, m + from_m) - max(e + from_e, s + from_s)


@helper
def _standing(judge: Judge, text: Text, span: Span) -> Index:
    """In its era's dictionary."""
    (ids, _, eras), (start, end), tables = text, span, judge.tables
    entry = look_up(tables.nodes, tables.levels, ids, start, end)
    return tables.standing[judge.route[DICTIONARIES, eras[start]], entry]


@helper
def outweighs(
    judge: Judge, text: Text, entry: Span, broken: Span, gap: Index, held: float, listed: bool
) -> bool:
    """Whether an entry may cut the word `broken`, which is `held` at `gap` and may be `listed` too."""
    (start, end), (first, last) = entry, broken
    bonuses, size = judge.bonuses, min(end - start - 2, judge.bonuses.shape[2] - 1)
    if held >= max(bonuses[0, 0, size], bonuses[0, 1, size], bonuses[1, 0, size], bonuses[1, 1, size]):
        return False  # which spares most lookups
    # To the dictionary all digits and all letters look alike, so it knows nothing of 2004 or Nova.
    has_han = False
    for i in range(start, end):
        has_han |= not text[1][i] & (LETTER | DIGIT)
    known = has_han and _standing(judge, text, entry) != ABSENT
    real = listed or (has_han and _standing(judge, text, broken) >= TRUSTED)
    # An entry that takes only the edge of a word, and leaves a word behind, breaks little. If the model
    # knew the entry, it must also have made no word of the entry's other part.
    rest = (first, gap) if gap == start else (gap, last)
    if real and rest[1] - rest[0] > 1 and (start < first or end > last):
        other = (start, first) if start < first else (last, end)
        if not known or _standing(judge, text, other) < TRUSTED:
            real = _standing(judge, text, rest) < TRUSTED
    return held < bonuses[int(known), int(real), size]
