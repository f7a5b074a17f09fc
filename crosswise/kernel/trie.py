"""A dictionary's automaton as flat arrays, and the walk over it.

The walk starts at every character at once and takes each a step further per round, so it needs
no failure links, and its cache misses overlap instead of queueing.
"""

import numpy as np

from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.vectors import FOUR, prefetch
from crosswise.pipeline.characters import Array, Codes, Index

# A node is a row of `nodes`. Those of depth one are numbered by their symbol. Each deeper level
# is a hash table on parent and symbol, whose first row and size are in `levels`.
PARENT, SYMBOL, VALUE, EXTRA = range(4)
EMPTY = 0xFFFFFFFF
HAS_CHILDREN = 1 << 31  # a flag in VALUE, whose other bits are 0 unless a word ends here
START, LENGTH = 0, 1  # a match is a row of START, LENGTH, VALUE and EXTRA
_LOAD = 0.3
AHEAD = 24  # how many rows ahead to prefetch


def _home(parent: Index, symbol: Index, size: Index) -> Index:
    mixed = (np.uint64(parent) << np.uint64(24) | np.uint64(symbol)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


home = helper(_home)


def build_trie(
    symbols: Array, lengths: Array, alphabet: int, values: Array, extras: Array | int = 0
) -> tuple[Codes, Codes]:
    """`nodes` and `levels` for words whose symbols, all under `alphabet`, are laid end to end."""
    first = np.cumsum(lengths) - lengths
    extras, words = np.broadcast_to(extras, len(lengths)), np.arange(len(lengths))
    table, levels = np.zeros((alphabet, 4), np.uint32), [(0, alphabet)]
    tables, node = [table], symbols[first].astype(np.int64)
    while True:
        ends = lengths[words] == len(levels)
        table[node[ends], VALUE], table[node[ends], EXTRA] = values[words[ends]], extras[words[ends]]
        words, node = words[~ends], node[~ends]
        table[node, VALUE] |= np.uint32(HAS_CHILDREN)
        if not len(words):
            return np.concatenate(tables), np.array(levels, np.uint32)
        keys = (node + levels[-1][0]) << 24 | symbols[first[words] + len(levels)]
        edges, edge_of = np.unique(keys, return_inverse=True)
        parent, symbol, size = edges >> 24, edges & 0xFFFFFF, int(len(edges) / _LOAD)
        homes = _home(parent, symbol, np.array(size)).astype(np.int64)
        # Linear probing, all at once: in order of home, each takes the first free row.
        order, rank, rows = np.argsort(homes), np.arange(len(edges)), np.empty_like(homes)
        rows[order] = np.maximum.accumulate(homes[order] - rank) + rank
        levels.append((levels[-1][0] + len(table), size))
        table = np.zeros((max(size, rows.max() + 1) + 1, 4), np.uint32)
        table[:, PARENT] = EMPTY
        table[rows, PARENT], table[rows, SYMBOL] = parent, symbol
        tables.append(table)
        node = rows[edge_of]


@helper
def probe(nodes: Codes, row: Index, parent: Index, symbol: Index) -> Index:
    """The child's row, searching from its home. Without such a child, an empty row."""
    at = np.uint64(row)
    while (nodes[at, PARENT] != EMPTY) & ((nodes[at, PARENT] ^ parent) | (nodes[at, SYMBOL] ^ symbol) != 0):
        at += np.uint64(1)
    return at


@compiled
def walk(nodes: Codes, levels: Codes, symbols: Codes) -> Codes:
    """Every word in `symbols`. Matches come by length, then start."""
    live: Index = len(symbols)
    starts, parents, rows = np.empty(live, np.uint32), np.empty(live, np.uint32), np.empty(live, np.uint32)
    for i in range(live):
        starts[i], rows[i] = i, symbols[i]
    found, count, length = np.empty((3 * live, 4), np.uint32), np.uint64(0), 1
    while live:
        if count + np.uint64(live) > len(found):
            grown = np.empty((2 * len(found), 4), np.uint32)
            for i in range(4 * count):
                grown[i >> 2, i & 3] = found[i >> 2, i & 3]
            found = grown
        survivors = np.uint64(0)
        for i in range(live):
            start, row = starts[i], np.uint64(rows[i])
            if length > 1:
                prefetch(nodes, rows[min(i + AHEAD, live - 1)], FOUR, 1)
                row = probe(nodes, row, parents[i], symbols[start + np.uint32(length - 1)])
            # Written whether wanted or not, since a branch here could not be predicted.
            value = nodes[row, VALUE]
            found[count, START], found[count, LENGTH] = start, length
            found[count, VALUE], found[count, EXTRA] = value & (HAS_CHILDREN - 1), nodes[row, EXTRA]
            count += np.uint64(value & (HAS_CHILDREN - 1) != 0)
            starts[survivors], parents[survivors] = start, row
            survivors += np.uint64((value >= HAS_CHILDREN) & (start + length < len(symbols)))
        live = np.int64(survivors)
        for i in range(live):
            symbol = symbols[starts[i] + np.uint32(length)]
            rows[i] = levels[length, 0] + home(parents[i], symbol, levels[length, 1])
            if i < AHEAD:
                prefetch(nodes, rows[i], FOUR, 1)
        length += 1
    return found[:count]


@helper
def era_symbols(ids: Codes, eras: Array, first_symbols: Codes) -> Codes:
    """The four automata share their arrays, each with symbols of its own for the characters."""
    symbols = np.empty(len(ids), np.uint32)
    for i in range(len(ids)):
        symbols[i] = first_symbols[eras[i]] + ids[i]
    return symbols
