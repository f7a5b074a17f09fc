"""Options that several commands share."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from crosswise import __version__


def show_version(wanted: bool, model: str | None = None) -> None:
    if wanted:
        from crosswise.model.folder import ModelFolder

        folder = ModelFolder(model)
        print(f"crosswise {__version__}, model {folder.fingerprint} (format {folder.config.format_version})")
        raise Exit


def utf8(argument: str | None) -> str | None:
    """Under the C locale, Python leaves Chinese arguments undecoded."""
    if argument is None or sys.getfilesystemencoding() != "ascii":
        return argument
    return os.fsencode(argument).decode("utf-8", "surrogateescape")


_CORPUS = "A folder of era folders, ERA[:STANDARD]=FILE, or a bare file. Repeatable."
Corpora = Annotated[list[str], Option("--corpus", metavar="CORPUS", help=_CORPUS)]
Raw = Annotated[list[str], Option("--raw", metavar="DIR|ERA=FILE", help="Unsegmented text. Repeatable.")]
Model = Annotated[str | None, Option("-m", "--model", metavar="DIR", help="A folder that train wrote.")]
Device = Annotated[str, Option(metavar="cpu|cuda", help="Where torch runs.")]
Engine = Annotated[str, Option(metavar="auto|kernel|torch", help="What scores the text.")]
OutputFile = Annotated[Path | None, Option("-o", "--output", help="A file; by default, standard output.")]
Quiet = Annotated[bool, Option("-q", "--quiet", help="Show no progress.")]
Config = Annotated[Path | None, Option(metavar="FILE.toml", help="Training settings; options win.")]
Dicts = Annotated[str | None, Option(metavar="DIR", help="From build-dict; else built from the corpus.")]
Encoder = Annotated[str | None, Option(metavar="conv|bilstm|transformer|bert", help="Default: conv.")]
Pretrained = Annotated[str | None, Option(metavar="NAME|DIR", help="Default: google-bert/bert-base-chinese.")]
Epochs = Annotated[int | None, Option(help="Default: 6, or 12 for a small corpus.")]
VERSION_HELP = "Show the version of the program and of the model."
