"""Deriving the kernel's tables from a model. They are no part of the model's format."""

import numpy as np

from crosswise.base.arrays import Array
from crosswise.base.cache import Arrays
from crosswise.base.eras import ERAS
from crosswise.dictionary.facts import BANDS, PLACE_OF, PLACES
from crosswise.model.cells import all_cells
from crosswise.model.config import Architecture
from crosswise.model.model import Model
from crosswise.tables.entries import PAIR_ERAS, PAIR_ROW, Classes, build_entries, word_classes
from crosswise.tables.trie import VALUE
from crosswise.text.codes import CODE_POINTS, to_codes
from crosswise.text.kinds import kind_table

CHARACTER_TAPS, PAIR_TAPS = 5, 2
ERA_UNIT = 1 / 64
_CASED = 0x20000  # no letter from here on has a case
TEXT_TABLES = ("id_of", "kind_of", "script_of", "nodes", "levels", "entries", "trusted")
NETWORK_TABLES = (
    "character_eras",
    "characters",
    "pairs",
    "words",
    "first_rows",
    "facts",
    "constants",
    "transitions",
)
# Rows of `constants`: the word gates, then these, then HEAD_ROWS for each cell.
SCALARS, FIRST_HEAD = PLACES, PLACES + 1
PAIR_STEP, H_UNIT, VALUE_UNIT, KEY_UNIT, CONCATENATED = range(5)
OFFSET, MEMORY_OFFSET, OUTPUT, MEMORY_OUTPUT, BIAS, HEAD_ROWS = 0, 1, 2, 6, 10, 11


def runs_on_kernel(shape: Architecture) -> bool:
    return shape.encoder == "conv" and (shape.switch == "hard" or not shape.memory)


def _peak(table: Array) -> float:
    return max(float(table.max(initial=0)), -float(table.min(initial=0)), 1e-6)


def _integers(table: Array, unit: float, kind: type, width: int) -> Array:
    result: Array = np.zeros((len(table), width), kind)
    result[:, : table.shape[1]] = np.rint(table * np.float32(1 / unit))
    return result


def _taps(model: Model) -> tuple[Array, Array]:
    """The convolution, folded into [characters, taps, width] and [pairs, taps, width]."""
    weights, shape = model.weights, model.config.architecture
    matrices = np.split(
        weights["encoder.convolution.weight"], [CHARACTER_TAPS * shape.character_width], axis=1
    )
    characters, pairs = (
        (weights[f"encoder.{name}.weight"] @ np.concatenate(np.split(matrix, taps, axis=1)).T).reshape(
            -1, taps, shape.width
        )
        for name, matrix, taps in zip(
            ("characters", "pairs"), matrices, (CHARACTER_TAPS, PAIR_TAPS), strict=True
        )
    )
    characters[:, 2] += weights["encoder.convolution.bias"]
    return characters, pairs


def _era_tables(model: Model, characters: Array, pairs: Array, entries: Array) -> Array:
    """Put each pair's era logits in its entry, and return those of the characters."""
    weights, to_eras = model.weights, model.weights["discriminator.weight"].T
    of_pair = sum(pairs[:, tap] @ to_eras for tap in range(PAIR_TAPS)) + weights["discriminator.cues"]
    steps = np.rint(of_pair / ERA_UNIT).clip(-32000, 32000).astype(np.int16)
    entries[:, PAIR_ERAS:] = steps.view(np.uint32)[entries[:, PAIR_ROW]]
    return np.asarray(characters.sum(1) @ to_eras + weights["discriminator.bias"], np.float32)


def _fact_rows(model: Model, found: Classes) -> tuple[Array, Array, Array]:
    """Keys and values for each place in each class of word, and [cells, classes] to its first row."""
    weights, hidden, first_rows, used = model.weights, [], [], 1
    hidden.append(np.zeros((1, model.config.architecture.fact_width), np.float32))  # row 0: no candidate
    for at, cell in enumerate(all_cells(model.config)):
        bands, length = found.bands[at], found.lengths[at]
        table = weights[f"memory.facts.{cell.standard}"]
        facts = sum(table[field * BANDS :][column] for field, column in enumerate(bands.T))
        first_place = PLACE_OF[length, 0]
        places = PLACE_OF[length, length - 1] - first_place + 1
        first = np.cumsum(places) - places
        place = np.arange(places.sum()) + np.repeat(first_place - first, places)
        hidden.append(np.maximum(np.repeat(facts, places, axis=0) + weights["memory.places"][place], 0))
        first_rows.append(np.append(first + used, 0)[found.row[at]])
        used += len(place)
    rows = np.concatenate(hidden)
    keys, values = (
        rows @ weights[f"memory.{n}.weight"].T + weights[f"memory.{n}.bias"] for n in ("key", "value")
    )
    return keys, values, np.array(first_rows, np.uint32) * model.config.architecture.memory


