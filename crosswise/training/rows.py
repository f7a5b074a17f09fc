"""Cutting sentences into rows that an encoder can take."""

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Codes, Flags
from crosswise.corpus.sentence import Run
from crosswise.text.codes import to_codes
from crosswise.text.kinds import PAUSE, kind_table

NEWLINE = ord("\n")


def is_punctuation(codes: Codes) -> Flags:
    return (kind_table()[codes] & PAUSE != 0) | np.isin(codes, to_codes("《》〈〉"))


def _with_marks_apart(run: Run) -> tuple[Run, Flags]:
    """The run, with its punctuation cut off where that was unknown, and which characters are such marks."""
    marks = is_punctuation(run.codes) & (run.gaps != JOIN) & (np.roll(run.gaps, -1) != JOIN)
    return run._replace(gaps=np.where(marks | np.roll(marks, 1), np.uint8(CUT), run.gaps)), marks


def in_rows(run: Run, longest: int, unpunctuated: float, rng: np.random.Generator) -> Run:
    """Line feeds after at most `longest` characters, and a share of the sentences without their marks."""
    run, marks = _with_marks_apart(run)
    sentence = np.cumsum(run.codes == NEWLINE, dtype=np.int32)
    kept = ~(marks & (rng.random(sentence[-1] + 1) < unpunctuated)[sentence])
    (codes, gaps, doubts, complete), marks = (own[kept] for own in run), marks[kept]

    places = np.arange(len(codes), dtype=np.int32)
    last_word, last_pause = (np.maximum.accumulate(places * own) for own in (gaps == CUT, np.roll(marks, 1)))
    breaks, start = [], 0
    for end in np.flatnonzero(codes == NEWLINE).tolist():
        while end - start > longest:
            pause, word = int(last_pause[start + longest]), int(last_word[start + longest])
            start = pause if pause > start + longest // 3 else word if word > start else start + longest
            breaks.append(start)
        start = end + 1
    gaps[breaks], doubts[breaks] = CUT, 0
    return Run(
        np.insert(codes, breaks, NEWLINE),
        np.insert(gaps, breaks, CUT),
        np.insert(doubts, breaks, 0),
        np.insert(complete, breaks, False),
    )
