"""A list of words as flat arrays, and the walk that finds them in a text.

The walk starts at every character at once and takes each a step further per round, so it needs
no failure links, and its cache misses overlap instead of queueing.
"""

import numpy as np

from crosswise.base.arrays import Array, Codes, Index
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.vectors import FOUR, prefetch

# A node is a row of `nodes`. Those of depth one are numbered by their symbol. Each deeper level
# is a hash table on parent and symbol, whose first row and size are in `levels`. VALUE is 0
# unless a word ends here, and CHILDREN has a bit for each child's symbol, modulo 32.
PARENT, SYMBOL, VALUE, CHILDREN = range(4)
EMPTY = 0xFFFFFFFF
SPILLED = 1 << 31  # a flag in SYMBOL: another node wanted this row, and lies further on
START, LENGTH, EXTRA = 0, 1, 3  # a match is a row of START, LENGTH, VALUE and a spare
AHEAD = 24  # how many rows ahead to prefetch
_LOAD = 0.4


def _home(parent: Index, symbol: Index, size: Index) -> Index:
    mixed = (np.uint64(parent) << np.uint64(24) | np.uint64(symbol)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


home = helper(_home)


def _hash_table(parent: Array, symbol: Array, rank: Array) -> tuple[Codes, int, Array]:
    """A level's table, its size and each node's row. Of rivals for a row, the lowest rank wins."""
    size = int(len(parent) / _LOAD)
    rows = _home(parent, symbol, np.array(size)).astype(np.int64)
    order = np.argsort(rows << 32 | rank)
    losers = order[1:][np.diff(rows[order]) == 0]
    wanted = rows[losers]
    # Linear probing, all at once: in order of home, each loser takes the first free row.
    free = np.flatnonzero(np.bincount(rows, minlength=size + len(losers)) == 0)
    queue = np.arange(len(losers))
    rows[losers] = free[np.maximum.accumulate(np.searchsorted(free, wanted) - queue) + queue]
    table = np.zeros((max(size, rows.max() + 1) + 1, 4), np.uint32)
    table[:, PARENT] = EMPTY
    table[rows, PARENT], table[rows, SYMBOL] = parent, symbol
    table[wanted, SYMBOL] |= np.uint32(SPILLED)
    return table, size, rows


def build_trie(symbols: Array, lengths: Array, alphabet: int) -> tuple[Codes, Codes, Array]:
    """`nodes` without values, `levels`, and each word's last node.

    The words' symbols, all under `alphabet`, are laid end to end. Early words are found fastest.
    """
    first, words = np.cumsum(lengths) - lengths, np.arange(len(lengths))
    tables, levels = [np.zeros((alphabet, 4), np.uint32)], [(0, alphabet)]
    node = symbols[first].astype(np.int64)
    while len(words := words[lengths[words] > len(levels)]):
        keys = node[words] << 24 | symbols[first[words] + len(levels)]
        edges, rank, edge_of = np.unique(keys, return_index=True, return_inverse=True)
        parent, symbol = edges >> 24, edges & 0xFFFFFF
        np.bitwise_or.at(
            tables[-1][:, CHILDREN], parent - levels[-1][0], (1 << symbol % 32).astype(np.uint32)
        )
        table, size, rows = _hash_table(parent, symbol, rank)
        levels.append((levels[-1][0] + len(tables[-1]), size))
        tables.append(table)
        node[words] = levels[-1][0] + rows[edge_of]
    # A last, empty level stands for every node that does not exist.
    levels.append((levels[-1][0] + len(tables[-1]), 0))
    tables.append(np.array([[EMPTY, 0, 0, 0]], np.uint32))
    return np.concatenate(tables), np.array(levels, np.uint32), node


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
    paths, live = np.empty((size, 4), np.uint32), np.uint64(0)  # start, node, and its child's home
    for start in range(size - 2):
        paths[live, 0], paths[live, 1] = start, open_nodes[start]
        live += np.uint64(open_nodes[start] != 0)
    while live:
        if count + live > len(found):
            grown = np.empty((2 * len(found) + size, 4), np.uint32)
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
    found, count = np.empty((2 * size, 4), np.uint32), np.uint64(0)
    values, open_nodes = np.empty(size, np.uint32), np.empty(size, np.uint32)
    walk_pairs(nodes, levels, symbols, values, open_nodes)
    for start in range(size):
        count = put_match(found, count, start, 1, nodes[symbols[start], VALUE])
    for start in range(size - 1):
        count = put_match(found, count, start, 2, values[start])
    return walk_on(nodes, levels, symbols, open_nodes, found, count)
