"""The walk that finds a trie's words in a text.

The walk starts at every character at once and takes each a step further per round, so it needs
no failure links, and its cache misses overlap instead of queueing.
"""

import numpy as np

from crosswise.base.arrays import Codes, Index
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.memory import empty, scratch
from crosswise.kernel.vectors import FOUR, prefetch
from crosswise.tables.trie import CHILDREN, EMPTY, PARENT, SPILLED, SYMBOL, VALUE, home_row

START, LENGTH, EXTRA = 0, 1, 3  # a match is a row of START, LENGTH, VALUE and a spare
AHEAD = 64  # how many rows ahead to prefetch
home = helper(home_row)


@helper
def _differs(nodes: Codes, row: Index, parent: Index, symbol: Index) -> bool:
    return (nodes[row, PARENT] ^ parent) | (nodes[row, SYMBOL] & (SPILLED - 1) ^ symbol) != 0


@helper
def _child(nodes: Codes, first_row: Index, parent: Index, symbol: Index) -> Index:
    """The child's row, searching from its home, or else the last row."""
    row = np.uint64(first_row)
    missing = _differs(nodes, row, parent, symbol)
    if nodes[row, SYMBOL] * missing >= SPILLED:
        while missing and nodes[row, PARENT] != EMPTY:
            row += np.uint64(1)
            missing = _differs(nodes, row, parent, symbol)
    return max(row, np.uint64((len(nodes) - 1) * missing))


@helper
def look_up(nodes: Codes, levels: Codes, symbols: Codes, start: Index, end: Index) -> Index:
    """The value of one stretch of symbols, or 0."""
    if end - start >= len(levels):
        return np.uint32(0)
    row = np.uint64(symbols[start])
    for depth in range(1, end - start):
        symbol = symbols[start + depth]
        row = _child(nodes, levels[depth, 0] + home(row, symbol, levels[depth, 1]), row, symbol)
    return nodes[row, VALUE]


@helper
def _may_go_on(nodes: Codes, row: Index, symbol: Index) -> Index:
    return nodes[row, CHILDREN] >> (symbol & 31) & 1


@helper
def walk_pairs(nodes: Codes, levels: Codes, symbols: Codes, values: Codes, open_nodes: Codes) -> None:
    """The second round: the value of the pair at each symbol, and its node if a word may go on."""
    pairs = max(len(symbols) - 1, 0)
    for i in range(pairs):
        values[i] = levels[1, 0] + home(symbols[i], symbols[i + 1], levels[1, 1])
    for i in range(min(AHEAD, pairs)):
        prefetch(nodes, values[i], FOUR, 1)
    for i in range(pairs):
        prefetch(nodes, values[np.uint64(min(i + AHEAD, pairs - 1))], FOUR, 1)
        row = _child(nodes, values[i], symbols[i], symbols[i + 1])
        values[i] = nodes[row, VALUE]
        open_nodes[i] = row * _may_go_on(nodes, row, symbols[np.uint64(min(i + 2, pairs))])


@helper
def put_match(found: Codes, count: Index, start: Index, length: Index, value: Index) -> Index:
    """Written whether there is a value or not, since a branch here could not be predicted."""
    found[count, START], found[count, LENGTH], found[count, VALUE] = start, length, value
    return count + np.uint64(value != 0)


@helper
def walk_on(
    nodes: Codes, levels: Codes, symbols: Codes, open_nodes: Codes, found: Codes, count: Index
) -> Codes:
    """The first `count` rows of `found`, followed by the words of three or more symbols."""
    size, length = len(symbols), 2
    paths, live = scratch((size, 4), np.uint32), np.uint64(0)  # start, node, and its child's home
    for start in range(min(size - 2, len(open_nodes))):
        paths[live, 0], paths[live, 1] = start, open_nodes[start]
        live += np.uint64(open_nodes[start] != 0)
    while live:
        if count + live > len(found):
            grown = empty((2 * len(found) + size, 4), np.uint32)
            for i in range(4 * np.int64(count)):
                grown[i >> 2, i & 3] = found[i >> 2, i & 3]
            found = grown
        for i in range(live):
            symbol = symbols[paths[i, 0] + np.uint32(length)]
            paths[i, 2] = levels[length, 0] + home(paths[i, 1], symbol, levels[length, 1])
            prefetch(nodes, paths[i, 2], FOUR, 1)
        survivors, length = np.uint64(0), length + 1
        for i in range(live):
            start, end = paths[i, 0], paths[i, 0] + length
            row = _child(nodes, paths[i, 2], paths[i, 1], symbols[np.uint64(end - 1)])
            count = put_match(found, count, start, length, nodes[row, VALUE])
            paths[survivors, 0], paths[survivors, 1] = start, row
            survivors += np.uint64(
                _may_go_on(nodes, row, symbols[np.uint64(min(end, size - 1))]) & (end < size)
            )
        live = survivors
    return found[:count]


@compiled
def walk(nodes: Codes, levels: Codes, symbols: Codes) -> Codes:
    """Every word in `symbols`. Matches come by length, then start."""
    size = len(symbols)
    found, count = empty((2 * size, 4), np.uint32), np.uint64(0)
    values, open_nodes = scratch(size, np.uint32), scratch(size, np.uint32)
    walk_pairs(nodes, levels, symbols, values, open_nodes)
    for start in range(size):
        count = put_match(found, count, start, 1, nodes[symbols[start], VALUE])
    for start in range(size - 1):
        count = put_match(found, count, start, 2, values[start])
    return walk_on(nodes, levels, symbols, open_nodes, found, count)
