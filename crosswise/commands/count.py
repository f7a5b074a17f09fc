"""`crosswise count`."""

import sys
from itertools import chain
from typing import Annotated

from typer import Option

from crosswise.base.errors import FailedInputs, check_choice
from crosswise.commands.groups import Cutting, Inputs
from crosswise.commands.options import OutputFile

_ON_A_TERMINAL = 30


def count(
    inputs: Inputs,
    cutting: Cutting,
    by: Annotated[list[str] | None, Option(metavar="file|era", help="Count each apart. Repeatable.")] = None,
    tag: Annotated[
        list[str] | None, Option(help="Only this tag: nr is people, ns places. Repeatable.")
    ] = None,
    top: Annotated[int | None, Option(metavar="N", min=1, help="Only the commonest of each group.")] = None,
    output: OutputFile = None,
) -> None:
    """Count words, or list the people and places."""
    from crosswise.files.counting import GROUPINGS, Counting
    from crosswise.files.rows import show_rows, write_rows

    groups = list(dict.fromkeys(map(str.lower, by or ())))
    for group in groups:
        check_choice("--by", group, GROUPINGS)
    is_shown = output is None and sys.stdout.isatty()
    tags = frozenset(own for given in tag or () for own in given.replace(",", " ").split())
    counting = Counting(cutting.segmenter(), groups, tags, top or (_ON_A_TERMINAL if is_shown else None))
    documents, failures, header = inputs.documents(), list[str](), [*groups, "word", "count"]
    rows = counting.rows(documents, failures)
    if is_shown:
        show_rows(
            header, rows, None if top else f"At most {_ON_A_TERMINAL} words each; --top or -o gives more."
        )
    else:
        write_rows(chain([header], rows), output, documents)
    if failures:
        raise FailedInputs(*failures)
