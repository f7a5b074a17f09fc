"""A user's words in a trie that takes more without being built again.

All depths share one hash table. A walk in another thread may miss the newest word, and is otherwise safe.
"""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes
from crosswise.kernel.jit import compiled
from crosswise.kernel.memory import empty
from crosswise.kernel.trie import home, walk
from crosswise.kernel.weighing import Judge
from crosswise.tables.trie import CHILDREN, EMPTY, PARENT, SPILLED, SYMBOL, VALUE
from crosswise.text.codes import CODE_POINTS


class UserIndex(NamedTuple):
    judge: Judge
    nodes: Codes  # as in tables/trie.py
    levels: Codes
    symbol_of: Codes  # [code points], after `script_of`: from 1, or 0 for a character of no entry
    symbols: Array  # [1]: how many there are


def empty_index(judge: Judge, characters: int, longest: int) -> UserIndex:
    """With room for words of so many characters in all. Pages that stay zero take no memory."""
    first, size = min(characters, CODE_POINTS) + 1, 3 * characters // 2
    nodes = np.zeros((first + size + characters + 1, 4), np.uint32)  # every node might spill past the table
    nodes[first : first + size + 1, PARENT] = nodes[-1, PARENT] = EMPTY
    levels = np.tile(np.array([first, size], np.uint32), (longest + 1, 1))
    return UserIndex(judge, nodes, levels, np.zeros(CODE_POINTS, np.uint32), np.zeros(1, np.uint32))


@compiled
def add_entries(index: UserIndex, codes: Codes, ends: Array, values: Codes) -> None:
    """Words laid end to end, for which there must be room. A later value replaces an earlier one."""
    nodes, levels, start = index.nodes, index.levels, 0
    for word in range(len(ends)):
        node = np.int64(0)
        for i in range(start, ends[word]):
            code = index.judge.tables.script_of[codes[i]]
            if not index.symbol_of[code]:
                index.symbols[0] += 1
                index.symbol_of[code] = index.symbols[0]
            symbol = row = np.int64(index.symbol_of[code])
            if i > start:
                row = wanted = np.int64(levels[1, 0] + home(node, symbol, levels[1, 1]))
                while nodes[row, PARENT] != EMPTY and (
                    nodes[row, PARENT] != node or nodes[row, SYMBOL] & (SPILLED - 1) != symbol
                ):
                    row += 1
                if not nodes[row + 1, PARENT]:  # past the table, the next row must still end a search
                    nodes[row + 1, PARENT] = EMPTY
                nodes[row, SYMBOL] |= symbol
                nodes[row, PARENT] = node
                nodes[wanted, SYMBOL] |= SPILLED * (row != wanted)
                nodes[node, CHILDREN] |= 1 << (symbol & 31)
            node = row
        nodes[node, VALUE], start = values[word], ends[word]


@compiled
def find_entries(index: UserIndex, codes: Codes) -> Codes:
    symbols = empty(len(codes), np.uint32)
    for i in range(len(codes)):
        symbols[i] = index.symbol_of[index.judge.tables.script_of[codes[i]]]
    return walk(index.nodes, index.levels, symbols)
