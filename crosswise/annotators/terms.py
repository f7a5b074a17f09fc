"""A document as keywords are drawn from it: words, their roles and rarity, and their compounds."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from crosswise.annotators.spelling import plain_spelling
from crosswise.annotators.tags import Tags
from crosswise.annotators.universal import universal_tag
from crosswise.base.arrays import Array, Offsets
from crosswise.base.eras import ERAS
from crosswise.kernel.strings import word_lists
from crosswise.model.folder import ModelFolder
from crosswise.model.idf import IdfTables
from crosswise.pipeline.decoding import Reading

_ENGLISH = """a all an and are as at be by can for from has have if in is it not of on one or that the
    then this to was we were which with you"""
ENGLISH_STOP_WORDS = frozenset(_ENGLISH.split())

LONGEST = 4  # words in a phrase
OTHER, NOUN, NAME, LATIN, ACTION, VERB, QUALITY, MODIFIER, SUFFIX, CIRCUMSTANCE = range(ROLES := 10)
_ROLE_TAGS = {
    OTHER: "w x m mg q r rg p c u y yg e o z i ad",
    NAME: "nr ns nt nz j",
    LATIN: "nx eng",
    ACTION: "vn an",
    MODIFIER: "b bg h",
    SUFFIX: "k",
    CIRCUMSTANCE: "d dg vd f s t tg",
    NOUN: "l",
}
_ROLE_OF = {tag: role for role, tags in _ROLE_TAGS.items() for tag in tags.split()}
_UNIVERSAL_ROLES = {"NOUN": NOUN, "PROPN": NAME, "X": NAME, "VERB": VERB, "ADJ": QUALITY}


@lru_cache(16)
def _roles(names: tuple[str, ...]) -> Array:
    """A tag that a user made up is taken for a name's."""
    return np.array(
        [_ROLE_OF.get(tag, _UNIVERSAL_ROLES.get(universal_tag(tag), OTHER)) for tag in names], np.uint8
    )


class Terms(NamedTuple):
    """The arrays have an item for each word."""

    words: list[str]
    tags: Tags
    roles: Array
    compounds: Array  # bit n: this word and the next n together are a dictionary's word
    is_modern: Array

    @classmethod
    def of(cls, reading: Reading, tags: Tags, listed_starts: Offsets, listed_ends: Offsets) -> Terms:
        """The listed words are those of the mode `all`."""
        bounds = reading.bounds
        word_at = np.full(bounds[-1] + 1, -1, np.int32)
        word_at[bounds] = np.arange(len(bounds))
        first, more = word_at[listed_starts], word_at[listed_ends] - word_at[listed_starts] - 1
        fits = (first >= 0) & (more > 0) & (more < LONGEST)
        compounds = np.bincount(first[fits], 1 << more[fits], len(bounds) - 1).astype(np.uint8)
        words = word_lists(reading.text, reading.codes, bounds[:-1], bounds[1:])[0]
        is_modern = reading.eras[bounds[:-1]] == ERAS.index("modern")
        return cls(words, tags, _roles(tuple(tags.names))[tags.numbers], compounds, is_modern)

    @classmethod
    def joined(cls, pieces: Sequence[Terms]) -> Terms:
        words, tags, *arrays = zip(*pieces, strict=True)
        return cls(list(chain.from_iterable(words)), Tags.joined(tags), *map(np.concatenate, arrays))

    @property
    def age(self) -> int:
        """1 if the document is mostly modern, else 0."""
        return int(2 * np.count_nonzero(self.is_modern) >= len(self.words))


class Rarity:
    """A model's inverse document frequencies, by age and plain spelling."""

    def __init__(self, folder: ModelFolder) -> None:
        tables, self.plain = IdfTables.from_part(folder.with_part("idf").part("idf")), plain_spelling(folder)
        words = self.plain("\n".join(tables.words)).split("\n")
        self.places, self.values = dict(zip(words, range(len(words)), strict=True)), tables.values

    def of(self, plain_words: Sequence[str], age: int) -> Array:
        place = self.places.get
        return self.values[age, [place(word, -1) for word in plain_words]]


rarity = lru_cache(4)(Rarity)
