"""`crosswise train` and `crosswise pretrain`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from crosswise.base.errors import require_extra
from crosswise.commands.options import (
    Config,
    Corpora,
    Device,
    Dicts,
    Encoder,
    Epochs,
    Pretrained,
    Quiet,
    Raw,
    utf8,
)


def train(
    corpus: Corpora = [],
    output: Annotated[str | None, Option("-o", "--output", help="Default: crosswise-model.")] = None,
    dicts: Dicts = None,
    raw: Raw = [],
    config: Config = None,
    encoder: Encoder = None,
    pretrained: Pretrained = None,
    switch: Annotated[str | None, Option(metavar="hard|soft|mean", help="Default: hard.")] = None,
    fusion: Annotated[str | None, Option(metavar="concat|sum", help="Default: sum.")] = None,
    memory: Annotated[bool | None, Option("--memory/--no-memory", help="Use the dictionaries.")] = None,
    alpha: Annotated[float | None, Option(help="The segmentation loss's share. Default: 0.7.")] = None,
    era: Annotated[str | None, Option(callback=utf8, help="Train on this era alone.")] = None,
    init: Annotated[str | None, Option(metavar="default|MODEL", help="Adapt this model.")] = None,
    teacher: Annotated[list[str], Option(metavar="MODEL", help="Distil it over --raw. Repeatable.")] = [],
    referee: Annotated[
        str | None, Option(metavar="MODEL", help="A slow teacher, asked only where the others are unsure.")
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="DIR", help="Keep the teacher's labels here, or reuse them.")
    ] = None,
    tags: Annotated[bool | None, Option("--tags/--no-tags", help="Learn a tagged corpus's tags too.")] = None,
    epochs: Epochs = None,
    seed: Annotated[int | None, Option(help="Default: 0.")] = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="Default: cpu.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with a run that was stopped.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a finished model.")] = False,
    quiet: Quiet = False,
) -> None:
    """Train a model, or adapt one to your own standard."""
    given = {name: value for name, value in locals().items() if name not in ("resume", "overwrite", "quiet")}
    require_extra("train", "train")
    from crosswise.training.settings import load_settings

    settings = load_settings(**given)
    from crosswise.training.run import train

    train(settings, resume=resume, overwrite=overwrite, quiet=quiet)


def pretrain(
    raw: Raw,
    output: Annotated[Path, Option("-o", "--output", help="A new folder, for train --pretrained.")],
    corpus: Corpora = [],
    pretrained: Pretrained = None,
    steps: Annotated[int, Option(min=1, help="Steps of masked-character training.")] = 3400,
    batch_characters: Annotated[int, Option(min=1, help="Characters a step.")] = 32768,
    device: Device = "cpu",
    quiet: Quiet = False,
) -> None:
    """Accustom a BERT to your raw text, before it is trained as a teacher."""
    require_extra("train", "pretrain")
    from crosswise.training.pretraining import pretrain

    pretrain(
        raw,
        corpus,
        output,
        pretrained=pretrained,
        steps=steps,
        batch_characters=batch_characters,
        device=device,
        quiet=quiet,
    )
