"""A model from nothing."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from torch.nn import Module, Parameter

from crosswise.base.arrays import Array
from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.base.paths import BUNDLED_DICTS
from crosswise.corpus.corpus import CUSTOM, Work
from crosswise.dictionary.build import build_dictionaries
from crosswise.dictionary.lexicons import Lexicon, lexicons_of
from crosswise.dictionary.table import Dictionaries, read_dictionaries
from crosswise.dictionary.variants import read_folding
from crosswise.model.config import ModelConfig, Standard
from crosswise.model.model import Model
from crosswise.model.vocabulary import PAIR_SHIFT, Vocabulary
from crosswise.network.network import Network
from crosswise.network.scorer import TorchScorer
from crosswise.text.codes import from_codes, to_codes
from crosswise.training.cues import check_lexicons, fit_cues
from crosswise.training.era_text import calibrate, hold_out, weight_of
from crosswise.training.material import Material, as_works
from crosswise.training.plans.plan import Plan, standards_of
from crosswise.training.sayings import find_sayings, fragments, with_sayings_open, without_sayings
from crosswise.training.settings import Settings
from crosswise.training.temperature import fit_temperature

_USUAL_STANDARDS = ("sinica", "general")


def _commonest(items: Array, least: int, limit: int | None = None) -> Array:
    distinct, counts = np.unique(items, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[: (counts >= least).sum()][:limit]]


def _defaults(standards: Sequence[Standard]) -> dict[str, str]:
    """Each era's standard, or else that of the nearest era that has one."""

    def rank(standard: Standard, era: str) -> tuple[int, bool]:
        distance = min(abs(ERAS.index(era) - ERAS.index(own)) for own in standard.eras)
        return distance, standard.name not in _USUAL_STANDARDS

    return {era: min(standards, key=lambda standard: rank(standard, era)).name for era in ERAS}


def _keyed_words(dictionaries: Dictionaries, limit: int) -> list[str]:
    """Words that are common enough to learn an embedding of their own."""
    counts: Counter[str] = Counter()
    for dictionary in dictionaries.values():
        tallies = [
            dictionary.column(f"words:{name}") for name in dictionary.names("words") if "@" not in name
        ]
        best = np.max([dictionary.column(""), *tallies], axis=0) * (dictionary.lengths > 1)
        counts.update({dictionary.words[at]: int(best[at]) for at in np.flatnonzero(best)})
    return [word for word, count in counts.most_common(limit) if count >= 3]


