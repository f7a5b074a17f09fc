"""The four dictionaries and the encoder's pairs as one trie, whose values number their entries."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes
from crosswise.base.eras import ERAS
from crosswise.dictionary.facts import Evidence, profiles
from crosswise.model.cells import all_cells
from crosswise.model.config import SearchRules
from crosswise.model.model import Model, cell_evidence
from crosswise.model.vocabulary import PAIR_SHIFT
from crosswise.tables.layout import COMMON, ENTRY_SIZE, PAIR_ROW, TRUSTED, WORD_ROW
from crosswise.tables.trie import VALUE, build_trie
from crosswise.text.codes import to_codes


class Classes(NamedTuple):
    """The dictionaries' words in classes that every cell of their era treats alike."""

    of_word: Array  # over all four dictionaries in turn; from 1, commonest class first
    trusted: Array  # by class: 0, or TRUSTED if its words are surely words, or COMMON
    bands: list[Array]  # by cell: rows of facts, in the order they are used
    lengths: list[Array]  # by cell: the word length that goes with each row
    row: Array  # [cells, classes]: the class's row of `bands`, or -1


def _trusted(evidence: Evidence, rules: SearchRules) -> Array:
    as_word, seen = evidence.as_word, evidence.seen
    attested = (as_word[0] >= rules.as_word) & (rules.one_in * as_word[0] >= seen[0])
    listed = evidence.listed[evidence.own_lexicon].any(axis=0)
    listed &= rules.listed_one_in * as_word[0] + rules.listed_unseen >= seen[0]
    grade = np.where((as_word[0] >= rules.common) | (as_word[2] > 0), COMMON, TRUSTED)
    return np.asarray(grade * (attested | listed | (as_word[2] > 0)), np.uint8)


def _group(columns: list[Array], weights: Array) -> tuple[Array, Array]:
    """Group equal rows, heaviest first. Returns one member of each group, and each row's group."""
    group = np.zeros(len(weights), np.int64)
    for column in columns:
        group = group * 1_000_003 + column  # wraps around, as a hash may
    _, member, group = np.unique(group, return_index=True, return_inverse=True)
    order = np.argsort(-np.bincount(group, weights, len(member)), kind="stable")
    return member[order], np.argsort(order)[group]


def word_classes(model: Model) -> Classes:
    cells = all_cells(model.config)
    of_word, trusted, classes = [], [np.zeros(1, np.uint8)], 1
    bands, lengths, rows = {}, {}, {}
    for era in ERAS:
        length = np.minimum(model.dictionaries[era].lengths, 5)
        evidence = {cell: cell_evidence(model, cell) for cell in cells if cell.era == era}
        found = {cell: profiles(counts, era, model.config.facts) for cell, counts in evidence.items()}
        good = np.max(
            [length < 0, *(_trusted(own, model.config.search) for own in evidence.values())], axis=0
        )
        weight = np.sum([length * 0, *(counts.seen[0] for counts in evidence.values())], axis=0)
        member, group = _group([length, good, *(profile for _, profile in found.values())], weight)
        for cell, (cell_bands, profile) in found.items():
            known = np.flatnonzero(profile[member] >= 0)
            own, own_length = profile[member[known]], length[member[known]]
            first, row = _group([own, own_length], np.bincount(group, weight, len(member))[known])
            bands[cell], lengths[cell] = cell_bands[own[first]], own_length[first]
            rows[cell] = classes + known, row
        of_word.append(group + classes)
        trusted.append(good[member])
        classes += len(member)
    row_table = np.full((len(cells), classes), -1)
    for at, cell in enumerate(cells):
        row_table[at, rows[cell][0]] = rows[cell][1]
    in_order = [bands[cell] for cell in cells], [lengths[cell] for cell in cells]
    return Classes(np.concatenate(of_word), np.concatenate(trusted), *in_order, row_table)


def build_entries(model: Model, classes: Classes) -> tuple[Codes, Codes, Codes]:
    """`nodes`, `levels` and `entries`. The commonest entries lie together, first."""
    vocabulary, dictionaries = model.vocabulary, [model.dictionaries[era] for era in ERAS]
    keys = model.weights.get("encoder.pair_keys", np.zeros(0, np.int64))
    pairs = np.stack([keys >> PAIR_SHIFT, keys & (1 << PAIR_SHIFT) - 1], axis=1)
    if len(pairs) and not 0 <= pairs.min() <= pairs.max() < vocabulary.size:
        raise ValueError("its pairs do not fit its vocabulary")
    symbols = [vocabulary.character_ids[to_codes("".join(found.words))] for found in dictionaries]
    lengths = np.concatenate([np.full(len(pairs), 2), *(found.lengths for found in dictionaries)])
    nodes, levels, last = build_trie(np.concatenate([pairs.ravel(), *symbols]), lengths, vocabulary.size)
    _, first = np.unique(last, return_index=True)
    nodes[last[np.sort(first)], VALUE] = np.arange(len(first)) + 1
    of_pair, of_word = np.split(nodes[last, VALUE], [len(pairs)])
    eras = np.repeat(np.arange(len(ERAS)), [len(found.words) for found in dictionaries])
    entries = np.zeros((len(first) + 1, ENTRY_SIZE), np.uint32)
    entries[of_word, eras] = classes.of_word
    entries[of_word, WORD_ROW] = np.concatenate([vocabulary.word_rows(found.words) for found in dictionaries])
    entries[of_pair, PAIR_ROW] = np.arange(len(pairs)) + 1
    return nodes, levels, entries
