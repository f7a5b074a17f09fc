"""Building the era dictionaries from corpora and lexicons."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress

import numpy as np

from crosswise.base.eras import ERAS
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sentence import Run, Sentence
from crosswise.dictionary.automaton import Automaton
from crosswise.dictionary.facts import FactRules, is_candidate, read_evidence, tally_names
from crosswise.dictionary.lexicons import Lexicon
from crosswise.dictionary.table import (
    MAX_WORD_LENGTH,
    OTHER_ERAS,
    Counts,
    Dictionaries,
    Dictionary,
)
from crosswise.text.folding import Folding


def _counts(index: Mapping[str, int], words: Iterable[str], counts: Iterable[int]) -> Counts:
    column = np.zeros(len(index) + 1, np.int32)  # the last cell takes the words left out
    column[np.fromiter((index.get(word, -1) for word in words), np.int64)] = list(counts)
    return column[:-1]


def _index(words: Iterable[str]) -> dict[str, int]:
    kept = sorted(word for word in set(words) if len(word) <= MAX_WORD_LENGTH)
    return {word: at for at, word in enumerate(kept)}


def _words(sentences: Sequence[Sentence], folding: Folding) -> set[str]:
    return set(folding.fold_words(list({word for sentence in sentences for word in sentence.words})))


def _tally(
    automaton: Automaton, size: int, sentences: Sequence[Sentence], folding: Folding
) -> dict[str, Counts]:
    """How often each entry is a word of these sentences, and how often it is seen in them."""
    run = Run.of(sentences)
    start, length, entry = automaton.find(folding.table[run.codes])
    counts = (
        np.bincount(entry[own], minlength=size).astype(np.int32) for own in run.sightings(start, length)
    )
    return dict(zip(("words", "seen"), counts, strict=True))


def build_dictionaries(
    corpora: Sequence[Corpus], lexicons: Sequence[Lexicon], folding: Folding
) -> Dictionaries:
    """One dictionary an era: its own words, and those that other eras vouch for."""
    texts: dict[tuple[str, str], list[Sentence]] = defaultdict(list)
    for corpus in corpora:
        assert corpus.era and corpus.standard
        texts[corpus.era, corpus.standard] += corpus.sentences
    index = _index(
        chain(*(_words(own, folding) for own in texts.values()), *(own.counts for own in lexicons))
    )
    words, nothing = list(index), np.zeros(len(index), np.int32)
    automaton = Automaton(words)
    tallies = {cell: _tally(automaton, len(words), own, folding) for cell, own in texts.items()}
    listed: dict[str, Counts] = defaultdict(lambda: nothing)
    for name, _, counts in lexicons:
        listed[name] = np.maximum(listed[name], _counts(index, counts, counts.values()))

    dictionaries = {}
    for era in ERAS:
        standards = [standard for cell_era, standard in texts if cell_era == era]
        columns = {}
        for standard in standards:
            elsewhere = [cell for cell in texts if cell[1] == standard and cell[0] != era]
            for kind, tally in tallies[era, standard].items():
                columns[f"{kind}:{standard}"] = tally
                if elsewhere:
                    columns[f"{kind}:{standard}{OTHER_ERAS}"] = sum(
                        (tallies[c][kind] for c in elsewhere), nothing
                    )
        own = {lexicon.name for lexicon in lexicons if lexicon.era == era}
        for name, column in listed.items():
            columns[f"{'list' if name in own else 'borrowed'}:{name}"] = column
        everything, kept = Dictionary(words, columns), np.zeros(len(words), bool)
        for standard in standards or [""] * bool(own):
            kept |= is_candidate(
                read_evidence(everything, tally_names(standard, None), list(listed)), FactRules()
            )
        dictionaries[era] = Dictionary(
            list(compress(words, kept)), {name: column[kept] for name, column in columns.items()}
        )
    return dictionaries


def with_tally(
    dictionary: Dictionary, name: str, sentences: Sequence[Sentence], folding: Folding
) -> Dictionary:
    """A dictionary with these sentences counted under `name`, and the rest untouched."""
    new = list(_index(_words(sentences, folding) - set(dictionary.words)))
    columns = {key: np.pad(column, (0, len(new))) for key, column in dictionary.columns.items()}
    grown = Dictionary(dictionary.words + new, columns)
    for kind, counts in _tally(grown.automaton, len(grown.words), sentences, folding).items():
        columns[f"{kind}:{name}"] = grown.column(f"{kind}:{name}") + counts
    return grown
