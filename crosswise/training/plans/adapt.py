"""A saved model with a standard of the user's own, which is all that changes."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import chain

import numpy as np
from torch.nn import Module, Parameter

from crosswise.base.eras import ERAS
from crosswise.corpus.corpus import CUSTOM, Corpus
from crosswise.dictionary.build import with_tally
from crosswise.dictionary.facts import BANDS, TALLIES
from crosswise.dictionary.table import ADAPTED
from crosswise.model.config import Standard
from crosswise.model.folder import ModelFolder
from crosswise.model.model import Model, Weights
from crosswise.model.vocabulary import UNKNOWN, Vocabulary
from crosswise.network.network import Network
from crosswise.network.scorer import TorchScorer
from crosswise.training.material import Material
from crosswise.training.plans.plan import Plan, standards_of
from crosswise.training.predicting import f1_on
from crosswise.training.settings import Settings


def _nearest_standards(scorer: TorchScorer, corpora: Sequence[Corpus]) -> dict[str, str]:
    """For each of the corpora's standards, the saved one that agrees with it best."""
    model, bases = scorer.model, dict[str, str]()
    names = [standard.name for standard in model.config.standards]
    for corpus in corpora:
        choices = [s.name for s in model.config.standards if corpus.era in s.eras]
        sample = replace(corpus, sentences=corpus.sentences[:300])
        if corpus.standard in names:
            choices = [str(corpus.standard)]
        elif len(choices) > 1:
            choices.sort(key=lambda name: -f1_on(scorer, sample, name))
        bases.setdefault(str(corpus.standard), (choices or [model.config.defaults[str(corpus.era)]])[0])
    return bases


def _adapted_model(saved: Model, corpora: Sequence[Corpus], bases: dict[str, str]) -> Model:
    """`saved` with a standard for these corpora, which starts as a copy of its base."""
    config, weights, dictionaries = deepcopy(saved.config), dict(saved.weights), dict(saved.dictionaries)
    names = [standard.name for standard in config.standards]
    for new in standards_of(corpora):
        if new.name not in names:
            source, at = names.index(bases[new.name]), len(names)
            for key in ("memory.facts.{}", "offsets.{}", "outputs.{}.weight", "outputs.{}.bias"):
                weights[key.format(at)] = weights[key.format(source)].copy()
            names.append(new.name)
            config.standards.append(Standard(new.name, [], None))
        standard = config.standards[at := names.index(new.name)]
        if standard.base is None:
            base = config.standards[names.index(bases[new.name])]
            standard.base = base.base or base.name
            facts = weights[f"memory.facts.{at}"] = weights[f"memory.facts.{at}"].copy()
            # The user's counts start by saying nothing: every band is like the empty one.
            facts[TALLIES * BANDS : (TALLIES + 1) * BANDS] = facts[TALLIES * BANDS]
        standard.eras = [era for era in ERAS if era in standard.eras + new.eras]
        for era in new.eras:
            config.defaults[era] = new.name
            own = [s for c in corpora if c.cell == (era, new.name) for s in c.sentences]
            dictionaries[era] = with_tally(dictionaries[era], new.name + ADAPTED, own, saved.folding)
    return Model(config, _with_characters(saved.vocabulary, corpora, weights), dictionaries, weights)


def _with_characters(vocabulary: Vocabulary, corpora: Sequence[Corpus], weights: Weights) -> Vocabulary:
    """Add the corpora's new characters, embedded as unknown ones, so that their words can match."""
    text = vocabulary.folding.fold("".join(chain.from_iterable(corpus.texts for corpus in corpora)))
    new = sorted(set("".join(text.split())) - set(vocabulary.characters))
    for name, table in weights.items():
        if name.endswith(("encoder.characters.weight", "word_embeddings.weight")):
            weights[name] = np.insert(table, [vocabulary.size] * len(new), table[UNKNOWN], axis=0)
    return Vocabulary(vocabulary.folding, vocabulary.characters + "".join(new), vocabulary.words)


class Adapt(Plan):
    def __init__(self, settings: Settings, material: Material) -> None:
        super().__init__(settings, material)
        self._folder = ModelFolder(settings.init)

    def start(self) -> Model:
        saved, material = TorchScorer.open(self._folder, self.settings.device), self.material
        bases = _nearest_standards(saved, material.gold)
        model = _adapted_model(saved.model, material.gold + material.taught, bases)
        model.parts = self._folder.parts()
        if material.bare:
            model.config.defaults = dict.fromkeys(ERAS, CUSTOM)
        return model

    def trained(self, model: Model, network: Network) -> Sequence[Module | Parameter]:
        names = {corpus.standard for corpus in self.material.gold}
        own = [at for at, standard in enumerate(model.config.standards) if standard.name in names]
        return [part[at] for at in own for part in (network.memory.facts, network.offsets, network.outputs)]
