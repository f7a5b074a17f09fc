"""`crosswise punctuate`, `train-punctuator` and `eval-punctuator`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosswise.base.errors import require_extra
from crosswise.commands.groups import Inputs, Outputs
from crosswise.commands.options import Config, Device, Model, Quiet
from crosswise.commands.parts import Output, Overwrite

Editions = Annotated[
    list[Path], Argument(metavar="EDITION...", help="Punctuated text, a paragraph a line: files or folders.")
]


def punctuate(
    inputs: Inputs,
    outputs: Outputs,
    marks: Annotated[str, Option(metavar="full|breaks", help="，。、；：？！, or only 。")] = "full",
    model: Model = None,
) -> None:
    """Add punctuation to old text that has none, as a draft for an editor."""
    from tqdm import tqdm

    from crosswise.files.punctuating import Punctuating, size_of_book
    from crosswise.files.run import names_folder
    from crosswise.segmenter import Segmenter

    job = Punctuating(Segmenter(model), inputs.options(), marks.lower())
    on_screen = outputs.output in (None, "-") and sys.stdout.isatty()
    hidden = outputs.quiet or on_screen or bool(outputs.cluster) or not sys.stderr.isatty()
    documents = [] if hidden else inputs.documents()
    hidden |= len(documents) > 1 and names_folder(outputs.output, inputs.names or ())  # its files are counted
    total = None if hidden else size_of_book(documents)
    with tqdm(total=total, unit=" characters", unit_scale=True, leave=False, disable=hidden) as bar:
        job.progress = None if hidden else bar.update
        outputs.run(job, inputs)


def train_punctuator(
    editions: Editions,
    output: Output,
    init: Annotated[
        str | None, Option(metavar="default|MODEL", help="Adapt this model's punctuator.")
    ] = None,
    modern: Annotated[list[Path] | None, Option(help="Text of the kind to leave alone. Repeatable.")] = None,
    config: Config = None,
    epochs: Annotated[float | None, Option(help="Default: 1 to 8, more for less text.")] = None,
    model: Model = None,
    device: Device = "cpu",
    resume: Annotated[bool, Option("--resume", help="Go on with a run that was stopped.")] = False,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Train a punctuator on punctuated editions, or adapt one to them."""
    require_extra("train", "train-punctuator")
    from crosswise.training.punctuation.settings import load_punctuator_settings

    settings = load_punctuator_settings(config, epochs, adapting=init is not None)
    from crosswise.training.punctuation.run import Sources, train_punctuator

    sources = Sources(editions, modern or [], init, model or init)
    train_punctuator(
        sources, settings, output, device=device, resume=resume, overwrite=overwrite, quiet=quiet
    )


def eval_punctuator(
    editions: Editions,
    model: Model = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with scores as fractions.")] = False,
) -> None:
    """Score a punctuator against punctuated editions."""
    import json

    from crosswise.evaluation.punctuation import print_scores, score_editions
    from crosswise.segmenter import Segmenter

    results = score_editions(editions, Segmenter(model).punctuate)
    if as_json:
        print(json.dumps(results, indent=2, ensure_ascii=False))
    else:
        print_scores(results)
