"""XML, with TEI's conventions for what is text, a paragraph, a note and a marker."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from crosswise.formats.pieces import Markup, Passage, Source
from crosswise.formats.readers.paragraphs import Paragraph, passages
from crosswise.formats.readers.wrapping import needs_space
from crosswise.formats.readers.xml_tree import SPACE, Element, Text, normalise, parse

_PARAGRAPHS = {"p", "ab", "head", "l", "item", "cell", "byline", "trailer", "dateline", "speaker", "jhead"}
_BLOCKS = _PARAGRAPHS | {"div", "lg", "list", "table", "row", "sp", "figure", "juan", "docNumber"}
_PHRASES = {"app", "choice", "subst", "g", "w", "pc", "hi", "name", "persName", "placeName"}
_MARKERS = {"lb", "pb"}
_PAUSES = {"space", "caesura", "gap", "br"}
_NOT_TEXT = {"teiHeader", "facsimile", "standOff", "listApp", "listWit", "mulu", "fw", "index", "figDesc"}
_NOT_TEXT |= {"rt", "rp", "script", "style"}
# Of each kind of alternatives, those that are the text. Failing these, the first is.
_PREFERRED = {
    "app": {"lem"},
    "rdgGrp": {"lem"},
    "choice": {"corr", "reg", "expan"},
    "subst": {"add"},
}
_RUNS = re.compile(f"[^{SPACE}]+|[{SPACE}]+")
_UNTAGGED = -1, -1


def _is_text(element: Element, in_back: bool) -> bool:
    kind = element.attributes.get("type", "")
    if element.name == "div":  # CBETA lists its variants again, as notes
        return kind != "apparatus" and not (in_back and kind.endswith("-notes"))
    # An <app> with `from` repeats words that stand elsewhere.
    return element.name not in _NOT_TEXT and not (element.name == "app" and "from" in element.attributes)


def _one_reading(element: Element) -> list[Element | Text]:
    children = [child for child in element.children if isinstance(child, Element)]
    readings = [child for child in children if child.name not in ("note", "wit", "witDetail", *_MARKERS)]
    preferred = _PREFERRED[element.name]

    def is_preferred(reading: Element) -> bool:
        inner = reading.children if reading.name == "rdgGrp" else ()
        return reading.name in preferred or any(isinstance(e, Element) and is_preferred(e) for e in inner)

    chosen = next(filter(is_preferred, readings), readings[0] if readings else None)
    return [child for child in children if child is chosen or child.name in ("note", *_MARKERS)]


class _Walk:
    def __init__(self) -> None:
        self.paragraphs = [Paragraph()]
        self._place: str | None = None
        self._spaced = self._wrapped = False  # what has come since the last character
        self._in_back = False

    def _add(self, text: str, origin: tuple[int, int], *, whole: bool = False) -> None:
        paragraph = self.paragraphs[-1]
        spaced = self._spaced and paragraph.length
        if spaced and (not self._wrapped or needs_space(paragraph.parts[-1][-1], text[0])):
            paragraph.add(" ", self._place)
            paragraph.origins.append((origin[0], origin[0]))
        paragraph.add(text, self._place, whole=whole)
        paragraph.origins.append(origin)
        self._spaced = self._wrapped = False

    def _text(self, node: Text) -> None:
        at = node.start
        for run in _RUNS.findall(node.text):
            if run[0] in SPACE:
                self._spaced, self._wrapped = True, self._wrapped or "\n" in run
            else:
                self._add(run, (at, node.end if node.reference else at + len(run)), whole=node.reference)
            at += len(run)

    def _children(self, element: Element, running: bool) -> None:
        for child in _one_reading(element) if element.name in _PREFERRED else element.children:
            if isinstance(child, Text):
                self._text(child)
            else:
                self.element(child, running)

    def _note(self, element: Element) -> None:
        outer, spaced, wrapped = self.paragraphs, self._spaced, self._wrapped
        self.paragraphs = [Paragraph()]
        self._children(element, running=True)
        outer[-1].notes += self.paragraphs
        self.paragraphs, self._spaced, self._wrapped = outer, spaced, wrapped

    def element(self, element: Element, running: bool = False) -> None:
        """`running` says that it stands amid text, so that only a known block starts a paragraph."""
        name, attributes = element.name, element.attributes
        if name == "g":
            return self._add(element.text(), (element.start, element.end), whole=True)
        if name in _MARKERS:
            self._place, self._wrapped = attributes.get("n") or attributes.get("xml:id") or self._place, True
        edged = element.holds_text or name in _PAUSES
        if edged:
            self.paragraphs[-1].cut()
        if name in _PAUSES or not _is_text(element, self._in_back):
            return
        if name == "note":
            self._note(element)
        elif name in ("w", "pc") and (text := element.text()):
            self._add(text, _UNTAGGED, whole=True)
        elif element.holds_text and (name in _BLOCKS or not (running or name in _PHRASES)):
            self._block(element)
        else:
            self._children(element, running=True)
        if edged:
            self.paragraphs[-1].cut()

    def _block(self, element: Element) -> None:
        outside, self._in_back = self._in_back, self._in_back or element.name == "back"
        self.paragraphs.append(Paragraph())
        self._children(element, running=element.mixed or element.name in _PARAGRAPHS)
        self.paragraphs.append(Paragraph())
        self._in_back = outside


def _runs(paragraphs: list[Paragraph]) -> Iterator[tuple[int, int, int, int]]:
    start = 0
    for paragraph in paragraphs:
        for part, origin in zip(paragraph.parts, paragraph.origins, strict=True):
            yield start, start + len(part), *origin
            start += len(part)
        start += 1


def read(source: Source, document: str) -> Iterator[Passage]:
    """Passages whose stretches of markup add up to the document."""
    document = normalise(document)
    root, walk = parse(document, source.name), _Walk()
    walk.element(root)
    found = [
        (passage, np.array(list(_runs(paragraphs)), np.int64).reshape(-1, 4))
        for passage, paragraphs in passages(source, walk.paragraphs)
    ]
    reached = np.maximum.accumulate([runs[:, 3].max(initial=0) for _, runs in found]).tolist()
    for (passage, runs), (start, end) in zip(found, pairwise([0, *reached[:-1], len(document)]), strict=True):
        runs[runs[:, 2] >= 0, 2:] -= start
        yield passage._replace(markup=Markup(document[start:end], runs, root.prefix))
