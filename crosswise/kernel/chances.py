"""Forward-backward, over the same paths as Viterbi.

A tag is the gap before a character and the gap after it, so the paths form a chain. The result is that
chain's own chances: [characters, 2, tags], of each tag (HERE), and of a cut after the next character given
each tag (NEXT_ENDS).
"""

import math

import numpy as np

from crosswise.base.arrays import CUT, JOIN, UNSEEN_CUT, Array, Gaps, Offsets, Scores
from crosswise.base.bmes import TAGS, B, E, M, S
from crosswise.kernel.jit import compiled, helper

HERE, NEXT_ENDS = range(2)
_LEAST = -60.0  # no legal tag is so unlikely that a forced path could vanish


@helper
def _successors(tag: int) -> tuple[int, int]:
    """The next tag if the word then goes on, and if it ends."""
    return (M, E) if tag <= M else (B, S)


@compiled
def forward_backward(scores: Scores, transitions: Scores, gaps: Gaps) -> Array:
    size = len(scores)
    chain = np.empty((size, 2, TAGS), np.float64)
    moves, own, rest = np.empty((TAGS, TAGS)), np.empty(TAGS), np.empty(TAGS)
    for tag in range(TAGS):
        for following in range(TAGS):
            moves[tag, following] = math.exp(max(transitions[tag, following], _LEAST))
        rest[tag] = moves[tag, S] * (tag >= E)  # the text lies between two S
    first_ends = 0.0
    for i in range(size - 1, -1, -1):
        top = max(scores[i, B], scores[i, M], scores[i, E], scores[i, S])
        for tag in range(TAGS):
            barred = gaps[i] == JOIN if tag in (B, S) else gaps[i] & CUT != 0
            own[tag] = 0.0 if barred else math.exp(max(scores[i, tag] - top, _LEAST)) * rest[tag]
        scale = 1 / (own[B] + own[M] + own[E] + own[S])
        for tag in range(TAGS):
            going_on, ending = _successors(tag)
            ends = moves[tag, ending] * own[ending] * scale
            rest[tag] = ends + moves[tag, going_on] * own[going_on] * scale
            first_ends = ends / rest[tag] if rest[tag] else 0.0  # last of all, after the leading S
            if i:
                chain[i - 1, NEXT_ENDS, tag] = first_ends
    own[B], own[M], own[E], own[S] = 1 - first_ends, 0.0, 0.0, first_ends
    for i in range(size):
        for tag in range(TAGS):
            chain[i, HERE, tag], own[tag] = own[tag], 0.0
        for tag in range(TAGS if i + 1 < size else 0):
            going_on, ending = _successors(tag)
            own[ending] += chain[i, HERE, tag] * chain[i, NEXT_ENDS, tag]
            own[going_on] += chain[i, HERE, tag] * (1 - chain[i, NEXT_ENDS, tag])
    return chain


@compiled
def of_cuts(chain: Array, gaps: Gaps) -> Scores:
    chances = np.empty(len(gaps), np.float32)
    for i in range(len(chain)):
        chances[i] = (chain[i, HERE, B] + chain[i, HERE, S]) * (gaps[i] != UNSEEN_CUT)
    chances[len(chain)] = 1
    return chances


@compiled
def of_words(chain: Array, gaps: Gaps, starts: Offsets, ends: Offsets) -> Scores:
    chances = np.empty(len(starts), np.float32)
    for token in range(len(starts)):
        start, last = starts[token], ends[token] - 1
        tag = S if start == last or gaps[start + 1] == UNSEEN_CUT else B
        chance = chain[start, HERE, tag]
        for i in range(start + 1, last + 1):
            going_on, ending = _successors(tag)
            if i == last or gaps[i + 1] == UNSEEN_CUT:
                chance, tag = chance * chain[i - 1, NEXT_ENDS, tag], ending
            else:
                chance, tag = chance * (1 - chain[i - 1, NEXT_ENDS, tag]), going_on
        chances[token] = chance
    return chances
