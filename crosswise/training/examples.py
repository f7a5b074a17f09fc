"""Sources as rows of labelled characters, each with its dictionary matches."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
import torch

from crosswise.base.arrays import Array, Flags
from crosswise.base.eras import ERAS
from crosswise.corpus.sentence import FULL_DOUBT, Run
from crosswise.dictionary.automaton import Matches
from crosswise.dictionary.facts import Evidence
from crosswise.model.cells import Cell
from crosswise.model.model import Model, cell_evidence
from crosswise.network.candidates import ProfileTable, consulted_cells
from crosswise.network.encoders import longest_row
from crosswise.network.memory import Candidates, expand
from crosswise.network.network import Batch, Labels
from crosswise.training.rows import NEWLINE, in_rows
from crosswise.training.settings import Settings
from crosswise.training.sources import Source

FOLDS = 16
# How much of `word_dropout` each word gets: from its evidence outside its own fold, which lexicons
# were drawn from the corpora, and its whole count as a word.
Rarity = Callable[[Evidence, Flags, Array], Array]


def by_count(known: Evidence, drawn_from: Flags, count: Array) -> Array:
    return 1 / np.maximum(count, 1) ** 1.5


class Examples:
    """Every training row, on the device.

    A dictionary that was counted on the training text knows that text's answers, and a model
    would learn to trust it blindly. So each row sees counts that leave out its own sixteenth of
    the text, and rare words are now and then hidden from their lexicons too.
    """

    def __init__(
        self,
        model: Model,
        sources: Sequence[Source],
        rarity: Rarity,
        settings: Settings,
        device: torch.device,
    ) -> None:
        self.sources, self._model, self._table = sources, model, ProfileTable(model)
        self._rarity, self._word_dropout = rarity, settings.word_dropout
        self._evidence = cache(partial(cell_evidence, model))
        self._word_rows = cache(lambda era: model.vocabulary.word_rows(model.dictionaries[era].words))
        self._drawn_from: dict[tuple[Cell, Cell], Flags] = {}
        rng = np.random.default_rng(settings.seed)
        longest = min(settings.row_length, longest_row(model.config) - 1)
        characters, rows, matches, slots = [], [], [np.zeros((3, 0), np.int32)], [np.zeros((5, 0), np.int32)]
        first_character = first_slot = 0
        for number, source in enumerate(sources):
            run = in_rows(Run.of(source.sentences), longest, settings.unpunctuated, rng)
            ids = model.vocabulary.character_ids[run.codes]
            characters.append(np.stack([ids, run.gaps, run.doubts]).astype(np.int32))
            row_ends = np.flatnonzero(run.codes == NEWLINE)
            lengths = np.diff(row_ends, prepend=-1) - 1
            facts = number, ERAS.index(source.cell.era), source.cell.standard
            columns = np.broadcast_arrays(first_character + row_ends - lengths, lengths, *facts)
            rows.append(np.stack(columns)[:, lengths > 0])
            for cell in consulted_cells(model.config, source.cell):
                (start, length, _), slot, table = self._match(run, source, cell)
                matches.append(
                    np.stack([start + first_character, length, slot + first_slot]).astype(np.int32)
                )
                slots.append(table)
                first_slot += table.shape[1]
            first_character += len(ids)

        row_table, match_table = np.concatenate(rows, axis=1), np.concatenate(matches, axis=1)
        match_table = match_table[:, np.argsort(match_table[0], kind="stable")]
        first_match = np.searchsorted(match_table[0], np.append(row_table[0], first_character))
        self.lengths, self.source_of = row_table[1], row_table[2]
        self._rows = torch.tensor(
            np.vstack([row_table, first_match[:-1], np.diff(first_match)]).T, device=device
        )
        self._characters, self._matches, self._slots = (
            torch.tensor(np.ascontiguousarray(array.T), device=device)
            for array in (np.concatenate(characters, axis=1), match_table, np.concatenate(slots, axis=1))
        )
        self._profiles = self._table.tensor(device)

    def _match(self, run: Run, source: Source, cell: Cell) -> tuple[Matches, Array, Array]:
        """A cell's matches, each one's slot, and the slots: one for each word in each fold."""
        model, evidence = self._model, self._evidence(cell)
        matches = model.dictionaries[cell.era].automaton.find(model.folding.table[run.codes])
        is_word, is_seen = run.sightings(matches.start, matches.length)
        # Folds are made of long blocks, since a name comes many times in one passage.
        block = min(4000, len(run.codes) // (4 * FOLDS) + 1)
        key = matches.entry * FOLDS + matches.start // block % FOLDS
        in_use = np.bincount(key) > 0
        entries, slot = np.flatnonzero(in_use) // FOLDS, (np.cumsum(in_use) - 1)[key]
        known = evidence.select(entries)
        adapted = model.config.standards[cell.standard].base is not None
        own = 2 if adapted else int(cell.era != source.cell.era)
        count = known.as_word[own].copy()
        if source.counted and cell.standard == source.cell.standard:
            known.as_word[own] = np.maximum(count - np.bincount(slot, is_word, len(entries)), 0)
            left = known.seen[own] - np.bincount(slot, is_seen, len(entries))
            known.seen[own] = np.maximum(left, known.as_word[own])
        profile = self._table.add(cell, known)

        # A cell's first source is its gold text, which is what a lexicon may have been drawn from.
        drawn_from = self._drawn_from.setdefault(
            (source.cell, cell), _drawn_from(evidence, np.unique(matches.entry[is_word]))
        )
        hideable = ((count > 0) | (not source.counted)) * (cell == source.cell)
        chance = self._word_dropout * self._rarity(known, drawn_from, count) * hideable
        known.listed[drawn_from] = 0
        known.as_word[own] = known.seen[own] = 0
        hidden = self._table.add(cell, known)
        word = self._word_rows(cell.era)[entries]
        era = np.full_like(word, ERAS.index(cell.era))
        return matches, slot, np.stack([era, word, profile, hidden, chance * 1e6]).astype(np.int32)

    def batch(self, rows: Array) -> tuple[Batch, Labels]:
        device = self._rows.device
        start, length, _, era, standard, first_match, matches = self._rows[
            torch.tensor(rows, device=device)
        ].T
        width = int(self.lengths[rows].max()) + 1
        # The line feed after each row pads it.
        places = torch.arange(width, device=device).minimum(length[:, None])
        ids, gaps, doubts = self._characters[start[:, None] + places].long().unbind(2)

        row, nth = expand(matches)
        at, word_length, slot = self._matches[first_match[row] + nth].long().T
        cell, word, profile, hidden, millionths = self._slots[slot].long().T
        hide = torch.randint_like(slot, 1_000_000) < millionths
        profile = torch.where(hide, hidden, profile)
        found = torch.stack([at - start[row] + row * width, word_length, cell, word * ~hide, profile])
        start, length, cell, word, profile = found[:, profile >= 0]
        candidates = Candidates(start, length, cell, word, profile, self._profiles)
        batch = Batch(ids, era[:, None].expand_as(ids), standard[:, None].expand_as(ids), candidates)
        return batch, Labels(gaps, doubts / FULL_DOUBT)


def _drawn_from(evidence: Evidence, corpus_words: Array) -> Flags:
    """Which lexicons hold nearly all of a corpus's words, as they will not hold a new text's."""
    return (evidence.listed[:, corpus_words] > 0).sum(axis=1) > 0.85 * len(corpus_words)
