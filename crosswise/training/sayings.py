"""Verses and sayings, which lexicons list and some corpora join, but which are no words."""

from collections.abc import Collection, Container, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from crosswise.base.arrays import FREE, JOIN, Array
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sentence import Sentence, word_gaps
from crosswise.dictionary.lexicons import Lexicon
from crosswise.text.codes import CODE_POINTS, to_codes
from crosswise.text.folding import Folding

_SHORTEST = 5  # four-character idioms stay as each standard has them
_FRAGMENT = 4
_LONG_WORD = word_gaps(_FRAGMENT)[1:]


def _log_shares(words: Collection[str]) -> Array:
    counts = np.bincount(to_codes("".join(words)), minlength=CODE_POINTS) + 0.5
    return np.asarray(np.log(counts / counts[counts > 1].sum()))


def find_sayings(lexicons: Sequence[Lexicon], name: str) -> set[str]:
    """The long entries of the lexicon of idioms so named, and others made of the same characters.

    The other long entries are mostly foreign names, numbers and terms, whose characters are quite unlike.
    """
    idioms = {word for own in lexicons if own.name == name for word in own.counts}
    others = list({word for own in lexicons for word in own.counts if len(word) >= _SHORTEST} - idioms)
    listed = {word for word in idioms if len(word) >= _SHORTEST}
    if not others:
        return listed
    odds, lengths = _log_shares(idioms) - _log_shares(others), np.array(list(map(len, others)))
    alike = np.add.reduceat(odds[to_codes("".join(others))], np.cumsum(lengths) - lengths) > 0
    return listed | set(compress(others, alike))


def fragments(sayings: Collection[str], lexicons: Sequence[Lexicon]) -> set[str]:
    """Their long parts that no lexicon lists, which a teacher joins because it half knows the saying."""
    parts = {
        saying[start:end]
        for saying in sayings
        for start in range(len(saying))
        for end in range(start + _FRAGMENT, len(saying) + 1)
    }
    return {part for part in parts if not any(part in lexicon.counts for lexicon in lexicons)}


def without_sayings(lexicon: Lexicon, sayings: Container[str]) -> Lexicon:
    return lexicon._replace(counts={word: n for word, n in lexicon.counts.items() if word not in sayings})


def with_sayings_open(corpus: Corpus, sayings: Container[str], folding: Folding) -> Corpus:
    """The corpus, with the gaps inside each saying unknown."""

    def opened(sentence: Sentence) -> Sentence:
        if _LONG_WORD not in sentence.gaps:
            return sentence
        gaps, text = bytearray(sentence.gaps), folding.fold(sentence.text)
        for start, end in sentence.spans:
            if text[start:end] in sayings:
                gaps[start:end] = gaps[start:end].replace(bytes([JOIN]), bytes([FREE]))
        return sentence._replace(gaps=bytes(gaps))

    return replace(corpus, sentences=list(map(opened, corpus.sentences)))
