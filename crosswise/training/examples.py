"""Corpora as rows of tagged characters, each with its dictionary matches."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from crosswise.base.arrays import Array, Codes, Kinds
from crosswise.base.bmes import B, E, M, S
from crosswise.base.eras import ERAS
from crosswise.corpus.reading import FULL_DOUBT
from crosswise.dictionary.automaton import Matches
from crosswise.dictionary.facts import Evidence
from crosswise.kernel.characters import PAUSE, kind_table
from crosswise.model.cells import Cell
from crosswise.model.model import Model, cell_evidence
from crosswise.network.candidates import ProfileTable, consulted_cells
from crosswise.network.encoders import longest_row
from crosswise.network.memory import Candidates, expand
from crosswise.network.network import Batch
from crosswise.text.codes import to_codes
from crosswise.training.settings import Settings

FOLDS = 16
_NEWLINE = ord("\n")
Flags = NDArray[np.bool_]


class Source(NamedTuple):
    """The sentences of one cell."""

    cell: Cell
    gold: list[str]
    taught: list[str]
    doubts: bytes  # for each character of both


class Stream(NamedTuple):
    """Rows laid end to end, each followed by a line feed."""

    codes: Codes
    ends: Flags  # whether a word ends with this character
    sentence: Array  # each character's sentence
    doubts: Array  # about `ends`


@cache
def kinds() -> Kinds:
    return kind_table()


def is_punctuation(codes: Codes) -> Flags:
    return (kinds()[codes] & PAUSE != 0) | np.isin(codes, to_codes("《》〈〉"))


def _stream(source: Source, settings: Settings, longest: int, rng: np.random.Generator) -> Stream:
    sentences = source.gold + source.taught
    spaced = to_codes(" \n ".join(sentences) + " \n ")
    letters = np.flatnonzero(spaced != ord(" "))
    codes, ends = spaced[letters], spaced[letters + 1] == ord(" ")
    sentence = np.cumsum(codes == _NEWLINE, dtype=np.int32) - (codes == _NEWLINE)
    doubts = np.zeros(len(codes), np.uint8)
    doubts[codes != _NEWLINE] = np.frombuffer(source.doubts, np.uint8)
    punctuation = is_punctuation(codes) & ends & np.roll(ends, 1)
    kept = ~(punctuation & (rng.random(len(sentences)) < settings.unpunctuated)[sentence])
    codes, ends, sentence, punctuation, doubts = (
        a[kept] for a in (codes, ends, sentence, punctuation, doubts)
    )

    after = np.arange(1, len(codes) + 1, dtype=np.int32)
    last_word, last_pause = (np.maximum.accumulate(after * flags) for flags in (ends, punctuation))
    cuts, start = [], 0
    for end in np.flatnonzero(codes == _NEWLINE).tolist():
        while end - start > longest:
            pause, word = int(last_pause[start + longest - 1]), int(last_word[start + longest - 1])
            start = pause if pause > start + longest // 3 else word if word > start else start + longest
            ends[start - 1], doubts[start - 1] = True, 0
            cuts.append(start)
        start = end + 1
    return Stream(
        np.insert(codes, cuts, _NEWLINE),
        np.insert(ends, cuts, True),
        np.insert(sentence, cuts, sentence[cuts]),
        np.insert(doubts, cuts, 0),
    )


def _is_word(matches: Matches, ends: Flags) -> Flags:
    last = matches.start + matches.length - 1
    words_before: Array = np.cumsum(ends) - ends
    starts_word = np.roll(ends, 1)[matches.start]
    return starts_word & ends[last] & (words_before[last] == words_before[matches.start])


class Examples:
    """Every training row, on the device.

    A dictionary that was counted on the training text knows that text's answers, and a model
    would learn to trust it blindly. So each row sees counts that leave out its own sixteenth of
    the text, and rare words are now and then hidden from their lexicons too.
    """

    def __init__(
        self, model: Model, sources: Sequence[Source], settings: Settings, device: torch.device
    ) -> None:
        self._model, self._settings, self._table = model, settings, ProfileTable(model)
        rng = np.random.default_rng(settings.seed)
        longest = min(settings.row_length, longest_row(model.config) - 1)
        characters, rows, matches, slots = [], [], [np.zeros((3, 0), np.int32)], [np.zeros((5, 0), np.int32)]
        first_character = first_slot = 0
        for group, source in enumerate(sources):
            codes, ends, sentence, doubts = stream = _stream(source, settings, longest, rng)
            tags = np.where(np.roll(ends, 1), np.where(ends, S, B), np.where(ends, E, M))
            characters.append(
                np.stack([model.vocabulary.character_ids[codes], tags, doubts]).astype(np.int32)
            )
            row_ends = np.flatnonzero(codes == _NEWLINE)
            lengths = np.diff(row_ends, prepend=-1) - 1
            taught = sentence[row_ends] >= len(source.gold)
            facts: list[Any] = [2 * group + taught, ERAS.index(source.cell.era), source.cell.standard]
            columns = np.broadcast_arrays(first_character + row_ends - lengths, lengths, *facts)
            rows.append(np.stack(columns)[:, lengths > 0])
            for cell in consulted_cells(model.config, source.cell):
                (start, length, _), slot, table = self._match(stream, source, cell)
                matches.append(
                    np.stack([start + first_character, length, slot + first_slot]).astype(np.int32)
                )
                slots.append(table)
                first_slot += table.shape[1]
            first_character += len(codes)

        row_table, match_table = np.concatenate(rows, axis=1), np.concatenate(matches, axis=1)
        match_table = match_table[:, np.argsort(match_table[0], kind="stable")]
        first_match = np.searchsorted(match_table[0], np.append(row_table[0], first_character))
        self.lengths, self.groups = row_table[1], row_table[2]  # a group is odd when it is taught
        self._rows = torch.tensor(
            np.vstack([row_table, first_match[:-1], np.diff(first_match)]).T, device=device
        )
        self._characters, self._matches, self._slots = (
            torch.tensor(np.ascontiguousarray(array.T), device=device)
            for array in (np.concatenate(characters, axis=1), match_table, np.concatenate(slots, axis=1))
        )
        self._profiles = self._table.tensor(device)

    def _match(self, stream: Stream, source: Source, cell: Cell) -> tuple[Matches, Array, Array]:
        """A cell's matches, each one's slot, and the slots: one for each word in each fold."""
        model = self._model
        dictionary, evidence = model.dictionaries[cell.era], cell_evidence(model, cell)
        matches = dictionary.automaton.find(model.folding.table[stream.codes])
        is_word = _is_word(matches, stream.ends)
        # Folds are made of long blocks, since a name comes many times in one passage.
        block = min(4000, len(stream.codes) // (4 * FOLDS) + 1)
        in_gold, refining = stream.sentence[matches.start] < len(source.gold), bool(self._settings.refine)
        # Refining keeps the dictionaries, so its taught text was never counted: it gets a fold apart.
        fold = np.where(refining & ~in_gold, FOLDS, matches.start // block % FOLDS)
        key = matches.entry * (FOLDS + 1) + fold
        seen = np.bincount(key)
        used = np.flatnonzero(seen)
        entries, slot = used // (FOLDS + 1), (np.cumsum(seen > 0) - 1)[key]
        known, counted = evidence.select(entries), used % (FOLDS + 1) < FOLDS
        adapting = model.config.standards[cell.standard].base is not None
        own = 2 if adapting else int(cell.era != source.cell.era)
        count = known.as_word[own].copy()
        if cell.standard == source.cell.standard:
            known.as_word[own] = np.maximum(count - counted * np.bincount(slot, is_word, len(used)), 0)
            known.seen[own] = np.maximum(known.seen[own] - counted * seen[used], known.as_word[own])
        profile = self._table.add(cell, known)

        drawn_from = _drawn_from(evidence, np.unique(matches.entry[is_word & in_gold]))
        rarity = _unattested(known, drawn_from, count) if refining else 1 / np.maximum(count, 1) ** 1.5
        chance = self._settings.word_dropout * rarity * ((count > 0) | ~counted) * (cell == source.cell)
        known.listed[drawn_from] = 0
        known.as_word[own] = known.seen[own] = 0
        hidden = self._table.add(cell, known)
        word = model.vocabulary.word_rows(dictionary.words)[entries]
        era = np.full_like(word, ERAS.index(cell.era))
        return matches, slot, np.stack([era, word, profile, hidden, chance * 1e6]).astype(np.int32)

    def batch(self, rows: Array) -> tuple[Batch, Tensor, Tensor]:
        """These rows, their tags, and the doubts about them."""
        device = self._rows.device
        start, length, _, era, standard, first_match, matches = self._rows[
            torch.tensor(rows, device=device)
        ].T
        width = int(self.lengths[rows].max()) + 1
        # The line feed after each row pads it.
        places = torch.arange(width, device=device).minimum(length[:, None])
        ids, tags, doubts = self._characters[start[:, None] + places].long().unbind(2)

        row, nth = expand(matches)
        at, word_length, slot = self._matches[first_match[row] + nth].long().T
        cell, word, profile, hidden, millionths = self._slots[slot].long().T
        hide = torch.randint_like(slot, 1_000_000) < millionths
        profile = torch.where(hide, hidden, profile)
        found = torch.stack([at - start[row] + row * width, word_length, cell, word * ~hide, profile])
        start, length, cell, word, profile = found[:, profile >= 0]
        candidates = Candidates(start, length, cell, word, profile, self._profiles)
        batch = Batch(ids, era[:, None].expand_as(ids), standard[:, None].expand_as(ids), candidates)
        return batch, tags, doubts / FULL_DOUBT


def _drawn_from(evidence: Evidence, corpus_words: Array) -> Flags:
    """Which lexicons hold nearly all of a corpus's words, as they will not hold a new text's."""
    return (evidence.listed[:, corpus_words] > 0).sum(axis=1) > 0.85 * len(corpus_words)


def _unattested(known: Evidence, drawn_from: Flags, count: Array) -> Array:
    """1 for a word that nothing outside its own fold and lexicon vouches for, and fast less for others."""
    other_lexicons, other_folds = (known.listed[~drawn_from] > 0).sum(axis=0), known.as_word.sum(axis=0)
    return np.asarray(
        1 / ((1 + other_lexicons) ** 1.5 * (1.0 + other_folds) ** 2 * np.maximum(count, 1) ** 0.5)
    )
