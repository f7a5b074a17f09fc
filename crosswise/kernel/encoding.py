"""Looking up every pair of characters, which is all that the era logits need."""

import numpy as np

from crosswise.base.arrays import Codes, Scores
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.memory import borrowed, empty
from crosswise.kernel.trie import AHEAD, walk_pairs
from crosswise.kernel.vectors import FOUR, as_float, load, prefetch, store
from crosswise.model.vocabulary import GAP
from crosswise.tables.layout import CHARACTER_TAPS, ERA_UNIT, PAIR_TAPS, Tables

BLOCK = 256  # characters whose vectors stay in the processor's cache between the scorer's steps
MARGIN = 2  # gaps before the text, which the convolution reads
# The rows of an encoded text. The last three describe the pair that starts at each character.
IDS, ENTRIES, OPEN_NODES, PAIR_ROWS = range(4)


@helper
def fetch_rows(tables: Tables, encoded: Codes, start: int, end: int) -> None:
    """Ask for a block's rows of the large tables, well before the scorer reads them."""
    network, cells = tables.network, tables.network.word_rows.shape[1]
    for at in range(np.uint64(start + MARGIN), np.uint64(end + MARGIN)):
        prefetch(network.pairs, encoded[PAIR_ROWS, at] * PAIR_TAPS, tables.width, PAIR_TAPS)
        prefetch(network.word_rows, (encoded[ENTRIES, at] * cells + cells // 2) >> 2, FOUR, 1)


@compiled
def encode(tables: Tables, ids: Codes, detect: bool) -> tuple[Codes, Scores]:
    """Look up every pair. The era logits are filled in only if `detect`."""
    network, size, padded = tables.network, len(ids), len(ids) + 2 * MARGIN
    result = empty((4, padded), np.uint32)
    encoded = borrowed(result)
    symbols, entries, rows = encoded[IDS], encoded[ENTRIES], encoded[PAIR_ROWS]
    symbols[:MARGIN] = symbols[MARGIN + size :] = GAP
    for i in range(size):
        symbols[i + MARGIN] = ids[i]
    for i in range(min(size, AHEAD)):  # later ones are mostly in the cache by then
        prefetch(network.characters, ids[i] * CHARACTER_TAPS + 1, tables.width, CHARACTER_TAPS)
    entries[padded - 1] = 0
    walk_pairs(tables.text.nodes, tables.text.levels, symbols, entries, encoded[OPEN_NODES])
    pairs = np.uint32(len(network.pairs))
    for i in range(len(rows)):
        rows[i] = entries[i] if entries[i] < pairs else np.uint32(0)
    fetch_rows(tables, encoded, 0, min(size, BLOCK))
    evidence = empty((size, 4), np.float32)
    for i in range(size if detect else 0):
        prefetch(network.pair_eras, rows[np.uint64(min(i + AHEAD, size))], FOUR, 1)
        of_pair = as_float(load(network.pair_eras, rows[i + MARGIN], FOUR)) * ERA_UNIT
        store(evidence, i, of_pair + load(network.character_eras, ids[i], FOUR))
    return result, evidence
