"""Deriving the kernel's tables from a model. They are no part of the model's format."""

from typing import NamedTuple

import numpy as np

from crosswise.dictionary.cells import cell_evidence
from crosswise.dictionary.facts import BANDS, PLACE_OF, PLACES, Evidence, profiles
from crosswise.eras import ERAS
from crosswise.kernel.cache import Arrays
from crosswise.kernel.trie import build_trie
from crosswise.model import Architecture, Model, all_cells
from crosswise.pipeline.characters import Array, kind_table
from crosswise.text.codes import to_codes
from crosswise.vocabulary import PAIR_SHIFT

CHARACTER_TAPS, PAIR_TAPS = 5, 2
TEXT_TABLES = ("id_of", "kind_of", "script_of", "nodes", "levels", "trusted")
NETWORK_TABLES = (
    "pair_nodes", "pair_levels", "character_eras", "pair_eras", "era_constants",
    "characters", "pairs", "words", "first_rows", "facts", "constants", "transitions",
)  # fmt: skip
# Rows of `constants`: the word gates, then these, then HEAD_ROWS for each cell.
SCALARS, FIRST_HEAD = PLACES, PLACES + 1
PAIR_STEP, H_UNIT, VALUE_UNIT, KEY_UNIT, CONCATENATED = range(5)
OFFSET, MEMORY_OFFSET, OUTPUT, MEMORY_OUTPUT, BIAS, HEAD_ROWS = 0, 1, 2, 6, 10, 11


def runs_on_kernel(shape: Architecture) -> bool:
    return shape.encoder == "conv" and (shape.switch == "hard" or not shape.memory)


class _Profiles(NamedTuple):
    """The dictionary's words in classes that every cell of their era treats alike."""

    of_word: Array  # over all four dictionaries in turn; from 1, commonest class first
    trusted: Array  # by class: whether search mode may offer its words
    bands: list[Array]  # by cell: rows of facts, in the order they are used
    lengths: list[Array]  # by cell: the word length that goes with each row
    row: Array  # [cells, classes]: the class's row of `bands`, or -1


def _trusted(evidence: Evidence) -> Array:
    as_word, seen = evidence.as_word, evidence.seen
    attested = (as_word[0] >= 2) & (20 * as_word[0] >= seen[0])
    listed = evidence.listed[evidence.own_lexicon].any(axis=0) & (50 * as_word[0] + 20 >= seen[0])
    return np.asarray(attested | listed | (as_word[2] > 0))


def _classes(columns: list[Array], weights: Array) -> tuple[Array, Array]:
    """Group equal rows, heaviest first. Returns one member of each group, and each row's group."""
    group = np.zeros(len(weights), np.int64)
    for column in columns:
        group = group * 1_000_003 + column  # wraps around, as a hash may
    _, member, group = np.unique(group, return_index=True, return_inverse=True)
    order = np.argsort(-np.bincount(group, weights, len(member)), kind="stable")
    return member[order], np.argsort(order)[group]


def _profiles(model: Model) -> _Profiles:
    cells = all_cells(model.config)
    of_word, trusted, classes = [], [np.zeros(1, bool)], 1
    bands, lengths, rows = {}, {}, {}
    for era in ERAS:
        length = np.minimum(model.dictionaries[era].lengths, 5)
        evidence = {cell: cell_evidence(model, cell) for cell in cells if cell.era == era}
        found = {cell: profiles(counts, era) for cell, counts in evidence.items()}
        good = np.any([length < 0, *map(_trusted, evidence.values())], axis=0)
        weight = np.sum([length * 0, *(counts.seen[0] for counts in evidence.values())], axis=0)
        member, group = _classes([length, good, *(profile for _, profile in found.values())], weight)
        for cell, (cell_bands, profile) in found.items():
            known = np.flatnonzero(profile[member] >= 0)
            own, own_length = profile[member[known]], length[member[known]]
            first, row = _classes([own, own_length], np.bincount(group, weight, len(member))[known])
            bands[cell], lengths[cell] = cell_bands[own[first]], own_length[first]
            rows[cell] = classes + known, row
        of_word.append(group + classes)
        trusted.append(good[member])
        classes += len(member)
    row_table = np.full((len(cells), classes), -1)
    for at, cell in enumerate(cells):
        row_table[at, rows[cell][0]] = rows[cell][1]
    in_order = [bands[cell] for cell in cells], [lengths[cell] for cell in cells]
    return _Profiles(np.concatenate(of_word), np.concatenate(trusted), *in_order, row_table)


def _text_tables(model: Model, found: _Profiles) -> Arrays:
    vocabulary, dictionaries = model.vocabulary, [model.dictionaries[era] for era in ERAS]
    symbols = [
        vocabulary.character_ids[to_codes("".join(dictionary.words))] + at * vocabulary.size
        for at, dictionary in enumerate(dictionaries)
    ]
    lengths = np.concatenate([dictionary.lengths for dictionary in dictionaries])
    rows = np.concatenate([vocabulary.word_rows(dictionary.words) for dictionary in dictionaries])
    nodes, levels = build_trie(
        np.concatenate(symbols), lengths, len(ERAS) * vocabulary.size, found.of_word, rows
    )
    return {
        "id_of": vocabulary.character_ids,
        "kind_of": kind_table(),
        "script_of": model.folding.script_table,
        "nodes": nodes,
        "levels": levels,
        "trusted": found.trusted,
    }


