"""The network's compiled twin: encoder, memory and tag scores, a block at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from crosswise.base.arrays import Array, Codes, Index, Route, Scores
from crosswise.base.cache import Arrays
from crosswise.dictionary.facts import PLACE_OF
from crosswise.dictionary.table import MAX_WORD_LENGTH
from crosswise.kernel.jit import compiled, helper, pinned
from crosswise.kernel.trie import AHEAD, EXTRA, LENGTH, START, VALUE, put_match, walk_on, walk_pairs
from crosswise.kernel.vectors import (
    EIGHT,
    FOUR,
    as_float,
    as_int16,
    exp2,
    load,
    load_halves,
    prefetch,
    relu,
    store,
    total,
    totals,
)
from crosswise.model.vocabulary import GAP
from crosswise.tables import network as layout
from crosswise.tables.entries import ENTRY_SIZE, PAIR_ERAS, PAIR_ROW, WORD_ROW
from crosswise.tables.network import CHARACTER_TAPS, ERA_UNIT, FIRST_HEAD, HEAD_ROWS, PAIR_TAPS, SCALARS

BLOCK = 256  # characters whose vectors stay in the processor's cache between stages
MARGIN = 2  # gaps before the text, which the convolution reads
# The rows of an encoded text. The last three describe the pair that starts at each character.
IDS, ENTRIES, OPEN_NODES, PAIR_ROWS = range(4)
Width = tuple[int, ...]


@pinned
@compiled
def _encode(
    ids: Codes, detect: bool, nodes: Codes, levels: Codes, entries: Codes, character_eras: Scores
) -> tuple[Codes, Scores]:
    """Look up every pair, and if asked give the era logits."""
    size, padded = len(ids), len(ids) + 2 * MARGIN
    encoded = np.empty((4, padded + AHEAD), np.uint32)
    for i in range(padded + AHEAD):
        encoded[IDS, i] = ids[i - MARGIN] if MARGIN <= i < size + MARGIN else GAP
    for i in range(padded - 1, padded + AHEAD):
        encoded[ENTRIES, i] = encoded[PAIR_ROWS, i] = 0
    found = encoded[ENTRIES]
    walk_pairs(nodes, levels, encoded[IDS, :padded], found, encoded[OPEN_NODES])
    evidence = np.empty((size * detect, 4), np.float32)
    for i in range(min(AHEAD, padded)):
        prefetch(entries, found[i], EIGHT, 1)
    for i in range(padded):
        prefetch(entries, found[i + AHEAD], EIGHT, 1)
        encoded[PAIR_ROWS, i] = entries[found[i], PAIR_ROW]
        if MARGIN <= i < len(evidence) + MARGIN:
            of_pair = as_float(load_halves(entries, found[i] * ENTRY_SIZE + PAIR_ERAS)) * ERA_UNIT
            store(evidence, i - MARGIN, of_pair + load(character_eras, encoded[IDS, i], FOUR))
    return encoded, evidence


@helper
def _convolve(
    characters: Array, pairs: Array, step: Index, ids: Codes, rows: Codes, i: int, width: Width
) -> Array:
    """The encoder at character i."""
    at = np.uint64(i)
    far_left, left, own = ids[at], ids[at + np.uint64(1)], ids[at + np.uint64(2)]
    right, far_right = ids[at + np.uint64(3)], ids[at + np.uint64(4)]
    prefetch(pairs, rows[at + np.uint64(AHEAD)] * PAIR_TAPS, width, PAIR_TAPS)
    before = as_int16(load(pairs, rows[at + np.uint64(1)] * PAIR_TAPS, width))
    after = as_int16(load(pairs, rows[at + np.uint64(2)] * PAIR_TAPS + 1, width))
    return (
        load(characters, far_left * CHARACTER_TAPS, width) * (left != GAP)
        + load(characters, left * CHARACTER_TAPS + 1, width)
        + load(characters, own * CHARACTER_TAPS + 2, width)
        + load(characters, right * CHARACTER_TAPS + 3, width)
        + load(characters, far_right * CHARACTER_TAPS + 4, width) * (right != GAP)
        + (before + after) * step
    )


@helper
def _candidates(
    encoded: Codes,
    first: int,
    eras: Array,
    route: Codes,
    nodes: Codes,
    levels: Codes,
    entries: Codes,
    first_rows: Codes,
) -> Codes:
    """The words of two or more in the characters from `first` that have these eras.

    A match's value is its first row of facts, and its spare is its own embedding.
    """
    size, at, classes = len(eras), first + MARGIN, levels[0, 1]
    found = np.empty((size, 4), np.uint32)
    ids, open_nodes = encoded[IDS, at : at + size], encoded[OPEN_NODES, at : at + size]
    longer = walk_on(nodes, levels, ids, open_nodes, found, np.uint64(0))
    for match in range(len(longer)):
        prefetch(entries, longer[match, VALUE], EIGHT, 1)
    kept, count, pairs = np.empty((size + len(longer), 4), np.uint32), np.uint64(0), encoded[ENTRIES, at:]
    for match in range(size - 1 + len(longer)):
        if match < size - 1:
            start, length, entry = np.uint32(match), np.uint32(2), pairs[match]
        else:
            other = np.uint64(match - size + 1)
            start, length, entry = longer[other, START], longer[other, LENGTH], longer[other, VALUE]
        era = eras[start]
        kept[count, EXTRA] = entries[entry, WORD_ROW]
        count = put_match(kept, count, start, length, entries[entry, route[1, era]])
    for match in range(count):
        kept[match, VALUE] = first_rows[route[0, eras[kept[match, START]]], classes + kept[match, VALUE]]
    return kept[:count]


@helper
def _attention(state: Array, key: Array, key_unit: float, row: Index) -> float:
    """exp(h·key), or 0 for the row of facts that means no candidate."""
    return exp2(total(state * key) * key_unit) * np.float32(row != 0)


@helper
def _fetch(found: Codes, match: Index, words: Array, facts: Array, width: Width) -> None:
    prefetch(words, found[match, EXTRA], width, 1)
    prefetch(facts, 2 * found[match, VALUE], width, 4)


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
    """Add each candidate's value, weighted by its attention, to the characters that it covers."""
    key_unit = constants[SCALARS, layout.KEY_UNIT]
    for match in range(len(found)):
        _fetch(found, np.uint64(min(match + 8, len(found) - 1)), words, facts, width)
        start, length = found[match, START] - shift, found[match, LENGTH]
        own = as_float(load(words, found[match, EXTRA], width))
        first_row = found[match, VALUE] - PLACE_OF[length, 0]
        for i in range(max(start, 0), min(start + length, len(weights))):
            place = PLACE_OF[length, np.uint64(i - start)]
            row = 2 * (first_row + place)
            key = as_float(load(facts, row, width)) + own
            value = as_float(load(facts, row + 1, width)) + load(constants, place, width) * own
            weight = _attention(load(h, i, width), key, key_unit, found[match, VALUE])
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
    entries: Codes,
    first_rows: Codes,
    characters: Array,
    pairs: Array,
    words: Array,
    facts: Array,
    constants: Scores,
    width: Width,
) -> Scores:
    size, ids, rows, cells = len(eras), encoded[IDS], encoded[PAIR_ROWS], route[0]
    step, h_unit = np.int16(constants[SCALARS, layout.PAIR_STEP]), constants[SCALARS, layout.H_UNIT]
    key_unit, value_unit = constants[SCALARS, layout.KEY_UNIT], constants[SCALARS, layout.VALUE_UNIT]
    concatenated = constants[SCALARS, layout.CONCATENATED]
    scores = np.empty((size, 4), np.float32)
    h, o = _aligned(min(size, BLOCK), width), _aligned(min(size, BLOCK), width)
    for i in range(min(AHEAD, size + MARGIN)):
        prefetch(pairs, rows[i] * PAIR_TAPS, width, PAIR_TAPS)
        prefetch(characters, ids[i] * CHARACTER_TAPS, width, CHARACTER_TAPS)
    for start in range(0, size, BLOCK):
        count = min(BLOCK, size - start)
        weights, singles = np.empty(count, np.float32), np.empty(count, np.uint32)
        for i in range(count):
            at = np.uint64(start + i)
            singles[i] = 2 * first_rows[cells[eras[at]], ids[at + np.uint64(MARGIN)]]
            prefetch(facts, singles[i], width, 2)
        # Words that reach in from the neighbouring blocks count too.
        first, last = max(0, start - MAX_WORD_LENGTH), min(size, start + count + MAX_WORD_LENGTH)
        found = _candidates(encoded, first, eras[first:last], route, nodes, levels, entries, first_rows)
        for match in range(min(8, len(found))):
            _fetch(found, match, words, facts, width)

        for i in range(count):
            state = as_float(_convolve(characters, pairs, step, ids, rows, start + i, width)) * h_unit
            weight = _attention(state, as_float(load(facts, singles[i], width)), key_unit, singles[i])
            store(h, i, state)
            store(o, i, as_float(load(facts, singles[i] + 1, width)) * weight)
            weights[i] = weight + np.float32(1)  # with the "no word" key
        _remember(found, start - first, h, o, weights, words, facts, constants, width)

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
        self._score = pinned(_score)  # for this model's width
        self.transitions = tables["transitions"].copy()
        trie = tables["nodes"], tables["levels"], tables["entries"]
        network = (
            tables[name] for name in ("first_rows", "characters", "pairs", "words", "facts", "constants")
        )
        self._encoder: tuple[Any, ...] = (*trie, tables["character_eras"])
        self._network: tuple[Any, ...] = (*trie, *network, (0,) * (tables["words"].shape[1] // 4))

    def encode(self, ids: Codes, detect: bool) -> tuple[Codes, Scores | None]:
        encoded, evidence = _encode(ids, detect, *self._encoder)
        return encoded, evidence if detect else None

    def scores(self, encoded: Codes, eras: Array, route: Route) -> Scores:
        return self._score(encoded, eras, route, *self._network)

    def scores_by_route(self, encoded: Codes, eras: Array, routes: Sequence[Route]) -> list[Scores]:
        return [self.scores(encoded, eras, route) for route in routes]
