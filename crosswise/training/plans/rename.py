"""A `conv` model's last round, on clauses whose people have made-up names.

Its corpora, and its own labels of raw text, hold the rest of what it knows in place.
"""

import random
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from torch.nn import Module, Parameter

from crosswise.base.arrays import CUT, FREE
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.sentence import Sentence, word_gaps
from crosswise.model.cells import named_cells
from crosswise.model.model import Model, Weights
from crosswise.model.tagger import NAME_TAGS, PEOPLE
from crosswise.network.network import Network
from crosswise.training.material import Material
from crosswise.training.names import PRONOUNS, SHORT_NAME, made_up_names
from crosswise.training.plans.plan import Plan, reopened
from crosswise.training.settings import Settings
from crosswise.training.sources import Source

_REACH = 6  # characters kept on each side of a name
_PERSON = ("person", NAME_TAGS["person"])
_CHARACTERS = "encoder.characters.weight"
_KEPT_CHANGE = 0.6  # of the other layers; all of it would join strings that are no names


def _mentions(sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, int, int]]:
    for sentence in sentences:
        for start, end, tag in sentence.tags:
            word = sentence.text[start:end]
            if word in PRONOUNS or (tag in _PERSON and SHORT_NAME.fullmatch(word)):
                yield sentence, start, end


def _around(sentence: Sentence, start: int, end: int, name: str) -> Sentence:
    """Only the name's gaps are known, since the dictionaries have counted the words around it."""
    before, after = sentence.text[max(0, start - _REACH) : start], sentence.text[end : end + _REACH]
    gaps = bytearray([FREE] * len(before)) + word_gaps(len(name)) + bytes([CUT, *[FREE] * len(after)])
    gaps[0] = gaps[-1] = CUT
    return Sentence(before + name + after, bytes(gaps))


def renamed(sentences: Sequence[Sentence], listed: Iterable[str], count: int, seed: int) -> list[Sentence]:
    """So many places where these sentences mention a person, each with a new name."""
    rng, places = random.Random(seed), list(_mentions(sentences))
    names = made_up_names([(own.text[start:end] for own, start, end in places), listed], count, rng)
    return [_around(*rng.choice(places), name) for name in names] if places else []


def with_eras_kept(before: Weights, after: Weights) -> Weights:
    """`after`, less the part of each character's change that the discriminator would see."""
    width = before[_CHARACTERS].shape[1]
    taps = before["encoder.convolution.weight"][:, : 5 * width].reshape(-1, 5, width)
    seen = before["discriminator.weight"] @ taps.sum(1)
    change = after[_CHARACTERS] - before[_CHARACTERS]
    return after | {_CHARACTERS: after[_CHARACTERS] - change @ np.linalg.pinv(seen) @ seen}


class Rename(Plan):
    def __init__(self, settings: Settings, material: Material) -> None:
        super().__init__(settings, material)
        self._model = reopened(settings, material, standards=settings.rename)
        if self._model.config.architecture.encoder != "conv":
            raise CrosswiseError(f"{settings.init}: rename needs the conv encoder; give another --init")
        for standard in settings.rename:
            if not any(any(_mentions(own.sentences)) for own in material.gold if own.standard == standard):
                raise CrosswiseError(f"rename: no corpus of {standard} marks people; tag them nr or person")

    def start(self) -> Model:
        return self._model

    def sources(self, model: Model) -> list[Source]:
        sources, settings, dictionaries = super().sources(model), self.settings, model.dictionaries.values()
        listed = {own.words[at] for own in dictionaries for at in own.column(f"list:{PEOPLE}").nonzero()[0]}
        whole = [name for name in listed if len(name) == 3]  # the shorter ones are mostly given names
        for (era, standard), cell in named_cells(model.config).items():
            if count := settings.rename.get(standard):
                gold = [s for own in self.material.gold if own.cell == (era, standard) for s in own.sentences]
                if clauses := renamed(gold, whole, count, settings.seed):
                    sources.append(Source(cell, clauses, sum(len(s.text) for s in clauses), counted=False))
        return sources

    def trained(self, model: Model, network: Network) -> Sequence[Module | Parameter]:
        """Nothing that belongs to one pair or one word, nor that the eras depend on, but the characters."""
        kept = ("encoder.pairs", "encoder.convolution", "discriminator", "memory.words")
        return [own for name, own in network.named_parameters() if not name.startswith(kept)]

    def finish(self, model: Model, network: Network) -> None:
        before, after = model.weights, network.export()
        tempered = {
            name: before[name] + _KEPT_CHANGE * (own - before[name])
            for name, own in after.items()
            if name != _CHARACTERS and own.dtype.kind == "f"
        }
        model.weights = with_eras_kept(before, after | tempered)
