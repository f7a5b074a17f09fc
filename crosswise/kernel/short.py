"""The stages of `pipeline/pipeline.py` in one call, since for a short line calls cost more than work."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes, Gaps, Kinds, Offsets, Route, Scores
from crosswise.kernel.characters import read_characters
from crosswise.kernel.jit import compiled_with_gil, helper
from crosswise.kernel.scorer import Tables, encode, score
from crosswise.kernel.spans import follow_eras
from crosswise.kernel.strings import code_points, put_words
from crosswise.kernel.viterbi import viterbi
from crosswise.tables.eras import EraTables

SHORT = 400  # characters; other threads must wait for this call, but not for the separate stages


class Setup(NamedTuple):
    tables: Tables
    prices: EraTables
    route: Route
    detect: bool
    era: int  # unless it is detected


@helper
def _decide(setup: Setup, ids: Codes, kinds: Kinds, gaps: Gaps) -> tuple[Scores, Array, Scores, Offsets]:
    tables = setup.tables
    encoded, evidence = encode(tables, ids, setup.detect)
    if setup.detect:
        eras = follow_eras(setup.prices, evidence, kinds, gaps, setup.prices.level)
    else:
        eras = np.full(len(ids), setup.era, np.uint8)
    scores = score(tables, encoded, eras, setup.route)
    return evidence, eras, scores, viterbi(scores, tables.network.transitions, gaps)


@compiled_with_gil
def read_short(setup: Setup, text: int, size: int) -> tuple[Array, ...] | None:
    """The arrays of a `Reading` for the string at address `text`, or None if it needs the rules."""
    codes, tables = code_points(text, size), setup.tables.text
    ids, kinds, gaps, needs_rules = read_characters(codes, tables.id_of, tables.kind_of)
    if needs_rules:
        return None
    evidence, eras, scores, bounds = _decide(setup, ids, kinds, gaps)
    return codes, ids, kinds, gaps, evidence, eras, scores, bounds


@compiled_with_gil
def cut_short(setup: Setup, text: int, size: int, result: int, kept: Array) -> None:
    """Make its words the first item of the list at address `result`, unless it needs the rules."""
    codes, tables = code_points(text, size), setup.tables.text
    ids, kinds, gaps, needs_rules = read_characters(codes, tables.id_of, tables.kind_of)
    if not needs_rules:
        bounds = _decide(setup, ids, kinds, gaps)[3]
        put_words(result, 0, text, codes, bounds[:-1], bounds[1:], kept)
