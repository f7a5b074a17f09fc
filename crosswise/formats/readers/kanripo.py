"""Kanripo's files: the printed lines of an edition, with page markers and two-column notes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crosswise.formats.pieces import Passage, Source
from crosswise.formats.readers.paragraphs import Paragraph, passages
from crosswise.formats.readers.wrapping import indent_of, is_short, usual_width

FIRST_LINE = re.compile(r"#.*mandoku|#\+(?:TITLE|PROPERTY):|<pb:")
_HEADER = re.compile(r"^#.*\n?", re.MULTILINE)
_HEADING = re.compile(r"^\*+ +(.*)", re.MULTILINE)
_NOTE = re.compile(r"\(((?:[^()\n]|\n(?!\n))*)\)")
_MARKER = re.compile(r"<([a-z]{2}):([^<>\n]*)>")
_GLYPH = re.compile(r"&\w+;|\[[^][]*\]")  # a character outside Unicode
_UNPRINTED = re.compile(r"[，。、；：？！「」『』《》〈〉]")  # an editor's marks take no room in a line
# These two stand for the brackets of notes, which may run over several lines.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_TOKEN = re.compile(rf"({_MARKER.pattern}|[{_OPEN}{_CLOSE}])")


class _Line(NamedTuple):
    written: str
    shown: str  # without markers and brackets
    width: int  # in large characters

    @property
    def indent(self) -> int:
        return indent_of(self.shown)


def _measured(written: str) -> _Line:
    text = _UNPRINTED.sub("", _GLYPH.sub("〓", _MARKER.sub("", written))).rstrip()
    small = sum(map(len, re.findall(f"{_OPEN}([^{_CLOSE}]*)", text)))
    shown = text.replace(_OPEN, "").replace(_CLOSE, "")
    return _Line(written, shown, len(shown) - small // 2)


def _goes_on(lines: list[_Line], line: _Line, usual: float) -> bool:
    """Whether a line belongs to the paragraph of `lines`. Only its first may be indented more."""
    last = lines[-1]
    opening = len(lines) == 1 and len(last.shown.split()) == 1  # not a title and its author
    aligned = line.indent == last.indent or (opening and line.indent < last.indent)
    return aligned and bool(line.width) and not is_short(last.width, usual)


def _sections(text: str) -> Iterator[list[_Line]]:
    """The printed lines, which end in ¶, between one empty line or heading and the next."""
    text = _HEADING.sub(r"\n\1\n", _HEADER.sub("", text))
    text = _NOTE.sub(lambda note: _OPEN + _note_in_order(note[1]) + _CLOSE, text)
    if "¶" not in text:
        text = text.replace("\n", "¶\n").replace("\n¶\n", "\n\n")
    # A page may start after an empty line, even in the middle of a word.
    for section in re.split(r"\n\s*\n(?!\s*<pb:)", text):
        lines = re.sub(r"[ \t]*\n", "", section).removesuffix("¶").split("¶")
        yield list(map(_measured, lines))


def _note_in_order(note: str) -> str:
    """The right column is written first. Each printed line's part is closed, so that it can be measured."""
    return note.replace("/", "").replace("¶", f"{_CLOSE}¶{_OPEN}")


class _Edition:
    def __init__(self) -> None:
        self.paragraphs = [Paragraph()]
        self._place: str | None = None
        self._in_note = self._after_note = False

    def end_paragraph(self) -> None:
        self.paragraphs.append(Paragraph())
        self._after_note = False

    def add_line(self, written: str) -> None:
        paragraph, opening = self.paragraphs[-1], True
        tokens = _TOKEN.split(written.rstrip() + _CLOSE)
        for text, token, kind, place in zip(*[iter(tokens)] * 4, strict=False):
            if text := text.lstrip() if opening else text:
                (paragraph.notes[-1] if self._in_note else paragraph).add(text, self._place)
                opening, self._after_note = False, self._in_note
            if token == _OPEN and not (self._after_note and opening):  # else it goes on from the last line
                paragraph.cut()
                paragraph.notes.append(Paragraph())
            if kind is None:
                self._in_note = token == _OPEN
            elif kind == "pb":
                self._place = place


def read(source: Source, text: str) -> Iterator[Passage]:
    sections = list(_sections(text.replace(_OPEN, "\ufffd").replace(_CLOSE, "\ufffd")))
    width, times = usual_width(line.width for lines in sections for line in lines)
    usual = width if times > 2 else 0.6 * width  # in doubt, rather join paragraphs than break a word
    edition = _Edition()
    for lines in sections:
        paragraph: list[_Line] = []
        for line in lines:
            if line.width or not _MARKER.search(line.written):
                if paragraph and not _goes_on(paragraph, line, usual):
                    edition.end_paragraph()
                    paragraph = []
                paragraph.append(line)
            edition.add_line(line.written)
        edition.end_paragraph()
    return (passage for passage, _ in passages(source, edition.paragraphs) if passage.text)
