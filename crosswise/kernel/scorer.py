"""The network's compiled twin: encoder, memory and tag scores, a block at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import CELLS, DICTIONARIES, Array, Codes, Index, Route, Scores
from crosswise.base.bmes import TAGS
from crosswise.dictionary.facts import PLACE_OF
from crosswise.dictionary.table import MAX_WORD_LENGTH
from crosswise.kernel.binding import bind
from crosswise.kernel.jit import compiled, helper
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
from crosswise.tables import layout
from crosswise.tables.layout import (
    CHARACTER_TAPS,
    ENTRY_SIZE,
    ERA_UNIT,
    MEMORY,
    PAIR_ERAS,
    PAIR_ROW,
    PAIR_TAPS,
    STATE,
    WORD_ROW,
    NetworkTables,
    TextTables,
)

BLOCK = 256  # characters whose vectors stay in the processor's cache between stages
MARGIN = 2  # gaps before the text, which the convolution reads
# The rows of an encoded text. The last three describe the pair that starts at each character.
IDS, ENTRIES, OPEN_NODES, PAIR_ROWS = range(4)
_MATCHES_AHEAD = 8
Width = tuple[int, ...]


class Tables(NamedTuple):
    text: TextTables
    network: NetworkTables
    width: Width


@compiled
def encode(tables: Tables, ids: Codes, detect: bool) -> tuple[Codes, Scores]:
    """Look up every pair. The era logits are filled in only if `detect`."""
    entries, character_eras = tables.text.entries, tables.network.character_eras
    size, padded = len(ids), len(ids) + 2 * MARGIN
    encoded = np.empty((4, padded + AHEAD), np.uint32)
    for i in range(padded + AHEAD):
        encoded[IDS, i] = ids[i - MARGIN] if MARGIN <= i < size + MARGIN else GAP
    for i in range(padded - 1, padded + AHEAD):
        encoded[ENTRIES, i] = encoded[PAIR_ROWS, i] = 0
    found = encoded[ENTRIES]
    walk_pairs(tables.text.nodes, tables.text.levels, encoded[IDS, :padded], found, encoded[OPEN_NODES])
    evidence = np.empty((size, 4), np.float32)
    for i in range(min(AHEAD, padded)):
        prefetch(entries, found[i], EIGHT, 1)
    for i in range(padded):
        prefetch(entries, found[i + AHEAD], EIGHT, 1)
        encoded[PAIR_ROWS, i] = entries[found[i], PAIR_ROW]
        if detect and MARGIN <= i < size + MARGIN:
            of_pair = as_float(load_halves(entries, found[i] * ENTRY_SIZE + PAIR_ERAS)) * ERA_UNIT
            store(evidence, i - MARGIN, of_pair + load(character_eras, encoded[IDS, i], FOUR))
    return encoded, evidence


@helper
def _convolve(tables: Tables, ids: Codes, rows: Codes, i: int) -> Array:
    """The encoder's state at character i."""
    characters, pairs, width = tables.network.characters, tables.network.pairs, tables.width
    at = np.uint64(i)
    far_left, left, own = ids[at], ids[at + np.uint64(1)], ids[at + np.uint64(2)]
    right, far_right = ids[at + np.uint64(3)], ids[at + np.uint64(4)]
    prefetch(pairs, rows[at + np.uint64(AHEAD)] * PAIR_TAPS, width, PAIR_TAPS)
    before = as_int16(load(pairs, rows[at + np.uint64(1)] * PAIR_TAPS, width))
    after = as_int16(load(pairs, rows[at + np.uint64(2)] * PAIR_TAPS + 1, width))
    taps = (
        load(characters, far_left * CHARACTER_TAPS, width) * (left != GAP)
        + load(characters, left * CHARACTER_TAPS + 1, width)
        + load(characters, own * CHARACTER_TAPS + 2, width)
        + load(characters, right * CHARACTER_TAPS + 3, width)
        + load(characters, far_right * CHARACTER_TAPS + 4, width) * (right != GAP)
        + (before + after) * tables.network.pair_step
    )
    return as_float(taps) * tables.network.state_unit


