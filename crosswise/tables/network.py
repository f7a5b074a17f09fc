"""Folding a conv network's weights into the kernel's `NetworkTables`."""

from collections.abc import Sequence

import numpy as np

from crosswise.base.arrays import Array
from crosswise.base.bmes import TAGS
from crosswise.base.threads import in_threads
from crosswise.dictionary.facts import BANDS, PLACE_OF, PLACES
from crosswise.model.cells import Cell, all_cells
from crosswise.model.config import Architecture
from crosswise.model.model import Model
from crosswise.tables import trie
from crosswise.tables.entries import Classes, Entries
from crosswise.tables.layout import (
    CHARACTER_TAPS,
    ENDING,
    ERA_UNIT,
    PAIR_TAPS,
    VALUE,
    NetworkTables,
)

_HEADROOM = 3  # times the encoder's range, so that adapting a model leaves the states' unit as it is
_PIECE = 2048  # classes whose vectors stay in the processor's cache


def runs_on_kernel(shape: Architecture) -> bool:
    return shape.encoder == "conv" and (shape.switch == "hard" or not shape.memory)


def _peak(table: Array) -> float:
    return max(float(table.max(initial=0)), -float(table.min(initial=0)), 1e-6)


def _longest(table: Array) -> float:
    """The greatest sum of a vector's magnitudes."""
    return max(float(np.abs(table).sum(-1).max(initial=0)), 1e-6)


def _integers(table: Array, unit: float, kind: type) -> Array:
    """With zeros up to the kernel's width."""
    width = table.shape[-1]
    result: Array = np.zeros((*table.shape[:-1], max(16, 1 << (width - 1).bit_length())), kind)
    result[..., :width] = np.rint(table * np.float32(1 / unit))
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


def _era_logits(model: Model, characters: Array, pairs: Array) -> tuple[Array, Array]:
    """`character_eras` and `pair_eras`."""
    weights, to_eras = model.weights, model.weights["discriminator.weight"].T
    of_pair = sum(pairs[:, tap] @ to_eras for tap in range(PAIR_TAPS)) + weights["discriminator.cues"]
    return (
        np.asarray(characters.sum(1) @ to_eras + weights["discriminator.bias"], np.float32),
        np.rint(of_pair / ERA_UNIT).clip(-32000, 32000).astype(np.int16),
    )


def _facts(model: Model, cell: Cell, classes: Classes) -> tuple[Array, Array, Array]:
    """A cell's keys and values, a row for each place in each class, and each class's number of places."""
    weights, lengths = model.weights, classes.lengths
    table = weights[f"memory.facts.{cell.standard}"]
    facts = sum(table[field * BANDS :][column] for field, column in enumerate(classes.bands.T))
    first_place = PLACE_OF[lengths, 0]
    places = PLACE_OF[lengths, lengths - 1] - first_place + 1
    first = np.cumsum(places) - places
    place = np.arange(places.sum()) + np.repeat(first_place - first, places)
    hidden = np.maximum(np.repeat(facts, places, axis=0) + weights["memory.places"][place], 0)
    own = weights["memory.words.weight"][np.repeat(classes.words, places)]
    keys, values = (
        hidden @ weights[f"memory.{n}.weight"].T + weights[f"memory.{n}.bias"] for n in ("key", "value")
    )
    return keys + own, values + own * weights["memory.word_gate"][place], places


def _in_bytes(pieces: Sequence[Array]) -> tuple[Array, float]:
    """Vectors in 8 bits, and their unit. A dot product with any state fits in 32."""
    unit = max(max(_peak(own) / 127, _longest(own) / 32000) for own in pieces)
    return np.concatenate([_integers(own, unit, np.int8) for own in pieces]), unit


def _cell_facts(model: Model, cell: Cell, classes: Classes) -> tuple[Array, Array, tuple[float, float]]:
    """A cell's rows of `facts`, each class's first row, and the units of its keys and its values."""
    pieces = (
        _facts(model, cell, Classes(*(column[start : start + _PIECE] for column in classes)))
        for start in range(0, max(1, len(classes.lengths)), _PIECE)
    )
    keys, values, places = zip(*pieces, strict=True)
    (key_bytes, key_unit), (value_bytes, value_unit) = _in_bytes(keys), _in_bytes(values)
    sizes = np.concatenate(places)
    return np.stack([key_bytes, value_bytes], axis=1), sizes.cumsum() - sizes, (key_unit, value_unit)


def _memory(model: Model, entries: Entries) -> tuple[Array, Array, Array]:
    """`facts`, `word_rows` [cells, entries], and the units [cells, KEY or VALUE]."""
    shape = model.config.architecture
    cells = list(zip(all_cells(model.config), entries.classes, strict=True)) if shape.memory else []
    facts = [_integers(np.zeros((2, 2, shape.width)), 1, np.int8)]
    word_rows, units = np.zeros(entries.class_of.shape, np.uint32), np.zeros((len(entries.classes), 2))
    for at, (rows, first, units[at]) in enumerate(in_threads(lambda own: _cell_facts(model, *own), cells)):
        word_rows[at] = np.append(0, first + sum(map(len, facts)))[entries.class_of[at]]
        facts.append(rows)
    return np.concatenate(facts), word_rows, units


def _by_lanes(units: Array) -> Array:
    """Lay out `fact_units`."""
    table = np.zeros((len(units), *units.shape, 4), np.float32)
    table[:] = units[..., None]
    table[..., ENDING] = units[:, None]
    return np.pad(table.reshape(-1, 2, 4), ((1, 0), (0, 0), (0, 0)))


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
    return offsets, outputs, biases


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


def network_tables(model: Model, entries: Entries) -> NetworkTables:
    _check_weights(model)
    characters, pairs = _taps(model)
    facts, word_rows, units = _memory(model, entries)
    offsets, outputs, biases = _heads(model)
    # Units are chosen so that every vector fits in 16 bits, and every dot product in 32.
    encoder_peak = CHARACTER_TAPS * _peak(characters) + PAIR_TAPS * _peak(pairs)
    value_peak = 127 * units[:, VALUE].max()
    state_peak = max(encoder_peak + _peak(offsets), value_peak) + value_peak
    state_unit = max(_HEADROOM * encoder_peak, state_peak) / 31000
    pair_steps = np.abs(pairs).max(axis=(0, 1))[None] // (127 * state_unit) + 1
    output_units = np.array([_longest(own) / 32000 for own in outputs])
    units *= state_unit * model.config.key_scale * np.log2(np.e), 256 / state_unit
    taps = np.pad(characters.reshape(-1, characters.shape[2]), ((1, 0), (0, 0)))
    return NetworkTables(
        *_era_logits(model, characters, pairs),
        characters=_integers(taps, state_unit, np.int16),
        pairs=_integers(pairs / pair_steps, state_unit, np.int8),
        pair_steps=_integers(pair_steps, 1, np.int16),
        single_rows=word_rows.take(entries.nodes[: model.vocabulary.size, trie.VALUE], axis=1),
        word_rows=np.ascontiguousarray(word_rows.T),
        facts=facts,
        offsets=_integers(offsets, state_unit, np.int16),
        outputs=_integers(outputs / output_units[:, None, None, None], 1, np.int16),
        fact_units=_by_lanes(units),
        output_units=(state_unit * output_units).astype(np.float32),
        biases=biases,
        transitions=model.weights["crf.transitions"].reshape(TAGS, TAGS).astype(np.float32),
        concatenated=np.bool_(model.config.architecture.fusion == "concat"),
    )
