"""Scores as tables for a terminal."""

from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from crosswise.base.eras import ERAS
from crosswise.evaluation.runs import Result, aligned

_MEASURES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "oov_rate": "OOV rate",
    "oov_recall": "OOV recall",
    "iv_recall": "IV recall",
}
_TAG_MEASURES = {"tag_f1": "All", "nr_f1": "People", "ns_f1": "Places", "nt_f1": "Organisations"}


def _table(title: str, headings: Sequence[str], rows: Sequence[tuple[Result, list[str]]]) -> Table:
    numbers = (Column(heading, justify="right") for heading in headings)
    table = Table("Era", "Standard", *numbers, title=title, box=box.SIMPLE_HEAD, padding=0)
    for result, cells in rows:
        table.add_row(result["era"] or "", Text(result["standard"] or Path(result["corpus"]).name), *cells)
    return table


def _error_lines(error: Result, width: int) -> list[Text]:
    """Gold over predicted, with the differences marked, wrapped at the boundaries they share."""
    lines: list[Text] = []
    for pair in aligned(error["gold"], error["predicted"]):
        differs = pair[0] != pair[1]
        cells = [f"[{side}]" if differs else side for side in pair]
        size = max(map(cell_len, cells)) + 1
        if not lines or lines[-1].cell_len + size > width:
            lines += [Text("  gold      "), Text("  predicted ")]
        for line, cell, colour in zip(lines[-2:], cells, ("green", "red"), strict=True):
            line.append(set_cell_size(cell, size), colour if differs else None)
    return lines


def _error_groups(groups: Sequence[Result]) -> Table:
    cuts = (Column(heading, overflow="fold") for heading in ("String", "Gold", "Predicted"))
    table = Table(Column("Count", justify="right"), *cuts, box=box.SIMPLE_HEAD)
    for group in groups:
        table.add_row(*(Text(str(group[key])) for key in ("count", "string", "gold", "predicted")))
    return table


def _percent(result: Result, key: str) -> str:
    """Blank where there was nothing to measure."""
    words = {"oov_recall": result["oov_rate"], "iv_recall": 1 - result["oov_rate"]}.get(key, 1)
    return f"{100 * result[key]:.2f}" if key in result and words else ""


def print_results(results: Sequence[Result]) -> None:
    console = Console(highlight=False)
    scores = [(result, [_percent(result, key) for key in _MEASURES]) for result in results]
    console.print(_table("Scores (%)", list(_MEASURES.values()), scores))
    tagged = [r for r in results if r.keys() & _TAG_MEASURES]
    if tagged:
        rows = [(r, [_percent(r, key) for key in _TAG_MEASURES]) for r in tagged]
        console.print(_table("F1 of word and tag (%)", list(_TAG_MEASURES.values()), rows))
    detected = [(r, [str(n) for n in r["detected_eras"].values()]) for r in results if "detected_eras" in r]
    if detected:
        console.print(_table("Era confusion: sentences by detected era", ERAS, detected))
    for result in results:
        if groups := result.get("error_groups"):
            console.print(Text(f"{result['corpus']}: the commonest errors", "bold"), soft_wrap=True)
            console.print(_error_groups(groups))
        for error in result.get("errors", ()):
            console.print(Text(f"{result['corpus']}: line {error['line']}", "bold"), soft_wrap=True)
            console.print(*_error_lines(error, console.width), sep="\n")
