"""Parts of speech for the words of a reading."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from crosswise.base.arrays import Array, Offsets
from crosswise.base.forking import STARTING
from crosswise.kernel.objects import Shortcut, shortcut
from crosswise.kernel.pairs import pair_short, pair_up
from crosswise.kernel.short import Setup
from crosswise.kernel.strings import word_lists
from crosswise.kernel.tagger import KernelTagger, tag_words
from crosswise.kernel.word_features import laid_out
from crosswise.model.cells import route
from crosswise.model.folder import ModelFolder
from crosswise.model.tagger import TaggerModel
from crosswise.pipeline.decoding import Reading
from crosswise.pipeline.modes import no_shortcut


class Tags(NamedTuple):
    """A tag for each token, as its place in `names`."""

    numbers: Offsets
    names: list[str]

    @classmethod
    def joined(cls, pieces: Sequence[Tags]) -> Tags:
        places: dict[str, int] = {}
        own_places = ([places.setdefault(name, len(places)) for name in own.names] for own in pieces)
        numbers = [np.array(at, np.int32)[own.numbers] for at, own in zip(own_places, pieces, strict=True)]
        return cls(np.concatenate(numbers), list(places))

    def tolist(self) -> list[str]:
        return [self.names[number] for number in self.numbers.tolist()]

    def paired(self, words: list[str], kind: type) -> list[Any]:
        """`words`, with each replaced by a `kind`, such as `posseg.pair`."""
        return pair_up(kind, words, self.names, self.numbers)

    def among(self, wanted: frozenset[str]) -> Array:
        """Which tokens have one of these tags."""
        return np.array([name in wanted for name in self.names])[self.numbers]

    def replaced(self, tags: dict[int, str]) -> Tags:
        """With these tags for the tokens of these numbers."""
        places = {name: place for place, name in enumerate(dict.fromkeys(tags.values()), len(self.names))}
        numbers = self.numbers.copy()
        numbers[list(tags)] = [places[tag] for tag in tags.values()]
        return Tags(numbers, [*self.names, *places])


@lru_cache(4)
def _open(folder: ModelFolder) -> KernelTagger:
    part = folder.part("tagger")
    try:
        return KernelTagger(TaggerModel.from_part(part))
    except (msgspec.ValidationError, ValueError, KeyError) as error:
        raise folder.damaged(f"its tagger does not fit together: {error}") from None


class Tagger:
    """A model's own tagger for the cells that it serves, and the bundled one for the rest."""

    def __init__(self, folder: ModelFolder, standard: str | None) -> None:
        cells = [(era, folder.config.standards[at].name) for era, at in route(folder.config, standard)]
        with STARTING:
            first = _open(folder.with_part("tagger"))
            self._lacks = np.array([not first.config.serves(*cell) for cell in cells])
            taggers = [first, _open(ModelFolder())] if self._lacks.any() else [first]
        self._routed = [own.routed([own.config.nearest_cell(*cell) for cell in cells]) for own in taggers]
        self.names, self._own_names = [name for own in taggers for name in own.names], len(first.names)

    def _numbers(self, codes: Array, bounds: Offsets, eras: Array) -> Offsets:
        numbers = tag_words(self._routed[0], codes, bounds, eras)
        if len(self._routed) > 1 and (lacking := self._lacks[eras[bounds[:-1]]]).any():
            numbers[lacking] = tag_words(self._routed[1], codes, bounds, eras)[lacking] + self._own_names
        return numbers

    def shortcut(self, setup: Setup, kind: type) -> Shortcut:
        """From a short text to its words with their tags, as objects of a `kind`."""
        if len(self._routed) > 1:
            return no_shortcut
        return shortcut(pair_short, setup, self._routed[0], id(kind), id(self.names))

    def tags(self, reading: Reading, starts: Offsets, ends: Offsets) -> Tags:
        """A token that is not in the best cut, as in search mode, is tagged as if it stood alone."""
        bounds = reading.bounds
        numbers = self._numbers(reading.codes, bounds, reading.eras)
        if len(starts) != len(numbers) or ends.tobytes() != bounds[1:].tobytes():
            word = np.searchsorted(bounds, starts, "right") - 1
            numbers, extra = numbers[word], (bounds[word] != starts) | (bounds[word + 1] != ends)
            words = word_lists(reading.text, reading.codes, starts[extra], ends[extra])[0]
            codes, own_bounds = laid_out([token for word in words for token in (word, "\n")])
            eras = np.repeat(reading.eras[starts[extra]], (ends - starts)[extra] + 1)
            numbers[extra] = self._numbers(codes, own_bounds, eras)[::2]
        return tuple.__new__(Tags, (numbers, self.names))
