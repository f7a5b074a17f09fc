"""The tagger's layout: its features' rows, its layers' widths, and its weights as integers."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array
from crosswise.model.tagger import MAX_LEXICONS, TaggerConfig, TaggerModel

# Character ids. Marks that were seen in training follow the unknown one, and so does Han.
NOTHING, BREAK, SPACE, DIGIT, LETTER, UNKNOWN_MARK = range(6)
UNKNOWN_HAN = 256

KINDS = ("mark", "number", "latin", "han", "mixed")
MARKS, NUMBER, LATIN, HAN, MIXED = range(len(KINDS))
LENGTHS, REPEATS = 6, 4
SHAPES = len(KINDS) * LENGTHS * REPEATS

# A word's features are rows of one table. Row 0 is a missing character, or an unknown word.
WORD, FIRST, INNER, LAST, SHAPE, LISTS = range(FEATURES := 6)
SHAPE_ROWS = 1  # twice over: historical, then modern
LIST_ROWS = SHAPE_ROWS + 2 * SHAPES
CHARACTER_ROWS = LIST_ROWS + (1 << MAX_LEXICONS)
# After the characters, each cell has a row for so many words: how it uses them. They take the place of INNER.
COMMON = 4096

# What the rest of its line says of a word. It may recur, and may be the end of a longer, rare one.
RECURS, ENDS_RARE_WORD, ENDS_PERSON = 1, 2, 4
ECHOES = 6

REACH = 2  # words on each side
WINDOW = 2 * REACH + 1
EMBEDDING_WIDTH, WORD_WIDTH, WIDTH, DEEP_WIDTH = 32, 64, 64, 64

UNIT = 16  # embeddings and activations count in this fraction of one
LIMIT = 127 / UNIT
WEIGHT_BITS = 10
_NEVER = -(1 << 29)


def first_habit_row(model: TaggerModel) -> int:
    return CHARACTER_ROWS + int(model.knowledge.character_of.max()) + 1


def first_word_row(model: TaggerModel) -> int:
    return first_habit_row(model) + len(model.config.cells) * COMMON


def cell_ages(config: TaggerConfig) -> Array:
    """1 for each modern cell, and 0 for each historical one."""
    return np.array([cell.era == "modern" for cell in config.cells], np.uint8)


def allowed_tags(config: TaggerConfig) -> Array:
    return np.array([[tag in cell.tags for tag in config.tags] for cell in config.cells])


class Layer(NamedTuple):
    weights: Array  # int16 [blocks of outputs, pairs of inputs, outputs in a block, 2]
    biases: Array  # int32 [..., outputs]


class TaggerTables(NamedTuple):
    """A tag's number here is one more than its place in the config. 0 is none."""

    fixed: Array  # [KINDS]: the tag of every word of a kind
    sure: Array  # [cells, COMMON]: the tag of a word that never has another
    embeddings: Array  # int8 [rows, EMBEDDING_WIDTH]
    word: Layer  # a word's features to its meaning
    spread: Layer  # its meaning to what it says of each word in its window
    contexts: Array  # int16 [cells, ECHOES, WIDTH]
    quick: Layer  # a word's state to its tags; the biases are by cell
    deep: Layer  # the states in a window to a second opinion
    correction: Array  # the weights from that to the tags
    margin: int
    lanes: tuple[int, ...]  # the width of the tags' scores


def _weights(matrix: Array, block: int) -> Array:
    matrix = np.pad(matrix, ((0, -len(matrix) % block), (0, 0)))
    integers = np.clip((matrix * (1 << WEIGHT_BITS)).round(), -32767, 32767).astype(np.int16)
    return np.ascontiguousarray(integers.reshape(len(matrix) // block, block, -1, 2).transpose(0, 2, 1, 3))


def _biases(biases: Array) -> Array:
    """Half a unit more, so that shifting a sum rounds it."""
    return ((biases * UNIT + 0.5) * (1 << WEIGHT_BITS)).round().astype(np.int32)


def derive_tagger_tables(model: TaggerModel) -> TaggerTables:
    """Raises ValueError if a shape is wrong, since the kernel checks no bounds."""
    weights, cells, tags = model.weights, len(model.config.cells), len(model.config.tags)
    lanes = tags + -tags % 8

    def shaped(name: str, *shape: int) -> Array:
        if weights[name].shape != shape:
            raise ValueError(f"{name} has the shape {weights[name].shape}, not {shape}")
        return weights[name].astype(np.float32) if weights[name].dtype == np.float16 else weights[name]

    def layer(name: str, outputs: int, inputs: int) -> Layer:
        matrix, biases = shaped(f"{name}.weight", outputs, inputs), shaped(f"{name}.bias", outputs)
        return Layer(_weights(matrix, WIDTH), _biases(biases))

    rows = first_word_row(model) + len(model.knowledge.words)
    tag_biases = np.where(allowed_tags(model.config), _biases(shaped("tag_biases", cells, tags)), _NEVER)
    contexts = (
        shaped("cells", cells, WIDTH)[:, None] + shaped("echoes", 2, ECHOES, WIDTH)[cell_ages(model.config)]
    )
    fixed = model.config.fixed
    return TaggerTables(
        np.array(
            [1 + model.config.tags.index(fixed[kind]) if kind in fixed else 0 for kind in KINDS], np.uint8
        ),
        np.minimum(shaped("sure_tags", cells, COMMON), tags).astype(np.uint8),
        shaped("embeddings.weight", rows, EMBEDDING_WIDTH).astype(np.int8, copy=False),
        layer("word", WORD_WIDTH, FEATURES * EMBEDDING_WIDTH),
        layer("spread", WINDOW * WIDTH, WORD_WIDTH),
        (contexts * UNIT).round().astype(np.int16),
        Layer(
            _weights(shaped("quick.weight", tags, WIDTH), lanes),
            np.pad(tag_biases, ((0, 0), (0, lanes - tags)), constant_values=_NEVER).astype(np.int32),
        ),
        layer("deep", DEEP_WIDTH, WINDOW * WIDTH),
        _weights(shaped("correction.weight", tags, DEEP_WIDTH), lanes),
        int(model.config.margin * (UNIT << WEIGHT_BITS)),
        (0,) * (lanes // 4),
    )
