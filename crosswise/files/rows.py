"""The one output of a command that sums its inputs up: rows, with tabs between their cells."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from crosswise.files.inputs import Document
from crosswise.files.outputs import open_output, refuse_overwriting
from crosswise.formats.writers.records import table_cell


def write_rows(rows: Iterable[Sequence[str]], path: Path | None, documents: Sequence[Document]) -> None:
    refuse_overwriting([document.file for document in documents], [path or 1])
    with open_output(path) as file:
        for row in rows:
            file.write(("\t".join(map(table_cell, row)) + "\n").encode("utf-8", "backslashreplace"))


def show_rows(header: Sequence[str], rows: Iterable[Sequence[str]], caption: str | None) -> None:
    """A table for a terminal. Its last column holds numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(name, overflow="fold") for name in header[:-1])
    table = Table(*columns, Column(header[-1], justify="right"), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(Text, row))
    Console(highlight=False).print(table, *filter(None, [caption]))
