"""Segmented corpora and raw text: finding the files, and reading the four corpus formats."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crosswise.base.eras import ERAS, find_era, parse_era
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.text.reading import read_lines, text_files

SPLITS = ("train", "dev", "test")
CUSTOM = "custom"  # the standard of a file that names none
FULL_DOUBT = 255
_FILE_NAME = re.compile(r"([^-.]+)(?:-.*)?\.(train|dev|test)\..+")
_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_RUNNING_TEXT = re.compile(f"[{_HAN}]{{2}}[，。；！？][{_HAN}]{{2}}|[{_HAN}]{{4}}[。！？]$|[{_HAN}]{{60}}")
_TAGGED_WORD = re.compile(r"(?:\[(?=[^/]))?(.+)/[A-Za-z][A-Za-z0-9_-]*(?:\][A-Za-z]+)?")
_TAGGED_CHARACTER = re.compile(r"\s*(\S+)\s+([A-Za-z])(?:[-_]\S+)?\s*")

Numbered = tuple[int, str]  # a line's number in its file, and its text


@dataclass
class Corpus:
    """Sentences in one standard, each with single spaces between its words."""

    name: str
    era: str | None  # None for a bare file, until its era is detected
    standard: str | None
    sentences: list[str]
    line_numbers: list[int] = field(default_factory=list)
    # A teacher's, if any: for each character, its chance of being wrong about whether a word ends there.
    doubts: bytes = b""

    @property
    def cell(self) -> tuple[str | None, str | None]:
        return self.era, self.standard

    @property
    def texts(self) -> list[str]:
        return [sentence.replace(" ", "") for sentence in self.sentences]


@dataclass
class Work:
    """Unsegmented text of one era."""

    name: str
    era: str
    lines: list[str]


def _refuse(path: Path, line: int, problem: str) -> CrosswiseError:
    return CrosswiseError(f"{path}: line {line}: {problem}")


def _paragraphs(lines: Iterable[Numbered]) -> list[list[Numbered]]:
    """Runs of lines with consecutive numbers: what stood between empty lines."""
    paragraphs: list[list[Numbered]] = []
    for number, line in lines:
        if not paragraphs or paragraphs[-1][-1][0] != number - 1:
            paragraphs.append([])
        paragraphs[-1].append((number, line))
    return paragraphs


def _parse_words(path: Path, lines: list[Numbered]) -> list[Numbered]:
    return [(number, " ".join(line.split())) for number, line in lines]


def _parse_tagged_words(path: Path, lines: list[Numbered]) -> list[Numbered]:
    def untagged(token: str, number: int) -> str:
        if match := _TAGGED_WORD.fullmatch(token):
            return match[1]
        if re.search(rf"[\w{_HAN}]", token):
            raise _refuse(path, number, f"{token!r} has no tag, unlike the rest; write word/TAG")
        return token.partition("/")[0] or token  # punctuation is often its own tag, or has none

    return [(n, " ".join(untagged(token, n) for token in line.split())) for n, line in lines]


def _parse_tagged_characters(path: Path, lines: list[Numbered]) -> list[Numbered]:
    sentences = []
    for paragraph in _paragraphs(lines):
        sentence, inside = [], False
        for number, line in paragraph:
            match = _TAGGED_CHARACTER.fullmatch(line)
            if match is None:
                raise _refuse(path, number, "expected a character and its tag: B, M, E or S")
            tag, allowed = match[2].upper().replace("I", "M"), "ME" if inside else "BS"
            if tag not in allowed:
                expected = " or ".join(allowed)
                raise _refuse(path, number, f"broken tag sequence: {match[2]} must be {expected}")
            inside = tag in "BM"
            sentence.append(match[1] if inside else match[1] + " ")
        if inside:
            raise _refuse(path, number, "broken tag sequence: the last tag must be E or S")
        sentences.append((paragraph[0][0], "".join(sentence).strip()))
    return sentences


def _parse_conllu(path: Path, lines: list[Numbered]) -> list[Numbered]:
    sentences = []
    for paragraph in _paragraphs(lines):
        words = []
        for number, line in paragraph:
            columns = line.split("\t")
            if line.startswith("#"):
                continue
            if len(columns) != 10:
                raise _refuse(path, number, "CoNLL-U needs ten columns with tabs between them")
            if columns[0].isdigit():
                words += columns[1].split()
        if words:
            sentences.append((paragraph[0][0], " ".join(words)))
    return sentences


def _choose_parser(lines: list[Numbered]) -> Callable[[Path, list[Numbered]], list[Numbered]]:
    """The format of most of the first lines, so that a stray line is an error with a number."""
    sample = [line for _, line in lines[:200] if not line.startswith("#")]

    def mostly(verdicts: list[object]) -> bool:
        return 2 * sum(map(bool, verdicts)) > len(verdicts)

    if mostly([re.match(r"\d\S*\t[^\t]+\t.*\t.*\t_(\t|$)", line) for line in sample]):
        return _parse_conllu
    if mostly([_TAGGED_CHARACTER.fullmatch(line) for line in sample]):
        return _parse_tagged_characters
    if mostly([_TAGGED_WORD.fullmatch(token) for line in sample for token in line.split()]):
        return _parse_tagged_words
    return _parse_words


def read_sentences(path: Path) -> list[Numbered]:
    """The sentences of a file in any corpus format, with the lines where they start."""
    lines = [(number, line) for number, line in enumerate(read_lines(path), 1) if line.strip()]
    return _choose_parser(lines)(path, lines)


def read_corpus(path: Path, era: str | None = None, standard: str | None = None) -> Corpus:
    numbered = read_sentences(path)
    if not numbered:
        raise CrosswiseError(f"{path}: line 1: the corpus is empty; give one sentence a line")
    unspaced = [(number, text) for number, text in numbered if " " not in text]
    suspects = [number for number, text in unspaced if _RUNNING_TEXT.search(text)]
    if 2 * len(unspaced) > len(numbered):
        suspects = [number for number, text in unspaced if len(text) > 4] or suspects
    if suspects or len(unspaced) == len(numbered):
        problem = "this is unsegmented text; put a space between words"
        raise _refuse(path, (suspects or [unspaced[0][0]])[0], problem)
    numbers, sentences = zip(*numbered, strict=True)
    return Corpus(str(path), era, standard, list(sentences), list(numbers))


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
    inner = (" ".join(sentence.split()[1:-1]) for sentence in corpus.sentences)
    return Corpus(corpus.name, corpus.era, corpus.standard, list(filter(None, inner)))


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
                works.append(Work(file.stem, era, lines))
    return [work for work in works if work.lines]
