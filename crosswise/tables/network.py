"""Folding a conv network's weights into the kernel's `NetworkTables`."""

import numpy as np

from crosswise.base.arrays import Array
from crosswise.base.bmes import TAGS
from crosswise.base.eras import ERAS
from crosswise.dictionary.facts import BANDS, PLACE_OF, PLACES
from crosswise.model.cells import all_cells
from crosswise.model.config import Architecture
from crosswise.model.model import Model
from crosswise.tables import trie
from crosswise.tables.entries import Classes
from crosswise.tables.layout import (
    CHARACTER_TAPS,
    ERA_UNIT,
    PAIR_ERAS,
    PAIR_ROW,
    PAIR_TAPS,
    NetworkTables,
    TextTables,
)


def runs_on_kernel(shape: Architecture) -> bool:
    return shape.encoder == "conv" and (shape.switch == "hard" or not shape.memory)


def _peak(table: Array) -> float:
    return max(float(table.max(initial=0)), -float(table.min(initial=0)), 1e-6)


def _padded(table: Array, kind: type = np.float32) -> Array:
    """With zeros up to the kernel's width."""
    width = table.shape[-1]
    result: Array = np.zeros((*table.shape[:-1], max(16, 1 << (width - 1).bit_length())), kind)
    result[..., :width] = table
    return result


def _integers(table: Array, unit: float, kind: type) -> Array:
    return _padded(np.rint(table * np.float32(1 / unit)), kind)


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


def _heads(model: Model) -> tuple[Array, Array, Array]:
    """`offsets`, `outputs` and `biases`."""
    weights, width, cells = model.weights, model.config.architecture.width, all_cells(model.config)
    offsets, outputs = np.zeros((len(cells), 2, width)), np.zeros((len(cells), 2, TAGS, width))
    biases = np.zeros((len(cells), TAGS), np.float32)
    for at, cell in enumerate(cells):
        output = weights[f"outputs.{cell.standard}.weight"]
        halves = weights[f"offsets.{cell.standard}"].reshape(-1, width)
        offsets[at, : len(halves)] = halves
        outputs[at, : len(halves)] = np.split(output @ weights["fusion.weight"], len(halves), axis=1)
        biases[at] = output @ weights["fusion.bias"] + weights[f"outputs.{cell.standard}.bias"]
    return _padded(offsets), _padded(outputs), biases


def _check_weights(model: Model) -> None:
    """The kernel checks no bounds, so every table that it indexes must have the size expected."""
    weights, shape = model.weights, model.config.architecture
    expected = {
        "encoder.characters.weight": (model.vocabulary.size, shape.character_width),
        "encoder.pairs.weight": (len(weights["encoder.pair_keys"]) + 1, shape.pair_width),
        "memory.words.weight": (len(model.vocabulary.words) + 1, shape.width),
        "memory.word_gate": (PLACES, shape.width),
        "fusion.weight": (shape.width, shape.width * (2 if shape.fusion == "concat" else 1)),
    }
    for name, array in weights.items():
        if array.shape != expected.get(name, array.shape) or not np.isfinite(array).all():
            raise ValueError(f"{name} has the wrong size, or holds no numbers")


def network_tables(model: Model, found: Classes, text: TextTables) -> NetworkTables:
    """This also fills in the pairs' era logits in `text.entries`."""
    _check_weights(model)
    weights, cells = model.weights, all_cells(model.config)
    (characters, pairs), words = _taps(model), weights["memory.words.weight"]
    keys, values, class_rows = _fact_rows(model, found)
    offsets, outputs, biases = _heads(model)
    # Units are chosen so that the sum of all taps fits in sixteen bits.
    state_unit = (CHARACTER_TAPS * _peak(characters) + PAIR_TAPS * _peak(pairs)) / 31000
    pair_step = int(_peak(pairs) / 127 / state_unit) + 1
    word_unit, value_unit = max(_peak(words) / 127, _peak(keys) / 32000), _peak(values) / 32000
    alone = text.entries[text.nodes[: model.vocabulary.size, trie.VALUE]]
    return NetworkTables(
        character_eras=_era_tables(model, characters, pairs, text.entries),
        characters=_integers(characters, state_unit, np.int16),
        pairs=_integers(pairs, state_unit * pair_step, np.int8),
        words=_integers(words, word_unit, np.int8),
        single_rows=np.stack(
            [class_rows[at, alone[:, ERAS.index(cell.era)]] for at, cell in enumerate(cells)]
        ),
        class_rows=class_rows,
        facts=np.stack(
            [_integers(keys, word_unit, np.int16), _integers(values, value_unit, np.int16)], axis=1
        ),
        gates=_padded(weights["memory.word_gate"] * (word_unit / value_unit)),
        offsets=offsets,
        outputs=outputs,
        biases=biases,
        transitions=weights["crf.transitions"].reshape(TAGS, TAGS).astype(np.float32),
        pair_step=np.int16(pair_step),
        state_unit=np.float32(state_unit),
        key_unit=np.float32(word_unit * model.config.key_scale * np.log2(np.e)),
        value_unit=np.float32(value_unit),
        concatenated=np.bool_(model.config.architecture.fusion == "concat"),
    )
