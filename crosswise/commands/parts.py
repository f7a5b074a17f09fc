"""`crosswise train-tagger`, `build-idf` and `attach`, which make and move a model's optional parts."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, cast, get_args

from typer import Argument, Option

from crosswise.base.errors import CrosswiseError, check_choice, require_extra
from crosswise.commands.options import Corpora, Model, Quiet, Raw

Output = Annotated[Path, Option("-o", "--output", help="For a copy of the model, with the new part.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a finished model.")]


def _check_output(output: Path, overwrite: bool) -> None:
    from crosswise.training.output import CHECKPOINT, is_finished, work_folder

    if (work_folder(output) / CHECKPOINT).exists() and not overwrite:  # these commands have no --resume
        raise CrosswiseError(f"{output}: holds a stopped training run; choose another -o, or add --overwrite")
    is_finished(output, resume=False, overwrite=overwrite)
    with suppress(OSError):  # it may hold a teacher's labels, from another run
        work_folder(output).rmdir()


def train_tagger(
    corpus: Corpora,
    output: Output,
    lexicon: Annotated[
        list[str] | None, Option(metavar="[NAME=]FILE", help="A word list. Repeatable.")
    ] = None,
    config: Annotated[Path | None, Option(metavar="FILE.toml", help="The tagger's settings.")] = None,
    raw: Annotated[
        list[str] | None, Option(metavar="DIR|ERA=FILE", help="Text for teachers to tag. Repeatable.")
    ] = None,
    model: Model = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Train a tagger from nothing, for a model that exists."""
    require_extra("train", "train-tagger")
    from crosswise.model.folder import ModelFolder
    from crosswise.training.tagger_settings import TaggerSettings, read_tagger_settings

    def say(message: str) -> None:
        if not quiet:
            print(message, file=sys.stderr, flush=True)

    settings, folder = read_tagger_settings(config) if config else TaggerSettings(), ModelFolder(model)
    _check_output(output, overwrite)
    from crosswise.training.tagger import train_tagger

    train_tagger(corpus, lexicon or (), settings, folder, output, say, raw or ())
    say(f"wrote {output}")


def build_idf(raw: Raw, output: Output, model: Model = None, overwrite: Overwrite = False) -> None:
    """Count how rare each word is in raw text, for keywords."""
    from crosswise.corpus.sources import load_works
    from crosswise.model.folder import ModelFolder, save_with_parts
    from crosswise.training.idf import count_idf

    folder = ModelFolder(model)
    _check_output(output, overwrite)
    save_with_parts(folder, {"idf": count_idf(load_works(raw), folder).to_part()}, output)


def attach(
    model: Annotated[Path, Argument(help="The model to change.", show_default=False)],
    parts: Annotated[
        list[str], Argument(metavar="PART=MODEL...", help="As in tagger=default or idf=my-model.")
    ],
) -> None:
    """Give a model the tagger, or another part, of another model."""
    from crosswise.model.config import PartName
    from crosswise.model.folder import ModelFolder, save_with_parts

    folder, taken = ModelFolder(model), {}
    for spec in parts:
        name, _, source = spec.partition("=")
        check_choice("part", name, get_args(PartName))
        taken[cast(PartName, name)] = ModelFolder(source or None).part(cast(PartName, name))
    save_with_parts(folder, taken, folder.path)
