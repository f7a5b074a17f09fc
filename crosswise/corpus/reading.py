"""Reading a corpus file: telling its format, and refusing what is no segmented text."""

import re
from collections.abc import Callable
from pathlib import Path

from crosswise.base.arrays import JOIN
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.columns import Columns, is_conllu, parse_conllu
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.inline import NOTATIONS, parse_words
from crosswise.corpus.lines import HAN, BadLine, Line, Parsed, mostly
from crosswise.corpus.records import is_json, parse_records
from crosswise.text.reading import read_lines

_SAMPLE = 200  # lines
_RUNNING_TEXT = re.compile(f"[{HAN}]{{2}}[，。；！？][{HAN}]{{2}}|[{HAN}]{{4}}[。！？]$|[{HAN}]{{60}}")
_SYMBOL = r"""[][<>|#_{}()=\\/:;,"^@~*+]"""
_MARKUP = re.compile(f"{_SYMBOL}.|.{_SYMBOL}|[{HAN}].*[A-Za-z]|[A-Za-z].*[{HAN}]")
_WORD_THEN_TAG = re.compile(r"(?:\s*\S+\s+[A-Za-z]\w*(?!\S)){2,}\s*", re.ASCII)


def _choose_parser(lines: list[Line]) -> Callable[[list[Line]], Parsed]:
    """The format of most of the first lines, so that a stray line is an error with a number."""
    sample = [line for _, line in lines[:_SAMPLE] if not line.startswith("#")]
    if is_json(sample):
        return parse_records
    if is_conllu(sample):
        return parse_conllu
    if (columns := Columns(sample)).fits:
        return columns.parse
    return next((notation.parse for notation in NOTATIONS if notation.fits(sample)), parse_words)


def _refuse_markup(parsed: Parsed) -> None:
    sample = [(number, sentence.words) for number, sentence in parsed[:_SAMPLE] if sentence.is_complete]
    marked = [(number, word) for number, words in sample for word in words if _MARKUP.search(word)]
    if mostly(_WORD_THEN_TAG.fullmatch(" ".join(words)) and not words[0].isascii() for _, words in sample):
        marked = [(number, " ".join(words[:2])) for number, words in sample for _ in words]
    if 2 * len(marked) > sum(len(words) for _, words in sample):
        problem = f"most words hold markup, such as {marked[0][1][:40]!r}"
        raise BadLine(marked[0][0], f"{problem}; write words with spaces between them, or as word/TAG")


def _refuse_running_text(parsed: Parsed) -> None:
    unspaced = [(number, s.text) for number, s in parsed if s.gaps.count(JOIN) == len(s.text) - 1]
    suspects = [number for number, text in unspaced if _RUNNING_TEXT.search(text)]
    if 2 * len(unspaced) > len(parsed):
        suspects = [number for number, text in unspaced if len(text) > 4] or suspects
    if suspects or len(unspaced) == len(parsed):
        raise BadLine(
            (suspects or [unspaced[0][0]])[0], "this is unsegmented text; put a space between words"
        )


def read_sentences(path: Path, check: Callable[[Parsed], None] = _refuse_markup) -> Parsed:
    """The sentences of a file in any corpus format, with the lines where they start."""
    lines = [(number, line) for number, line in enumerate(read_lines(path), 1) if line.strip()]
    try:
        check(parsed := _choose_parser(lines)(lines))
    except BadLine as error:
        raise CrosswiseError(f"{path}: {error}") from None
    return parsed


def _check_corpus(parsed: Parsed) -> None:
    if not parsed:
        raise BadLine(1, "the corpus is empty; give one sentence a line")
    _refuse_markup(parsed)
    _refuse_running_text(parsed)


def read_corpus(path: Path, era: str | None = None, standard: str | None = None) -> Corpus:
    numbers, sentences = zip(*read_sentences(path, _check_corpus), strict=True)
    return Corpus(str(path), era, standard, list(sentences), list(numbers))
