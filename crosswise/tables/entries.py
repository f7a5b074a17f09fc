"""The four dictionaries and the encoder's pairs as one trie, whose values number their entries."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes
from crosswise.base.eras import ERAS
from crosswise.base.threads import in_threads
from crosswise.dictionary.facts import Evidence, profiles
from crosswise.dictionary.table import Dictionary
from crosswise.model.cells import Cell, all_cells
from crosswise.model.config import SearchRules
from crosswise.model.model import Model, cell_evidence
from crosswise.model.vocabulary import PAIR_SHIFT
from crosswise.tables.layout import COMMON, LISTED, TRUSTED
from crosswise.tables.trie import VALUE, build_trie
from crosswise.text.codes import to_codes


class Classes(NamedTuple):
    """A cell's candidates, in classes that it treats alike, commonest first."""

    bands: Array  # [classes, fields]
    lengths: Array  # up to five
    words: Array  # rows of the words' own embeddings


class Entries(NamedTuple):
    nodes: Codes
    levels: Codes
    standing: Array  # as in `TextTables`
    classes: list[Classes]  # by cell
    class_of: Array  # [cells, entries]: from 1, or 0 for no candidate


def _standing(evidence: Evidence, rules: SearchRules) -> Array:
    as_word, seen = evidence.as_word, evidence.seen
    attested = (as_word[0] >= rules.as_word) & (rules.one_in * as_word[0] >= seen[0])
    listed = evidence.listed[evidence.own_lexicon].any(axis=0)
    listed &= rules.listed_one_in * as_word[0] + rules.listed_unseen >= seen[0]
    grade = np.where((as_word[0] >= rules.common) | (as_word[2] > 0), COMMON, TRUSTED)
    return np.where(attested | listed | (as_word[2] > 0), grade, LISTED).astype(np.uint8)


def _group(columns: Iterable[Array]) -> tuple[Array, Array]:
    """Group equal rows. Returns one member of each group, and each row's group."""
    digest: Array = np.zeros((), np.int64)
    for column in columns:
        digest = digest * 1_000_003 + column  # wraps around, as a hash may
    _, member, group = np.unique(digest, return_index=True, return_inverse=True)
    return member, group


def _classes(model: Model, era: str, evidence: Evidence, word_rows: Array) -> tuple[Classes, Array]:
    """With the class of each word in the era's dictionary."""
    bands, profile = profiles(evidence, era, model.config.facts)
    known = np.flatnonzero(profile >= 0)
    columns = profile[known], np.minimum(model.dictionaries[era].lengths[known], 5), word_rows[known]
    member, group = _group(columns)
    order = np.argsort(-np.bincount(group, evidence.seen[0, known], len(member)), kind="stable")
    class_of = np.zeros(len(profile), np.int32)
    class_of[known] = np.argsort(order)[group] + 1
    profile, lengths, words = (column[member[order]] for column in columns)
    return Classes(bands[profile], lengths, words), class_of


def _pairs(model: Model) -> Array:
    keys = model.weights.get("encoder.pair_keys", np.zeros(0, np.int64))
    pairs = np.stack([keys >> PAIR_SHIFT, keys & (1 << PAIR_SHIFT) - 1], axis=1)
    if len(pairs) and not 0 <= pairs.min() <= pairs.max() < model.vocabulary.size:
        raise ValueError("its pairs do not fit its vocabulary")
    return pairs


def _number_strings(model: Model) -> tuple[Codes, Codes, Array, list[Array]]:
    """The trie, its nodes that end a string, and for each list of strings their places among those.

    The lists are the encoder's pairs, the words with embeddings, and each era's dictionary.
    """
    vocabulary, pairs = model.vocabulary, _pairs(model)
    lists = [Dictionary(vocabulary.words, {}), *(model.dictionaries[era] for era in ERAS)]
    symbols = [pairs.ravel(), *(vocabulary.character_ids[to_codes("".join(own.words))] for own in lists)]
    lengths = [np.full(len(pairs), 2), *(own.lengths for own in lists)]
    nodes, levels, last = build_trie(np.concatenate(symbols), np.concatenate(lengths), vocabulary.size)
    is_end = np.zeros(len(nodes), bool)
    is_end[last] = True
    places = is_end.cumsum(dtype=np.int32)[last] - 1
    return nodes, levels, np.flatnonzero(is_end), np.split(places, np.cumsum(list(map(len, lengths[:-1]))))


def build_entries(model: Model) -> Entries:
    """Each of the encoder's pairs has the entry of its own row. Other strings share one if they are alike."""
    nodes, levels, ends, (of_pairs, of_embedded, *of_words) = _number_strings(model)
    cells, embedding = all_cells(model.config), np.zeros(len(ends), np.int32)
    embedding[of_embedded] = np.arange(len(of_embedded)) + 1

    def read(cell: Cell) -> tuple[Array, Classes, Array]:
        evidence, rows = cell_evidence(model, cell), embedding[of_words[ERAS.index(cell.era)]]
        return _standing(evidence, model.config.search), *_classes(model, cell.era, evidence, rows)

    standing, class_of = (
        np.zeros((len(ERAS), len(ends)), np.uint8),
        np.zeros((len(cells), len(ends)), np.int32),
    )
    for at, strings in enumerate(of_words):
        standing[at, strings] = LISTED
    classes = []
    for at, (grades, own, numbers) in enumerate(in_threads(read, cells)):
        era = ERAS.index(cells[at].era)
        standing[era, of_words[era]] = np.maximum(standing[era, of_words[era]], grades)
        class_of[at, of_words[era]] = numbers
        classes.append(own)

    others = np.delete(np.arange(len(ends)), of_pairs)
    member, group = _group(column[others] for column in (*standing, *class_of))
    nodes[ends[of_pairs], VALUE] = 1 + np.arange(len(of_pairs))
    nodes[ends[others], VALUE] = 1 + len(of_pairs) + group
    strings = np.concatenate([of_pairs, others[member]])
    kept_standing, kept_classes = (np.pad(own[:, strings], ((0, 0), (1, 0))) for own in (standing, class_of))
    return Entries(nodes, levels, kept_standing, classes, kept_classes)
