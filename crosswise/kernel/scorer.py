"""The network's compiled twin: encoder, memory and tag scores, a block at a time, in 16-bit integers.

Each step is a short loop with no branch, so that the processor works on many characters at once.
"""

from collections.abc import Sequence

import numpy as np

from crosswise.base.arrays import CELLS, Array, Codes, Gaps, Index, Route, Scores
from crosswise.base.bmes import TAGS
from crosswise.dictionary.table import MAX_WORD_LENGTH
from crosswise.kernel.binding import bind
from crosswise.kernel.candidates import list_undecided, long_candidates, short_candidates
from crosswise.kernel.encoding import BLOCK, IDS, PAIR_ROWS, encode, fetch_rows
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.memory import borrowed, scratch, zeros
from crosswise.kernel.vectors import (
    FOUR,
    as_float,
    as_int16,
    as_int32,
    exp2,
    load,
    products,
    relu,
    share,
    store,
    total,
    totals,
    where,
)
from crosswise.model.vocabulary import GAP
from crosswise.tables.layout import (
    ALONE,
    CHARACTER_TAPS,
    ENDING,
    KEY,
    PAIR_TAPS,
    REST,
    STARTING,
    STATE,
    VALUE,
    NetworkTables,
    Tables,
    TextTables,
)

_UNHEARD = np.float32(-1000)  # the logit of what is no candidate


@helper
def _convolve(tables: Tables, ids: Codes, rows: Codes, at: Index) -> Array:
    """The encoder's state at a character."""
    characters, pairs, width = tables.network.characters, tables.network.pairs, tables.width
    far_left, left, own = ids[at], ids[at + np.uint64(1)], ids[at + np.uint64(2)]
    right, far_right = ids[at + np.uint64(3)], ids[at + np.uint64(4)]
    before = as_int16(load(pairs, rows[at + np.uint64(1)] * PAIR_TAPS, width))
    after = as_int16(load(pairs, rows[at + np.uint64(2)] * PAIR_TAPS + 1, width))
    # Nothing is seen across a gap. The first row, the gap's own far tap, is zero for that.
    return (
        load(characters, (far_left * CHARACTER_TAPS + 1) * (left != GAP), width)
        + load(characters, left * CHARACTER_TAPS + 2, width)
        + load(characters, own * CHARACTER_TAPS + 3, width)
        + load(characters, right * CHARACTER_TAPS + 4, width)
        + load(characters, (far_right * CHARACTER_TAPS + 5) * (right != GAP), width)
        + (before + after) * load(tables.network.pair_steps, 0, width)
    )


@helper
def _fact(tables: Tables, row: Index, part: int) -> Array:
    """A value fills its 16 bits, so that a `share` of it loses little."""
    return as_int16(load(tables.network.facts, 2 * row + part, tables.width)) * (256 if part == VALUE else 1)


@helper
def _output(tables: Tables, half: Index, hidden: Array) -> Array:
    """Four tag scores, through one half of a cell's ReLU and outputs."""
    outputs, row, width = tables.network.outputs, half * TAGS, tables.width
    hidden = relu(hidden + load(tables.network.offsets, half, width))
    sums = totals(
        products(load(outputs, row, width), hidden),
        products(load(outputs, row + 1, width), hidden),
        products(load(outputs, row + 2, width), hidden),
        products(load(outputs, row + 3, width), hidden),
    )
    return as_float(sums) * tables.network.output_units[half >> 1]


@helper
def _attend(
    tables: Tables, states: Array, places: Codes, lanes: Codes, longer: Codes, weights: Scores
) -> None:
    """Fill `weights`: four lanes for each character, then the `longer` candidates, which REST adds up."""
    width, units, of_longer = tables.width, tables.network.fact_units, weights[len(weights) - len(longer) :]
    weights[:] = 0
    for i in range(len(places)):
        at = np.uint64(places[i])
        state = load(states, at, width)
        alone = products(state, _fact(tables, lanes[at, ALONE], KEY))
        ending = products(state, _fact(tables, lanes[at, ENDING], KEY))
        starting = products(state, _fact(tables, lanes[at, STARTING], KEY))
        logits = as_float(totals(alone, ending, starting, alone * 0))
        logits = logits * load(units, 2 * lanes[at, REST] + KEY, FOUR)
        store(weights, at, where(load(lanes, at, FOUR), logits, _UNHEARD))
    for i in range(len(longer)):
        state = load(states, longer[i, 0], width)
        product = total(products(state, _fact(tables, longer[i, 1], KEY)))
        of_longer[i] = np.float32(product) * units[longer[i, 2], KEY, ALONE]
    for i in range(len(weights)):
        weights[i] = exp2(weights[i])
    for i in range(len(longer)):
        weights[4 * longer[i, 0] + REST] += of_longer[i]


