"""The first stage: each character's id and kind, and the gaps that kinds alone decide."""

import numpy as np

from crosswise.base.arrays import CUT, FREE, JOIN, UNSEEN_CUT, Codes, Gaps, Kinds
from crosswise.kernel.jit import compiled, helper
from crosswise.text.kinds import (
    ALONE,
    CONNECTOR,
    DIGIT,
    EXTENDER,
    LETTER,
    NOTATION,
    PAUSE,
    SIGN,
    SPACE,
    SYMBOL,
)

_RULED = LETTER | DIGIT | CONNECTOR | EXTENDER | ALONE | SPACE


@helper
def _parted(before: int, after: int) -> bool:
    """Whether a symbol or a sign on one side of a gap keeps it cut."""
    beside_han = not before & ~EXTENDER or not after & ~EXTENDER
    return (before ^ after) & SYMBOL != 0 or ((before | after) & SIGN != 0 and beside_han)


@compiled
def read_characters(codes: Codes, id_of: Codes, kind_of: Kinds) -> tuple[Codes, Kinds, Gaps, int]:
    """Ids, kinds and gaps, and which of CONNECTOR, EXTENDER and NOTATION call for further rules."""
    size = len(codes)
    ids, kinds = np.empty(size, np.uint32), np.empty(size, np.uint16)
    gaps = np.empty(size + 1, np.uint8)
    needs_rules, before = 0, SPACE
    for i in range(size):
        kind = kind_of[codes[i]]
        ids[i], kinds[i], gaps[i] = id_of[codes[i]], kind, FREE
        if (before | kind) & (SYMBOL | SIGN):
            gaps[i] = CUT if _parted(before, kind) else FREE
            needs_rules |= kind & NOTATION
        before = kind
    i = 0
    while i < size:
        kind, end = kinds[i], i + 1
        if kind & _RULED and not kind & PAUSE:
            apart = kind & (SPACE | ALONE) != 0
            if kind & (LETTER | DIGIT):
                letters, end = 0, i
                while (
                    end < size
                    and kinds[end] & (LETTER | DIGIT | EXTENDER)
                    and (end == i or not kinds[end] & ALONE)
                ):
                    # One or two plain letters may belong to a Chinese word, as in T恤 and 卡拉OK.
                    plain = codes[end] < 0x80 or 0xFF00 < codes[end] < 0xFF5F
                    letters += (kinds[end] & LETTER != 0) * (1 if plain else 3)
                    needs_rules |= kinds[end] & EXTENDER
                    if end > i:
                        gaps[end] = JOIN
                    end += 1
                apart = letters > 2 or (letters > 0 and end - i > 2)
                needs_rules |= kinds[end] & CONNECTOR if end < size else 0
            needs_rules |= kind & EXTENDER
            if apart:
                gaps[i] = gaps[end] = CUT
            if codes[i] == 10 and i > 0 and codes[i - 1] == 13:
                gaps[i] = UNSEEN_CUT
        i = end
    gaps[0] = gaps[size] = CUT
    return ids, kinds, gaps, needs_rules
