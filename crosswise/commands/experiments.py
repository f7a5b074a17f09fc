"""`crosswise experiments`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from crosswise.base.errors import require_extra
from crosswise.commands.options import (
    Config,
    Corpora,
    Dicts,
    Encoder,
    Epochs,
    Pretrained,
    Quiet,
    Raw,
)


def experiments(
    corpus: Corpora,
    output: Annotated[Path, Option("-o", "--output", help="For the results; a rerun resumes.")] = Path(
        "experiments"
    ),
    dicts: Dicts = None,
    raw: Raw = [],
    config: Config = None,
    encoder: Encoder = None,
    pretrained: Pretrained = None,
    only: Annotated[list[str], Option(metavar="RUN", help="Do only this run. Repeatable.")] = [],
    epochs: Epochs = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="Default: cpu.")] = None,
    quiet: Quiet = False,
) -> None:
    """Rerun the paper's comparisons for one encoder, and write tables and a plot."""
    given = {name: value for name, value in locals().items() if name not in ("output", "only", "quiet")}
    require_extra("train", "experiments")
    from crosswise.experiments.runs import run_all
    from crosswise.experiments.summary import summarise
    from crosswise.training.settings import load_settings

    settings = load_settings(**given)
    run_all(settings, output, only, quiet=quiet)
    print(summarise(output, settings.encoder), end="")
