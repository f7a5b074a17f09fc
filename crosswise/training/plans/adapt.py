"""A saved model with a standard of the user's own, which is all that changes, and only in its eras."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import chain

import msgspec
import numpy as np
import torch
from torch.nn import Module, Parameter

from crosswise.base.eras import ERAS
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sentence import Sentence
from crosswise.dictionary.build import with_tally
from crosswise.dictionary.facts import BANDS, TALLIES
from crosswise.dictionary.table import ADAPTED, Dictionary
from crosswise.model.cells import named_cells
from crosswise.model.config import Standard
from crosswise.model.folder import ModelFolder
from crosswise.model.model import Model, Weights
from crosswise.model.vocabulary import UNKNOWN, Vocabulary
from crosswise.network.network import Network
from crosswise.network.scorer import TorchScorer
from crosswise.segmenter import Segmenter
from crosswise.training.adapting.corrections import are_corrections, around_known_gaps, with_corrections
from crosswise.training.adapting.gain import describe_gain
from crosswise.training.material import Material
from crosswise.training.plans.plan import Plan, standards_of
from crosswise.training.predicting import predict
from crosswise.training.settings import Settings
from crosswise.training.sources import Source

# The rows of a standard's facts that embed the user's counts. The first is for a word without any.
_USERS_BANDS = slice(TALLIES * BANDS, (TALLIES + 1) * BANDS)
# Corrections are repeated until they make so many characters, and are learnt so many times faster.
_CORRECTION_CHARACTERS, _CORRECTION_PACE = 60_000, 2
_TINY, _MOST_EPOCHS = 8000, 48  # under so many characters, the epochs rise from 12 to so many
_CAUTION = 20  # how firmly the other weights stay where they are, against one correction


def _copy_standard(model: Model, start: str, new: Standard) -> None:
    standards = model.config.standards
    source, at = [own.name for own in standards].index(start), len(standards)
    for key in ("memory.facts.{}", "offsets.{}", "outputs.{}.weight", "outputs.{}.bias"):
        model.weights[key.format(at)] = model.weights[key.format(source)].copy()
    standards.append(Standard(new.name, [], standards[source].base))
    for era in new.eras if standards[source].base else ():
        own = model.dictionaries[era]
        counts = {f"{k}:{new.name}{ADAPTED}": own.column(f"{k}:{start}{ADAPTED}") for k in ("words", "seen")}
        model.dictionaries[era] = Dictionary(own.words, own.columns | counts)


def _add_standards(model: Model, corpora: Sequence[Corpus], starts: dict[str, str]) -> None:
    """Each starts as a copy of a saved one, and becomes the default in its corpora's eras."""
    config, standards = model.config, standards_of(corpora)
    for new in standards:
        if starts[new.name] != new.name:
            _copy_standard(model, starts[new.name], new)
    for new in standards:
        at = [own.name for own in config.standards].index(new.name)
        standard = config.standards[at]
        if standard.base is None:
            standard.base = starts[new.name]
            # The user's counts start by saying nothing: every band is like the empty one.
            facts = model.weights[f"memory.facts.{at}"] = model.weights[f"memory.facts.{at}"].copy()
            facts[_USERS_BANDS] = facts[_USERS_BANDS.start]
        standard.eras = [era for era in ERAS if era in standard.eras + new.eras]
        config.defaults |= dict.fromkeys(new.eras, new.name)


def _with_characters(vocabulary: Vocabulary, corpora: Sequence[Corpus], weights: Weights) -> Vocabulary:
    """Add the corpora's new characters, embedded as unknown ones, so that their words can match."""
    text = vocabulary.folding.fold("".join(chain.from_iterable(corpus.texts for corpus in corpora)))
    new = sorted(set("".join(text.split())) - set(vocabulary.characters))
    for name, table in weights.items():
        if name.endswith(("encoder.characters.weight", "word_embeddings.weight")):
            weights[name] = np.insert(table, [vocabulary.size] * len(new), table[UNKNOWN], axis=0)
    return Vocabulary(vocabulary.folding, vocabulary.characters + "".join(new), vocabulary.words)


def _hold_back(parameter: Parameter, strength: float, free: slice = slice(0)) -> None:
    """Pull it toward where it starts, but for the `free` rows: a Gaussian prior."""
    start, pull = parameter.detach().clone(), torch.full_like(parameter, strength)
    pull[free] = 0
    parameter.register_hook(lambda gradient: gradient + pull * (parameter.detach() - start))


