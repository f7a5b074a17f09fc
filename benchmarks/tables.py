"""Printing a benchmark's figures as Markdown."""

from collections.abc import Mapping, Sequence


def table(headings: Sequence[str], rows: Mapping[str, Sequence[float]]) -> None:
    print(f"\n| | {' | '.join(headings)} |\n" + "|---" * (len(headings) + 1) + "|")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in values)} |")
