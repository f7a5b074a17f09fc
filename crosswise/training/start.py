"""The model that a run starts from: a new one, or a saved one with room for a new standard."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from itertools import chain
from pathlib import Path

import numpy as np

from crosswise.base.arrays import Array
from crosswise.base.eras import ERAS
from crosswise.corpus.reading import Corpus, Work
from crosswise.dictionary.build import Lexicon, build_dictionaries, lexicons_of, with_tally
from crosswise.dictionary.facts import BANDS, TALLIES
from crosswise.dictionary.table import ADAPTED, Dictionaries, read_dictionaries
from crosswise.model.config import ModelConfig, Standard
from crosswise.model.model import Model, Weights
from crosswise.model.vocabulary import PAIR_SHIFT, UNKNOWN, Vocabulary
from crosswise.text.codes import from_codes, to_codes
from crosswise.text.folding import standard_folding
from crosswise.training.settings import Settings

_USUAL_STANDARDS = ("sinica", "general")


def _commonest(items: Array, least: int, limit: int | None = None) -> Array:
    distinct, counts = np.unique(items, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[: (counts >= least).sum()][:limit]]


def _standards(corpora: Sequence[Corpus]) -> list[Standard]:
    cells = {corpus.cell for corpus in corpora}
    names = dict.fromkeys(str(corpus.standard) for corpus in corpora)
    return [Standard(name, [era for era in ERAS if (era, name) in cells]) for name in names]


def _defaults(standards: Sequence[Standard]) -> dict[str, str]:
    """Each era's standard, or else that of the nearest era that has one."""

    def rank(standard: Standard, era: str) -> tuple[int, bool]:
        distance = min(abs(ERAS.index(era) - ERAS.index(own)) for own in standard.eras)
        return distance, standard.name not in _USUAL_STANDARDS

    return {era: min(standards, key=lambda standard: rank(standard, era)).name for era in ERAS}


def _dictionaries(settings: Settings, gold: Sequence[Corpus], taught: Sequence[Corpus]) -> Dictionaries:
    """Those given, if they were counted on these corpora; else new ones that keep their words."""
    if settings.dicts is None:
        return build_dictionaries([*gold, *taught], [], standard_folding())
    given = read_dictionaries(Path(settings.dicts))
    counted = all(corpus.standard in given[str(corpus.era)].names("words") for corpus in gold)
    if counted and not taught:
        return given
    lexicons = lexicons_of(given)
    if not counted:
        lexicons += [Lexicon(f"dicts-{era}", era, dict.fromkeys(given[era].words, 1)) for era in ERAS]
    return build_dictionaries([*gold, *taught], lexicons, standard_folding())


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


def new_model(
    settings: Settings, gold: Sequence[Corpus], taught: Sequence[Corpus], works: Sequence[Work]
) -> Model:
    folding, dictionaries, standards = (
        standard_folding(),
        _dictionaries(settings, gold, taught),
        _standards(gold),
    )
    lexicons = [name for found in dictionaries.values() for name in found.names("list")]
    config = ModelConfig(
        architecture=settings.architecture,
        standards=standards,
        defaults=_defaults(standards),
        eras=[era for era in ERAS if era in {corpus.era for corpus in gold} | {work.era for work in works}],
        lexicons=list(dict.fromkeys(lexicons)),
    )
    # Parallel standards and the teacher's labels repeat a text, which must count once.
    lines = dict.fromkeys(chain(*(c.texts for c in (*gold, *taught)), *(work.lines for work in works)))
    codes = folding.table[to_codes("\n".join(lines))]
    listed = "".join(chain.from_iterable(dictionary.words for dictionary in dictionaries.values()))
    if settings.encoder == "bert":
        from crosswise.training.pretrained import encoder_start, open_pretrained, single_characters

        depth = {"num_hidden_layers": settings.bert_layers} if settings.bert_layers else {}
        bert, tokenizer = open_pretrained(settings.pretrained, **depth)
        listed += folding.fold(single_characters(tokenizer))
    characters = from_codes(_commonest(np.concatenate([codes, to_codes(listed)]), 1))
    words = _keyed_words(dictionaries, settings.words) if settings.memory else []
    model = Model(config, Vocabulary(folding, "".join(characters.split()), words), dictionaries, {})
    if settings.encoder == "bert":
        config.bert, model.weights = encoder_start(bert, tokenizer, model.vocabulary.characters)
        config.architecture.width = config.bert["hidden_size"]
    elif settings.encoder == "conv":
        ids = model.vocabulary.character_ids[codes].astype(np.int64)
        model.weights["encoder.pair_keys"] = _commonest(ids[:-1] << PAIR_SHIFT | ids[1:], 2, settings.pairs)
    config.key_scale = min(1.0, 32 / config.architecture.width)
    return model


def adapted_model(saved: Model, corpora: Sequence[Corpus], bases: dict[str, str]) -> Model:
    """`saved` with a standard for these corpora, which starts as a copy of its base."""
    config, weights, dictionaries = deepcopy(saved.config), dict(saved.weights), dict(saved.dictionaries)
    names = [standard.name for standard in config.standards]
    for new in _standards(corpora):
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
    new = sorted(set(text) - set(vocabulary.characters))
    for name, table in weights.items():
        if name.endswith(("encoder.characters.weight", "word_embeddings.weight")):
            weights[name] = np.insert(table, [vocabulary.size] * len(new), table[UNKNOWN], axis=0)
    return Vocabulary(vocabulary.folding, vocabulary.characters + "".join(new), vocabulary.words)