class Adapt(Plan):
    def __init__(self, settings: Settings, material: Material) -> None:
        self._folder = ModelFolder(settings.init)
        sentences = [sentence for corpus in material.gold for sentence in corpus.sentences]
        self._correcting = are_corrections(sentences) and not settings.teacher
        if self._correcting:
            # One long epoch, since the few held-out spots are unlike the rest and cannot choose among many.
            settings = msgspec.structs.replace(
                settings,
                epochs=settings.epochs or 1,
                learning_rate=settings.learning_rate * _CORRECTION_PACE,
                word_dropout=0,
                unpunctuated=0,
            )
        elif (size := sum(len(sentence.text) for sentence in sentences)) < _TINY:
            # The usual epochs would be too few steps to unlearn a word that the model is sure of.
            epochs = min(_MOST_EPOCHS, _MOST_EPOCHS * _TINY // (4 * size))
            settings = msgspec.structs.replace(settings, epochs=settings.epochs or epochs)
        super().__init__(settings, material)
        learnt = set(map(id, sentences))
        self._held_out = [own for own in material.dev if id(own.sentences[0]) not in learnt]

    def _is_correction(self, sentence: Sentence) -> bool:
        return self._correcting or not sentence.is_complete

    def _count_corrections(self, model: Model, corpora: Sequence[Corpus]) -> None:
        """In each era of their standard, since one book's lines waver between those."""
        for standard in standards_of(self.material.gold):
            own = [s for c in corpora if c.standard == standard.name for s in c.sentences]
            if corrections := list(filter(self._is_correction, own)):
                for era in standard.eras:
                    model.dictionaries[era] = with_corrections(
                        model.dictionaries[era], standard.name + ADAPTED, corrections, model.folding
                    )

    def start(self) -> Model:
        material, saved = self.material, self._folder.load()
        corpora, weights = material.gold + material.taught, dict(saved.weights)
        vocabulary = _with_characters(saved.vocabulary, corpora + material.dev, weights)
        model = Model(deepcopy(saved.config), vocabulary, saved.dictionaries, weights, self._folder.parts())
        _add_standards(model, corpora, material.starts)
        for era, name in dict.fromkeys(corpus.cell for corpus in corpora):
            own = [s for c in corpora if c.cell == (era, name) for s in c.sentences]
            if whole := [sentence for sentence in own if not self._is_correction(sentence)]:
                tally = with_tally(model.dictionaries[str(era)], f"{name}{ADAPTED}", whole, model.folding)
                model.dictionaries[str(era)] = tally
        self._count_corrections(model, material.gold)
        return model

    def sources(self, model: Model) -> list[Source]:
        """A correction sees its own counts: that they can be trusted is what it teaches."""
        if not self._correcting:
            return [own._replace(counted=own.sentences[0].is_complete) for own in super().sources(model)]
        cells, gold = named_cells(model.config), self.material.gold
        trimmed = [list(map(around_known_gaps, corpus.sentences)) for corpus in gold]
        repeats = _CORRECTION_CHARACTERS // sum(len(s.text) for own in trimmed for s in own) + 1
        budget = self.settings.partial_characters
        return [
            Source(cells[str(corpus.era), str(corpus.standard)], own * repeats, budget, counted=False)
            for corpus, own in zip(gold, trimmed, strict=True)
        ]

    def trained(self, model: Model, network: Network) -> Sequence[Module | Parameter]:
        parts = []
        for at, standard in enumerate(model.config.standards):
            if size := sum(len(own.sentences) for own in self.material.gold if own.standard == standard.name):
                facts, others = (
                    network.memory.facts[at],
                    [network.offsets[at], *network.outputs[at].parameters()],
                )
                parts += [facts, *others]
                if self._correcting:
                    _hold_back(facts, _CAUTION / size, free=slice(_USERS_BANDS.start + 1, _USERS_BANDS.stop))
                    for parameter in others:
                        _hold_back(parameter, _CAUTION / size)
        return parts

    def _gain(self, scorer: TorchScorer) -> str:
        gold, before, after = list[Sentence](), list[list[str]](), list[list[str]]()
        for corpus in self._held_out:
            era, name = str(corpus.era), str(corpus.standard)
            was = self.material.starts[name] if self._correcting else None
            was = was if was in self._folder.config.standards_of(era) else None
            gold += corpus.sentences
            before += Segmenter(self._folder, era, was, device=self.settings.device).cut_batch(corpus.texts)
            after += predict(scorer, corpus.texts, era, name)
        return describe_gain(gold, before, after)

    def finish(self, model: Model, network: Network) -> None:
        super().finish(model, network)
        for standard in standards_of(self.material.gold):
            self.remarks.append(f"the standard {standard.name} is the default for {', '.join(standard.eras)}")
        self.remarks.append(self._gain(TorchScorer(model, network)))
        # Held-out corrections have served their turn, and the person expects them to be learnt too.
        files = {corpus.name for corpus in self.material.gold}
        self._count_corrections(model, [corpus for corpus in self._held_out if corpus.name in files])