def _heads(model: Model, width: int) -> Array:
    """Each cell's offsets, and its fusion and output layers folded into one."""
    weights, shape, cells = model.weights, model.config.architecture, all_cells(model.config)
    heads = np.zeros((len(cells), HEAD_ROWS, width), np.float32)
    for head, cell in zip(heads, cells, strict=True):
        output = weights[f"outputs.{cell.standard}.weight"]
        offsets = weights[f"offsets.{cell.standard}"].reshape(-1, shape.width)
        folded = np.concatenate(np.split(output @ weights["fusion.weight"], len(offsets), axis=1))
        head[OFFSET : OFFSET + len(offsets), : shape.width] = offsets
        head[OUTPUT : OUTPUT + len(folded), : shape.width] = folded
        head[BIAS, :4] = output @ weights["fusion.bias"] + weights[f"outputs.{cell.standard}.bias"]
    return heads.reshape(-1, width)


def _check_weights(model: Model) -> None:
    """The kernel checks no bounds, so every table that it indexes must have the size expected."""
    weights, shape = model.weights, model.config.architecture
    expected = {
        "encoder.characters.weight": (model.vocabulary.size, shape.character_width),
        "encoder.pairs.weight": (len(weights["encoder.pair_keys"]) + 1, shape.pair_width),
        "memory.words.weight": (len(model.vocabulary.words) + 1, shape.width),
        "fusion.weight": (shape.width, shape.width * (2 if shape.fusion == "concat" else 1)),
    }
    for name, array in weights.items():
        if array.shape != expected.get(name, array.shape) or not np.isfinite(array).all():
            raise ValueError(f"{name} has the wrong size, or holds no numbers")


def _network_tables(model: Model, found: Classes, nodes: Array, entries: Array) -> Arrays:
    _check_weights(model)
    weights, shape = model.weights, model.config.architecture
    width = max(16, 1 << (shape.width - 1).bit_length())
    (characters, pairs), words = _taps(model), weights["memory.words.weight"]
    keys, values, first_rows = _fact_rows(model, found)
    # Units are chosen so that the sum of all taps fits in sixteen bits.
    h_unit = (CHARACTER_TAPS * _peak(characters) + PAIR_TAPS * _peak(pairs)) / 31000
    pair_step = int(_peak(pairs) / 127 / h_unit) + 1
    word_unit, value_unit = max(_peak(words) / 127, _peak(keys) / 32000), _peak(values) / 32000
    constants = np.zeros((FIRST_HEAD, width), np.float32)
    constants[:PLACES, : shape.width] = weights["memory.word_gate"] * (word_unit / value_unit)
    key_unit = word_unit * model.config.key_scale * np.log2(np.e)
    constants[SCALARS, :5] = pair_step, h_unit, value_unit, key_unit, shape.fusion == "concat"
    facts = [_integers(keys, word_unit, np.int16, width), _integers(values, value_unit, np.int16, width)]
    alone = entries[nodes[: model.vocabulary.size, VALUE]]
    singles = [
        first_rows[at, alone[:, ERAS.index(cell.era)]] for at, cell in enumerate(all_cells(model.config))
    ]
    return {
        "character_eras": _era_tables(model, characters, pairs, entries),
        "characters": _integers(characters.reshape(-1, shape.width), h_unit, np.int16, width),
        "pairs": _integers(pairs.reshape(-1, shape.width), h_unit * pair_step, np.int8, width),
        "words": _integers(words, word_unit, np.int8, width),
        # One table for both, by cell: first the single characters, then the classes.
        "first_rows": np.hstack([singles, first_rows]),
        "facts": np.hstack(facts).reshape(-1, width),
        "constants": np.concatenate([constants, _heads(model, width)]),
        "transitions": weights["crf.transitions"].reshape(4, 4).astype(np.float32),
    }


def _script_table(model: Model) -> Array:
    """Each code point as a user's words are matched: one script, glyph form, letter case and space."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    capitals = [c for c in map(chr, range(_CASED)) if c.lower() != c]
    table[to_codes("".join(capitals))] = to_codes("".join(c.lower()[0] for c in capitals))
    table[ord("ς")] = ord("σ")
    table[to_codes("\xa0\u2009\u202f\u3000")] = ord(" ")
    return table[model.folding.script_table]


def derive_tables(model: Model, *, network: bool) -> Arrays:
    """The text tables, which serve any model, and if asked the kernel's form of the network."""
    classes = word_classes(model)
    nodes, levels, entries = build_entries(model, classes)
    return (_network_tables(model, classes, nodes, entries) if network else {}) | {
        "id_of": model.vocabulary.character_ids,
        "kind_of": kind_table(),
        "script_of": _script_table(model),
        "nodes": nodes,
        "levels": levels,
        "entries": entries,
        "trusted": classes.trusted,
    }
