"""The network's compiled twin: encoder, memory and tag scores, a block at a time."""

from typing import Any

import numpy as np

from crosswise.dictionary.facts import PLACE_OF
from crosswise.dictionary.table import MAX_WORD_LENGTH
from crosswise.kernel import tables as layout
from crosswise.kernel.cache import Arrays
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.tables import CHARACTER_TAPS, FIRST_HEAD, HEAD_ROWS, PAIR_TAPS, SCALARS
from crosswise.kernel.trie import AHEAD, EXTRA, LENGTH, START, VALUE, era_symbols, home, probe, walk
from crosswise.kernel.vectors import (
    FOUR,
    as_float,
    as_int16,
    exp2,
    load,
    prefetch,
    relu,
    store,
    total,
    totals,
)
from crosswise.pipeline.characters import Array, Codes, Index, Scores
from crosswise.pipeline.pipeline import Route
from crosswise.vocabulary import GAP

BLOCK = 384  # characters whose vectors stay in the processor's cache between stages
Width = tuple[int, ...]


@helper
def _convolve(
    characters: Array, pairs: Array, step: Index, ids: Codes, rows: Codes, i: int, width: Width
) -> Array:
    """The encoder at character i, from `ids` and pair `rows` that have two gaps on each side."""
    at = np.uint64(i)
    far_left, left, own = ids[at], ids[at + np.uint64(1)], ids[at + np.uint64(2)]
    right, far_right = ids[at + np.uint64(3)], ids[at + np.uint64(4)]
    return (
        load(characters, far_left * CHARACTER_TAPS, width) * (left != GAP)
        + load(characters, left * CHARACTER_TAPS + 1, width)
        + load(characters, own * CHARACTER_TAPS + 2, width)
        + load(characters, right * CHARACTER_TAPS + 3, width)
        + load(characters, far_right * CHARACTER_TAPS + 4, width) * (right != GAP)
        + (
            as_int16(load(pairs, rows[at + np.uint64(1)] * PAIR_TAPS, width))
            + as_int16(load(pairs, rows[at + np.uint64(2)] * PAIR_TAPS + 1, width))
        )
        * step
    )


@compiled
def _encode(
    ids: Codes, detect: bool, nodes: Codes, levels: Codes, characters: Array, pairs: Array, unit: float
) -> tuple[Codes, Scores]:
    """The padded ids over the row of the pair that each starts, and if asked the era logits."""
    size = len(ids)
    encoded = np.empty((2, size + 4 + AHEAD), np.uint32)
    padded, rows = encoded[0], encoded[1]
    for i in range(size + 4 + AHEAD):
        padded[i], rows[i] = ids[i - 2] if 2 <= i < size + 2 else GAP, 0
    for i in range(size + 3):
        rows[i] = levels[1, 0] + home(padded[i], padded[i + 1], levels[1, 1])
    for i in range(min(AHEAD, size + 3)):
        prefetch(nodes, rows[i], FOUR, 1)
    for i in range(size + 3):
        prefetch(nodes, rows[i + AHEAD], FOUR, 1)
        rows[i] = nodes[probe(nodes, rows[i], padded[i], padded[i + 1]), VALUE]
    evidence = np.empty((size * detect, 4), np.float32)
    for i in range(size * detect):
        prefetch(pairs, rows[i + AHEAD] * PAIR_TAPS, FOUR, 1)
        store(evidence, i, as_float(_convolve(characters, pairs, 1, padded, rows, i, FOUR)) * unit)
    return encoded, evidence


@helper
def _remember(
    found: Codes,
    shift: int,
    h: Scores,
    o: Scores,
    weights: Scores,
    words: Array,
    facts: Array,
    constants: Scores,
    width: Width,
) -> None:
    """Add each candidate's value, weighted by exp(h·key), to the characters that it covers."""
    key_unit = constants[SCALARS, layout.KEY_UNIT]
    for match in range(len(found)):
        coming = min(match + 8, len(found) - 1)
        prefetch(words, found[coming, EXTRA], width, 1)
        prefetch(facts, 2 * found[coming, VALUE], width, 4)
        start, length = found[match, START] - shift, found[match, LENGTH]
        own = as_float(load(words, found[match, EXTRA], width))
        first_row = found[match, VALUE] - PLACE_OF[length, 0]
        for i in range(max(start, 0), min(start + length, len(weights))):
            place = PLACE_OF[length, np.uint64(i - start)]
            row = 2 * (first_row + place)
            key = as_float(load(facts, row, width)) + own
            value = as_float(load(facts, row + 1, width)) + load(constants, place, width) * own
            weight = exp2(total(load(h, i, width) * key) * key_unit)
            store(o, i, load(o, i, width) + value * weight)
            weights[np.uint64(i)] += weight


