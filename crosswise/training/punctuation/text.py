"""The text that a punctuator learns from: reading it, choosing a vocabulary, and the order of an epoch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crosswise.annotators.punctuation.features import EDGE, ORDERS, ngram_keys, paragraph_places
from crosswise.base.arrays import Array, Flags
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.editions import FULL_STOP, NEWLINE, Edition, read_editions
from crosswise.text.codes import CODE_POINTS
from crosswise.text.folding import Folding
from crosswise.training.punctuation.settings import PunctuatorSettings, by_pattern

_SIGHTINGS = 3  # an n-gram needs so many; more in one book count for nothing, as they may be its hero's name
_ONLY_STOPS = 0.9  # an edition with more full stops than this among its marks shows only where breaks are


class Book(NamedTuple):
    path: Path
    edition: Edition
    weight: float = 1.0
    modern: bool = False


def clause_ends(edges: Flags, marks: Array) -> Flags:
    """A line feed is a clause of its own."""
    return (marks > 0) | edges | np.roll(edges, -1)


def _punctuated(edition: Edition, longest: int) -> Edition:
    edges = edition.codes == NEWLINE
    ends = np.flatnonzero(clause_ends(edges, edition.marks))
    kept = np.ones(edges.sum(), bool)
    kept[np.searchsorted(np.flatnonzero(edges), ends[np.diff(ends, prepend=-1) > longest])] = False
    return edition.only(kept)


def read_books(
    paths: Sequence[Path], modern: Sequence[Path], settings: PunctuatorSettings, say: Callable[[str], None]
) -> tuple[list[Book], list[Book]]:
    """The books to learn from, and the dev text."""
    rng, books, dev = np.random.default_rng(settings.seed), [], []
    for file, whole in read_editions(paths):
        edition = _punctuated(whole, settings.longest_clause)
        if not edition.marks.any():
            say(f"{file}: left out, since no paragraph of it is punctuated throughout")
            continue
        count = len(edition.lengths)
        held = rng.permutation(count) < int(count * by_pattern(settings.held_out, file, 0))
        books.append(Book(file, edition.only(~held), by_pattern(settings.weights, file, 1)))
        dev.append(Book(file, edition.only(held)))
    if not any(book.edition.marks.any() for book in books):
        raise CrosswiseError("nothing to learn from; give punctuated editions that are not all held out")
    others = read_editions(modern)
    wanted = settings.modern_share * sum(len(book.edition.codes) for book in books)
    share = wanted / max(1, sum(len(edition.codes) for _, edition in others))
    books += [Book(file, own.only(rng.random(len(own.lengths)) < share), modern=True) for file, own in others]
    return [b for b in books if len(b.edition.codes)], [b for b in dev if len(b.edition.codes)]


def choose_characters(books: Sequence[Book], folding: Folding, most: int) -> Array:
    """Every code point's id."""
    counts = np.zeros(CODE_POINTS, np.int64)
    for book in books:
        own = np.bincount(folding.table[book.edition.codes])
        counts[: len(own)] += own
    counts[NEWLINE] = 0
    common = np.argsort(-counts, kind="stable")[: min(most, (counts > 1).sum())]
    ids = np.zeros(CODE_POINTS, np.uint16)
    ids[NEWLINE], ids[common] = EDGE, EDGE + 1 + np.arange(len(common))
    return ids[folding.table]


def choose_ngrams(books: Sequence[Book], ids: Array, settings: PunctuatorSettings) -> Array:
    """The keys of the most widespread n-grams, in order."""
    chosen = []
    for order, most in zip(ORDERS, (settings.pairs, settings.triples), strict=True):
        each = (np.sort(ngram_keys(ids[book.edition.codes], order)) for book in books)
        seen = np.concatenate([own[own != np.roll(own, _SIGHTINGS)] for own in each])
        seen.sort()
        keys, counts = np.unique(seen[seen == np.roll(seen, _SIGHTINGS - 1)], return_counts=True)
        chosen.append(np.sort(keys[np.argsort(-counts, kind="stable")[:most]]))
    return np.concatenate([[0], *chosen])  # no n-gram has the key 0; it keeps the list from being empty


class Stream(NamedTuple):
    """Paragraphs end to end, with what is known of each character."""

    ids: Array
    before: Array
    after: Array
    marks: Array
    shows_marks: Flags
    modern: Flags


def _stream(book: Book, ids: Array) -> Stream:
    own, marks = ids[book.edition.codes], book.edition.marks
    shows_marks = not book.modern and (marks == FULL_STOP).sum() <= _ONLY_STOPS * (marks > 0).sum()
    return Stream(
        own, *paragraph_places(own), marks, *(np.full(len(own), f) for f in (shows_marks, book.modern))
    )


class Lessons:
    """The whole run's paragraphs in a shuffled order, as batches of equally long rows."""

    def __init__(self, books: Sequence[Book], ids: Array, settings: PunctuatorSettings) -> None:
        self._text = Stream(*map(np.concatenate, zip(*(_stream(book, ids) for book in books), strict=True)))
        each = [book.edition.lengths for book in books]
        lengths, weights = np.concatenate(each), np.repeat([b.weight for b in books], list(map(len, each)))
        size, rng = weights @ lengths, np.random.default_rng(settings.seed)
        epochs = settings.epochs or float(np.clip(np.sqrt(2e7 / size), 1, 8))
        times = (epochs * weights + rng.random(len(weights))).astype(int)
        order = rng.permutation(np.repeat(np.arange(len(lengths)), times))
        if not len(order):
            raise CrosswiseError("nothing to learn from; give more text, or more epochs")
        self._ends = np.cumsum(lengths[order])
        self._shifts = np.cumsum(lengths)[order] - self._ends
        self.has_modern = any(book.modern for book in books)
        self.characters = int(lengths[order].sum())
        # Little text gets small batches, so that there are steps enough.
        rows = int(np.clip(self.characters // (1000 * settings.row_length), 2, settings.batch_rows))
        self._places = np.arange(rows * settings.row_length).reshape(rows, -1)
        self.steps = -(-self.characters // self._places.size)

    def batch(self, step: int) -> Stream:
        """Each array is (row, place)."""
        places = (self._places + step * self._places.size) % self.characters
        places += self._shifts[np.searchsorted(self._ends, places, "right")]
        return Stream(*(own[places] for own in self._text))
