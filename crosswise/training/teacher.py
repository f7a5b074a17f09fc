"""Distillation's first half: a teacher segments raw text, which then serves as a corpus."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from tqdm import tqdm

from crosswise.base.atomic import whole_file
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Corpus, Work
from crosswise.model.cells import named_cells
from crosswise.model.folder import ModelFolder
from crosswise.network.scorer import TorchScorer
from crosswise.text.codes import to_codes
from crosswise.text.folding import Folding
from crosswise.text.reading import read_lines
from crosswise.training.labelling import Labels, label_lines
from crosswise.training.material import Material
from crosswise.training.settings import Settings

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


def _pieces(lines: Iterable[str]) -> list[str]:
    return [piece for line in lines for piece in _PIECE.findall(line)]


def text_to_label(
    era: str, gold: Sequence[Corpus], works: Sequence[Work], folding: Folding, novelty: float
) -> list[str]:
    """An era's corpora and raw text, in the pieces that have this share of trigrams not met before."""
    pieces = _pieces(line for corpus in gold if corpus.era == era for line in corpus.texts)
    pieces += _pieces(line for work in works if work.era == era for line in work.lines)
    lengths = np.array([len(piece) for piece in pieces])
    codes = folding.table[to_codes("\n".join(pieces) + "\n\n")].astype(np.int64)
    _, first_seen = np.unique(codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:], return_index=True)
    new = np.bincount(np.cumsum(lengths + 1).searchsorted(first_seen, "right"), minlength=len(pieces))
    return list(dict.fromkeys(compress(pieces, new >= novelty * lengths)))


def _doubts_file(labels: Path) -> Path:
    return labels.with_name(labels.name.removesuffix(".train.txt") + ".doubts")


def _read_part(path: Path, era: str, standard: str) -> Corpus:
    corpus, doubts = Corpus(str(path), era, standard, read_lines(path)), _doubts_file(path)
    if doubts.exists():
        corpus.doubts = doubts.read_bytes()
        if len(corpus.doubts) != sum(map(len, corpus.texts)):
            raise CrosswiseError(
                f"{doubts}: does not fit {path.name}; delete it to take those labels as certain"
            )
    return corpus


def _write_part(path: Path, labels: Labels, wanted: Sequence[bool]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(_doubts_file(path)) as partial:
        partial.write_bytes(b"".join(compress(labels.doubts, wanted)))
    with whole_file(path) as partial:
        partial.write_text("".join(line + "\n" for line in compress(labels.sentences, wanted)), "utf-8")


def label(
    teacher: str,
    gold: Sequence[Corpus],
    works: Sequence[Work],
    folder: Path,
    settings: Settings,
    *,
    quiet: bool,
) -> list[Corpus]:
    """Label text in each standard that the corpora and the teacher share.

    The labels are kept in `folder`, which is laid out as a corpus. Parts that this teacher has
    already labelled are not done again.
    """
    saved = ModelFolder(teacher)
    known = named_cells(saved.config)
    # For each era and standard, the text that needs no labels, since the corpora hold it.
    has_gold: dict[str, dict[str, set[str]]] = {}
    for corpus in gold:
        if corpus.cell in known:
            own = has_gold.setdefault(str(corpus.era), {}).setdefault(str(corpus.standard), set())
            own.update(_pieces(corpus.texts))
    jobs = []
    for era, standards in has_gold.items():
        lines = text_to_label(era, gold, works, saved.vocabulary.folding, settings.novelty)
        lines = [line for line in lines if any(line not in own for own in standards.values())]
        jobs += [(era, number, part) for number, part in enumerate(_parts(lines))]
    if not jobs:
        has = ", ".join(sorted(":".join(cell) for cell in known))
        raise CrosswiseError(
            f"{teacher}: the teacher knows {has}, but none of these is both a standard of the "
            "corpora and an era of the raw text; label the corpus as ERA:STANDARD=FILE"
        )
    scorer, taught = TorchScorer.open(saved, settings.device, bfloat16=settings.bfloat16), []
    for era, number, lines in tqdm(jobs, "labelling", unit="part", disable=quiet or None):
        digest = hashlib.sha256("\n".join([saved.fingerprint, *lines]).encode()).hexdigest()[:8]
        wanted = {name: [line not in own for line in lines] for name, own in has_gold[era].items()}
        paths = {
            name: folder / era / f"{name}-{number:04}-{digest}.train.txt"
            for name in wanted
            if any(wanted[name])
        }
        if missing := [name for name, path in paths.items() if not path.exists()]:
            for name, labels in zip(missing, label_lines(scorer, lines, era, missing), strict=True):
                _write_part(paths[name], labels, wanted[name])
        taught += [_read_part(path, era, name) for name, path in paths.items()]
    return taught


def labels(settings: Settings, material: Material, work: Path, *, quiet: bool) -> list[Corpus]:
    return read_labels(Path(settings.labels), material.gold) if settings.labels else []


def read_labels(folder: Path, gold: Sequence[Corpus]) -> list[Corpus]:
    """The labels that an earlier run kept, for the standards of these corpora."""
    taught = [
        _read_part(path, era, standard)
        for era, standard in dict.fromkeys((str(corpus.era), str(corpus.standard)) for corpus in gold)
        for path in sorted((folder / era).glob(f"{standard}-*.train.txt"))
    ]
    if not taught:
        raise CrosswiseError(f"{folder}: no labels for these corpora; make them with --teacher")
    return taught