class New(Plan):
    def __init__(self, settings: Settings, material: Material) -> None:
        super().__init__(settings, material)
        self._folding = read_folding(Path(settings.dicts or BUNDLED_DICTS))
        self._given = read_dictionaries(Path(settings.dicts)) if settings.dicts else {}
        check_lexicons(self._given, settings)
        names = {name for own in self._given.values() for name in own.names("list")}
        if settings.sayings not in (None, *names):
            raise CrosswiseError(f"sayings: --dicts has no lexicon named {settings.sayings}; check its name")
        works, self._held_out = hold_out(material.works, settings.held_out)
        self._era_text = [w for w in works + as_works(material.gold) if weight_of(w, settings.cue_weights)]

    def _dictionaries(self) -> Dictionaries:
        """Those given, if they were counted on these corpora; else new ones that keep their words."""
        given, material, lexicons = self._given, self.material, lexicons_of(self._given)
        if given and not all(c.standard in given[str(c.era)].names("words") for c in material.gold):
            lexicons += [Lexicon(f"dicts-{era}", era, dict.fromkeys(given[era].words, 1)) for era in ERAS]
        elif given and not material.taught and not self.settings.sayings:
            return given
        if self.settings.sayings:
            sayings = find_sayings(lexicons, self.settings.sayings)
            lexicons = [without_sayings(lexicon, sayings) for lexicon in lexicons]
            defaults = _defaults(standards_of(material.gold)).values()
            no_words = sayings, sayings | fragments(sayings, lexicons)
            for corpora, strings in zip((material.gold, material.taught), no_words, strict=True):
                opened = partial(with_sayings_open, sayings=strings, folding=self._folding)
                corpora[:] = [opened(own) if own.standard in defaults else own for own in corpora]
        return build_dictionaries(material.gold + material.taught, lexicons, self._folding)

    def _config(self, dictionaries: Dictionaries) -> ModelConfig:
        material, standards = self.material, standards_of(self.material.gold)
        eras = {corpus.era for corpus in material.gold} | {work.era for work in material.works}
        return ModelConfig(
            architecture=self.settings.architecture,
            standards=standards,
            defaults=dict.fromkeys(ERAS, CUSTOM) if material.bare else _defaults(standards),
            eras=[era for era in ERAS if era in eras],
            lexicons=list(dict.fromkeys(name for own in dictionaries.values() for name in own.names("list"))),
            era_prices=self.settings.era_prices,
        )

    def start(self) -> Model:
        settings, folding, dictionaries = self.settings, self._folding, self._dictionaries()
        config, corpora = self._config(dictionaries), self.material.gold + self.material.taught
        # Parallel standards and the teacher's labels repeat a text, which must count once.
        works = [w for w in self._era_text + self._held_out if weight_of(w, settings.cue_weights) >= 1]
        lines = chain(*(corpus.texts for corpus in corpora), *(work.lines for work in works))
        codes = folding.table[to_codes("\n".join(dict.fromkeys(lines)))]
        listed = "".join(chain.from_iterable(dictionary.words for dictionary in dictionaries.values()))
        if settings.encoder == "bert":
            from crosswise.training.pretrained import encoder_start, open_pretrained, single_characters

            wanted = dict.fromkeys(
                ("hidden_dropout_prob", "attention_probs_dropout_prob"), settings.bert_dropout
            )
            wanted = wanted | {"num_hidden_layers": settings.bert_layers}
            bert, tokenizer = open_pretrained(
                settings.pretrained, **{k: v for k, v in wanted.items() if v is not None}
            )
            listed += folding.fold(single_characters(tokenizer))
        characters = from_codes(_commonest(np.concatenate([codes, to_codes(listed)]), 1))
        words = _keyed_words(dictionaries, settings.words) if settings.memory else []
        model = Model(config, Vocabulary(folding, "".join(characters.split()), words), dictionaries, {})
        if settings.encoder == "bert":
            config.bert, model.weights = encoder_start(bert, tokenizer, model.vocabulary)
            config.architecture.width = config.bert["hidden_size"]
        elif settings.encoder == "conv":
            ids = model.vocabulary.character_ids[codes].astype(np.int64)
            model.weights["encoder.pair_keys"] = _commonest(
                ids[:-1] << PAIR_SHIFT | ids[1:], 2, settings.pairs
            )
        config.key_scale = min(1.0, 32 / config.architecture.width)
        return model

    def trained(self, model: Model, network: Network) -> Sequence[Module | Parameter]:
        frozen = [f".layer.{at}." for at in range(self.settings.bert_frozen)]
        frozen += [".bert.embeddings."] if frozen else []
        return [own for name, own in network.named_parameters() if not any(part in name for part in frozen)]

    def era_text(self, model: Model) -> list[Work]:
        return self._era_text if len(model.config.eras) > 1 else []

    def finish(self, model: Model, network: Network) -> None:
        if works := self.era_text(model):
            fit_cues(network, model, works, self.settings)
            unseen = self._held_out or as_works(self.material.dev)
            model.config.calibration = calibrate(TorchScorer(model, network), model.vocabulary, unseen)
            if self._held_out:
                fit_cues(network, model, works + self._held_out, self.settings)
        model.config.temperature = fit_temperature(TorchScorer(model, network), self.material.dev)
        super().finish(model, network)
