"""Labelled words as arrays, and the batches that an epoch draws from them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from crosswise.base.arrays import Array
from crosswise.kernel import word_features as features
from crosswise.model.tagger import NAME_TAGS, TaggerModel
from crosswise.network.tagger import Words
from crosswise.tables import tagger as layout
from crosswise.training.tagger_labels import UNLABELLED, Label, Labelled
from crosswise.training.tagger_settings import TaggerSettings

_SPELLING = [layout.WORD, layout.FIRST, layout.INNER, layout.LAST]
_HIDDEN_ECHOES, _HIDDEN_LISTS = 0.1, 0.1


class Batch(NamedTuple):
    words: Words
    wanted: torch.Tensor  # the places that have something to teach
    allowed: torch.Tensor  # [wanted, tags]


def _spelt(words: list[str], cells: Array, speller: features.Speller) -> tuple[Array, Array]:
    codes, bounds = features.laid_out(words)
    rows = features.read_words(codes, bounds, speller)
    return rows, features.feature_rows(codes, bounds, rows, cells, speller)


class TagExamples:
    """Each array has an item for every word and edge."""

    def __init__(self, model: TaggerModel, corpora: Sequence[Labelled], people: Sequence[str] = ()) -> None:
        config, speller = model.config, features.make_speller(model)
        sizes, words = [len(own.words) for own in corpora], list(chain(*(own.words for own in corpora)))
        cells = np.repeat([config.nearest_cell(own.era, own.standard) for own in corpora], sizes)
        rows, self.features = _spelt(words, cells, speller)
        tokens, self.is_word = rows[:, features.TOKEN], rows[:, features.NUMBER] != features.EDGE
        self.cells, self.echoes = cells[tokens].astype(np.int16), rows[:, features.ECHO].astype(np.int8)

        numbers: dict[Label, int] = {UNLABELLED: 0}
        labels = [numbers.setdefault(label, len(numbers)) for own in corpora for label in own.labels]
        is_fixed = np.array([kind in config.fixed for kind in layout.KINDS])[rows[:, features.KIND]]
        self.teachable = self.is_word & ~is_fixed
        self.labels = np.array(labels, np.int32)[tokens] * self.teachable
        self.sets = np.array(
            [[t in own.tags if own.tags else t not in own.excluded for t in config.tags] for own in numbers]
        )
        self._is_person = np.array([own.tags == (NAME_TAGS["person"],) for own in numbers])
        told = np.array([bool(own.tags) for own in numbers])[self.labels]
        self._sightings = np.bincount(self.features[:, layout.WORD], np.where(told | is_fixed, 1, 0.3))

        changes = np.flatnonzero(np.diff(self.is_word)) + 1
        self._starts, self._lengths = changes[::2], changes[1::2] - changes[::2] + layout.REACH
        self._weights = np.repeat([own.weight for own in corpora], sizes)[tokens[self._starts]]
        self.tokens = tokens.copy()  # places among the corpora's words
        self.numbers, self._first_habit_row = rows[:, features.NUMBER].copy(), speller.first_habit_row
        self._word_lengths = np.fromiter(map(len, words), np.int32)[tokens]
        self._names = self._spell_names(people, speller)

    @staticmethod
    def _spell_names(people: Sequence[str], speller: features.Speller) -> dict[int, Array]:
        """By length: whole names, and given names alone."""
        names = [own for name in people if len(name) in (2, 3) for own in (name, name[1:])]
        if not names:
            return {}
        lengths = np.array([len(name) for name in names])
        rows = _spelt(names, np.zeros(len(names), np.int64), speller)[1][layout.REACH : -layout.REACH]
        return {int(length): rows[lengths == length][:, _SPELLING] for length in np.unique(lengths)}

    @property
    def epoch_words(self) -> int:
        return int(self._weights @ self._lengths)

    def label_with(self, places: Array, tags: Array) -> None:
        self.labels[places] = len(self.sets) + tags
        self._is_person = np.pad(self._is_person, (0, self.sets.shape[1]))
        self.sets = np.vstack([self.sets, np.eye(self.sets.shape[1], dtype=bool)])

    def _groups(self, sentences: Array, size: int) -> Iterator[Array]:
        """The places of so many words at a time, in whole sentences with their edges."""
        filled = np.cumsum(self._lengths[sentences]) // size
        for group in np.split(sentences, np.flatnonzero(np.diff(filled)) + 1):
            lengths = self._lengths[group]
            places = np.repeat(self._starts[group] - np.cumsum(lengths) + lengths, lengths)
            yield np.append(np.arange(layout.REACH), places + np.arange(len(places)))

    def _batch(self, places: Array, rows: Array, echoes: Array, wanted: Array) -> Batch:
        numbers = (torch.from_numpy(own).long() for own in (rows, self.cells[places], echoes))
        words = Words(next(numbers), next(numbers), next(numbers), torch.from_numpy(self.is_word[places]))
        allowed = self.sets[self.labels[places[wanted]]]
        return Batch(words, torch.from_numpy(np.flatnonzero(wanted)), torch.from_numpy(allowed))

    def in_order(self, wanted: Array, size: int = 8192) -> Iterator[Batch]:
        for places in self._groups(np.arange(len(self._starts)), size):
            yield self._batch(places, self.features[places], self.echoes[places], wanted[places])

    def epoch(self, settings: TaggerSettings, size: int, rng: np.random.Generator) -> Iterator[Batch]:
        """Shuffled, with rare words hidden and people renamed, as they will be in new text."""
        times = (self._weights + rng.random(len(self._weights))).astype(int)
        hiding = settings.word_dropout / (settings.word_dropout + self._sightings + 1e-9)
        for places in self._groups(rng.permutation(np.repeat(np.arange(len(times)), times)), size):
            rows, labels, chances = self.features[places], self.labels[places], rng.random((4, len(places)))
            is_renamed = self._is_person[labels] & (chances[0] < settings.name_swaps)
            is_hidden = chances[1] < hiding[rows[:, layout.WORD]]
            rows[is_hidden, layout.WORD] = 0
            rows[is_hidden & (rows[:, layout.INNER] >= self._first_habit_row), layout.INNER] = 0
            for length, names in self._names.items():
                own = np.flatnonzero(is_renamed & (self._word_lengths[places] == length))
                rows[own[:, None], _SPELLING] = names[rng.integers(len(names), size=len(own))]
                own = own[rows[own, layout.INNER] >= self._first_habit_row]  # the names were spelt in cell 0
                rows[own, layout.INNER] += self.cells[places[own]].astype(np.int32) * layout.COMMON
            rows[(chances[2] < _HIDDEN_LISTS) & (rows[:, layout.WORD] == 0), layout.LISTS] = layout.LIST_ROWS
            yield self._batch(places, rows, self.echoes[places] * (chances[3] >= _HIDDEN_ECHOES), labels > 0)