def _peak(table: Array) -> float:
    return max(float(table.max(initial=0)), -float(table.min(initial=0)), 1e-6)


def _integers(table: Array, unit: float, kind: type, width: int) -> Array:
    result: Array = np.zeros((len(table), width), kind)
    result[:, : table.shape[1]] = np.rint(table * np.float32(1 / unit))
    return result


def _encoder_tables(model: Model, width: int) -> tuple[Arrays, int, float]:
    """The convolution, folded into a row for each character or pair at each tap."""
    weights, shape = model.weights, model.config.architecture
    split = CHARACTER_TAPS * shape.character_width
    on_characters, on_pairs = np.split(weights["encoder.convolution.weight"], [split], axis=1)

    def taps(name: str, matrix: Array, count: int, then: Array) -> Array:
        stacked = np.concatenate([then @ part for part in np.split(matrix, count, axis=1)])
        return np.asarray(weights[f"encoder.{name}.weight"] @ stacked.T).reshape(-1, len(then))

    same, bias = np.eye(shape.width, dtype=np.float32), weights["encoder.convolution.bias"]
    characters = taps("characters", on_characters, CHARACTER_TAPS, same)
    characters[2::CHARACTER_TAPS] += bias
    pairs = taps("pairs", on_pairs, PAIR_TAPS, same)
    to_eras = weights["discriminator.weight"]
    character_eras = taps("characters", on_characters, CHARACTER_TAPS, to_eras)
    character_eras[2::CHARACTER_TAPS] += to_eras @ bias + weights["discriminator.bias"]
    pair_eras = taps("pairs", on_pairs, PAIR_TAPS, to_eras)
    pair_eras[1::PAIR_TAPS] += weights["discriminator.cues"]

    keys, size = weights["encoder.pair_keys"], model.vocabulary.size
    both = np.stack([keys >> PAIR_SHIFT, keys & (1 << PAIR_SHIFT) - 1], axis=1).ravel()
    pair_nodes, pair_levels = build_trie(
        np.append(both, [size, size]),
        np.full(len(keys) + 1, 2),
        size + 1,
        np.append(np.arange(len(keys)) + 1, 0),
    )

    # Units are chosen so that the sum of all taps fits in sixteen bits.
    unit = (CHARACTER_TAPS * _peak(characters) + PAIR_TAPS * _peak(pairs)) / 32000
    era_unit = (CHARACTER_TAPS * _peak(character_eras) + PAIR_TAPS * _peak(pair_eras)) / 32000
    pair_step = int(_peak(pairs) / 127 / unit) + 1
    tables = {
        "pair_nodes": pair_nodes,
        "pair_levels": pair_levels,
        "character_eras": _integers(character_eras, era_unit, np.int16, len(ERAS)),
        "pair_eras": _integers(pair_eras, era_unit, np.int16, len(ERAS)),
        "era_constants": np.array([era_unit], np.float32),
        "characters": _integers(characters, unit, np.int16, width),
        "pairs": _integers(pairs, unit * pair_step, np.int8, width),
    }
    return tables, pair_step, unit


def _fact_rows(model: Model, found: _Profiles) -> tuple[Array, Array, Array]:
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


def _network_tables(model: Model, found: _Profiles) -> Arrays:
    weights, shape = model.weights, model.config.architecture
    words = weights["memory.words.weight"]
    _check_weights(model)
    width = max(16, 1 << (shape.width - 1).bit_length())
    tables, pair_step, h_unit = _encoder_tables(model, width)
    keys, values, first_rows = _fact_rows(model, found)
    word_unit = max(_peak(words) / 127, _peak(keys) / 32000)
    value_unit = _peak(values) / 32000
    constants = np.zeros((FIRST_HEAD, width), np.float32)
    constants[:PLACES, : shape.width] = weights["memory.word_gate"] * (word_unit / value_unit)
    key_unit = word_unit * shape.key_scale * np.log2(np.e)
    constants[SCALARS, :5] = pair_step, h_unit, value_unit, key_unit, shape.fusion == "concat"
    facts = np.hstack(
        [_integers(keys, word_unit, np.int16, width), _integers(values, value_unit, np.int16, width)]
    )
    return tables | {
        "words": _integers(words, word_unit, np.int8, width),
        "first_rows": first_rows,
        "facts": facts.reshape(-1, width),
        "constants": np.concatenate([constants, _heads(model, width)]),
        "transitions": weights["crf.transitions"].reshape(4, 4).astype(np.float32),
    }


def derive_tables(model: Model, *, network: bool) -> Arrays:
    """The text tables, which serve any model, and if asked the kernel's form of the network."""
    found = _profiles(model)
    return _text_tables(model, found) | (_network_tables(model, found) if network else {})
