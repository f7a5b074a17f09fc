"""Corpora and raw text as the options name them: folders of eras, `ERA=FILE` and bare files."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from crosswise.base.eras import ERAS, find_era, parse_era
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.corpus.corpus import Corpus, Work
from crosswise.corpus.reading import read_corpus
from crosswise.text.reading import DECOMPRESSORS, read_lines, text_files

SPLITS = ("train", "dev", "test")
_FILE_NAME = re.compile(r"([^-.]+)(?:-.*)?\.(train|dev|test)\..+")


def split_label(spec: str) -> tuple[str | None, Path]:
    """`LABEL=FILE` as its two parts. A path that exists is never split."""
    label, equals, path = spec.partition("=")
    return (label, Path(path)) if equals and not Path(spec).exists() else (None, Path(spec))


def _era_folders(folder: Path) -> list[tuple[str, Path]]:
    found = [(find_era(entry.name), entry) for entry in folder.iterdir() if entry.is_dir()]
    return sorted(((era, path) for era, path in found if era), key=lambda f: ERAS.index(f[0]))


def _without_cut_words(corpus: Corpus) -> Corpus:
    """Concordance windows start and end at any character, so their edge words may be halves."""
    if "-windows.train." not in Path(corpus.name).name:
        return corpus
    spans = ((sentence, sentence.spans) for sentence in corpus.sentences)
    inner = [sentence.between(own[1][0], own[-2][1]) for sentence, own in spans if len(own) > 2]
    return replace(corpus, sentences=inner, line_numbers=[])


def load_corpora(specs: Sequence[str], split: str, *, required: bool = True) -> list[Corpus]:
    """Corpora from folders, `ERA[:STANDARD]=FILE` and bare files.

    `split` chooses among a folder's files. Unless `required`, only folders are read, and
    they may lack the split.
    """
    if split not in SPLITS:
        raise UsageError(f"unknown split {split!r}; choose one of {', '.join(SPLITS)}")
    corpora = []
    for spec in specs:
        label, path = split_label(spec)
        if path.is_dir() and label is None:
            found = [
                _without_cut_words(read_corpus(file, era, match[1].lower()))
                for era, folder in _era_folders(path)
                for file in text_files(folder)
                if (match := _FILE_NAME.fullmatch(file.name)) and match[2] == split
            ]
            if required and not found:
                raise CrosswiseError(f"{path}: no {split} files here; name them <era>/<standard>.{split}.txt")
            corpora += found
        elif required:
            era, _, standard = (label or "").partition(":")
            corpora.append(read_corpus(path, parse_era(era) if era else None, standard.lower() or None))
    return corpora


def short_name(file: Path) -> str:
    return (file.with_suffix("") if file.suffix.lower() in DECOMPRESSORS else file).stem


def load_works(specs: Sequence[str]) -> list[Work]:
    """Raw text from folders that hold a folder for each era, and from `ERA=FILE`."""
    works = []
    for spec in specs:
        label, path = split_label(spec)
        sources = [(parse_era(label), path)] if label else []
        if not label and not path.is_file():
            sources = _era_folders(path)
        if not sources:
            raise CrosswiseError(f"{path}: raw text needs an era; give ERA=FILE, or a folder of era folders")
        for era, source in sources:
            for file in text_files(source):
                lines = [piece for line in read_lines(file) for piece in line.split()]
                works.append(Work(short_name(file), era, lines, file.parent.name))
    return [work for work in works if work.lines]
