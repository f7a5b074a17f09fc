"""`crosswise review`."""

import sys
from typing import Annotated

from typer import Option

from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.commands.groups import Cutting, Inputs
from crosswise.commands.options import OutputFile


def review(
    inputs: Inputs,
    cutting: Cutting,
    output: OutputFile = None,
    top: Annotated[int, Option(metavar="N", min=1, help="How many spots.")] = 100,
) -> None:
    """Write a page for checking the most doubtful cuts. It saves a corpus for train."""
    if output is None and sys.stdout.isatty():
        raise UsageError("review writes a page for a browser; add -o review.html")
    from crosswise.annotators.spots import choose_spots
    from crosswise.files.outputs import open_output, refuse_overwriting
    from crosswise.files.rereading import kept_text
    from crosswise.formats.review.page import review_page

    segmenter, documents = cutting.segmenter(), inputs.documents()
    refuse_overwriting([*(document.file for document in documents), *cutting.dictionaries], [output or 1])
    with open_output(output) as file, kept_text(documents, segmenter) as text:
        if not (spots := choose_spots(text.readings, segmenter.model, top)):
            raise CrosswiseError(
                "the model doubts no cut here, so there is nothing to review; give more text"
            )
        file.write(review_page(spots, text.pieces(), segmenter, cutting.model or "default"))