@helper
def _candidates(tables: Tables, encoded: Codes, first: int, eras: Array, route: Route) -> Codes:
    """The words of two or more in the characters from `first` that have these eras.

    A match's VALUE is its first row of `facts`, and its EXTRA is its row of `words`.
    """
    entries, class_rows = tables.text.entries, tables.network.class_rows
    size, at = len(eras), first + MARGIN
    found = np.empty((size, 4), np.uint32)
    ids, open_nodes = encoded[IDS, at : at + size], encoded[OPEN_NODES, at : at + size]
    longer = walk_on(tables.text.nodes, tables.text.levels, ids, open_nodes, found, np.uint64(0))
    for match in range(len(longer)):
        prefetch(entries, longer[match, VALUE], EIGHT, 1)
    kept, count, pairs = np.empty((size + len(longer), 4), np.uint32), np.uint64(0), encoded[ENTRIES, at:]
    for match in range(size - 1 + len(longer)):
        if match < size - 1:
            start, length, entry = np.uint32(match), np.uint32(2), pairs[match]
        else:
            other = np.uint64(match - size + 1)
            start, length, entry = longer[other, START], longer[other, LENGTH], longer[other, VALUE]
        kept[count, EXTRA] = entries[entry, WORD_ROW]
        count = put_match(kept, count, start, length, entries[entry, route[DICTIONARIES, eras[start]]])
    for match in range(count):
        kept[match, VALUE] = class_rows[route[CELLS, eras[kept[match, START]]], kept[match, VALUE]]
    return kept[:count]


@helper
def _fact(tables: Tables, row: Index, part: int) -> Array:
    return as_float(load(tables.network.facts, 2 * row + part, tables.width))


@helper
def _attention(tables: Tables, state: Array, key: Array, row: Index) -> float:
    """exp(state·key), or 0 for the row of facts that means no candidate."""
    return exp2(total(state * key) * tables.network.key_unit) * np.float32(row != 0)


@helper
def _fetch(tables: Tables, found: Codes, match: Index) -> None:
    prefetch(tables.network.words, found[match, EXTRA], tables.width, 1)
    prefetch(tables.network.facts, 2 * found[match, VALUE], tables.width, 4)


@helper
def _remember(
    tables: Tables, found: Codes, shift: int, states: Scores, memories: Scores, weights: Scores
) -> None:
    """Add each candidate's value, weighted by its attention, to the characters that it covers."""
    width = tables.width
    for match in range(len(found)):
        _fetch(tables, found, np.uint64(min(match + _MATCHES_AHEAD, len(found) - 1)))
        start, length = found[match, START] - shift, found[match, LENGTH]
        own = as_float(load(tables.network.words, found[match, EXTRA], width))
        first_row = found[match, VALUE] - PLACE_OF[length, 0]
        for i in range(max(start, 0), min(start + length, len(weights))):
            place = PLACE_OF[length, np.uint64(i - start)]
            key = _fact(tables, first_row + place, layout.KEY) + own
            value = (
                _fact(tables, first_row + place, layout.VALUE)
                + load(tables.network.gates, place, width) * own
            )
            weight = _attention(tables, load(states, i, width), key, found[match, VALUE])
            store(memories, i, load(memories, i, width) + value * weight)
            weights[np.uint64(i)] += weight


@helper
def _output(tables: Tables, half: Index, hidden: Array) -> Array:
    """Four tag scores, through one half of a cell's outputs."""
    outputs, row, width = tables.network.outputs, half * TAGS, tables.width
    return totals(
        load(outputs, row, width) * hidden,
        load(outputs, row + 1, width) * hidden,
        load(outputs, row + 2, width) * hidden,
        load(outputs, row + 3, width) * hidden,
    )


