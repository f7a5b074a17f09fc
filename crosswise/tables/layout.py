"""What the kernel reads of a model: each table's shape and meaning. docs/kernel.md explains the terms."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes, Kinds, Scores

# The columns of `entries`, after the entry's class in each era's dictionary (0 where it is absent).
WORD_ROW = 4  # its row of `words`
PAIR_ROW = 5  # its row of `pairs`
PAIR_ERAS = 6  # two columns that hold a pair's era logits, as four int16 in ERA_UNIT
ENTRY_SIZE = 8  # 32 bytes, so one fetch brings all
ERA_UNIT = 1 / 64

CHARACTER_TAPS, PAIR_TAPS = 5, 2  # what the convolution reads around a character
KEY, VALUE = range(2)  # the two vectors in a row of `facts`
STATE, MEMORY = range(2)  # the two halves of a concatenated fusion; a summed one has only the first
TRUSTED, COMMON = 1, 2


class TextTables(NamedTuple):
    """These serve any model, with either engine."""

    id_of: Codes  # [code points]: the folded character's place in the vocabulary
    kind_of: Kinds  # [code points]: see text/kinds.py
    script_of: Codes  # [code points]: the form in which a user's words are matched
    nodes: Codes  # [nodes, 4]: the trie of all words and pairs, over ids; its values are entries
    levels: Codes  # [longest word + 1, 2]: see tables/trie.py
    entries: Codes  # [entries, ENTRY_SIZE]; entry 0 is for whatever the trie lacks
    trusted: Array  # uint8 [classes]: TRUSTED or COMMON if its words are surely words, else 0


class NetworkTables(NamedTuple):
    """A conv network, folded into lookups. The width is padded to a power of two, 16 or more."""

    character_eras: Scores  # [vocabulary, eras]: era logits
    characters: Array  # int16 [vocabulary, CHARACTER_TAPS, width], in `state_unit`
    pairs: Array  # int8 [pairs + 1, PAIR_TAPS, width], in `pair_step` times `state_unit`
    words: Array  # int8 [words + 1, width]: common words' own embeddings, in the keys' unit
    single_rows: Codes  # [cells, vocabulary]: the row of `facts` for a character as a word, or 0
    class_rows: Codes  # [cells, classes]: the row of `facts` for a word's first character, or 0
    facts: Array  # int16 [rows, KEY or VALUE, width]: a row for each place in a word; row 0 is no candidate
    gates: Scores  # [places, width]: how much of a word's own embedding joins its value
    offsets: Scores  # [cells, STATE or MEMORY, width]: added before the ReLU
    outputs: Scores  # [cells, STATE or MEMORY, tags, width]: the fusion and output layers in one
    biases: Scores  # [cells, tags]
    transitions: Scores  # [tag, next tag]
    pair_step: np.int16
    state_unit: np.float32
    key_unit: np.float32  # turns state times key into a power of two
    value_unit: np.float32
    concatenated: np.bool_  # the fusion; otherwise it is a sum