@helper
def _output(constants: Scores, row: int, a: Array, width: Width) -> Array:
    """Four scores: the four rows of weights from `row` on, each times a."""
    return totals(
        load(constants, row, width) * a,
        load(constants, row + 1, width) * a,
        load(constants, row + 2, width) * a,
        load(constants, row + 3, width) * a,
    )


@helper
def _aligned(rows: int, width: Width) -> Scores:
    """Room for vectors that each start a cache line."""
    room = np.empty(rows * 4 * len(width) + 16, np.float32)
    return room[-np.int64(room.ctypes.data) % 64 // 4 :]


@compiled
def _score(
    encoded: Codes,
    eras: Array,
    route: Codes,
    nodes: Codes,
    levels: Codes,
    first_rows: Codes,
    characters: Array,
    pairs: Array,
    words: Array,
    facts: Array,
    constants: Scores,
    width: Width,
) -> Scores:
    size, ids, rows, cells = len(eras), encoded[0], encoded[1], route[0]
    step, h_unit = np.int16(constants[SCALARS, layout.PAIR_STEP]), constants[SCALARS, layout.H_UNIT]
    value_unit, concatenated = constants[SCALARS, layout.VALUE_UNIT], constants[SCALARS, layout.CONCATENATED]
    scores = np.empty((size, 4), np.float32)
    h, o = _aligned(min(size, BLOCK), width), _aligned(min(size, BLOCK), width)
    for start in range(0, size, BLOCK):
        count = min(BLOCK, size - start)
        weights = np.empty(count, np.float32)
        for i in range(count):
            prefetch(pairs, rows[np.uint64(start + i + AHEAD)] * PAIR_TAPS, width, PAIR_TAPS)
            state = as_float(_convolve(characters, pairs, step, ids, rows, start + i, width)) * h_unit
            store(h, i, state)
            store(o, i, state * 0)
            weights[i] = 1  # the "no word" key

        # Words that reach in from the neighbouring blocks count too.
        first, last = max(0, start - MAX_WORD_LENGTH), min(size, start + count + MAX_WORD_LENGTH)
        found = walk(nodes, levels, era_symbols(ids[first + 2 : last + 2], eras[first:last], route[1]))
        kept = np.uint64(0)
        for match in range(len(found)):
            row = first_rows[cells[eras[np.uint64(first + found[match, START])]], found[match, VALUE]]
            store(found, kept, load(found, match, FOUR))
            found[kept, VALUE] = row
            kept += np.uint64(row != 0)
        _remember(found[:kept], start - first, h, o, weights, words, facts, constants, width)

        for i in range(count):
            head = FIRST_HEAD + HEAD_ROWS * cells[eras[np.uint64(start + i)]]
            state = load(h, i, width) + load(constants, head + layout.OFFSET, width)
            memory = load(o, i, width) * (value_unit / weights[i])
            tags = load(constants, (head + layout.BIAS) * len(width), FOUR)
            if concatenated:
                memory = relu(memory + load(constants, head + layout.MEMORY_OFFSET, width))
                tags = tags + _output(constants, head + layout.MEMORY_OUTPUT, memory, width)
            else:
                state = state + memory
            store(scores, start + i, tags + _output(constants, head + layout.OUTPUT, relu(state), width))
    return scores


class KernelScorer:
    def __init__(self, tables: Arrays) -> None:
        self.transitions = tables["transitions"].copy()
        encoder = ("pair_nodes", "pair_levels", "character_eras", "pair_eras")
        self._encoder: tuple[Any, ...] = (
            *(tables[name] for name in encoder),
            float(tables["era_constants"][0]),
        )
        network = ("nodes", "levels", "first_rows", "characters", "pairs", "words", "facts", "constants")
        self._network: tuple[Any, ...] = (
            *(tables[name] for name in network),
            (0,) * (tables["words"].shape[1] // 4),
        )

    def encode(self, ids: Codes, detect: bool) -> tuple[Codes, Scores]:
        return _encode(ids, detect, *self._encoder)

    def scores(self, encoded: Codes, eras: Array, route: Route) -> Scores:
        return _score(encoded, eras, route, *self._network)
