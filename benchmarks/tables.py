"""Printing a benchmark's figures as Markdown."""

from collections.abc import Mapping, Sequence

Cell = float | str  # a number is shown with one decimal


def row(name: str, *cells: Cell) -> None:
    shown = (cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells)
    print(f"| {name} | {' | '.join(shown)} |", flush=True)


def head(name: str, *headings: str) -> None:
    print()
    row(name, *headings)
    print("|---" * (len(headings) + 1) + "|")


def table(headings: Sequence[str], rows: Mapping[str, Sequence[Cell]]) -> None:
    head("", *headings)
    for name, cells in rows.items():
        row(name, *cells)
