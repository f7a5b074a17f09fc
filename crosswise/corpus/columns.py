"""Corpora with a word or a character on each line, and an empty line after each sentence."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from crosswise.corpus.lines import BadLine, Line, Parsed, mostly, paragraphs
from crosswise.corpus.sentence import Sentence

_POSITION = re.compile(r"([BMESIbmesi])(?:[-_](\S+))?")
_LABEL = re.compile(r"[A-Za-z][!-~]*")
_CONLLU_ID = re.compile(r"\d+(?:[-.]\d+)?")
_STRUCTURE = re.compile(r"\s*(?:<[/?!A-Za-z].*>\s*$|-DOCSTART-)")  # as in vertical and CoNLL files
_HEADING = re.compile(r"(?i)word|token|form|text|char(?:acter)?|字符?|[单單]?[词詞][语語]?")
Row = tuple[int, list[str]]


def is_conllu(sample: Sequence[str]) -> bool:
    return mostly(line.count("\t") >= 5 and _CONLLU_ID.fullmatch(line.split("\t")[0]) for line in sample)


def parse_conllu(lines: list[Line]) -> Parsed:
    parsed = []
    for paragraph in paragraphs(lines):
        words, tags = [], []
        for number, line in paragraph:
            if line.startswith("#"):
                continue
            if len(columns := line.split("\t")) != 10:
                raise BadLine(number, "CoNLL-U needs ten columns with tabs between them")
            for word in columns[1].split() if columns[0].isdigit() else ():
                words.append(word)
                tags.append(next((tag for tag in (columns[4], columns[3]) if tag != "_"), None))
        if words:
            parsed.append((paragraph[0][0], Sentence.of_words(words, tags)))
    return parsed


class Columns:
    """What each column holds, judged from the first lines."""

    def __init__(self, sample: Sequence[str]) -> None:
        sample = [line for line in sample if not _STRUCTURE.match(line)]
        rows = [line.split() for line in sample]
        self._width = sorted(map(len, rows))[len(rows) // 2] if rows else 0
        rows = [row for row in rows if len(row) == self._width]
        columns = list(enumerate(zip(*rows, strict=True)))
        texts = [at for at, cells in columns if not mostly(map(str.isascii, cells))]
        labels = [at for at, cells in columns if at not in texts and mostly(map(_LABEL.fullmatch, cells))]
        positions = [at for at in labels if mostly(map(_POSITION.fullmatch, columns[at][1]))]
        self._text = texts[0] if texts else 0
        self._characters = mostly(len(row[self._text]) == 1 for row in rows)
        self._position = positions[-1] if positions and self._characters else None
        self._tag = next((at for at in labels if at != self._position), None)
        # A second column of text must be the first one's lemma, or these are just sentences.
        repeated = all(mostly(row[at] == row[self._text] for row in rows) for at in texts)
        self.fits = bool(texts and labels and repeated) and 2 * len(rows) > len(sample)

    def parse(self, lines: list[Line]) -> Parsed:
        runs = paragraphs(line for line in lines if not _STRUCTURE.match(line[1]))
        kept = [[self._row(line) for line in run if not self._is_comment(line[1])] for run in runs]
        sentences = self._without_headings(kept)
        if self._position is not None:
            used = {row[self._position][0].upper() for rows in sentences for _, row in rows}
            return [(rows[0][0], self._of_characters(rows, self._position, used)) for rows in sentences]
        if all(len(row[self._text]) == 1 for rows in sentences for _, row in rows):
            raise BadLine(lines[0][0], "expected a character and its tag: B, M, E or S")
        return [(rows[0][0], self._of_words(rows)) for rows in sentences]

    def _is_comment(self, line: str) -> bool:
        return line.startswith("#") and (len(line.split()) != self._width or " = " in line)

    def _without_headings(self, sentences: list[list[Row]]) -> list[list[Row]]:
        """A title, header or comment can be as wide as a row, but it has no label that words have."""
        column = self._position if self._position is not None else self._tag or 0
        title = sentences[0] if len(sentences) > 1 and len(sentences[0]) == 1 else []

        def is_suspect(row: Row) -> bool:
            text = row[1][self._text]
            is_title = row in title and (text.isascii() or not row[1][column].isascii())
            return is_title or row[1][0].startswith("#") or bool(_HEADING.fullmatch(text))

        used = {row[1][column] for rows in sentences for row in rows if not is_suspect(row)}

        def is_heading(row: Row) -> bool:
            label = row[1][column]
            return is_suspect(row) and label not in used and not _POSITION.fullmatch(label)

        return [kept for rows in sentences if (kept := list(dropwhile(is_heading, rows)))]

    def _row(self, line: Line) -> Row:
        if len(row := line[1].split()) != self._width:
            unit = "a word" if self._position is None else "a character"
            raise BadLine(line[0], f"expected {unit} and its tag, in {self._width} columns like the rest")
        return line[0], row

    def _tag_of(self, row: list[str]) -> str | None:
        return None if self._tag is None else row[self._tag]

    def _of_words(self, rows: list[Row]) -> Sentence:
        return Sentence.of_words([row[self._text] for _, row in rows], [self._tag_of(row) for _, row in rows])

    def _of_characters(self, rows: list[Row], column: int, used: set[str]) -> Sentence:
        marks_ends = used != {"B", "I"}  # else a word ends where the next begins
        words, tags, allowed = list[str](), list[str | None](), "BS"
        for number, row in rows:
            if not (match := _POSITION.fullmatch(row[column])):
                raise BadLine(number, "expected a character and its tag: B, M, E or S")
            if (position := match[1].upper().replace("I", "M")) not in allowed:
                raise BadLine(number, f"broken tag sequence: {match[1]} must be {' or '.join(allowed)}")
            if position in "BS":
                words.append("")
                tags.append(match[2] or self._tag_of(row))
            words[-1] += row[self._text]
            allowed = "BM" if not marks_ends else "ME" if position in "BM" else "BS"
        if allowed == "ME":
            raise BadLine(number, "broken tag sequence: the last tag must be E or S")
        return Sentence.of_words(words, tags)