@helper
def _recall_longer(tables: Tables, longer: Codes, weights: Scores, memory: Array) -> None:
    """Add each long word's share of its value to a character's `memory`."""
    of_longer = weights[len(weights) - len(longer) :]
    for i in range(len(longer)):
        at = np.uint64(longer[i, 0])
        unit = tables.network.fact_units[longer[i, 2], VALUE, ALONE]
        part = of_longer[i] * (unit / total(load(weights, at, FOUR)))
        store(memory, at, load(memory, at, tables.width) + share(_fact(tables, longer[i, 1], VALUE), part))


@compiled
def score(tables: Tables, encoded: Codes, gaps: Gaps, eras: Array, route: Route) -> Scores:
    """Tag scores [characters, tags]; zero where the gaps on both sides leave no choice."""
    encoded, gaps, eras, route = borrowed(encoded), borrowed(gaps), borrowed(eras), borrowed(route)
    network, width, size, cells = tables.network, tables.width, len(eras), route[CELLS]
    scores, most = zeros((size, TAGS), np.float32), min(size, BLOCK + MAX_WORD_LENGTH)
    # A summed fusion adds the memory straight to the state. A concatenated one keeps it apart.
    apart = most * network.concatenated
    states = scratch((most + apart, 4 * len(width)), np.int16)
    memory, lists = states[apart:], scratch((2, most + 1), np.uint32)
    lanes, shares = scratch((most, 4), np.uint32), scratch((most, 4), np.int32)
    for start in range(0, size, BLOCK):
        # Places count from `first`, where the earliest word that reaches this block may start.
        first, end = max(0, start - MAX_WORD_LENGTH), min(size, start + BLOCK)
        short_candidates(tables, encoded, eras, cells, (first, start, end), lanes)
        places = list_undecided(encoded, gaps, (first, start, end), lists[0], lists[1])
        longer = long_candidates(tables, encoded, eras, cells, (first, start, end), lists[1])
        ids, pairs = encoded[IDS, first:], encoded[PAIR_ROWS, first:]
        for i in range(len(places)):
            store(states, places[i], _convolve(tables, ids, pairs, np.uint64(places[i])))

        weights = scratch(4 * (end - first) + len(longer), np.float32)
        _attend(tables, states, places, lanes, longer, weights)
        fetch_rows(tables, encoded, end, min(size, end + BLOCK))
        for i in range(start - first, end - first):
            own, units = load(weights, i, FOUR), load(network.fact_units, 2 * lanes[i, REST] + VALUE, FOUR)
            store(shares, i, as_int32(own * units * (np.float32(1) / total(own))))
        if network.concatenated:
            memory[:] = 0
        _recall_longer(tables, longer, weights, memory)

        for i in range(len(places)):
            at = np.uint64(places[i])
            cell, hidden = cells[eras[np.uint64(first) + at]], load(memory, at, width)
            for lane in range(REST):
                hidden = hidden + share(_fact(tables, lanes[at, lane], VALUE), shares[at, lane])
            tags = load(network.biases, cell, FOUR) + _output(tables, 2 * cell + network.concatenated, hidden)
            if network.concatenated:
                tags = tags + _output(tables, 2 * cell + STATE, load(states, at, width))
            store(scores, np.uint64(first) + at, tags)
    return scores


class KernelScorer:
    def __init__(self, text: TextTables, network: NetworkTables) -> None:
        """Both must be bound."""
        self.tables = bind(Tables(text, network, width=(0,) * (network.characters.shape[1] // 4)))
        self.transitions = network.transitions

    def encode(self, ids: Codes, detect: bool) -> tuple[Codes, Scores | None]:
        encoded, evidence = encode(self.tables, ids, detect)
        return encoded, evidence if detect else None

    def scores(self, encoded: Codes, gaps: Gaps, eras: Array, route: Route) -> Scores:
        return score(self.tables, encoded, gaps, eras, route)

    def scores_by_route(
        self, encoded: Codes, gaps: Gaps, eras: Array, routes: Sequence[Route]
    ) -> list[Scores]:
        return [self.scores(encoded, gaps, eras, route) for route in routes]
