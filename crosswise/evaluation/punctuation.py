"""Scoring punctuation against an edition's."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from crosswise.base.arrays import Array
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.editions import NEWLINE, Edition, read_editions, strip_marks
from crosswise.evaluation.metrics import Score
from crosswise.text.codes import from_codes, to_codes

_MEASURES = {"precision": "precision", "recall": "recall", "f1": "F1"}
Results = dict[str, dict[str, dict[str, float]]]  # by path, kind and measure


class MarkScores(NamedTuple):
    breaks: Score  # a mark in the right gap
    marks: Score  # the right mark in the right gap


def score_marks(gold: Edition, predicted: Array) -> MarkScores:
    """Each paragraph's last mark is left out, since its place is given."""
    inner = np.roll(gold.codes, -1) != NEWLINE
    true, guessed = gold.marks[inner], predicted[inner]
    counts = int((true > 0).sum()), int((guessed > 0).sum())
    rights = true * guessed > 0, (true > 0) & (true == guessed)
    return MarkScores(*(Score(*counts, int(right.sum())) for right in rights))


def _fractions(scores: MarkScores) -> dict[str, dict[str, float]]:
    return {kind: {key: own.fractions()[key] for key in _MEASURES} for kind, own in scores._asdict().items()}


def score_editions(paths: Sequence[Path], punctuate: Callable[[str], str]) -> Results:
    """For each file, and each folder as a whole. `punctuate` gets no marks, brackets or spaces."""
    results: Results = {}
    for path in paths:
        golds, guesses = [], []
        for file, gold in read_editions([path]):
            if not gold.marks.any():
                raise CrosswiseError(
                    f"{file}: has no punctuation to score against; give a punctuated edition"
                )
            golds.append(gold)
            guesses.append(strip_marks(to_codes(punctuate(from_codes(gold.codes))))[0].marks)
            results[str(file)] = _fractions(score_marks(gold, guesses[-1]))
        if not golds:
            raise CrosswiseError(f"{path}: holds no files; give a punctuated edition")
        whole = Edition(*map(np.concatenate, zip(*golds, strict=True)))
        results[str(path)] = _fractions(score_marks(whole, np.concatenate(guesses)))
    return results


def print_scores(results: Results) -> None:
    headings = (f"{kind.title()}\n{measure}" for kind in MarkScores._fields for measure in _MEASURES.values())
    columns = (Column(heading, justify="right") for heading in headings)
    table = Table(
        Column("Edition", overflow="fold"), *columns, title="Scores (%)", box=box.SIMPLE_HEAD, padding=0
    )
    for name, kinds in results.items():
        table.add_row(
            Text(name), *(f"{100 * value:.1f}" for kind in kinds.values() for value in kind.values())
        )
    Console(highlight=False).print(table)
