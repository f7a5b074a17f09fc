"""The four tags: a character begins, is in the middle of, ends, or singly is a word."""

import numpy as np

B, M, E, S = range(4)
TAGS = 4
IMPOSSIBLE = -1e4

LEGAL = np.zeros((TAGS, TAGS), bool)  # [previous, next]
LEGAL[np.ix_([B, M], [M, E])] = LEGAL[np.ix_([E, S], [B, S])] = True
