"""Labels as sentences, and as the files of `--labels`."""

import hashlib
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Scores
from crosswise.base.atomic import whole_file
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sentence import FULL_DOUBT, Sentence
from crosswise.text.reading import read_lines
from crosswise.training.distilling.teacher import SURE

_SUFFIX = ".train.txt"


def as_sentences(lines: Sequence[str], odds: Scores) -> list[Sentence]:
    """`odds` are of a cut at each gap of each line."""
    edges = list(accumulate((len(line) + 1 for line in lines), initial=0))
    odds = odds[: edges[-1]].copy()
    odds[edges[:-1]] = odds[np.array(edges[1:], int) - 1] = SURE
    gaps = np.where(odds > 0, np.uint8(CUT), np.uint8(JOIN)).tobytes()
    doubts = (FULL_DOUBT / (1 + np.exp(np.abs(odds)))).astype(np.uint8).tobytes()
    return [
        Sentence(line, gaps[start:end], doubts[start:end])
        for line, start, end in zip(lines, edges, edges[1:], strict=False)
    ]


def _doubts_file(labels: Path) -> Path:
    return labels.with_name(labels.name.removesuffix(_SUFFIX) + ".doubts")


def write_labels(corpus: Corpus, folder: Path) -> None:
    """As a corpus file, and beside it a byte of doubt for the gap after each character."""
    words = "".join(" ".join(sentence.pieces) + "\n" for sentence in corpus.sentences).encode()
    path = folder / str(corpus.era) / f"{corpus.standard}-{hashlib.sha256(words).hexdigest()[:8]}{_SUFFIX}"
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(_doubts_file(path)) as partial:
        partial.write_bytes(b"".join((sentence.doubts or b"")[1:] for sentence in corpus.sentences))
    with whole_file(path) as partial:
        partial.write_bytes(words)


def _read_part(path: Path, era: str, standard: str) -> Corpus:
    sentences = [Sentence.of_words(words) for line in read_lines(path) if (words := line.split())]
    file, edges = _doubts_file(path), list(accumulate((len(own.text) for own in sentences), initial=0))
    if not file.exists() or len(doubts := file.read_bytes()) != edges[-1]:
        raise CrosswiseError(
            f"{file}: is missing or does not fit {path.name}; label again with --teacher, "
            f"or give that file as --corpus {era}:{standard}=FILE"
        )
    own = zip(sentences, edges, edges[1:], strict=False)
    return Corpus(str(path), era, standard, [s._replace(doubts=b"\0" + doubts[a:b]) for s, a, b in own])


def read_labels(folder: Path, gold: Sequence[Corpus]) -> list[Corpus]:
    """The labels that an earlier run kept, for the standards of these corpora."""
    taught = [
        _read_part(path, era, standard)
        for era, standard in dict.fromkeys((str(corpus.era), str(corpus.standard)) for corpus in gold)
        for path in sorted((folder / era).glob(f"{standard}-*{_SUFFIX}"))
    ]
    if not taught:
        raise CrosswiseError(f"{folder}: no labels for these corpora; make them with --teacher")
    return taught
