"""The stages of `pipeline/pipeline.py` in one call, since for a short line calls cost more than work.

Numba compiles a function apart for each argument that is None, and leaves out the code that uses it.
"""

from typing import Any, NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes, Route
from crosswise.kernel.characters import read_characters
from crosswise.kernel.encoding import encode
from crosswise.kernel.jit import compiled_with_gil, helper, routine
from crosswise.kernel.memory import empty, zeros
from crosswise.kernel.modes import overlapping_words
from crosswise.kernel.objects import Address, address_of, as_result, clear_error, copy_codes, string_length
from crosswise.kernel.rules import apply_rules
from crosswise.kernel.scorer import score
from crosswise.kernel.spans import follow_eras
from crosswise.kernel.strings import word_keys, word_list
from crosswise.kernel.user_index import UserIndex, find_entries
from crosswise.kernel.viterbi import viterbi
from crosswise.kernel.wishes import grant
from crosswise.tables.eras import EraTables
from crosswise.tables.layout import Tables

SHORT = 1000  # characters; other threads must wait for this call, but not for the separate stages
_LINE_FEED = ord("\n")


class Setup(NamedTuple):
    tables: Tables
    prices: EraTables
    route: Route
    detect: bool
    era: int  # unless it is detected
    has_context: bool


@helper
def short_codes(setup: Setup, text: Address) -> Codes:
    """The code points of a short string; none for any other object, or where lines would sway each other."""
    size = string_length(text)
    if size < 0:
        clear_error()
    codes = empty(size if 0 < size <= SHORT else 0, np.uint32)
    if len(codes):
        copy_codes(text, codes.ctypes.data, size, 0)
    has_lines = False
    for i in range(len(codes)):
        has_lines |= codes[i] == _LINE_FEED
    return codes[: 0 if has_lines and setup.has_context else len(codes)]


@routine
def read_codes(setup: Setup, codes: Codes) -> tuple[Array, ...]:
    tables = setup.tables
    ids, kinds, gaps, needs_rules = read_characters(codes, tables.text.id_of, tables.text.kind_of)
    if needs_rules:
        apply_rules(codes, kinds, gaps, needs_rules)
    encoded, evidence = encode(tables, ids, setup.detect)
    if setup.detect:
        eras = follow_eras(setup.prices, evidence, kinds, gaps, setup.prices.level)
    else:
        eras = empty(len(ids), np.uint8)
        eras[:] = setup.era
    scores = score(tables, encoded, gaps, eras, setup.route)
    return ids, kinds, gaps, evidence, eras, scores, viterbi(scores, tables.network.transitions, gaps)


@compiled_with_gil
def read_short(setup: Setup, text: Address) -> tuple[Codes, tuple[Array, ...]] | None:
    """The arrays of a `Reading`."""
    codes = short_codes(setup, text)
    return (codes, read_codes(setup, codes)) if len(codes) else None


@compiled_with_gil
def cut_short(setup: Setup, index: UserIndex | None, search: bool | None, text: Any, kept: Address) -> Any:
    """A list of words, or None. `search` is None for the best cut alone, and False for all words."""
    codes = short_codes(setup, address_of(text))
    if not len(codes):
        return as_result(0)
    ids, kinds, gaps, _, eras, scores, bounds = read_codes(setup, codes)
    if index is not None:
        own = find_entries(index, codes)
        bounds = grant(index.judge, own, ids, kinds, eras, scores, gaps, bounds)[0]
    elif search is not None:
        own = zeros((0, 4), np.uint32)
    if search is None:
        starts, ends = bounds[:-1], bounds[1:]
    else:
        starts, ends = overlapping_words(
            setup.tables.text, setup.route, ids, kinds, gaps, eras, bounds, own, search
        )
    keys = word_keys(codes, starts, ends, kept)
    return as_result(word_list(address_of(text), keys, starts, ends, 0, len(keys), kept))
