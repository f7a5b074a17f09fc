"""Which characters of a block need scores, and the dictionary words that each attends to."""

import numpy as np

from crosswise.base.arrays import FREE, Array, Codes, Gaps, Index
from crosswise.dictionary.facts import PLACE_OF
from crosswise.dictionary.table import MAX_WORD_LENGTH
from crosswise.kernel.encoding import ENTRIES, IDS, MARGIN, OPEN_NODES
from crosswise.kernel.jit import helper
from crosswise.kernel.memory import empty, scratch
from crosswise.kernel.trie import LENGTH, START, VALUE, walk_on
from crosswise.kernel.vectors import prefetch
from crosswise.model.vocabulary import GAP
from crosswise.tables.layout import ALONE, ENDING, REST, STARTING, Tables

Block = tuple[int, int, int]  # the character from which places count, and the block's start and end


@helper
def list_undecided(encoded: Codes, gaps: Gaps, block: Block, places: Codes, open_nodes: Codes) -> Codes:
    """The places whose tags are still to be chosen, written in `places`.

    `open_nodes` gets the nodes of the words that could reach one. Most English has none, since no word
    holds a space.
    """
    first, start, end = block
    ids, nodes, gaps = encoded[IDS, first + MARGIN :], encoded[OPEN_NODES, first + MARGIN :], gaps[first:]
    listed, reaches, at = np.uint64(len(places) - 1), False, np.uint64(end - first)
    while at:
        at -= np.uint64(1)
        undecided = (min(gaps[at], gaps[at + np.uint64(1)]) == FREE) & (at >= np.uint64(start - first))
        places[listed] = at
        listed -= np.uint64(undecided)
        reaches = undecided | (reaches & (ids[at] != GAP))
        open_nodes[at] = nodes[at] * reaches
    return places[listed + np.uint64(1) :]


@helper
def units_row(tables: Tables, cell_before: Index, cell: Index) -> Index:
    """A character's row of `fact_units`. The pair that it ends is in the units of the character before."""
    return np.uint32(1 + cell_before * len(tables.network.biases) + cell)


@helper
def short_candidates(
    tables: Tables, encoded: Codes, eras: Array, cells: Codes, block: Block, lanes: Codes
) -> None:
    """Fill in each place's lanes with rows of `facts`, and REST with its `units_row`."""
    (first, start, end), network = block, tables.network
    before = cell = np.uint32(0)
    ids, pairs, eras = encoded[IDS, first + MARGIN :], encoded[ENTRIES, first + MARGIN :], eras[first:]
    for at in range(np.uint64(max(start - first - 1, 0)), np.uint64(end - first)):
        cell_before, cell = cell, cells[eras[at]]
        row = network.word_rows[pairs[at], cell]
        prefetch(network.facts, 2 * row, tables.width, 4)
        lanes[at, ALONE], lanes[at, ENDING] = network.single_rows[cell, ids[at]], before + (before != 0)
        lanes[at, STARTING], lanes[at, REST], before = row, units_row(tables, cell_before, cell), row


@helper
def long_candidates(
    tables: Tables, encoded: Codes, eras: Array, cells: Codes, block: Block, open_nodes: Codes
) -> Codes:
    """[candidates, 3]: a place, and the rows of `facts` and `fact_units` for a longer word that covers it."""
    first, start, end = block
    text, last = tables.text, min(len(eras), end + MAX_WORD_LENGTH)
    room, ids = scratch((end - first, 4), np.uint32), encoded[IDS, first + MARGIN : last + MARGIN]
    words, size = walk_on(text.nodes, text.levels, ids, open_nodes[: end - first], room, np.uint64(0)), 0
    for i in range(len(words)):
        words[i, VALUE] = tables.network.word_rows[words[i, VALUE], cells[eras[first + words[i, START]]]]
        size += words[i, LENGTH]
    found, count = empty((size + 1, 3), np.uint32), np.uint64(0)
    for i in range(len(words)):
        length, first_row = words[i, LENGTH], words[i, VALUE]
        cell = cells[eras[first + words[i, START]]]
        for offset in range(length):
            at, row = words[i, START] + offset, first_row + PLACE_OF[length, offset] - PLACE_OF[length, 0]
            prefetch(tables.network.facts, 2 * row, tables.width, 2)
            found[count, 0], found[count, 1], found[count, 2] = at, row, units_row(tables, cell, cell)
            count += np.uint64((start <= first + at) & (first + at < end) & (first_row != 0))
    return found[:count]
