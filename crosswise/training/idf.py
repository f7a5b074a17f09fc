"""`crosswise build-idf`: counting in how many stretches of raw text each word occurs."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from crosswise.annotators.spelling import plain_spelling
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Work
from crosswise.model.folder import ModelFolder
from crosswise.model.idf import IdfTables
from crosswise.segmenter import Segmenter

_DOCUMENT = 300  # words
_FEWEST_DOCUMENTS = 3  # a rarer word counts as unseen


def _documents(work: Work, folder: ModelFolder) -> Iterator[set[str]]:
    words, plain = list[str](), plain_spelling(folder)
    for line in Segmenter(folder, work.era).cut_batch(work.lines):
        words += line
        if len(words) >= _DOCUMENT:
            yield set(map(plain, set(words)))
            words = []
    if words:
        yield set(map(plain, set(words)))


def count_idf(works: Sequence[Work], folder: ModelFolder) -> IdfTables:
    """An age with no text gets the other's table."""
    counts, totals = [Counter[str](), Counter[str]()], [0, 0]
    for work in works:
        for document in _documents(work, folder):
            counts[work.era == "modern"].update(document)
            totals[work.era == "modern"] += 1
    words = sorted(
        {
            word
            for own in counts
            for word, count in own.items()
            if count >= _FEWEST_DOCUMENTS and word.isalpha()
        }
    )
    if not words:
        raise CrosswiseError(f"too little raw text; give at least {_FEWEST_DOCUMENTS * _DOCUMENT} words")
    ages = [age if totals[age] else 1 - age for age in (0, 1)]
    seen = np.array([[*(counts[age][word] for word in words), 0] for age in ages])
    return IdfTables(
        words,
        np.log((np.array(totals)[ages, None] + _FEWEST_DOCUMENTS) / np.maximum(seen, _FEWEST_DOCUMENTS - 1)),
    )