@helper
def _tag_scores(tables: Tables, cell: Index, state: Array, memory: Array) -> Array:
    network, width = tables.network, tables.width
    state = state + load(network.offsets, 2 * cell + STATE, width)
    tags = load(network.biases, cell, FOUR)
    if network.concatenated:
        memory = relu(memory + load(network.offsets, 2 * cell + MEMORY, width))
        tags = tags + _output(tables, 2 * cell + MEMORY, memory)
    else:
        state = state + memory
    return tags + _output(tables, 2 * cell + STATE, relu(state))


@helper
def _aligned(rows: int, width: Width) -> Scores:
    """Room for vectors that each start a cache line."""
    room = np.empty(rows * 4 * len(width) + 16, np.float32)
    return room[-np.int64(room.ctypes.data) % 64 // 4 :]


@compiled
def score(tables: Tables, encoded: Codes, eras: Array, route: Route) -> Scores:
    """Tag scores [characters, tags]."""
    network, width = tables.network, tables.width
    size, ids, rows, cells = len(eras), encoded[IDS], encoded[PAIR_ROWS], route[CELLS]
    scores = np.empty((size, TAGS), np.float32)
    states, memories = _aligned(min(size, BLOCK), width), _aligned(min(size, BLOCK), width)
    for i in range(min(AHEAD, size + MARGIN)):
        prefetch(network.pairs, rows[i] * PAIR_TAPS, width, PAIR_TAPS)
        prefetch(network.characters, ids[i] * CHARACTER_TAPS, width, CHARACTER_TAPS)
    for start in range(0, size, BLOCK):
        # Find the candidates, and start fetching their facts.
        count = min(BLOCK, size - start)
        weights, singles = np.empty(count, np.float32), np.empty(count, np.uint32)
        for i in range(count):
            at = np.uint64(start + i)
            singles[i] = network.single_rows[cells[eras[at]], ids[at + np.uint64(MARGIN)]]
            prefetch(network.facts, 2 * singles[i], width, 2)
        # Words that reach in from the neighbouring blocks count too.
        first, last = max(0, start - MAX_WORD_LENGTH), min(size, start + count + MAX_WORD_LENGTH)
        found = _candidates(tables, encoded, first, eras[first:last], route)
        for match in range(min(_MATCHES_AHEAD, len(found))):
            _fetch(tables, found, match)

        # Each character attends to itself as a word, to "no word", and then to the longer words.
        for i in range(count):
            state = _convolve(tables, ids, rows, start + i)
            weight = _attention(tables, state, _fact(tables, singles[i], layout.KEY), singles[i])
            store(states, i, state)
            store(memories, i, _fact(tables, singles[i], layout.VALUE) * weight)
            weights[i] = weight + np.float32(1)
        _remember(tables, found, start - first, states, memories, weights)

        for i in range(count):
            memory = load(memories, i, width) * (network.value_unit / weights[i])
            cell = cells[eras[np.uint64(start + i)]]
            store(scores, start + i, _tag_scores(tables, cell, load(states, i, width), memory))
    return scores


class KernelScorer:
    def __init__(self, text: TextTables, network: NetworkTables) -> None:
        """Both must be bound."""
        self.tables = bind(Tables(text, network, width=(0,) * (network.words.shape[1] // 4)))
        self.transitions = network.transitions

    def encode(self, ids: Codes, detect: bool) -> tuple[Codes, Scores | None]:
        encoded, evidence = encode(self.tables, ids, detect)
        return encoded, evidence if detect else None

    def scores(self, encoded: Codes, eras: Array, route: Route) -> Scores:
        return score(self.tables, encoded, eras, route)

    def scores_by_route(self, encoded: Codes, eras: Array, routes: Sequence[Route]) -> list[Scores]:
        return [self.scores(encoded, eras, route) for route in routes]
