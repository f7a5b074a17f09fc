"""`crosswise train`, from corpora to a saved model."""

import sys
from collections.abc import Callable
from pathlib import Path

import msgspec
import torch

from crosswise.model.folder import save_model
from crosswise.model.model import Model
from crosswise.network.encoders import longest_row
from crosswise.network.network import Network, pick_device
from crosswise.network.scorer import TorchScorer
from crosswise.training.checkpoint import Checkpoint
from crosswise.training.distilling.run import taught_corpora
from crosswise.training.era_text import EraPieces
from crosswise.training.examples import Examples
from crosswise.training.loop import Trainer
from crosswise.training.material import read_material
from crosswise.training.output import is_finished, work_folder
from crosswise.training.plans.adapt import Adapt
from crosswise.training.plans.new import New
from crosswise.training.plans.plan import Plan
from crosswise.training.plans.refine import Refine
from crosswise.training.plans.rename import Rename
from crosswise.training.predicting import f1_on
from crosswise.training.settings import Settings
from crosswise.training.tagger import learn_tags


def _dev_scores(plan: Plan, scorer: TorchScorer) -> Callable[[], dict[str, float]]:
    dev = plan.material.dev
    cells = [corpus.cell for corpus in dev]
    named = {f"{c.era}:{c.standard}" + f" {at}" * (cells.count(c.cell) > 1): c for at, c in enumerate(dev, 1)}
    return lambda: {name: f1_on(scorer, corpus) for name, corpus in named.items()}


def _follow(plan: Plan, device: torch.device, work: Path, *, quiet: bool) -> tuple[Model, Checkpoint]:
    settings = plan.settings
    torch.manual_seed(settings.seed)
    model = plan.start()
    network = Network(model, dropout=settings.dropout, bfloat16=settings.bfloat16).to(device)
    network.train_only(plan.trained(model, network))
    sources, works = plan.sources(model), plan.era_text(model)
    pieces = EraPieces(works, model.vocabulary, device, settings.cue_weights) if works else None
    examples = Examples(model, sources, plan.rarity, settings, device)
    trainer = Trainer(network, examples, pieces, settings, piece=longest_row(model.config))
    inputs = msgspec.structs.replace(settings, device="", output=""), sources, works
    checkpoint = Checkpoint(work, inputs, [network, *trainer.optimizers])
    trainer.fit(checkpoint, _dev_scores(plan, TorchScorer(model, network)), quiet=quiet)
    plan.finish(model, network)
    return model, checkpoint


def train(settings: Settings, *, resume: bool = False, overwrite: bool = False, quiet: bool = False) -> None:
    def say(message: str) -> None:
        if not quiet:
            print(message, file=sys.stderr, flush=True)

    device, output = pick_device(settings.device), Path(settings.output)
    material, work = read_material(settings), work_folder(output)
    kind = Refine if settings.refine else Rename if settings.rename else Adapt if settings.init else New
    plan = kind(settings, material)
    if is_finished(output, resume=resume, overwrite=overwrite):
        say(f"{output} is already finished")
        return
    for corpus in material.bare:
        say(f"{corpus.name}: read as {corpus.era} Chinese")
    material.taught = taught_corpora(settings, material, work, quiet=quiet)
    say(f"preparing {sum(len(own.sentences) for own in material.gold + material.taught):,} sentences")
    model, checkpoint = _follow(plan, device, work, quiet=quiet)
    if settings.tags and (
        tagger := learn_tags(material.gold, material.dev, settings.init, settings.seed, say)
    ):
        model.parts["tagger"] = tagger.to_part()
    save_model(model, output)
    checkpoint.discard()
    say("\n".join([f"wrote {output}", *plan.remarks]))
