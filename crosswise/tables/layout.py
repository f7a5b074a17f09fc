"""What the kernel reads of a model: each table's shape and meaning. docs/kernel.md explains the terms."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes, Kinds, Scores

# An entry's standing in a dictionary. From TRUSTED on, it is surely a word.
ABSENT, LISTED, TRUSTED, COMMON = range(4)
ERA_UNIT = 1 / 64

CHARACTER_TAPS, PAIR_TAPS = 5, 2  # what the convolution reads around a character
KEY, VALUE = range(2)  # the two vectors in a row of `facts`
# Nearly every candidate is the character itself, or a word of two. So each character has a lane for each
# of those, and one for the rest.
ALONE, ENDING, STARTING, REST = range(4)
STATE, MEMORY = range(2)  # the two halves of a concatenated fusion; a summed one has only the first


class TextTables(NamedTuple):
    """These serve any model, with either engine."""

    id_of: Codes  # [code points]: the folded character's place in the vocabulary
    kind_of: Kinds  # [code points]: see text/kinds.py
    script_of: Codes  # [code points]: the form in which a user's words are matched
    nodes: Codes  # [nodes, 4]: the trie of all words and pairs, over ids; its values are entries
    levels: Codes  # [longest word + 1, 2]: see tables/trie.py
    standing: Array  # uint8 [eras, entries]; entry 0 is for whatever the trie lacks


class NetworkTables(NamedTuple):
    """A conv network, folded into lookups. The width is padded to a power of two, 16 or more."""

    character_eras: Scores  # [vocabulary, eras]: era logits
    pair_eras: Array  # int16 [pairs + 1, eras]: the same, in ERA_UNIT; a pair's row is its entry
    characters: Array  # int16 [1 + vocabulary * CHARACTER_TAPS, width], in the states' unit; row 0 is zero
    pairs: Array  # int8 [pairs + 1, PAIR_TAPS, width], in `pair_steps` times that
    pair_steps: Array  # int16 [1, width]: one for each lane, since their ranges differ severalfold
    single_rows: Codes  # [cells, vocabulary]: the row of `facts` for a character as a word, or 0
    word_rows: Codes  # [entries, cells]: the row of `facts` for a word's first character, or 0
    facts: Array  # int8 [rows, KEY or VALUE, width]: a row for each place in a word; rows 0 and 1 are none
    offsets: Array  # int16 [cells, STATE or MEMORY, width]: added before the ReLU
    outputs: Array  # int16 [cells, STATE or MEMORY, tags, width]: the fusion and output layers in one
    # KEY turns state times key into a power of two. VALUE is the `share` that turns a value, times 256, into
    # the states' unit. Each cell has its own, so that adapting one changes no rounding in another.
    fact_units: Scores  # [1 + cells * cells, KEY or VALUE, lanes]: see `units_row` in kernel/candidates.py
    output_units: Scores  # [cells]: turns state times output into a score
    biases: Scores  # [cells, tags]
    transitions: Scores  # [tag, next tag]
    concatenated: np.bool_  # the fusion; otherwise it is a sum


class Tables(NamedTuple):
    text: TextTables
    network: NetworkTables
    width: tuple[int, ...]
