"""`crosswise segment`."""

import os
import sys
from typing import Annotated

from typer import Option

from crosswise.commands.groups import Cutting, Inputs, Outputs
from crosswise.commands.options import VERSION_HELP, show_version, utf8

_MODE = "search adds the words inside long words; all gives every word."


def segment(
    cutting: Cutting,
    inputs: Inputs,
    outputs: Outputs,
    format: Annotated[
        str, Option(metavar="text|jsonl|conllu|html|tei", help="The output's format.")
    ] = "text",
    delimiter: Annotated[
        str, Option("-d", "--delimiter", callback=utf8, help="Between words.", show_default="space")
    ] = " ",
    mode: Annotated[str, Option(metavar="default|search|all", help=_MODE)] = "default",
    all_words: Annotated[bool, Option("-a", help="The same as --mode all.")] = False,
    tags: Annotated[bool, Option("--tags", help="Add each word's part of speech.")] = False,
    confidence: Annotated[bool, Option("--confidence", help="Add the chance that each word is one.")] = False,
    version: Annotated[bool, Option("-V", "--version", help=VERSION_HELP)] = False,
) -> None:
    """Segment files, folders or standard input."""
    show_version(version, cutting.model)
    from crosswise.files.segmenting import Segmenting

    job = Segmenting(
        cutting.segmenter(),
        inputs.options(),
        format=format.lower(),
        mode="all" if all_words else mode.lower(),
        delimiter=delimiter,
        colour=outputs.output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR"),
        tags=tags,
        confidence=confidence,
        dictionaries=cutting.dictionaries,
    )
    outputs.run(job, inputs)
