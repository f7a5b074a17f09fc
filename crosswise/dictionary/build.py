"""Building the era dictionaries from corpora, lexicons and raw text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crosswise.base.atomic import whole_file
from crosswise.base.eras import ERAS, parse_era
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.base.paths import BUNDLED_DICTS
from crosswise.corpus.reading import Corpus, Work, split_label
from crosswise.dictionary.automaton import Automaton
from crosswise.dictionary.facts import FactRules, is_candidate, read_evidence, tally_names
from crosswise.dictionary.table import (
    MAX_WORD_LENGTH,
    OTHER_ERAS,
    Counts,
    Dictionaries,
    Dictionary,
    dictionary_file,
)
from crosswise.dictionary.wordlist import read_entries
from crosswise.text.codes import from_codes, to_codes
from crosswise.text.folding import Folding

_MAX_COUNT = 10**9


class Lexicon(NamedTuple):
    name: str
    era: str
    counts: Mapping[str, int]  # by folded word


def read_lexicon(spec: str, folding: Folding) -> Lexicon:
    label, path = split_label(spec)
    if label is None:
        raise UsageError(f"{spec}: a lexicon needs an era; write ERA=FILE")
    era, entries = parse_era(label), read_entries(path)
    counts: Counter[str] = Counter()
    for word, entry in zip(folding.fold_words([e.word for e in entries]), entries, strict=True):
        if len(word.split()) == 1 and entry.frequency != 0:
            # Folding makes many numbers one word, which must not pass for a high frequency.
            counts[word] = max(counts[word], min(entry.frequency or 1, _MAX_COUNT))
    return Lexicon(re.sub(r"\s", "-", path.stem), era, counts)


def mine_ngrams(works: Sequence[Work], folding: Folding, limit: int = 20_000) -> list[Lexicon]:
    """The paper's external dictionaries: each era's most frequent Han bigrams and trigrams."""
    lexicons = []
    for era in dict.fromkeys(work.era for work in works):
        text = "\n".join(chain.from_iterable(work.lines for work in works if work.era == era))
        codes = folding.table[to_codes(text)].astype(np.int64)
        han = ((codes >= 0x3400) & (codes <= 0x9FFF)) | ((codes >> 17) == 1)
        mined: dict[str, int] = {}
        grams, whole = codes, han
        for size in (2, 3):
            grams, whole = grams[:-1] << 21 | codes[size - 1 :], whole[:-1] & han[size - 1 :]
            distinct, counts = np.unique(grams[whole], return_counts=True)
            for at in np.argsort(-counts, kind="stable")[: min(limit, int((counts >= 5).sum()))]:
                gram = distinct[at] >> 21 * np.arange(size)[::-1] & (1 << 21) - 1
                mined[from_codes(gram)] = int(counts[at])
        lexicons.append(Lexicon(f"ngrams-{era}", era, mined))
    return lexicons


def _counts(index: Mapping[str, int], words: Iterable[str], counts: Iterable[int]) -> Counts:
    column = np.zeros(len(index) + 1, np.int32)  # the last cell takes the words left out
    column[np.fromiter((index.get(word, -1) for word in words), np.int64)] = list(counts)
    return column[:-1]


def _index(words: Iterable[str]) -> dict[str, int]:
    kept = sorted(word for word in set(words) if len(word) <= MAX_WORD_LENGTH)
    return {word: at for at, word in enumerate(kept)}


def _sightings(automaton: Automaton, size: int, sentences: str) -> Counts:
    entries = automaton.find(to_codes(sentences.replace(" ", ""))).entry
    return np.bincount(entries, minlength=size).astype(np.int32)


def lexicons_of(dictionaries: Dictionaries) -> list[Lexicon]:
    """The lexicons that these dictionaries were built from."""
    return [
        Lexicon(name, era, {w: n for w, n in zip(dictionary.words, counts, strict=True) if n})
        for era, dictionary in dictionaries.items()
        for name in dictionary.names("list")
        for counts in [dictionary.columns[f"list:{name}"].tolist()]
    ]


def build_dictionaries(
    corpora: Sequence[Corpus], lexicons: Sequence[Lexicon], folding: Folding
) -> Dictionaries:
    """One dictionary an era: its own words, and those that other eras vouch for."""
    sentences: dict[tuple[str, str], list[str]] = defaultdict(list)
    for corpus in corpora:
        assert corpus.era and corpus.standard
        sentences[corpus.era, corpus.standard] += corpus.sentences
    texts = {cell: folding.fold("\n".join(lines)) for cell, lines in sentences.items()}
    counters = {cell: Counter(text.split()) for cell, text in texts.items()}
    index = _index(chain(*counters.values(), *(lexicon.counts for lexicon in lexicons)))
    words, nothing = list(index), np.zeros(len(index), np.int32)
    automaton = Automaton(words)
    tallies = {
        "words": {cell: _counts(index, found, found.values()) for cell, found in counters.items()},
        "seen": {cell: _sightings(automaton, len(words), text) for cell, text in texts.items()},
    }
    listed: dict[str, Counts] = defaultdict(lambda: nothing)
    for name, _, counts in lexicons:
        listed[name] = np.maximum(listed[name], _counts(index, counts, counts.values()))

    dictionaries = {}
    for era in ERAS:
        standards = [standard for cell_era, standard in texts if cell_era == era]
        columns = {}
        for standard in standards:
            elsewhere = [cell for cell in texts if cell[1] == standard and cell[0] != era]
            for kind, tally in tallies.items():
                columns[f"{kind}:{standard}"] = tally[era, standard]
                if elsewhere:
                    columns[f"{kind}:{standard}{OTHER_ERAS}"] = sum(
                        map(tally.__getitem__, elsewhere), nothing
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


def with_tally(dictionary: Dictionary, name: str, sentences: list[str], folding: Folding) -> Dictionary:
    """A dictionary with these sentences counted under `name`, and the rest untouched."""
    text = folding.fold("\n".join(sentences))
    found = Counter(text.split())
    new = list(_index(found.keys() - set(dictionary.words)))
    columns = {key: np.pad(column, (0, len(new))) for key, column in dictionary.columns.items()}
    grown = Dictionary(dictionary.words + new, columns)
    as_word = np.array([found.get(word, 0) for word in grown.words], np.int32)
    seen = _sightings(grown.automaton, len(grown.words), text)
    for key, counts in ((f"words:{name}", as_word), (f"seen:{name}", seen)):
        columns[key] = grown.column(key) + counts
    return grown


def write_dictionaries(dictionaries: Dictionaries, folder: Path) -> None:
    """Write the four files, replacing earlier dictionaries but nothing else."""
    if folder.resolve() == BUNDLED_DICTS:
        raise CrosswiseError(
            f"{folder}: the bundled model needs these dictionaries as they are; choose another -o"
        )
    paths = {era: dictionary_file(folder, era) for era in dictionaries}
    for path in paths.values():
        if path.exists() and not re.match(rb"word[\t\r\n]", path.read_bytes()):
            raise CrosswiseError(f"{path}: exists and is no era dictionary; choose another -o")
    folder.mkdir(parents=True, exist_ok=True)
    for era, path in paths.items():
        with whole_file(path) as partial:
            partial.write_bytes(dictionaries[era].to_bytes())
