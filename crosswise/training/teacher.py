"""Distillation's first half: a teacher segments raw text, which then serves as a corpus."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from crosswise.atomic import whole_file
from crosswise.corpus import Corpus, Work
from crosswise.errors import CrosswiseError
from crosswise.model import ModelFolder, all_cells
from crosswise.network.scorer import TorchScorer
from crosswise.text.reading import read_lines
from crosswise.training.predicting import predict

# Short enough for one of the teacher's rows, since overlapping rows cost half as much again.
_PIECE = re.compile(".{1,80}$|.{20,78}[。！？；][”」』]?|.{20,79}[，、：]|.{1,128}")
_PART = 400_000  # characters in a file of labels: what a stopped run can lose


def _parts(lines: Sequence[str]) -> list[list[str]]:
    parts, size = list[list[str]](), _PART
    for line in lines:
        if size >= _PART:
            parts.append([])
            size = 0
        parts[-1].append(line)
        size += len(line)
    return parts


def unlabelled_text(era: str, standard: str, gold: Sequence[Corpus], works: Sequence[Work]) -> list[str]:
    """An era's raw text, and that of its corpora in other standards."""
    own = {line for c in gold if c.cell == (era, standard) for line in c.texts}
    lines = [line for work in works if work.era == era for line in work.lines]
    lines += [line for corpus in gold if corpus.era == era for line in corpus.texts]
    return list(dict.fromkeys(piece for line in lines if line not in own for piece in _PIECE.findall(line)))


def label(
    teacher: str,
    gold: Sequence[Corpus],
    works: Sequence[Work],
    folder: Path,
    *,
    device: str,
    quiet: bool,
    bfloat16: bool = False,
) -> list[Corpus]:
    """Label text in each standard that the corpora and the teacher share.

    The labels are kept in `folder`, which is laid out as a corpus. Parts that this teacher has
    already labelled are not done again.
    """
    saved = ModelFolder(teacher)
    known = {(cell.era, saved.config.standards[cell.standard].name) for cell in all_cells(saved.config)}
    wanted = dict.fromkeys((str(corpus.era), str(corpus.standard)) for corpus in gold)
    jobs = [
        (era, standard, number, part)
        for era, standard in wanted
        if (era, standard) in known
        for number, part in enumerate(_parts(unlabelled_text(era, standard, gold, works)))
    ]
    if not jobs:
        has = ", ".join(sorted(":".join(cell) for cell in known))
        raise CrosswiseError(
            f"{teacher}: the teacher knows {has}, but none of these is both a standard of the "
            "corpora and an era of the raw text; label the corpus as ERA:STANDARD=FILE"
        )
    scorer, taught = TorchScorer.open(saved, device, bfloat16=bfloat16), []
    for era, standard, number, lines in tqdm(jobs, "labelling", unit="part", disable=quiet or None):
        digest = hashlib.sha256("\n".join([saved.fingerprint, *lines]).encode()).hexdigest()[:8]
        path = folder / era / f"{standard}-{number:04}-{digest}.train.txt"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(path) as partial:
                partial.write_text("\n".join(predict(scorer, lines, era, standard)) + "\n", "utf-8")
        taught.append(Corpus(str(path), era, standard, read_lines(path)))
    return taught


def read_labels(folder: Path, gold: Sequence[Corpus]) -> list[Corpus]:
    """The labels that an earlier run kept, for the standards of these corpora."""
    taught = [
        Corpus(str(path), era, standard, read_lines(path))
        for era, standard in dict.fromkeys((str(corpus.era), str(corpus.standard)) for corpus in gold)
        for path in sorted((folder / era).glob(f"{standard}-*.train.txt"))
    ]
    if not taught:
        raise CrosswiseError(f"{folder}: no labels for these corpora; make them with --teacher")
    return taught
