"""`crosswise train`, from corpora to a saved model."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import torch

from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.reading import CUSTOM, Corpus, Work, load_corpora, load_works
from crosswise.evaluation.runs import name_corpora
from crosswise.model.cells import named_cells
from crosswise.model.folder import CONFIG, VOCABULARY, ModelFolder, save_model
from crosswise.model.model import Model
from crosswise.network.encoders import longest_row
from crosswise.network.network import Network, pick_device
from crosswise.network.scorer import TorchScorer
from crosswise.training import checkpoint, refining, teacher
from crosswise.training.cues import check_lexicons, fit_cues
from crosswise.training.era_text import EraPieces, calibrate, hold_out
from crosswise.training.examples import Examples, Source
from crosswise.training.loop import Trainer
from crosswise.training.predicting import f1_on
from crosswise.training.settings import Settings
from crosswise.training.start import adapted_model, new_model


def _is_finished(output: Path, *, resume: bool, overwrite: bool) -> bool:
    """Whether there is nothing to do. Raises if training would lose something."""
    work = checkpoint.work_folder(output)
    unfinished = (work / checkpoint.FILE).exists()
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        if not ((output / CONFIG).exists() and (output / VOCABULARY).exists()):
            raise CrosswiseError(f"{output}: exists and is not a model; choose another -o")
        if not overwrite and not resume:
            raise CrosswiseError(f"{output}: holds a finished model; choose another -o, or add --overwrite")
        if not overwrite and not unfinished:
            return True
    if unfinished and not resume:
        if not overwrite:
            raise CrosswiseError(f"{output}: a run was stopped; add --resume, or --overwrite to start again")
        shutil.rmtree(work)
    work.mkdir(parents=True, exist_ok=True)  # fail now, not after hours, if it cannot be written
    return False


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


def _freeze_shared(network: Network, standards: set[int]) -> None:
    """Leave only these standards' own weights to train, so that the others cannot change."""
    network.requires_grad_(False)
    for at in standards:
        for own in (network.memory.facts[at], network.offsets[at], network.outputs[at]):
            own.requires_grad_(True)


def _as_works(corpora: Sequence[Corpus]) -> list[Work]:
    return [Work(corpus.name, str(corpus.era), corpus.texts) for corpus in corpora]


def _sources(model: Model, gold: Sequence[Corpus], taught: Sequence[Corpus]) -> list[Source]:
    sources = []
    for key, cell in named_cells(model.config).items():
        own = [[s for c in corpora if c.cell == key for s in c.sentences] for corpora in (gold, taught)]
        doubts = (c.doubts or bytes(sum(map(len, c.texts))) for c in (*gold, *taught) if c.cell == key)
        if own[0]:
            sources.append(Source(cell, own[0], own[1], b"".join(doubts)))
    return sources


def train(settings: Settings, *, resume: bool = False, overwrite: bool = False, quiet: bool = False) -> None:
    def say(message: str) -> None:
        if not quiet:
            print(message, file=sys.stderr, flush=True)

    device, output = pick_device(settings.device), Path(settings.output)
    corpora, works = chosen_corpora(settings, "train"), load_works(settings.raw)
    works = [work for work in works if settings.era in (None, work.era)]
    given_dev = load_corpora(settings.corpus, "dev", required=False)
    era_works, held_out = hold_out(works, settings.held_out)
    if _is_finished(output, resume=resume, overwrite=overwrite):
        say(f"{output} is already finished")
        return

    bare = [corpus.name for corpus in corpora if corpus.era is None]
    corpora = name_corpora(corpora)
    for corpus in corpora:
        if corpus.name in bare:
            say(f"{corpus.name}: read as {corpus.era} Chinese")
    gold, dev = _split_dev(corpora, given_dev, settings.seed)

    work, taught = checkpoint.work_folder(output), list[Corpus]()
    for name in settings.teacher:
        folder = Path(settings.labels) if settings.labels else work / "labels"
        taught += teacher.label(name, gold, works, folder, settings, quiet=quiet)
    if settings.labels and not settings.teacher:
        taught = teacher.read_labels(Path(settings.labels), gold)

    say(f"preparing {sum(len(corpus.sentences) for corpus in gold + taught):,} sentences")
    torch.manual_seed(settings.seed)
    if settings.refine:
        model = ModelFolder(settings.init).load()
        refining.check_refinable(model, gold, settings)
        taught = refining.clauses_with_new_words(model, taught, settings)
    elif settings.init:
        saved = TorchScorer.open(ModelFolder(settings.init), settings.device)
        model = adapted_model(saved.model, gold + taught, _nearest_standards(saved, gold))
    else:
        model = new_model(settings, gold, taught, works)
    check_lexicons(model, settings)
    if bare:
        model.config.defaults = dict.fromkeys(ERAS, CUSTOM)
    network, sources = (
        Network(model, dropout=settings.dropout, bfloat16=settings.bfloat16).to(device),
        _sources(model, gold, taught),
    )
    pieces, texts = None, era_works + _as_works(gold)
    if settings.init and not settings.refine:
        _freeze_shared(network, {source.cell.standard for source in sources})
    if not settings.init and len(model.config.eras) > 1:
        pieces = EraPieces(texts, model.vocabulary, device, settings.cue_weights)

    examples = Examples(model, sources, settings, device)
    trainer = Trainer(network, examples, pieces, settings, piece=longest_row(model.config))
    inputs = msgspec.structs.replace(settings, device="", output=""), sources, era_works
    state = checkpoint.Checkpoint(work, inputs, [network, *trainer.optimizers])
    scorer = TorchScorer(model, network)
    names = [
        f"{c.era}:{c.standard}" + f" {at}" * ([other.cell for other in dev].count(c.cell) > 1)
        for at, c in enumerate(dev, 1)
    ]
    trainer.fit(
        state, lambda: {name: f1_on(scorer, c) for name, c in zip(names, dev, strict=True)}, quiet=quiet
    )

    if pieces:
        fit_cues(network, model, texts, settings)
        model.config.calibration = calibrate(scorer, model.vocabulary, held_out or _as_works(dev))
        if held_out:
            fit_cues(network, model, texts + held_out, settings)
    model.weights = refining.halfway(model.weights, network.export()) if settings.refine else network.export()
    save_model(model, output)
    state.discard()
    say(f"wrote {output}")
