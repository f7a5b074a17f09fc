"""`crosswise keywords`."""

from typing import Annotated

from typer import Option

from crosswise.base.errors import FailedInputs
from crosswise.commands.groups import Cutting, Inputs
from crosswise.commands.options import OutputFile


def keywords(
    inputs: Inputs,
    cutting: Cutting,
    top: Annotated[int, Option(metavar="N", min=1, help="Phrases for each.")] = 10,
    output: OutputFile = None,
) -> None:
    """Give the key phrases of each file, or of each record."""
    from crosswise.files.keywords import keyword_rows
    from crosswise.files.rows import write_rows

    documents, failures = inputs.documents(), list[str]()
    write_rows(keyword_rows(documents, cutting.segmenter(), top, failures), output, documents)
    if failures:
        raise FailedInputs(*failures)
