"""From tag scores to words: the best cut, and the chances of all cuts."""

from typing import NamedTuple

from crosswise.base.arrays import Array, Codes, Gaps, Kinds, Offsets, Scores
from crosswise.kernel import chances
from crosswise.kernel.viterbi import viterbi


class Scored(NamedTuple):
    """A text with what each stage before decoding made of it."""

    text: str
    codes: Codes  # [characters]: code points
    ids: Codes  # [characters]: folded, in the model's vocabulary
    kinds: Kinds  # [characters]
    gaps: Gaps  # [characters + 1]: as the rules leave them
    evidence: Scores | None  # [characters, eras]: era logits, unless the era was given
    eras: Array  # [characters]
    scores: Scores  # [characters, tags]
    transitions: Scores  # [tag, next tag]


class Reading(NamedTuple):
    """The fields of `Scored`, and its best cut."""

    text: str
    codes: Codes
    ids: Codes
    kinds: Kinds
    gaps: Gaps
    evidence: Scores | None
    eras: Array
    scores: Scores
    transitions: Scores
    constraints: Gaps  # `gaps`, with what a user's words add
    bounds: Offsets  # [words + 1]: from 0 to the text's length


def decode(scored: Scored) -> Reading:
    bounds = viterbi(scored.scores, scored.transitions, scored.gaps)
    return tuple.__new__(Reading, (*scored, scored.gaps, bounds))


def cut_chances(reading: Reading) -> Scores:
    """[characters + 1]: the chance of a cut before each character, and at the end."""
    chain = chances.forward_backward(reading.scores, reading.transitions, reading.constraints)
    return chances.of_cuts(chain, reading.constraints)


def word_chances(reading: Reading, starts: Offsets, ends: Offsets) -> Scores:
    """For each token, the chance that it is one word."""
    chain = chances.forward_backward(reading.scores, reading.transitions, reading.constraints)
    return chances.of_words(chain, reading.constraints, starts, ends)
