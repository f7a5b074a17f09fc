"""The word lists that go into the dictionaries: users' files, and n-grams mined from raw text."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from crosswise.base.eras import parse_era
from crosswise.base.errors import UsageError
from crosswise.corpus.corpus import Work
from crosswise.corpus.sources import split_label
from crosswise.dictionary.table import Dictionaries
from crosswise.dictionary.wordlist import read_entries
from crosswise.text.codes import from_codes, to_codes
from crosswise.text.folding import Folding

_MAX_COUNT = 10**9
_SHORT_FORMS = {"people": slice(1, None), "places": slice(-1)}  # by the name of a lexicon


class Lexicon(NamedTuple):
    name: str
    era: str
    counts: Mapping[str, int]  # by folded word


def read_lexicon(spec: str, folding: Folding) -> list[Lexicon]:
    """`ERA[,ERA...][:NAME]=FILE`, once for each era. Lists of one name are pooled."""
    label, path = split_label(spec)
    if label is None:
        raise UsageError(f"{spec}: a lexicon needs an era; write ERA=FILE")
    eras, _, name = label.partition(":")
    entries = read_entries(path)
    counts: Counter[str] = Counter()
    for word, entry in zip(folding.fold_words([e.word for e in entries]), entries, strict=True):
        if len(word.split()) == 1 and entry.frequency != 0:
            # Folding makes many numbers one word, which must not pass for a high frequency.
            counts[word] = max(counts[word], min(entry.frequency or 1, _MAX_COUNT))
    return [Lexicon(re.sub(r"\s", "-", name or path.stem), parse_era(era), counts) for era in eras.split(",")]


def short_names(lexicons: Sequence[Lexicon]) -> list[Lexicon]:
    """What the histories mostly call people and places: 守仁 for 王守仁, 太原 for 太原府."""
    return [
        Lexicon(f"{name}-short", era, Counter(word[part] for word in counts if len(word) == 3))
        for name, era, counts in lexicons
        if (part := _SHORT_FORMS.get(name))
    ]


def mine_ngrams(works: Sequence[Work], folding: Folding, limit: int) -> list[Lexicon]:
    """The paper's external dictionaries: each era's most frequent Han bigrams and trigrams."""
    lexicons = []
    for era in dict.fromkeys(work.era for work in works if limit):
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


def lexicons_of(dictionaries: Dictionaries) -> list[Lexicon]:
    """The lexicons that these dictionaries were built from."""
    return [
        Lexicon(name, era, {w: n for w, n in zip(dictionary.words, counts, strict=True) if n})
        for era, dictionary in dictionaries.items()
        for name in dictionary.names("list")
        for counts in [dictionary.columns[f"list:{name}"].tolist()]
    ]
