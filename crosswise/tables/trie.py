"""A list of words as flat arrays, which `kernel/trie.py` walks."""

import numpy as np

from crosswise.base.arrays import Array, Codes, Index

# A node is a row of `nodes`. Those of depth one are numbered by their symbol. Each deeper level
# is a hash table on parent and symbol, whose first row and size are in `levels`. VALUE is 0
# unless a word ends here, and CHILDREN has a bit for each child's symbol, modulo 32.
PARENT, SYMBOL, VALUE, CHILDREN = range(4)
EMPTY = 0xFFFFFFFF
SPILLED = 1 << 31  # a flag in SYMBOL: another node wanted this row, and lies further on
_LOAD = 0.4


def home_row(parent: Index, symbol: Index, size: Index) -> Index:
    mixed = (np.uint64(parent) << np.uint64(24) | np.uint64(symbol)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


def _hash_table(parent: Array, symbol: Array, rank: Array) -> tuple[Codes, int, Array]:
    """A level's table, its size and each node's row. Of rivals for a row, the lowest rank wins."""
    size = int(len(parent) / _LOAD)
    rows = home_row(parent, symbol, np.array(size)).astype(np.int64)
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
