"""The text that a run is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Corpus, Work
from crosswise.corpus.sources import load_corpora, load_works, short_name
from crosswise.evaluation.runs import name_corpora
from crosswise.model.folder import ModelFolder
from crosswise.training.adapting.placing import place_corpora
from crosswise.training.settings import Settings


@dataclass
class Material:
    gold: list[Corpus]
    dev: list[Corpus]
    works: list[Work]
    bare: list[Corpus]  # the corpora that named no era, with the one that was detected
    taught: list[Corpus] = field(default_factory=list)
    starts: dict[str, str] = field(default_factory=dict)  # in adapting: the saved standard that each copies


def as_works(corpora: Sequence[Corpus]) -> list[Work]:
    return [Work(short_name(Path(corpus.name)), str(corpus.era), corpus.texts) for corpus in corpora]


def chosen_corpora(settings: Settings, split: str) -> list[Corpus]:
    """The corpora of the era and the standards that the settings ask for."""
    corpora = [replace(c, era=c.era or settings.era) for c in load_corpora(settings.corpus, split)]
    corpora = [corpus for corpus in corpora if settings.era in (None, corpus.era)]
    corpora = [c for c in corpora if not settings.standards or c.standard in [None, *settings.standards]]
    if not corpora:
        raise CrosswiseError(f"no {split} corpus has the era and standards asked for; check them")
    return corpora


def _split_dev(
    corpora: Sequence[Corpus], given: Sequence[Corpus], seed: int
) -> tuple[list[Corpus], list[Corpus]]:
    """Training and dev corpora. A standard without dev files gives up a tenth of its sentences."""
    dev = [corpus for corpus in given if corpus.cell in [own.cell for own in corpora]]
    covered, train = {corpus.cell for corpus in dev}, []
    for corpus in corpora:
        size = len(corpus.sentences)
        if corpus.cell not in covered:
            held = set(np.random.default_rng(seed).permutation(size)[: min(size // 10, 1000)].tolist())
            # Under ten sentences, none can be spared.
            dev.append(
                replace(corpus, sentences=[corpus.sentences[at] for at in sorted(held)] or corpus.sentences)
            )
            corpus = replace(corpus, sentences=[s for at, s in enumerate(corpus.sentences) if at not in held])
        train.append(corpus)
    return train, dev


def read_material(settings: Settings) -> Material:
    given = chosen_corpora(settings, "train")
    works = [work for work in load_works(settings.raw) if settings.era in (None, work.era)]
    if settings.init and not (settings.refine or settings.rename):
        corpora, starts = place_corpora(given, ModelFolder(settings.init), settings.device)
    else:
        corpora, starts = name_corpora(given), {}
    gold, dev = _split_dev(corpora, load_corpora(settings.corpus, "dev", required=False), settings.seed)
    bare = {corpus.name for corpus in given if corpus.era is None}
    return Material(gold, dev, works, [corpus for corpus in corpora if corpus.name in bare], starts=starts)
