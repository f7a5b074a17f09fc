"""The first stage: each character's id and kind, and the gaps that kinds alone decide."""

import numpy as np

from crosswise.base.arrays import CUT, FREE, JOIN, UNSEEN_CUT, Codes, Gaps, Kinds
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.memory import empty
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
    beside_han = (before & ~EXTENDER == 0) | (after & ~EXTENDER == 0)
    return ((before ^ after) & SYMBOL != 0) | (((before | after) & SIGN != 0) & beside_han)


@compiled
def read_characters(codes: Codes, id_of: Codes, kind_of: Kinds) -> tuple[Codes, Kinds, Gaps, int]:
    """Ids, kinds and gaps, and which of CONNECTOR, EXTENDER and NOTATION call for further rules."""
    size = len(codes)
    ids, kinds, gaps = empty(size, np.uint32), empty(size, np.uint16), empty(size + 1, np.uint8)
    needs_rules = 0
    for i in range(size):
        ids[i], kinds[i] = id_of[codes[i]], kind_of[codes[i]]
        needs_rules |= kinds[i] & NOTATION
    for i in range(size - 1):
        gaps[i + 1] = CUT if _parted(kinds[i], kinds[i + 1]) else FREE
    i = 0
    while i < size:
        kind, end = kinds[np.uint64(i)], i + 1
        if (kind & _RULED) * (kind & PAUSE == 0):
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
