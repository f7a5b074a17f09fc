"""Picking out the little text that the rules' patterns must see, and applying their matches."""

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Codes, Gaps, Kinds, Offsets
from crosswise.kernel.jit import compiled
from crosswise.text.kinds import BREAK, CONNECTOR, DIGIT, EXTENDER, LETTER

_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF


@compiled
def token_stretches(codes: Codes, kinds: Kinds) -> tuple[Codes, Offsets]:
    """The stretches where punctuation follows a letter or digit, and each character's origin.

    Full-width forms are narrowed. Chinese punctuation is not, unless it follows such a form.
    """
    size = len(codes)
    text, origin = np.empty(2 * size, np.uint32), np.empty(2 * size, np.int32)
    kept = used = 0
    wanted = False
    for i in range(size + 1):
        if used == kept and i < size and not kinds[i] & (LETTER | DIGIT):
            continue  # a token starts with a letter or a digit
        inside = i < size and kinds[i] & (LETTER | DIGIT | CONNECTOR | EXTENDER) != 0
        code = codes[i] if inside else 10
        if 0xFF00 < code < 0xFF5F:
            chinese = code in (0xFF01, 0xFF08, 0xFF09, 0xFF0C, 0xFF1A, 0xFF1B, 0xFF1F)
            inside = not chinese or (used > kept and 0xFF00 < codes[i - 1] < 0xFF5F)
            code -= 0xFEE0
        if inside:
            # A last comma or full stop joins nothing, and English has one in every clause.
            trailing = code in (44, 46) and (i + 1 == size or not kinds[i + 1] & (LETTER | DIGIT | CONNECTOR))
            wanted |= used > kept and kinds[i] & CONNECTOR != 0 and not trailing
            text[used], origin[used] = code, i
            used += 1
        elif wanted:
            text[used], origin[used] = 10, i
            kept = used = used + 1
            wanted = False
        else:
            used = kept
    return text[:kept], origin[:kept]


@compiled
def cluster_stretches(codes: Codes, kinds: Kinds) -> tuple[Codes, Offsets]:
    """Marks and joiners with their neighbours, and each character's origin."""
    size = len(codes)
    text, origin = np.empty(2 * size, np.uint32), np.empty(2 * size, np.int32)
    used = flag_letters = 0
    for i in range(size):
        # `regex` counts a row of flags from its start for each one, so each gets its own stretch.
        flag_letters = flag_letters + 1 if _FIRST_FLAG_LETTER <= codes[i] <= _LAST_FLAG_LETTER else 0
        if (kinds[max(i - 1, 0)] | kinds[i] | kinds[min(i + 1, size - 1)]) & EXTENDER:
            if used and (origin[used - 1] != i - 1 or (flag_letters > 1 and flag_letters % 2)):
                text[used], origin[used] = 0, i  # a control character ends any cluster
                used += 1
            text[used], origin[used] = 0 if kinds[i] & BREAK else codes[i], i
            used += 1
    return text[:used], origin[:used]


@compiled
def join_matches(gaps: Gaps, kinds: Kinds, origin: Offsets, spans: Offsets, clusters: bool) -> None:
    for at in range(0, len(spans), 2):
        start, end = origin[spans[at]], origin[spans[at + 1] - 1] + 1
        if clusters:
            if end - start > 1 and gaps[start + 1] == CUT and gaps[end] != JOIN:
                gaps[end] = CUT  # an emoji's modifiers stand apart with it
        else:
            letters = 0
            for i in range(start, end):
                letters += kinds[i] & LETTER != 0
            if letters:  # what follows a number is left to the model
                gaps[start] = JOIN if gaps[start] == JOIN else CUT
                gaps[end] = JOIN if gaps[end] == JOIN else CUT
        for i in range(start + 1, end):
            gaps[i] = JOIN
